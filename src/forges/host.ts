import type { IncomingHttpHeaders } from "node:http";
import type { Forge, Note, Project, Push, Request } from "./forge.js";
import type { Proposals } from "./proposals.js";

/** A comment that someone has just written on a request. */
export interface Remark {
  id: string;
  /** As `Conversation.mayCommand` takes it. */
  author: string;
  body: string;
  /** The inline thread that it stands in, by the id that `Forge.threads` gives. Null on the request as a whole. */
  thread: string | null;
}

export type ForgeEvent =
  | { kind: "request"; number: number; request: Request }
  | { kind: "push"; push: Push }
  | { kind: "remark"; number: number; remark: Remark }
  | { kind: "ignored"; reason: string };

/** What answering a remark needs, on one request. It fails as a `Forge` does, and repeats no write. */
export interface Conversation {
  /** Whether the forge says, now, that this is a person who may push to the repository. False for any bot. */
  mayCommand(author: string): Promise<boolean>;
  /** For a forge whose webhook leaves `Remark.thread` null even in a thread. */
  threadOf?(remark: Remark): Promise<string | null>;
  /** The bodies of what the token's own account wrote where `reply` would write. */
  replies(remark: Remark): Promise<string[]>;
  /** Writes in the remark's thread if it has one, else on the request as a whole. */
  reply(remark: Remark, body: string): Promise<void>;
  /** Without it, only the forge's refusal of the push keeps `/gloss apply` off a protected branch. */
  isProtected?(branch: string): Promise<boolean>;
}

/** A repository with a token for it. */
export interface Connection {
  project: Project;
  forge(number: number): Forge;
  conversation(number: number): Conversation;
  proposals: Proposals;
}

export interface Repository {
  /** The forge's own number, which outlives a rename and is never given to another repository. */
  id: number;
  /** Such as `lab/survey` or `lab/team/survey`. */
  path: string;
}

export interface Delivery {
  /** The same when the forge sends it again. */
  id: string;
  repository: Repository;
  event: Exclude<ForgeEvent, { kind: "ignored" }>;
}

/** A forge that the server knows by one token and one webhook secret. */
export interface Host {
  /** Throws `BadSignature` before it reads the body, and `BadPayload` for a body that the forge would not send. */
  read(headers: IncomingHttpHeaders, body: Buffer): Delivery | { ignored: string };
  /** Calls only the operator's address, never one from a payload. */
  connect(repository: Repository, note: Note): Connection;
  /** Throws, with the cause, unless the forge says whose the token is. */
  check(note: Note): Promise<unknown>;
}

export class BadSignature extends Error {}

export class BadPayload extends Error {}
