import type { Unit } from "../../languages/language.js";
import { shaper } from "../../program/shapes.js";
import type { Argument, Call, Node } from "../../program/tree.js";
import { allOf, allOfKind, argumentsIn, isLiteralOf, rootOf, stringOf, subjectOf } from "../../program/walk.js";
import { jaccard } from "../../sets.js";
import { shorten } from "../../text.js";
import type { Pair, Replacement } from "../diff/edit.js";
import { jobOf } from "../diff/index.js";
import type { Idiom, Presence } from "./fact.js";
import { QUOTE_LENGTH, textOf, type Versions } from "./quote.js";

// Edits whose meaning a reader would miss in the two quotes.

const SENTENCE_WORDS = 5;

/** `x / y` became `x /= y` or `z <- x / y`, or the other way round. */
function storageOf(versions: Versions, pair: Pair): Idiom | undefined {
  const { shapeOf } = shaper();
  const isAdded = pair[1].kind === "assignment";
  const [bare, stored] = isAdded ? pair : pair.toReversed();
  if (stored?.kind !== "assignment" || !bare || !/^(call|operation)$/.test(bare.kind)) return undefined;
  const isUpdate =
    bare.kind === "operation" &&
    stored.how === bare.operator &&
    String(bare.operands.map(shapeOf)) === String([stored.target, stored.value].map(shapeOf));
  if (!isUpdate && !(stored.how === "set" && shapeOf(stored.value) === shapeOf(bare))) return undefined;
  const [own, other] = isAdded ? [versions.after, versions.before] : [versions.before, versions.after];
  const [subject, code] = [textOf(own, stored.target), textOf(other, bare)].map((text) => shorten(text, QUOTE_LENGTH));
  return { of: "storage", isAdded, subject: subject ?? "", code: code ?? "" };
}

function spaceOf(pair: Pair): Idiom | undefined {
  const [was, is] = pair.map(stringOf);
  if (!was?.trim() || !is?.trim()) return undefined;
  const [had, has] = [was, is].map((text) => text.endsWith(" "));
  return had === has ? undefined : { of: "space", isAdded: has === true, isAll: was.trimEnd() === is.trimEnd() };
}

/** A string of prose is reworded. One that is compared or looked up is data, and a query or a command is code. */
export function sentenceIn({ within }: Replacement, pair: Pair): "sentence" | undefined {
  const [was, is] = pair.map((node) => new Set(stringOf(node)?.match(/(?<=^|\s)\p{Ll}{2,}(?=[\s.,]|$)/gu)));
  const isProse = pair.every((node) => !/\b(select|where|rscript|python)\b|[|;]| -/i.test(stringOf(node) ?? ""));
  const isData = within.some(
    ([, node]) => node.kind === "operation" || (node.kind === "call" && node.style === "brackets"),
  );
  return was && is && Math.min(was.size, is.size) >= SENTENCE_WORDS && jaccard(was, is) > 0.5 && isProse && !isData
    ? "sentence"
    : undefined;
}

export function idiomOf(versions: Versions, pair: Pair, isStatement: boolean): Idiom | undefined {
  return (isStatement ? storageOf(versions, pair) : undefined) ?? spaceOf(pair);
}

/** What is tested for being there, in `!is.na(x)` or `x.notna()`. */
export function presentIn(node: Node): Node | undefined {
  const test = negated(node) ?? node;
  const names = test === node ? /^(notna|notnull|is_not_null|isNotNull)$/ : /^(is\.na|isna|isnan|isnull|is_null)$/;
  return test.kind === "call" && names.test(test.name) ? test.arguments[0]?.value : undefined;
}

export function negated(node: Node): Node | undefined {
  const isNot = node.kind === "operation" && /^[!~]$/.test(node.operator) && node.operands.length === 1;
  return isNot ? node.operands[0] : undefined;
}

/** `x[!is.na(x)]`, where `subject` is `x`. */
export function dropsMissing(unit: Unit, value: Node, subject: string): boolean {
  const [object, mask, ...more] = value.kind === "call" && value.style === "brackets" ? value.arguments : [];
  const present = mask?.value && presentIn(mask.value);
  return more.length === 0 && [object, present].every((node) => node && textOf(unit, node) === subject);
}

/** What a call on missing values does with them. */
export function treatmentOf({ name, arguments: given }: Call): Presence["treats"] {
  const option = (keyword: string): Node | undefined => given.find((one) => one.keyword === keyword)?.value;
  if (/^(fillna|fill_null|replace_na|[fb]fill)$/.test(name)) return "fills";
  if (!/^(dropna|drop_na|drop_nulls|na\.omit)$/.test(name)) return undefined;
  const axis = option("axis");
  const isOnColumns = stringOf(axis) === "columns" || (axis?.kind === "literal" && axis.value === "1");
  if (stringOf(option("how")) === "all") return isOnColumns ? "empty columns" : axis ? undefined : "empty rows";
  const isPositional = name === "dropna" && given.some((one) => !one.keyword && isLiteralOf(one.value, "number"));
  return axis || isPositional ? undefined : "drops";
}

/** A statement that only makes an altered copy of a table, such as `d.dropna()`, leaves the table as it was. */
export function isDiscarded(statement: Node | undefined, parent: Node | undefined): boolean {
  if (statement?.kind !== "call" || parent?.kind !== "block" || !parent.statements.includes(statement)) return false;
  const isInPlace = statement.arguments.some(
    ({ keyword, value }) => keyword === "inplace" && !isLiteralOf(value, "false"),
  );
  return /^(missing|filter|join)$/.test(jobOf(statement) ?? "") && !isInPlace;
}

/** A filter inside these nodes, the nearest first, only serves to work out a column or a test, as in `x - mean(d[keep, "x"])`. */
export function isOnTheSide(around: Node[]): boolean {
  const end = around.findIndex(({ kind }) => kind === "block");
  return around.slice(0, end < 0 ? undefined : end).some((node) => {
    if (node.kind === "argument") return !node.isSubject && (node.role === "new" || node.evaluation === "masked");
    // A plot is a sum of its layers.
    return node.kind === "operation" && !allOfKind(node, "call").some(({ entry }) => entry?.does === "plot");
  });
}

/** The rows that a filter lets pass are the ones to be left out: `d.drop(d[d.age > 65].index)`. */
export function isTakenAway(filter: Call, around: Node[]): boolean {
  const isNegative = ({ value }: Argument): boolean =>
    value?.kind === "operation" && value.operator === "-" && value.operands.length === 1;
  if (argumentsIn(filter, "rows").some(isNegative)) return true;
  const holder = around.find((node) => node.kind === "assignment");
  const name = holder?.kind === "assignment" ? rootOf(holder.target)?.name : undefined;
  const isIt = (node: Node): boolean =>
    node === filter || (node.kind === "variable" && node.name === name && node.start >= (holder?.end ?? 0));
  return allOf(around.at(-1)).some((node) => {
    const isRemoval = node.kind === "call" && /^(drop|anti_join|setdiff|difference)$/.test(node.name);
    const inner = negated(node);
    const removed = isRemoval
      ? node.arguments.slice(1).filter((one) => one !== subjectOf(node))
      : inner?.kind === "operation" && inner.operator === "%in%"
        ? inner.operands.slice(1)
        : inner?.kind === "call" && inner.name === "isin"
          ? inner.arguments.slice(1)
          : [];
    return removed.some((part) => allOf(part).some(isIt));
  });
}
