export const SANDBOX_LIMITS = {
  /** For a call that the repository itself makes, and for one that we made up. */
  minedSeconds: 10,
  otherSeconds: 3,
  /** For starting the interpreter, and for each import. */
  loadSeconds: 60,
  testSeconds: 60,
  /** For the search in one review, without the time that the model takes. */
  reviewSeconds: 600,
  memoryBytes: 4 * 2 ** 30,
  processes: 64,
  diskBytes: 256 * 2 ** 20,
  outputBytes: 200_000,
  treeBytes: 200_000_000,
  treeFiles: 20_000,
} as const;

/** For one step of an analysis. Its time is the config's. */
export const ANALYSIS_LIMITS = {
  memoryBytes: 8 * 2 ** 30,
  /** What it writes, beyond the copy of the repository. */
  diskBytes: 2_000_000_000,
  outputBytes: 20_000_000,
  treeBytes: 2_000_000_000,
  treeFiles: 50_000,
  steps: 20,
  /** The written files that are compared. */
  files: 500,
} as const;

/** What one step may use. */
export type Allowance = Record<"memoryBytes" | "diskBytes" | "files", number>;

export const OUT_OF_TIME = `The search for examples stopped at its limit of ${SANDBOX_LIMITS.reviewSeconds / 60} minutes.`;

/** Repository code cannot run at all. The message has the cause and the remedy, and is fit to post: it holds no host path. */
export class CannotRun extends Error {}
