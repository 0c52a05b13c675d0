import { conditionsIn, shaper } from "../../../program/shapes.js";
import type { Argument, Call, Node } from "../../../program/tree.js";
import { allOf, allOfKind, argumentsIn, itemsOf, partsOf, stringOf, subjectOf } from "../../../program/walk.js";
import { jobOf } from "../../diff/index.js";
import { operandsOf } from "../direction.js";
import { errorOf } from "../effects.js";
import { presentIn, treatmentOf } from "../idioms.js";

// The parts of a step that can be split: the conditions of a filter, the columns of a `mutate()`, the tests of a check.

/** One thing that a step does. */
export interface Part {
  node: Node;
  /** Equal for parts that say the same, whichever way they spell a column: `d$age > 18` and `18 < age`. */
  key: string;
  /** The column that it sets, or compares with a number. Empty where the code works out which column it sets. */
  column?: string;
  /** For a comparison with a number: the column times `sign` must be above `least`, or may equal it. */
  bound?: { sign: number; least: number; isStrict: boolean };
}

/** What a call or a statement does, part by part. */
export interface Work {
  job: "rows" | "sets" | "drops" | "renames" | "fills" | "sorts" | "groups" | "checks";
  parts: Part[];
  /** The shape of all else that decides what it does. */
  options: string;
}

const FLIPPED: Record<string, string> = { "<": ">", "<=": ">=", ">": "<", ">=": "<=", "==": "==", "!=": "!=" };
const COMPARISON = /^\(? *([\p{L}_]\w*) *([<>]=?|[=!]=) *(-?[\d.]+) *\)?$/u;
const ALL_PRESENT = "present";

/** `d$age`, `d["age"]` or `pl.col("age")`, where `d` is the `table`. */
export function columnIn(node: Node | undefined, table: string | undefined): string | undefined {
  const isTable = (object: Node | undefined): boolean => object?.kind === "variable" && object.name === table;
  if (node?.kind === "member") return node.mayBeColumn && isTable(node.object) ? node.name : undefined;
  if (node?.kind !== "call") return undefined;
  const [first, second] = node.arguments.map(({ value }) => value);
  if (node.entry?.table === "column") return stringOf(first);
  return node.style === "brackets" && isTable(first) && node.arguments.length === 2 ? stringOf(second) : undefined;
}

function comparisonOf(node: Node, column: string, operator: string, value: number): Part {
  const sign = operator[0] === ">" ? 1 : operator[0] === "<" ? -1 : 0;
  const bound = sign ? { sign, least: sign * value, isStrict: operator.length === 1 } : undefined;
  return { node, key: `${column} ${operator} ${value}`, column, bound };
}

/** The tests that a query's string joins with `and`, each as a string of its own. */
function testsIn(query: Node, text: string, source: string): Part[] {
  const outermost = text.replace(/"[^"]*"|'[^']*'|\([^()]*\)/g, (inner) => "_".repeat(inner.length));
  const cuts = /\bor\b|[|()]/.test(outermost) ? [] : [...outermost.matchAll(/ +and +| *& */g)];
  const offset = source.slice(query.start, query.end).indexOf(text);
  const starts = [0, ...cuts.map((cut) => cut.index + cut[0].length)];
  return starts.map((from, at) => {
    const value = text.slice(from, cuts[at]?.index);
    const start = query.start + offset + from;
    const span = offset < 0 || cuts.length === 0 ? query : { start, end: start + value.length };
    const node: Node = { kind: "literal", type: "string", value, start: span.start, end: span.end };
    const [, column, operator = "", number] = COMPARISON.exec(value.trim()) ?? [];
    return column
      ? comparisonOf(node, column, operator, Number(number))
      : { node, key: value.replace(/\s+/g, "").replaceAll("'", '"') };
  });
}

