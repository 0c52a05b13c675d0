/** Past each of these, a file is named in `skipped` with the reason, and the rest is still reviewed. */
export const LIMITS = {
  fileBytes: 1_000_000,
  /** A Jupyter notebook with its outputs. Its code must still fit in `fileBytes`. */
  notebookBytes: 30_000_000,
  nesting: 1000,
  parseSeconds: 10,
  /** Parsed and analysed on both sides, dense code takes over 300 times its size in memory. */
  changedBytes: 5_000_000,
  changedUnits: 2000,
  /** Statements and comment lines that one review finds stages for. */
  stagedPieces: 20_000,
} as const;
