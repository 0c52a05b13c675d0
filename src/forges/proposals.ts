import type { Request } from "./forge.js";

/** The branch of the documentation request. */
export const DOCS_BRANCH = "codegloss/docs";

/** A pull or merge request from a branch of the repository itself. */
export interface Proposal {
  number: number;
  url: string;
  state: "open" | "closed" | "merged";
  target: string;
  /** Null unless the token's own account opened it. */
  body: string | null;
  /** Once it is merged: its last commit, and those that the forge made of it on the target. */
  landed: string[];
}

export interface Wording {
  target: string;
  body: string;
}

/** The requests from `DOCS_BRANCH`. It fails as a `Forge` does, and repeats no write. */
export interface Proposals {
  /** The open one, else the newest. */
  latest(): Promise<Proposal | null>;
  open(title: string, wording: Wording): Promise<Proposal>;
  edit(number: number, wording: Wording): Promise<void>;
  close(number: number, body: string): Promise<void>;
}

/** A fork may give its branch any name. */
export function isDocsRequest({ sourceBranch, fromFork }: Request): boolean {
  return sourceBranch === DOCS_BRANCH && !fromFork;
}

/** One branch can have an open request for each target. */
export function preferOwn(open: Proposal[]): Proposal | undefined {
  return open.find(({ body }) => body !== null) ?? open[0];
}