/** Reads the steps on the variable `table`, in a file whose text is `source`. */
export function workReader(table: string | undefined, source: string): (node: Node) => Work | undefined {
  const { shapeOf } = shaper();
  const nameOf = (node: Node | undefined): string | undefined =>
    node?.kind === "variable" ? node.name : columnIn(node, table);
  const numberOf = (node: Node | undefined): number =>
    node?.kind === "literal" && node.type === "number" ? Number(node.value.replace(/[_L]/g, "")) : Number.NaN;

  function keyOf(node: Node | undefined): string {
    const name = nameOf(node);
    if (name !== undefined || !node) return name ?? "";
    if (node.kind === "argument") return `${node.keyword}=${keyOf(node.value)}`;
    if (node.kind === "call") return `${node.name || keyOf(node.callee)}(${node.arguments.map(keyOf)})`;
    return node.kind === "operation" ? `${node.operator}(${partsOf(node).map(keyOf)})` : shapeOf(node);
  }

  function conditionOf(node: Node): Part[] {
    const text = stringOf(node);
    if (text !== undefined) return testsIn(node, text, source);
    const present = presentIn(node);
    if (present) return [{ node, key: `${ALL_PRESENT} ${keyOf(present)}` }];
    if (node.kind === "call" && node.name === "complete.cases" && String(node.arguments.map(keyOf)) === `=${table}`)
      return [{ node, key: ALL_PRESENT }];
    const [left, right, more] = node.kind === "operation" && FLIPPED[node.operator] ? node.operands : [];
    if (node.kind !== "operation" || more) return [{ node, key: keyOf(node) }];
    const [column, operator = "", value] = Number.isNaN(numberOf(left))
      ? [nameOf(left), node.operator, numberOf(right)]
      : [nameOf(right), FLIPPED[node.operator], numberOf(left)];
    return [column && !Number.isNaN(value) ? comparisonOf(node, column, operator, value) : { node, key: keyOf(node) }];
  }

  const setting = (node: Node, column: string, value: Node | undefined): Part => ({
    node,
    key: `${column} = ${keyOf(value)}`,
    column,
  });
  const entriesOf = (given: Argument[]): Node[] => given.flatMap((one) => itemsOf(one.value) ?? one);
  const heldBy = (entry: Node): Node | undefined => (entry.kind === "argument" ? entry.value : entry);
  const columnKeyOf = (entry: Node): string => stringOf(heldBy(entry)) ?? keyOf(heldBy(entry));
  const namedKeyOf = (entry: Node): string =>
    entry.kind === "pair"
      ? `${stringOf(entry.key) ?? keyOf(entry.key)}=${keyOf(entry.value)}`
      : entry.kind === "argument" && entry.keyword
        ? keyOf(entry)
        : "";

  function workOfCall(call: Call): Work | undefined {
    const work = (job: Work["job"], given: Argument[], parts: Part[]): Work | undefined => {
      const taken = new Set([...given, subjectOf(call)]);
      const isOption = (one: Argument): boolean =>
        !taken.has(one) && !!one.value && !one.isDefault && one.keyword !== "inplace";
      const options = call.arguments.filter(isOption).map(shapeOf).join();
      return parts.length > 0 && parts.every(({ key }) => key) ? { job, parts, options } : undefined;
    };
    const listed = (job: Work["job"], given: Argument[], key: (entry: Node) => string): Work | undefined =>
      work(
        job,
        given,
        entriesOf(given).map((node) => ({ node, key: key(node) })),
      );
    const conditions = (job: Work["job"], given: Argument[]): Work | undefined =>
      work(job, given, conditionsIn(given.map(({ value }) => value)).flatMap(conditionOf));
    const [verb, treats] = [call.entry?.table, treatmentOf(call)];
    if (jobOf(call) === "filter") return conditions("rows", argumentsIn(call, "rows"));
    if (call.entry?.name === "stopifnot") return conditions("checks", call.arguments);
    if (treats === "fills") return listed("fills", argumentsIn(call, "missing").slice(0, 1), namedKeyOf);
    if (treats === "drops") {
      const given = argumentsIn(call, "order");
      return given.length > 0
        ? listed("rows", given, (entry) => `${ALL_PRESENT} ${columnKeyOf(entry)}`)
        : work("rows", [], [{ node: call, key: ALL_PRESENT }]);
    }
    if (verb === "add") {
      const given = argumentsIn(call, "new");
      const aliasOf = ({ value }: Argument): string | undefined =>
        value?.kind === "call" && value.name === "alias" ? stringOf(value.arguments[1]?.value) : undefined;
      const [named] = argumentsIn(call, "newNames");
      const partOf = (one: Argument): Part =>
        aliasOf(one)
          ? setting(one, aliasOf(one) ?? "", subjectOf(one.value)?.value)
          : setting(one, one.keyword, one.value);
      return named ? undefined : work("sets", given, given.map(partOf));
    }
    const columns = argumentsIn(call, "columns", "optional", "labels", "mapping");
    const isNegative = (value: Node | undefined): boolean =>
      value?.kind === "operation" && value.operator === "-" && value.operands.length === 1;
    if (verb === "rename") return listed("renames", columns, namedKeyOf);
    if (verb === "drop" || (verb === "select" && columns.every(({ value }) => isNegative(value))))
      return listed("drops", columns, columnKeyOf);
    if (verb === "rows" && /^(arrange|sort|sort_values|orderBy|setorder)$/.test(call.name))
      return listed("sorts", argumentsIn(call, "order"), columnKeyOf);
    const groups = argumentsIn(call, "groups", "byValues");
    return work(
      "groups",
      groups,
      entriesOf(groups).map((entry) => ({ node: heldBy(entry) ?? entry, key: columnKeyOf(entry) })),
    );
  }

  function workOfStatement(node: Node): Work | undefined {
    const checks = (tests: Node[], options: string): Work => ({
      job: "checks",
      parts: tests.map((test) => ({ node: test, key: shapeOf(test) })),
      options,
    });
    if (node.kind === "other" && node.label.startsWith("assert") && node.parts[0])
      return checks(operandsOf(node.parts[0], /^and$/), "assert");
    if (node.kind === "branch") {
      const [exit, ...more] = node.body.statements;
      const onlyRaises = exit?.kind === "exit" && exit.how === "raise" && more.length === 0;
      if (node.otherwise) return undefined;
      return checks(
        operandsOf(node.condition, /^(\|\||or)$/),
        onlyRaises ? `raise ${errorOf(exit)}` : shapeOf(node.body),
      );
    }
    if (node.kind !== "assignment") return undefined;
    const { target, value, how } = node;
    const isComputed =
      target.kind === "call" && target.arguments.length === 2 && target.arguments[1]?.value?.kind === "variable";
    const column = columnIn(target, table) ?? (isComputed ? "" : undefined);
    return how === "set" && column !== undefined
      ? { job: "sets", parts: [setting(node, column, value)], options: "" }
      : undefined;
  }

  return (node) => (node.kind === "call" ? workOfCall(node) : workOfStatement(node));
}

