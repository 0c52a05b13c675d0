import type { Remote } from "../git/remote.js";
import type { Links } from "../render/markup.js";
import type { KeepPictures } from "./pictures.js";

/** A repository on a forge, as far as git and a reader's browser need it. */
export interface Project {
  remote: Remote;
  links(commits: { base: string; head: string }): Links;
  commitUrl(commit: string): string;
}

/** A pull or merge request as it stands now. */
export interface Request {
  head: string;
  sourceBranch: string;
  targetBranch: string;
  open: boolean;
  draft: boolean;
  fromFork: boolean;
}

/** Followed by a request's number, it names the branch that holds its suggested commit. */
export const SIDE_BRANCHES = "codegloss/suggested/";

export interface Push {
  branch: string;
  /** Null if the push created the branch. */
  before: string | null;
  after: string;
  defaultBranch: string;
}

/** The changed lines of a file in the forge's own diff, which alone are sure to take a comment. */
export interface FileDiff {
  path: string;
  basePath: string;
  deleted: number[];
  added: number[];
  /** Runs of head's lines, changed or not, that one comment may span. */
  spans: [first: number, last: number][];
  /** The forge withholds the lines, but takes comments on them. */
  folded?: boolean;
}

export interface Anchor {
  path: string;
  basePath: string;
  side: "base" | "head";
  line: number;
  /** The first of several lines, of which `line` is the last. */
  startLine?: number;
  /** Where `line` is in base, if it is unchanged. */
  baseLine?: number;
}

export interface Draft {
  anchor: Anchor;
  body: string;
}

export interface Comment {
  id: string;
  body: string;
  url: string | null;
}

/** An inline comment, with the state of the thread that it opens. */
export interface Thread extends Comment {
  /** Where it stands now. Null once it is outdated. */
  line: number | null;
  outdated: boolean;
  resolved: boolean;
  answered: boolean;
}

/**
 * One request on a forge. Lists hold only what the token's own account wrote, oldest first.
 * No method repeats a write that may have gone through: it throws `ForgeUnavailable`, and the caller lists again.
 */
export interface Forge {
  number: number;
  maxBodyLength: number;
  /**
   * The info string of a block that replaces its line and some above, if not `suggestion`. It gives null for more lines
   * than the forge would replace, and is null where none is applied.
   */
  suggestionFence?: ((above: number) => string | null) | null;
  /** A comment may stand on any line of a changed file, and not only in a hunk. */
  takesAnyLine?: boolean;
  request(): Promise<Request>;
  diff(): Promise<FileDiff[]>;
  threads(): Promise<Thread[]>;
  /** Comments on the request as a whole. */
  comments(): Promise<Comment[]>;
  /** Posts what it can, and returns the drafts that the forge will never take at this head. */
  openThreads(head: string, drafts: Draft[]): Promise<Draft[]>;
  editThread(id: string, body: string): Promise<void>;
  deleteThread(id: string): Promise<void>;
  addComment(body: string): Promise<Comment>;
  editComment(id: string, body: string): Promise<void>;
  deleteComment(id: string): Promise<void>;
  keepPictures: KeepPictures;
}

export interface Write {
  /** Follows "Would" or "About to". */
  what: string;
  run(): Promise<unknown>;
}

/** Tells the operator something in one line. The text may hold names from the repository. */
export type Note = (text: string) => void;

/** Worth another try, but a write may have gone through. */
export class ForgeUnavailable extends Error {}

/** The forge has never answered, and failed as it would with a wrong address, proxy or certificate. */
export class Misconfigured extends ForgeUnavailable {}

/** The token may not do this, or may not see the thing. */
export class ForgeDenied extends Error {}
