import type { Call, Node, Variable } from "../program/tree.js";
import { allOfKind, runsAtOnce, stringsOf, subjectOf } from "../program/walk.js";

/** Each gives the value of one row. */
const EXTREME = /^((nan)?(min|max)|range|fivenum|idxmin|idxmax|first|last|nth|nlargest|nsmallest|item)$/;
const KEEPS_VALUES =
  /^(sort|sorted|rev|reversed|unique|unlist|list|dict|set|zip|c|array|asarray|na\.omit|as\.\w+|float|int|round|cut|summary)$/;
const SUMS_UP = /^(mean|median|std|var|sum|count|corr|cov|value_counts|summari[sz]e|agg|aggregate|fit|score)$/;
const ABOUT_THE_TABLE = /^(shape|columns|dtypes|schema)$/;

/** The variable that a value is cut from, as `d` in `d$age[1]`. What a function makes of a table is no part of it. */
export function tableBehind(node: Node | undefined): Variable | undefined {
  if (node?.kind === "member") return ABOUT_THE_TABLE.test(node.name) ? undefined : tableBehind(node.object);
  if (node?.kind === "call")
    return node.style === "function" && !node.entry?.table ? undefined : tableBehind(subjectOf(node)?.value);
  return node?.kind === "variable" ? node : undefined;
}

/** The variables whose single values are still in this one: sorted, scaled or cut down, but not summed up. */
export function sourcesOf(node: Node | undefined): Variable[] {
  if (node?.kind === "variable") return [node];
  if (node?.kind === "member") return ABOUT_THE_TABLE.test(node.name) ? [] : sourcesOf(node.object);
  if (node?.kind === "operation") return node.operator === "~" ? [] : node.operands.flatMap(sourcesOf);
  if (node?.kind === "comprehension") return node.clauses.flatMap((one) => ("over" in one ? sourcesOf(one.over) : []));
  if (node?.kind !== "call" || SUMS_UP.test(node.name) || picksARow(node)) return [];
  const { style, entry, name } = node;
  const keeps = style !== "function" || entry?.table || entry?.isElementwise || KEEPS_VALUES.test(name);
  const subject = subjectOf(node);
  return keeps ? (subject ? [subject] : node.arguments).flatMap(({ value }) => sourcesOf(value)) : [];
}

/** It is asked for the least or the greatest value, as `quantile(x, 1)` and `quantile(x)` are. */
function isOuterQuantile({ name, arguments: [, ...others] }: Call): boolean {
  if (!/^(nan)?(quantile|percentile)$/.test(name)) return false;
  const asked = others.flatMap(({ value }) => allOfKind(value, "literal")).filter(({ type }) => type === "number");
  return asked.length === 0 || asked.some(({ value }) => [0, 1, 100].includes(Number.parseFloat(value)));
}

function picksARow(call: Call): boolean {
  if (call.style !== "brackets") return EXTREME.test(call.name) || isOuterQuantile(call);
  const [subject, first, second] = call.arguments;
  const key = first?.value;
  if (key && stringsOf(key)?.some((text) => /^(min|max)\.?$/i.test(text))) return true;
  const isNumber = key?.kind === "literal" && key.type === "number";
  const isPlace = key !== undefined && !stringsOf(key) && /^(literal|variable)$/.test(key.kind) && !first?.role;
  // With one key that is no number, the brackets of a whole table take a column.
  return isPlace && (subject?.value?.kind !== "variable" || second !== undefined || isNumber);
}

/** The variables from which this code takes single rows or cells, if they are tables. */
export function pickedIn(node: Node | undefined): Variable[] {
  const calls = allOfKind(node, "call", runsAtOnce);
  // In `with(d, max(age))` or `summarise(d, top = max(age))`, the table is named outside the call.
  const takesColumn = (call: Call): boolean =>
    /^(min|max)$/.test(call.name) && call.arguments.filter(({ keyword }) => !keyword).length === 1;
  const isAmongColumns = (call: Call): boolean =>
    call.arguments.some(
      ({ evaluation, value }) => evaluation === "masked" && allOfKind(value, "call").some(takesColumn),
    );
  if (calls.some(isAmongColumns)) return allOfKind(node, "variable", runsAtOnce);
  return calls.flatMap((call) => (picksARow(call) ? sourcesOf((subjectOf(call) ?? call.arguments[0])?.value) : []));
}