/** It asks only that values are not missing. */
export const isPresence = ({ key }: Part): boolean => key === ALL_PRESENT || key.startsWith(`${ALL_PRESENT} `);

/** The columns and variables that a condition on the variable `table` reads. */
export function namesIn({ node }: Part, table: string | undefined): string[] {
  const callees = allOfKind(node, "call").map(({ callee }) => callee);
  const names = allOf(node).flatMap((one) =>
    one.kind === "variable" && !callees.includes(one) ? one.name : (columnIn(one, table) ?? []),
  );
  return stringOf(node)?.match(/[\p{L}_]\w*/gu) ?? names.filter((name) => name !== table);
}

/** Whether the rows that meet one condition all meet the other, in a filter that `dropsUnknown` rows or does not. */
export function implies(one: Part, other: Part, dropsUnknown: boolean): boolean {
  if (one.key === other.key) return true;
  if (isPresence(other))
    return one.key === ALL_PRESENT || (dropsUnknown && !!one.bound && other.key === `${ALL_PRESENT} ${one.column}`);
  const [a, b] = [one.bound, other.bound];
  if (!a || !b || one.column !== other.column || a.sign !== b.sign) return false;
  return a.least > b.least || (a.least === b.least && a.isStrict);
}

/** It may look at other rows than the one that it decides on, as `x > mean(x)` does. */
export function mayLookAround(part: Part): boolean {
  const { node } = part;
  const isRowwise = ({ entry, name, style }: Call): boolean =>
    style === "brackets" ||
    /^(condition|items)$/.test(entry?.gives ?? "") ||
    entry?.table === "column" ||
    (entry?.isElementwise === true && !/^(cum|lag|lead)/.test(name));
  if (isPresence(part)) return false;
  return /\w\(/.test(stringOf(node) ?? "") || allOf(node).some((one) => one.kind === "call" && !isRowwise(one));
}
