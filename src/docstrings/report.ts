import type { Skipped } from "../sources/read.js";

export interface DocFinding {
  path: string;
  name: string;
  /** The name is that of a class or a script block. */
  isBlock: boolean;
  /** Of the words that are wrong, or else of the function. In the file as it was before any mending. */
  line: number;
  /** In a Jupyter notebook, where the line is not the file's. */
  cell: number | null;
  /** A `question` is about words that may be stale. It is never mended, and fails no gate. */
  kind: "missing" | "stale" | "question";
  /** One line, with code spans. */
  text: string;
  mended: boolean;
  /** Why it was not mended, where that was tried. */
  obstacle: string | null;
}

export const NEEDS_MODEL = "its words need a model";

export interface DocsReport {
  version: 1;
  findings: DocFinding[];
  /** How many functions were looked at. */
  checked: number;
  skipped: Skipped[];
  warnings: string[];
}

/** A file's new bytes. Null stands for no file, on either side. */
export interface Rewrite {
  path: string;
  before: Buffer | null;
  after: Buffer | null;
}

/** What the model wrote, by a digest of the code and the question. Null where its answers were refused. */
export type Words = Record<string, string | null>;

export interface Mending extends DocsReport {
  rewrites: Rewrite[];
  /** Those that this run used or made. */
  words: Words;
  /** Null if none was asked. */
  model: string | null;
}

/** Whole lines of head, and those to stand in their place. */
export interface Replacement {
  startLine: number;
  endLine: number;
  lines: string[];
}

export interface DocEdit {
  id: string;
  /** The findings of its function. */
  reasons: string[];
  /** Each has the same result. None if only a patch can make it. */
  ways: Replacement[];
}

export interface MendedFile {
  path: string;
  /** All its edits, as a unified diff against head. */
  patch: string;
  edits: DocEdit[];
}

/** The documentation that one change made false. */
export interface StaleDocs {
  findings: DocFinding[];
  files: MendedFile[];
  words: Words;
}
