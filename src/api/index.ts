// The library. Nothing else in the package is public.
export type { DocFinding, DocsReport } from "../docstrings/report.js";
export { UsageError } from "../errors.js";
export type { Progress } from "../progress.js";
export { renderMarkdown } from "../render/markdown.js";
export type {
  FailureCause,
  Note as ResultNote,
  ResultItem,
  ResultKind,
  ResultStatus,
  Results,
  ResultValue,
} from "../results/result.js";
export type { Change, Example, ExplainedUnit, ExplainReport, Fact, Report, Skipped } from "../review/report.js";
export type { SegmentReport } from "../review/segmenting.js";
export type { Segment, Stage } from "../stages/stage.js";
export type { ResultRow } from "../wording/results.js";
export { checkDocs, type DocsOptions } from "./docs.js";
export { type ExplainOptions, explain } from "./explain.js";
export { type ReviewOptions, review } from "./review.js";
export { type SegmentOptions, segment } from "./segment.js";
