import { nodesOfFile } from "../../../languages/analysis.js";
import { oncePerFile } from "../../../languages/flow.js";
import type { ParsedFile } from "../../../languages/language.js";
import type { Syntax } from "../../../languages/syntax.js";
import { groupBy } from "../../../sets.js";
import { isPipe } from "../chains.js";
import { type BoundCall, callsIn, slotOf, valueIn } from "./find.js";

const assignmentsOf = oncePerFile((file) =>
  groupBy(
    nodesOfFile(file).filter((node) => node.type === "assign" && node.children[0]?.type === "name"),
    (node) => node.children[0]?.value,
  ),
);

/** What a variable was last assigned above this point. A guess, so it may only hold a fact back. */
export function likelyValue(given: Syntax, file: ParsedFile): Syntax | undefined {
  const value = valueIn(given);
  const assignments = value?.type === "name" ? assignmentsOf(file).get(value.value) : undefined;
  return assignments?.findLast(({ end }) => end <= given.start)?.children.at(-1) ?? value;
}

function subjectOf(call: BoundCall): Syntax | undefined {
  const [given] = (slotOf(call, "path") ?? slotOf(call, "formula") ?? slotOf(call, "rows"))?.given ?? [];
  return given && valueIn(given);
}

const valuesIn = oncePerFile((file) =>
  groupBy(
    nodesOfFile(file).filter((node) => /^(string|operator|comparison_operator)$/.test(node.type) && !isPipe(node)),
    (node) => node.shape,
  ),
);

const accessOf = (call: BoundCall): string => `${call.topic} ${subjectOf(call)?.shape}`;

const accessesIn = oncePerFile((file) => {
  const calls = file.units.flatMap((unit) => callsIn(unit.syntax, file));
  return new Set(calls.filter((call) => slotOf(call, "path")).map(accessOf));
});

/** The other version opens the same path, or has the condition or formula as often: in a helper, say. */
export function livesOn(call: BoundCall, own: ParsedFile, other: ParsedFile): boolean {
  const subject = subjectOf(call);
  if (!subject) return false;
  if (slotOf(call, "path") && accessesIn(other).has(accessOf(call))) return true;
  const [here = 0, there = 0] = [own, other].map((file) => valuesIn(file).get(subject.shape)?.length);
  return here > 0 && there >= here;
}

/** `d[keep, ]`, where `keep` holds a condition. */
export function filtersByVariable(call: BoundCall, file: ParsedFile): boolean {
  const [given] = (call.unsure && slotOf(call, "rows")?.given) || [];
  const value = given && likelyValue(given, file);
  return (
    value !== undefined &&
    (value.type === "comparison_operator" || (value.type === "operator" && /^[<>=!&|~]/.test(value.value)))
  );
}
