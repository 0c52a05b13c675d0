import type { Column } from "../../languages/examples.js";
import { runningNodes } from "../../languages/files.js";
import type { Unit } from "../../languages/language.js";
import { nodesOf, type Syntax } from "../../languages/syntax.js";
import { type Draft, draftsOf, filled, type Layout } from "./tables.js";

// What real tables have and tidy made-up ones do not: keys that come twice, factors, and scattered gaps.

const MOST_CONVERTED = 4;
const UNUSED_LEVEL = "unused";

/** Adds these rows again, with the same keys and the next row's other values, and then the second row just as it is. */
function repeating(drafts: Draft[], rows: number[]): Column[] {
  return filled(drafts, 0).map((column, index) => {
    const { cells } = column;
    const step = drafts[index]?.isKey ? 0 : 1;
    const again = rows.map((row) => cells[(row + step) % cells.length] ?? null);
    return { ...column, cells: [...cells, ...again, ...(rows.length > 1 ? cells.slice(1, 2) : [])] };
  });
}

/** Adds a row for each column that may be missing, in which only that one is. */
function withGaps(drafts: Draft[]): Column[] {
  const open = drafts.filter(({ isKey }) => !isKey).map(({ name }) => name);
  return filled(drafts, 0).map((column) => ({
    ...column,
    cells: [...column.cells, ...open.map((name) => (name === column.name ? null : (column.cells.at(-1) ?? null)))],
  }));
}

/** Its levels are not in the order of the alphabet, and one has no row. */
function asCategories(column: Column): Column {
  const values = column.cells.filter((cell) => typeof cell === "string");
  if (column.type === "date" || values.length === 0) return column;
  return { ...column, type: "factor", levels: [...[...new Set(values)].sort().reverse(), UNUSED_LEVEL] };
}

/** Numbers that were read as a factor, whose codes are other numbers. */
function asCodes(column: Column, hasThresholds: boolean): Column {
  const label = (cell: unknown): string => String(typeof cell === "number" && !hasThresholds ? cell * 10 : cell);
  return { ...column, type: "factor", cells: column.cells.map(label) };
}

/** Factors are tried only where the code makes them or would notice one, since most code never meets any. */
export function awkwardLayoutsFor(names: string[], units: Unit[]): Layout[] {
  const [unit] = units;
  if (!unit || names.length === 0) return [];
  const { madeBy, mattersTo, convertedBy } = unit.file.language.examples.values.factors;
  const drafts = draftsOf(names, units);
  const layout = (fill: (own: Draft[], index: number) => Column[]): Layout =>
    new Map(drafts.map(([name, own], index) => [name, fill(own, index)]));
  const has = (nodes: Syntax[], pattern: RegExp): boolean => nodes.some(({ value }) => pattern.test(value));
  const converts = ({ type, near }: Draft): boolean => type === "plain" && near.some((name) => convertedBy.test(name));

  const converted = [...new Set(drafts.flatMap(([, own]) => own.filter(converts).map(({ name }) => name)))];
  const withCodes = (wanted: string[]): Layout =>
    layout((own) =>
      filled(own, 0).map((column, index) =>
        wanted.includes(column.name) ? asCodes(column, Boolean(own[index]?.cells.length)) : column,
      ),
    );
  const meetsFactors = units.some(
    ({ syntax, file }) => has(nodesOf(syntax), mattersTo) || has(runningNodes(file), madeBy),
  );
  return [
    ...converted.slice(0, MOST_CONVERTED).map((name) => withCodes([name])),
    ...(converted.length > 1 ? [withCodes(converted)] : []),
    ...(meetsFactors ? [layout((own) => filled(own, 0).map(asCategories))] : []),
    layout(withGaps),
    // The second row's key is one that all the tables have.
    layout((own, index) => (index > 0 ? repeating(own, [1]) : filled(own, 0))),
    layout((own) => repeating(own, [1])),
    layout((own) => repeating(own, [0, 1, 2, 3])),
  ];
}

/** With each column in turn made of 0 and 1, as a test of two groups or a logistic model asks for. */
export function twoGroupLayoutsFor(names: string[], units: Unit[]): Layout[] {
  const drafts = draftsOf(names, units);
  const free = drafts.flatMap(([, own]) => own.filter(({ cells }) => cells.length === 0)).slice(0, MOST_CONVERTED);
  const halved = (own: Draft[], chosen: Draft): Column[] =>
    repeating(own, [0, 2]).map((column, index) =>
      own[index] === chosen ? { ...column, cells: column.cells.map((_, row) => (row >> 1) % 2) } : column,
    );
  return free.map((chosen) => new Map(drafts.map(([name, own]) => [name, halved(own, chosen)])));
}
