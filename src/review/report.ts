import type { Chore } from "../changes/housekeeping.js";
import type { Affected } from "../changes/index.js";
import type { Status } from "../changes/match.js";
import type { Move } from "../changes/moves.js";
import type { Remark } from "../changes/remarks.js";
import type { OtherFile } from "../changes/unread.js";
import type { StaleDocs } from "../docstrings/report.js";
import type { Example, OfferedTests, Trial } from "../examples/example.js";
import type { Explanation, Outcome, Prose } from "../explain/outcome.js";
import type { LanguageName, Unit, UnitKind } from "../languages/language.js";
import type { Results } from "../results/result.js";
import { groupBy } from "../sets.js";
import type { Skipped } from "../sources/read.js";
import type { Segment, Stage } from "../stages/stage.js";
import type { WordedFact as Fact } from "../wording/facts.js";

import type { ResultRow } from "../wording/results.js";

export type { Chore, Example, Explanation, Fact, OfferedTests, Outcome, Skipped, Status, Trial };

export interface ShotReference {
  path: string;
  name: string;
  /** In the merge base. */
  startLine: number;
  fileLine?: number;
  score: number;
  shared: string[];
  /** From the pool that ships with codegloss, so there is no such file in the repository. */
  starter: boolean;
}

export interface ExplainedUnit extends Outcome {
  id: string;
  path: string;
  name: string;
  kind: UnitKind;
  /** A block can be a class without its methods, or a run of statements. */
  form: Unit["form"];
  /** The decorator or signature that tells it from others of its name, if there are others. */
  variant: string | null;
  language: LanguageName;
  /** From 1, inclusive. In head, or in base for a removed unit. */
  startLine: number;
  endLine: number;
  /** In a Jupyter notebook. Its lines count the code cells as one script, with two blank lines after each. */
  cell: number | null;
  /** In a Jupyter notebook: the line of its JSON at which the unit starts. */
  fileLine?: number;
  stage: Stage | null;
  /** Its stage is worth naming. */
  isAnalysis: boolean;
  /** By rule: what changed, or what the code does. Null for a change that is not told. */
  sentence: string | null;
  /** The best one last. */
  shots: ShotReference[];
  /** The most telling first. */
  examples: Example[];
  /** Null if no example was looked for. */
  trial: Trial | null;
  affects: string[];
}

/**
 * Where a change is told:
 * - `inline`: in a comment of its own;
 * - `summary`: in the summary, since it ranks below the cap on comments or needs no more than a line;
 * - `grouped`: with the change named by `sameAs`, which made the same edit;
 * - `housekeeping`, `test`, `ignored` (by a comment command): by name, in a line of the summary;
 * - `silent`: only counted.
 */
export type Placement = "inline" | "summary" | "grouped" | "housekeeping" | "test" | "ignored" | "silent";

/** Its authors say what it is for, or it refuses some input, or it alters a table. */
export type Trait = "described" | "checks" | "sets columns";

export interface Change extends ExplainedUnit {
  status: Status;
  facts: Fact[];
  /** The sentence's main point, with the unit's name. */
  headline: string | null;
  /** What the authors wrote along with the edit. The sentence quotes it. */
  remark?: Remark;
  /** The first few results that a rerun showed it to change, in words. */
  alters?: ResultRow[];
  /** Of new code. */
  traits?: Trait[];
  /** `affects`, with the kind of each. */
  downstream: Affected[];
  /** Where the unit was in base; null if it was added. */
  before: { path: string; name: string; startLine: number; endLine: number } | null;
  /** Hashes of the syntax, blind to layout, comments and line numbers. Empty where the unit does not exist. */
  baseHash: string;
  headHash: string;
  /** Lines of the unit whose code was deleted from base or added in head, in order. */
  changedLines: { base: number[]; head: number[] };
  placement: Placement;
  sameAs: string | null;
  /** For a target, an output or a rule, and for what is left around them: the unit that holds them all. */
  partOf?: { id: string; headHash: string };
  /** The kind of housekeeping, for that placement. */
  chore?: Chore;
}

/** A file, a cell, a chunk or a run of blocks that came or went, and is told in one line. */
export interface WholeChange {
  scope: "file" | "cell" | "chunk" | "section";
  /** Of the changes in it. */
  ids: string[];
  sentence: string;
  headline: string;
}

/** The stages of a changed script, in head. */
export interface StageMap {
  path: string;
  segments: Segment[];
  /** Where its changes are. */
  changedLines: number[];
}

export interface Report {
  version: 1;
  /** The merge base. */
  base: string;
  head: string;
  /** The working tree was reviewed, and `head` is the commit that it stands on. */
  workingTree: boolean;
  prose: Prose;
  /** The whole request, in a sentence or two. */
  gist: string;
  /** The ids of the changes that the gist tells. */
  inGist: string[];
  /** The most important first. */
  changes: Change[];
  wholes: WholeChange[];
  stageMaps: StageMap[];
  /** Null if nothing was run, and no committed result changed. */
  results: Results | null;
  tests: OfferedTests[];
  /** The documentation that the change made false. Null until the report is complete, or if that is not looked for. */
  docs: StaleDocs | null;
  /** Files with a new path and the same bytes, other than those whose units are among the changes. */
  movedFiles: Move[];
  /** The changed files that hold no R or Python. */
  otherFiles: OtherFile[];
  skipped: Skipped[];
  warnings: string[];
  /** False while a fuller report is still to come. */
  complete: boolean;
}

export interface ExplainReport {
  version: 1;
  units: ExplainedUnit[];
  skipped: Skipped[];
  warnings: string[];
}

/** A request that only edits prose or pictures gets no comment. */
export function hasNews({ changes, skipped, movedFiles, otherFiles, warnings, results }: Report): boolean {
  return (
    results?.items.some(({ source, status }) => source === "run" || status !== "same") ||
    changes.length + skipped.length + movedFiles.length + warnings.length > 0 ||
    otherFiles.some(({ kind }) => kind !== "other")
  );
}

/** What one comment speaks of: a change, and the others that made the same edit. */
export interface ChangeGroup {
  /** With a `scope`: the changes in it. */
  members?: Change[];
  lead: Change;
  others: Change[];
  /** It stands for all that came or went there. */
  scope?: WholeChange["scope"];
}

export function formOf({ form }: ExplainedUnit): string {
  return form === "statements" ? "block" : form;
}

export function nameOf(unit: { name: string; kind: string }): string {
  return unit.kind === "function" ? `${unit.name}()` : unit.name;
}

export function changeGroupsOf(report: Pick<Report, "changes">, placement: Placement): ChangeGroup[] {
  const groups = groupBy(report.changes, (change) => change.sameAs);
  return report.changes
    .filter((change) => change.placement === placement)
    .map((lead) => ({ lead, others: groups.get(lead.id) ?? [] }));
}
