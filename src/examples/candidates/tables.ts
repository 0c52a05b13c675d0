import { type Cell, type Column, namesIn, type Sample, walk } from "../../languages/examples.js";
import type { Unit } from "../../languages/language.js";
import { argumentsOf, assignedName, calleeName, nodesOf, parametersOf, type Syntax } from "../../languages/syntax.js";
import { groupBy } from "../../sets.js";
import { columnsNeededBy, type NeededColumn } from "../columns.js";
import { constantsFor, scriptOf } from "../scripts.js";
import { boundariesOf, constantsIn, numberAt } from "./clues.js";

const COMPARES = /^([<>=!]=?|%in%)$|^((is_)?between|is_?in|eq|ne|[gl][te])$/;
const MOST = { columns: 12, turns: 8 };
const IDS = [1, 2, 3, 4, 5, 6, 7, 8];
const PLAIN_NUMBERS = [3, 1, 4, 1, 5, 9, 2, 6];
const DATES = ["2024-01-31", "2024-03-01", "2023-12-31", "2024-02-29"];

/** A table for each name. */
export type Layout = Map<string, Column[]>;

interface Sighted extends NeededColumn {
  unit: Unit;
  above: Syntax[];
}

export interface Draft extends Column {
  /** The names in the code around its uses. */
  near: string[];
  /** Rows are joined, grouped or told apart by it, so it is never missing. */
  isKey: boolean;
}

/** The kinds that the calls and members round a node suggest, the nearest first. */
export function hintedKinds(node: Syntax, above: Syntax[], unit: Unit): Sample[] {
  const [parent, grandparent] = above;
  const member = parent?.type === "member" && parent.children[0] === node ? parent.children[1]?.value : undefined;
  const isFirst = parent?.type === "argument" && grandparent?.children[1] === parent;
  const callee = parent?.type === "argument" ? calleeName(grandparent) : undefined;
  // A function of text may take its pattern first.
  const called = kindsNamed(callee ? [callee] : [], unit).filter(
    (kind) => isFirst || (kind === "strings" && !parent?.value),
  );
  return [...kindsNamed(member ? [member] : [], unit), ...called];
}

export function kindsNamed(words: string[], { file }: Unit): Sample[] {
  const { hints } = file.language.examples.values;
  return words.flatMap((word) => hints.flatMap(([pattern, kind]) => (pattern.test(word) ? [kind] : [])));
}

/** What a node is compared with, through defaults and constants. */
export function comparedWith(node: Syntax, above: Syntax[], unit: Unit): Syntax[] {
  const comparison = [node, ...above.slice(0, 3)].find(
    (item) =>
      item.type === "comparison_operator" ||
      COMPARES.test(item.type === "operator" ? item.value : (calleeName(item) ?? "")),
  );
  const others = comparison?.children.filter((child) => !nodesOf(child).includes(node)) ?? [];
  const names = others.flatMap(namesIn);
  const assignments = nodesOf(unit.syntax).filter(
    (item) => item.children[0]?.type === "name" && names.includes(assignedName(item) ?? ""),
  );
  const defaults = parametersOf(unit.syntax).flatMap(
    (parameter) => (names.includes(parameter.name) && parameter.default) || [],
  );
  const values = (item: Syntax): Syntax[] =>
    item.type === "index"
      ? []
      : item.children.length > 0 && numberAt(item) === undefined
        ? item.children.flatMap(values)
        : [item];
  return [...others, ...defaults, ...assignments, ...constantsFor([...others, ...defaults], unit.file)].flatMap(values);
}

/** What the analysis would have set is not there, so its name can only be a column's, unless it is one of `tables`. */
function sightedIn(unit: Unit, tables: string[]): Sighted[] {
  const { syntax, file } = unit;
  const variables = new Set([
    ...nodesOf(syntax).flatMap((node) => (node.type === "parameter" ? [node.value] : (assignedName(node) ?? []))),
    ...tables,
    ...scriptOf(file).kept.flatMap((statement) => assignedName(statement) ?? []),
  ]);
  const ancestors = new Map<Syntax, Syntax[]>();
  walk(syntax, (node, above) => ancestors.set(node, above));
  return columnsNeededBy(unit, variables).map((use) => {
    // In `col("age") > 18`, it is the call that stands for the column.
    const call = ancestors.get(use.node)?.[1];
    const node = call && calleeName(call) === "col" ? call : use.node;
    return { ...use, node, unit, above: ancestors.get(node) ?? [] };
  });
}

/** The values that a filter asks of a column by keyword, as in `filter(arm="a")`. */
function matchedBy(name: string, { syntax }: Unit): Syntax[] {
  const filters = nodesOf(syntax).filter((node) => calleeName(node) === "filter");
  return filters.flatMap(argumentsOf).flatMap(({ keyword, value }) => (keyword === name && value) || []);
}

