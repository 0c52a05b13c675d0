import type { Unit } from "../../languages/language.js";
import { conditionsIn, shaper } from "../../program/shapes.js";
import type { Node } from "../../program/tree.js";
import { allOf, itemsOf, stringOf } from "../../program/walk.js";
import { shorten } from "../../text.js";
import type { Pair, SlotEdit } from "../diff/edit.js";
import type { Bound, Fact, RowChange } from "./fact.js";
import { negated, presentIn } from "./idioms.js";
import { contrast, QUOTE_LENGTH, textOf, type Versions } from "./quote.js";

// Whether a changed filter lets fewer rows pass, or more.

type Bounded = Bound & { subject: string };
type InFile = Pick<Unit, "file">;
type Files = Record<keyof Versions, InFile>;

const FLIPPED = { "<": ">", "<=": ">=", ">": "<", ">=": "<=" } as const;
const NUMBER = /^-?(\d[\d_]*\.?\d*|\.\d+)(e[-+]?\d+)?L?$/i;
const DATE = /^(?:(?:[\w.]+[.:])?(?:as\.Date|as_date|ymd|Timestamp|to_datetime)\()?["'](\d{4}-\d\d-\d\d)["']\)?$/;
const QUERY = /^ *([\w.]+) *([<>]=?) *(\S+) *$/;

const isOperator = (text: string): text is Bound["operator"] => Object.hasOwn(FLIPPED, text);
const quoted = (unit: InFile, node: Node): string => shorten(textOf(unit, node), QUOTE_LENGTH);

/** `d["age"]` as `d.age`. */
const dotted = (subject: string): string => subject.replace(/\[["'](\w+)["']\]/g, ".$1");

function magnitudeOf(value: string): number {
  const [, date] = DATE.exec(value) ?? [];
  if (date) return Date.parse(date);
  return NUMBER.test(value) ? Number(value.replace(/[_L]/g, "")) : Number.NaN;
}

/** `age >= 21`, either way round, and in a query's string too. */
function boundIn(unit: InFile, node: Node): Bounded | undefined {
  const [, subject = "", written = "", value = ""] = QUERY.exec(stringOf(node) ?? "") ?? [];
  if (isOperator(written)) return { subject, operator: written, value };
  if (node.kind !== "operation" || !isOperator(node.operator) || node.operands.length !== 2) return undefined;
  const [left = "", right = ""] = node.operands.map((operand) => quoted(unit, operand));
  return Number.isNaN(magnitudeOf(left))
    ? { subject: left, operator: node.operator, value: right }
    : { subject: right, operator: FLIPPED[node.operator], value: left };
}

function boundChange(versions: Files, [old, current]: Pair): RowChange | undefined {
  const [before, after] = [boundIn(versions.before, old), boundIn(versions.after, current)];
  if (!before || !after || dotted(before.subject) !== dotted(after.subject)) return undefined;
  if (before.operator[0] !== after.operator[0])
    return before.value === after.value ? { by: "bound", subject: after.subject, before, after } : undefined;
  const shift = before.value === after.value ? 0 : magnitudeOf(after.value) - magnitudeOf(before.value);
  const tightening = (after.operator[0] === ">" ? shift : -shift) || 0;
  const strictness = before.operator.length - after.operator.length;
  if (Number.isNaN(shift) || (tightening === 0 && strictness === 0)) return undefined;
  // For whole numbers, `> 17` and `>= 18` are the same.
  const mayCancel = tightening * strictness < 0 && (Math.abs(shift) <= 1 || DATE.test(after.value));
  const keeps = mayCancel ? undefined : (tightening || strictness) > 0 ? "fewer" : "more";
  const [was, is] = [before, after].map(({ operator, value }) => ({
    operator,
    value: value.replace(DATE, '"$1"'),
  })) as Pair<Bound>;
  return { by: "bound", subject: after.subject, before: was, after: is, keeps };
}

/** `site %in% c("a", "b")`, `d.site.isin(["a", "b"])`, and their negations. */
function membershipIn(unit: InFile, node: Node): { subject: string; values: Node[]; isExcluded: boolean } | undefined {
  const test = negated(node) ?? node;
  const [subject, among] =
    test.kind === "operation" && test.operator === "%in%"
      ? test.operands
      : test.kind === "call" && /^is_?in$/.test(test.name)
        ? test.arguments.map(({ value }) => value)
        : [];
  const values = itemsOf(among)?.flatMap((item) => (item.kind === "argument" ? (item.value ?? []) : item));
  return subject && values && { subject: quoted(unit, subject), values, isExcluded: test !== node };
}

function valuesChange(versions: Files, [old, current]: Pair): RowChange | undefined {
  const [before, after] = [membershipIn(versions.before, old), membershipIn(versions.after, current)];
  if (!before || before.subject !== after?.subject || before.isExcluded !== after.isExcluded) return undefined;
  const [lost, gained] = differingParts([before.values, after.values]);
  // A variable or a range may stand for any values, those that stay among them.
  if (lost.length > 0 === gained.length > 0 || [...lost, ...gained].some(({ kind }) => kind !== "literal"))
    return undefined;
  const code = [
    ...lost.map((one) => quoted(versions.before, one)),
    ...gained.map((one) => quoted(versions.after, one)),
  ];
  const keeps = gained.length > 0 === after.isExcluded ? "fewer" : "more";
  return { by: "values", subject: after.subject, code: code.map((text) => text.replaceAll("'", '"')), keeps };
}

/** How one test on one subject became looser or tighter, or was turned round. */
export function shiftOf(versions: Files, pair: Pair): RowChange | undefined {
  return boundChange(versions, pair) ?? valuesChange(versions, pair);
}

/** The same fact, with no claim that fewer rows pass, or more. */
export function withoutDirection<T extends Fact>(fact: T): T {
  if (!("rows" in fact) || !fact.rows) return fact;
  // Which values came or went is told by the direction alone.
  return { ...fact, rows: fact.rows.by === "values" ? undefined : { ...fact.rows, keeps: undefined } };
}

/** The operands of a run of one of these operators. */
export function operandsOf(node: Node, operators: RegExp): Node[] {
  const isRun = node.kind === "operation" && operators.test(node.operator);
  return isRun ? node.operands.flatMap((operand) => operandsOf(operand, operators)) : [node];
}

/** The parts that only the old list has, and those that only the new one has. */
export function differingParts([olds, news]: Pair<Node[]>): Pair<Node[]> {
  const { shapeOf } = shaper();
  const only = (parts: Node[], others: Node[]): Node[] => {
    const known = new Set(others.map(shapeOf));
    return parts.filter((part) => !known.has(shapeOf(part)));
  };
  return [only(olds, news), only(news, olds)];
}

function alternativesChange(versions: Versions, pair: Pair): RowChange | undefined {
  const [lost, gained] = differingParts(pair.map((node) => operandsOf(node, /^\|$/)) as Pair<Node[]>);
  if (lost.length > 0 === gained.length > 0) return undefined;
  const code = [
    ...lost.map((one) => quoted(versions.before, one)),
    ...gained.map((one) => quoted(versions.after, one)),
  ];
  return { by: "alternatives", isAdded: gained.length > 0, code, keeps: gained.length > 0 ? "more" : "fewer" };
}

/** The one test that differs, where the filter has others. */
function partChange(versions: Versions, pair: Pair, isPart: boolean): RowChange | undefined {
  const [lost, gained] = differingParts(pair.map((node) => operandsOf(node, /^[&|]$/)) as Pair<Node[]>);
  const [old, current] = [lost[0], gained[0]];
  if (!old || !current || lost.length + gained.length > 2 || (!isPart && old === pair[0])) return undefined;
  const [before, after] = contrast([textOf(versions.before, old), textOf(versions.after, current)]);
  return { by: "part", before, after };
}

export function rowChangeOf(versions: Versions, edit: SlotEdit): RowChange | undefined {
  const sides = [edit.before, edit.after].map((given) => conditionsIn(given.map(({ value }) => value))) as Pair<Node[]>;
  const [lost, gained] = differingParts(sides);
  const [old, current] = [lost[0], gained[0]];
  if (old && current) {
    const pair: Pair = [old, current];
    return lost.length + gained.length > 2
      ? undefined
      : (shiftOf(versions, pair) ??
          alternativesChange(versions, pair) ??
          partChange(versions, pair, sides[1].length > 1));
  }
  const [isAdded, parts, unit] = current ? [true, gained, versions.after] : [false, lost, versions.before];
  const present = parts.flatMap((part) => presentIn(part) ?? []);
  const keeps = isAdded ? "fewer" : "more";
  if (parts.length === 0) return undefined;
  if (present.length < parts.length)
    return { by: "conditions", isAdded, code: parts.map((part) => quoted(unit, part)), keeps };
  // A comparison with a missing value drops the row already, except in R's brackets.
  const { shapeOf } = shaper();
  const others = sides[Number(!isAdded)]?.flatMap((part) => allOf(part)).map(shapeOf) ?? [];
  const keepsMissing = edit.calls[1].style === "brackets" && unit.file.language.program.isLazy;
  if (!keepsMissing && present.some((node) => others.includes(shapeOf(node))))
    return { by: "conditions", isAdded, code: parts.map((part) => quoted(unit, part)) };
  return { by: "missing", isAdded, code: present.map((node) => quoted(unit, node)), keeps };
}
