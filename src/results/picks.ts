import type { Call, Node, Variable } from "../program/tree.js";
import { allOfKind, runsAtOnce, stringsOf, subjectOf } from "../program/walk.js";

/** Each gives the value of one row. */
const EXTREME = /^(min|max|range|idxmin|idxmax|first|last|nth|nlargest|nsmallest|item)$/;
const ABOUT_THE_TABLE = /^(shape|columns|dtypes|schema)$/;

/** The variable that a value is cut from, as `d` in `d$age[1]`. What a function makes of a table is no part of it. */
export function tableBehind(node: Node | undefined): Variable | undefined {
  if (node?.kind === "member") return ABOUT_THE_TABLE.test(node.name) ? undefined : tableBehind(node.object);
  if (node?.kind === "call")
    return node.style === "function" && !node.entry?.table ? undefined : tableBehind(subjectOf(node)?.value);
  return node?.kind === "variable" ? node : undefined;
}

function picksARow(call: Call): boolean {
  if (call.style !== "brackets") return EXTREME.test(call.name);
  const [subject, first, second] = call.arguments;
  const key = first?.value;
  const isPlace = key !== undefined && !stringsOf(key) && /^(literal|variable)$/.test(key.kind) && !first?.role;
  // With one key, the brackets of a whole table take a column.
  return isPlace && (subject?.value?.kind !== "variable" || second !== undefined);
}

/** The variables from which this code takes single rows or cells, if they are tables. */
export function pickedIn(node: Node | undefined): Variable[] {
  return allOfKind(node, "call", runsAtOnce).flatMap((call) =>
    picksARow(call) ? (tableBehind((subjectOf(call) ?? call.arguments[0])?.value) ?? []) : [],
  );
}