/** The distinct values that a column should hold: each side of each threshold, each category and one more. */
function cellsFor(uses: Sighted[], shift: number): Pick<Column, "type" | "cells"> {
  const { numbers, strings } = constantsIn(
    uses.flatMap(({ node, name, above, unit }) => [...comparedWith(node, above, unit), ...matchedBy(name, unit)]),
  );
  for (const { node, name } of uses) {
    // A query holds its comparisons as text.
    const pattern = new RegExp(`\\b${name.replace(/\W/g, ".")} *[<>=!]=? *(?:(-?[\\d.]+)|['"]([^'"]*))`, "g");
    for (const [, number, text] of node.type === "string" ? node.value.matchAll(pattern) : []) {
      number ? numbers.push(Number(number)) : strings.push(text ?? "");
    }
  }
  const kinds = uses.flatMap(({ node, above, unit }) => hintedKinds(node, above, unit));
  if (kinds.includes("date") || strings.some((text) => /^\d{4}-\d\d-\d\d$/.test(text))) {
    return { type: "date", cells: [...strings.filter((text) => /^\d{4}-/.test(text)), ...DATES] };
  }
  const plain = (cells: Cell[]): Pick<Column, "type" | "cells"> => ({ type: "plain", cells });
  if (kinds.includes("factor"))
    return { type: "factor", cells: strings.length > 0 ? [...strings.slice(0, 4), "other"] : ["b", "a", "c", "a"] };
  if (strings.length > 0) return plain([...strings.slice(0, 4), "other"]);
  if (numbers.length > 0) return plain(boundariesOf(numbers.slice(0, 2)).sort((a, b) => a - b));
  if (kinds.some((kind) => kind.startsWith("string"))) return plain(["Ab c", " ab", "B-1"]);
  if (uses.some(({ role }) => role === "join")) return plain([1, 2, 3, 4].map((key) => key + shift));
  if (uses.some(({ role }) => role === "group")) return plain(["a", "a", "b"]);
  return plain([]);
}

/**
 * The ways in which to fill a small table for each name, the first with a row of missing values. The later ones pair
 * the columns' values differently, so that a row on one column's threshold passes the conditions on the others.
 */
export function layoutsFor(names: string[], units: Unit[]): Layout[] {
  const drafts = draftsOf(names, units);
  const layout = (fill: (own: Draft[]) => Column[]): Layout => new Map(drafts.map(([name, own]) => [name, fill(own)]));
  return [
    layout(withMissingRow),
    ...Array.from({ length: MOST.turns }, (_, turn) => layout((own) => filled(own, turn))),
  ];
}

export function draftsOf(names: string[], units: Unit[]): [string, Draft[]][] {
  const columns = [
    ...groupBy(
      units.flatMap((unit) => sightedIn(unit, names)),
      ({ name }) => name,
    ),
  ].slice(0, MOST.columns);
  return names.map((name, index): [string, Draft[]] => [name, draftsFor(columns, names, index)]);
}

/** A column goes to the first table unless the code says whose it is. A join's keys go to all, only partly matching. */
function draftsFor(columns: [string, Sighted[]][], tables: string[], index: number): Draft[] {
  const belongs = ({ role, table = "" }: Sighted): boolean =>
    role === "join" || table === tables[index] || (index === 0 && !tables.includes(table));
  const drafts = columns
    .filter(([, uses]) => uses.some(belongs))
    .map(
      ([name, uses]): Draft => ({
        name,
        isKey: uses.some(({ role }) => role),
        near: uses.flatMap(namesAround),
        ...cellsFor(uses, index),
      }),
    );
  if (drafts.every(({ isKey }) => isKey)) {
    drafts.push({ name: index ? `value${index + 1}` : "value", isKey: false, near: [], type: "plain", cells: [] });
  }
  // R turns the rows of a table with one column into a vector, which it would not do with real data.
  if (drafts.length === 1 && drafts[0]?.name !== "id")
    drafts.unshift({ name: "id", isKey: true, near: [], type: "plain", cells: IDS });
  return drafts;
}

/** In the statement or the named argument that holds it. */
function namesAround({ node, above }: Sighted): string[] {
  const whole = above.find(
    (item, index) =>
      item.type === "assign" || (item.type === "argument" && item.value) || above[index + 1]?.type === "block",
  );
  return nodesOf(whole ?? above.at(-2) ?? node).flatMap(({ type, value }) => (type === "name" ? [value] : []));
}

function isTested({ isKey, cells }: Draft): boolean {
  return !isKey && cells.length > 0;
}

export function filled(drafts: Draft[], turn: number): Column[] {
  const tested = drafts.filter(isTested);
  const rows = Math.min(Math.max(4, ...tested.map(({ cells }) => cells.length)), IDS.length - 1);
  return drafts.map((draft, index) => {
    const cells = draft.cells.length > 0 ? draft.cells : PLAIN_NUMBERS.slice(index % 3);
    const offset = tested.length > 1 && isTested(draft) ? turn >> tested.indexOf(draft) : 0;
    const column = Array.from({ length: rows }, (_, row) => cells[(row + offset) % cells.length] ?? null);
    return { name: draft.name, type: draft.type, cells: column };
  });
}

/** The added row passes the conditions if the one before it does, unless they are all that could be missing. */
function withMissingRow(drafts: Draft[]): Column[] {
  const isAllTested = drafts.every((draft) => draft.isKey || isTested(draft));
  const holes = drafts.filter((draft) => !draft.isKey && (isAllTested || !isTested(draft))).map(({ name }) => name);
  return filled(drafts, 0).map(({ name, type, cells }, index) => {
    const next = drafts[index]?.cells === IDS ? IDS[cells.length] : cells.at(-1);
    return { name, type, cells: [...cells, holes.includes(name) ? null : (next ?? null)] };
  });
}
