import { type Cell, type Column, type ColumnUse, type Kind, namesIn, walk } from "../../languages/examples.js";
import type { Unit } from "../../languages/language.js";
import { assignedName, calleeName, nodesOf, parametersOf, type Syntax } from "../../languages/syntax.js";
import { groupBy } from "../../sets.js";
import { constantsFor, scriptOf } from "../scripts.js";
import { boundariesOf, constantsIn, numberAt } from "./clues.js";

const COMPARES = /^([<>=!]=?|%in%)$|^(between|isin)$/;
const MOST = { columns: 12, rows: 8 };
const PLAIN_NUMBERS = [3, 1, 4, 1, 5, 9, 2, 6];
const DATES = ["2024-01-31", "2024-03-01", "2023-12-31", "2024-02-29"];

interface Sighted extends ColumnUse {
  unit: Unit;
  above: Syntax[];
}

/** The kinds that the calls and members round a node suggest, the nearest first. */
export function hintedKinds(node: Syntax, above: Syntax[], unit: Unit): Kind[] {
  const [parent, grandparent] = above;
  const member = parent?.type === "member" && parent.children[0] === node ? parent.children[1]?.value : undefined;
  const isFirst = parent?.type === "argument" && grandparent?.children[1] === parent;
  const words = [member, isFirst ? calleeName(grandparent) : undefined].flatMap((word) => word ?? []);
  return kindsNamed(words, unit);
}

export function kindsNamed(words: string[], { file }: Unit): Kind[] {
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

function sightedIn(unit: Unit): Sighted[] {
  const { syntax, file } = unit;
  const variables = new Set([
    ...nodesOf(syntax).flatMap((node) => (node.type === "parameter" ? [node.value] : (assignedName(node) ?? []))),
    ...scriptOf(file).results,
    ...scriptOf(file).kept.flatMap((statement) => assignedName(statement) ?? []),
  ]);
  const ancestors = new Map<Syntax, Syntax[]>();
  walk(syntax, (node, above) => ancestors.set(node, above));
  return file.language.examples.values
    .columnsIn(syntax, variables)
    .map((use) => ({ ...use, unit, above: ancestors.get(use.node) ?? [] }));
}

/** The distinct values that a column should hold: each side of each threshold, each category and one more. */
function cellsFor(uses: Sighted[], shift: number): Pick<Column, "type" | "cells"> {
  const { numbers, strings } = constantsIn(uses.flatMap(({ node, above, unit }) => comparedWith(node, above, unit)));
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
  if (strings.length > 0) return plain([...strings.slice(0, 4), "other"]);
  if (numbers.length > 0) return plain(boundariesOf(numbers.slice(0, 2)).sort((a, b) => a - b));
  if (kinds.some((kind) => kind.startsWith("string"))) return plain(["Ab c", " ab", "B-1"]);
  if (uses.some(({ role }) => role === "join")) return plain([1, 2, 3, 4].map((key) => key + shift));
  if (uses.some(({ role }) => role === "group")) return plain(["a", "a", "b"]);
  return plain([]);
}

/**
 * A small table for each name, with the columns that either version of the code uses. A column goes to the first table
 * unless the code says whose it is, and the keys of a join go to all, only partly matching.
 */
export function tablesFor(names: string[], units: Unit[], withMissing: boolean): Column[][] {
  const columns = [...groupBy(units.flatMap(sightedIn), ({ name }) => name)].slice(0, MOST.columns);
  return names.map((table, shift) => {
    const own = columns.filter(([, uses]) =>
      uses.some(
        (use) => use.role === "join" || use.table === table || (shift === 0 && !names.includes(use.table ?? "")),
      ),
    );
    const drafts = own.map(([name, uses]) => ({
      name,
      isKey: uses.some(({ role }) => role),
      ...cellsFor(uses, shift),
    }));
    if (drafts.every(({ isKey }) => isKey))
      drafts.push({ name: shift ? `value${shift + 1}` : "value", isKey: false, type: "plain", cells: [] });
    const rows = Math.min(Math.max(4, ...drafts.map(({ cells }) => cells.length)), MOST.rows - 1);
    const filtered = drafts.filter(({ isKey, cells }) => !isKey && cells.length > 0);
    return drafts.map(({ name, type, cells, isKey }, index): Column => {
      const source = cells.length > 0 ? cells : PLAIN_NUMBERS.slice(index % 3);
      const filled = Array.from({ length: rows }, (_, row) => source[row % source.length] ?? null);
      // The last row passes for the one before it, apart from what is missing.
      const isMissing =
        !isKey && (cells.length === 0 || filtered.length === drafts.filter((draft) => !draft.isKey).length);
      return { name, type, cells: withMissing ? [...filled, isMissing ? null : (filled.at(-1) ?? null)] : filled };
    });
  });
}
