// What a report says of results. All of it may be posted: what may not was left out where the two sides were compared.

export type ResultKind = "rows" | "table" | "model" | "test" | "metric" | "figure" | "printed";
export type ResultStatus = "changed" | "same" | "added" | "removed" | "failed" | "unstable";

/** How much may be told: whether a result changed, its statistics, or also its cells and pictures. */
export type Show = "status" | "statistics" | "values";

export interface ResultValue {
  /** `term: statistic`, or the statistic alone. */
  name: string;
  before: number | null;
  after: number | null;
  term?: string;
}

export type FailureCause =
  | { why: "package" | "file" | "absolute path" | "program"; name: string }
  | { why: "network" | "arguments" | "memory" | "processes" | "disk" | "output" }
  | { why: "time"; seconds: number }
  | { why: "error"; message: string }
  /** The whole of what the sandbox said, with its remedy. */
  | { why: "set-up"; message: string };

export type Note =
  | { type: "sign"; term: string }
  | { type: "significance"; term: string; isSignificant: boolean }
  /** A model's terms differ, and it fits as it did. */
  | { type: "recoded" }
  /** So many terms moved that rest on too few rows to be named. */
  | { type: "rare"; terms: number }
  /** `key` is empty where rows were compared as a multiset. */
  | { type: "rows"; added: number; removed: number; changed: number; key: string[] }
  | { type: "columns"; added: string[]; removed: string[]; renamed: [string, string][] }
  /** `share` is the median change, relative to the old value. On a few cells it is rounded up to a power of ten. */
  | { type: "moved"; column: string; cells: number; signs: number; share?: number; isBound?: true }
  | { type: "only"; what: "reordered" | "lost its index" | "gained an index" }
  | { type: "noise"; most: number }
  | { type: "pixels"; share: number }
  /** A printed or written line, or a row of a table. */
  | { type: "line"; before: string | null; after: string | null }
  /** Its numbers may be records, or rest on too few rows. `coarse`: they are rounded, as few rows came or went. */
  | { type: "withheld" | "coarse" }
  | { type: "unread"; reason: string }
  /** `both`: alike on both sides. `still`: after the change, where it failed otherwise before. */
  | { type: "failure"; side: "before" | "after" | "both" | "still"; cause: FailureCause }
  /** Reverting no one edit undoes it, or the reruns ran out before one did. */
  | { type: "no single cause" | "cause not found" };

export interface ResultItem {
  kind: ResultKind;
  name: string;
  path: string;
  line: number | null;
  /** In a Jupyter notebook. */
  cell?: number;
  /** In a loop: what its variable was at, if that may be posted. */
  pass?: string;
  /** Of a file that several steps write: the script that wrote this version. */
  writer?: string;
  /** What is committed may be stale. */
  source: "run" | "committed";
  status: ResultStatus;
  /** The most telling first. */
  values: ResultValue[];
  /** The ids of changes, and the paths of data and parameter files. */
  causes: string[];
  notes: Note[];
  /** As `data:` addresses. Only for `results.show: values`, and for the HTML page. */
  pictures?: { before: string | null; after: string | null };
}

export interface Results {
  verdict: "changed" | "same" | "incomplete";
  /** The most telling first. */
  items: ResultItem[];
  /** The commands, in order. Empty if only committed results were compared. */
  ran: string[];
  /** The analysis draws random numbers with no seed of its own, so they came from ours. */
  isUnseeded?: true;
}

/** What a comparison of two versions of one result finds. */
export type Difference = Pick<ResultItem, "status" | "values" | "notes"> &
  Partial<Pick<ResultItem, "kind" | "pictures">>;

export const SAME: Difference = { status: "same", values: [], notes: [] };

/** No statistic and no factor level on fewer rows than this is posted. */
export const FEWEST_ROWS = 10;

/** A line that is now printed, or no longer, changes no result. */
export function isChange({ status, kind }: Pick<ResultItem, "status" | "kind">): boolean {
  return status === "changed" || ((status === "added" || status === "removed") && kind !== "printed");
}

export function resultValue(
  term: string,
  statistic: string,
  before?: number | null,
  after?: number | null,
): ResultValue {
  const name = [term, statistic].filter(Boolean).join(": ");
  return { name, before: before ?? null, after: after ?? null, ...(term && { term }) };
}

export function statisticOf({ name, term }: ResultValue): string {
  return name.slice(term ? term.length + ": ".length : 0);
}

/** The values that are about a table's size, and not in its cells. */
export function isOfSize(value: ResultValue): boolean {
  return /^(rows( added| removed| changed)?|columns|signs changed)$/.test(statisticOf(value));
}
