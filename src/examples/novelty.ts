import { isComparison, isLiteral, nodesOf } from "../languages/syntax.js";
import { isTelling, type Judged } from "./compare.js";
import { expectsDifference } from "./expected.js";
import { marksOf, reachOf } from "./places.js";
import type { Subject } from "./subject.js";

/** How many calls in a row may reach nothing new. A moved threshold shows at few values, which look like any other. */
const PATIENCE = { reworded: 60, thresholds: 200 };

/** Without its words and numbers, and however many items it has. */
function outlineOf(text: string): string {
  const marks = text.replace(/\p{L}+/gu, "a").replace(/[\d.]+/g, "0");
  return [...new Set(marks)].sort().join("");
}

/** Equal for two calls that took the same way to the same sort of result. */
function reachKey({ before, after, verdict }: Judged): string {
  const outcome = after.error ? after.errorClass : [after.kind, outlineOf(after.value ?? "")];
  return JSON.stringify([verdict, before?.marks, after.marks, verdict && [outcome, after.warnings.length > 0]]);
}

/** Head has a constant or a comparison that base lacks. */
function movesThreshold({ unit, before = unit }: Subject): boolean {
  const [old = [], current = []] = [before, unit].map(({ syntax }) => {
    const limits = nodesOf(syntax).filter((node) => isLiteral(node) || isComparison(node));
    const signs = limits.map((node) =>
      isLiteral(node) ? node.shape : [node, ...node.children].map(operatorOf).join(""),
    );
    return signs;
  });
  return current.some((sign) => !old.includes(sign));
}

function operatorOf({ value }: { value: string }): string {
  return /^[<>=!]+$/.test(value) ? value : "";
}

/** Tells, of all the runs so far, whether the latest have stopped reaching anything new. */
export function exhaustionOf(subject: Subject, known: Judged[]): (runs: Judged[]) => boolean {
  const seen = new Set(known.map(reachKey));
  // On each side, one of the marks is the entry of the function.
  const places = marksOf(subject, "before").length + marksOf(subject, "after").length - 2;
  const patience = movesThreshold(subject) ? PATIENCE.thresholds : PATIENCE.reworded;
  const isExpected = expectsDifference(subject.facts ?? []);
  const reached = new Set<string>();
  let [looked, lastNew] = [0, known.length];
  return (runs) => {
    for (const run of runs.slice(looked)) {
      looked++;
      for (const side of ["before", "after"] as const)
        for (const place of reachOf(subject, run[side]?.marks ?? []).places) reached.add(`${side} ${place}`);
      if (!seen.has(reachKey(run))) lastNew = looked;
      seen.add(reachKey(run));
    }
    // While a changed place has not run, or the facts promise what no call has shown, there is more to look for.
    if ((isExpected || reached.size < places) && !runs.some(isTelling)) return false;
    return looked - lastNew >= (reached.size < places ? PATIENCE.thresholds : patience);
  };
}
