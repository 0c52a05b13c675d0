import type { Gate } from "../gates.js";
import type { Report } from "../review/report.js";
import { count, list } from "../text.js";
import { problemsOf } from "./problems.js";

const NOUNS = { breakage: "breakage", hazard: "hazard", "stale-docs": "stale doc" };

export interface Judgement {
  fails: boolean;
  /** Why it fails, or what passed without being shown to be right. */
  text: string;
}

/** What `--fail-on` makes of a report. Undefined if there is nothing to say. */
export function judge(report: Report, gates: readonly Gate[]): Judgement | undefined {
  if (gates.length === 0) return undefined;
  const problems = problemsOf(report);
  const verdict = gates.includes("results") ? report.results?.verdict : undefined;
  const reasons = gates.flatMap((gate) => {
    if (gate === "results") return verdict === "changed" ? "changed results" : [];
    const { length } = problems.filter(({ rule }) => rule === gate);
    return length > 0 ? count(length, NOUNS[gate]) : [];
  });
  if (reasons.length > 0) return { fails: true, text: `Failing on ${list(reasons)}, as fail-on asks.` };
  if (verdict !== "incomplete") return undefined;
  return { fails: false, text: "Not all results could be compared. None was seen to change, so fail-on passes." };
}
