import { type Argument, argument, argumentsOf } from "../../flow.js";
import { calleeName, nodesOf, type Syntax } from "../../syntax.js";
import { type Table, type Tables, withColumns, withOnly, withoutColumns, withRenamed } from "../../tables.js";
import { effects } from "../effects.js";
import { isPipe } from "../normalise.js";
import { JOINS, ownFunctions, usesDataTable } from "./names.js";
import { isLayer, isSum, linksOf, pipedArguments } from "./pipes.js";
import { applyVerb, selected, stringsIn, useMasked } from "./verbs.js";

const FRESH = /^(read[._](csv2?|tsv|delim|table|excel|xlsx|sav|dta|parquet)|fread|tibble|data\.frame)$/;
/** Code under these may test for a column, expect to fail, or see other variables. */
const GUARDED = /^(is\.null|length|try|tryCatch|expect_\w+|quote|local|with|within|test_that)$/;

export function tablesAfter(statement: Syntax, tables: Tables): [string, Table][] {
  const [target, value] = statement.children;
  if (statement.type === "assign" && target && value) {
    const table = tableOf(value, tables);
    return target.type === "name" ? [[target.value, table]] : partlyAssigned(target, value, statement, tables);
  }
  const table = tableOf(statement, tables);
  if (statement.value === "%<>%" && target?.type === "name") return [[target.value, table]];
  if (calleeName(statement) !== "setnames") return [];
  const given = argumentsOf(statement);
  const name = argument(given, "x", 0);
  const [olds, news] = [stringsIn(argument(given, "old", 1)), stringsIn(argument(given, "new", 2))];
  if (name?.type !== "name" || !olds || olds.length !== news?.length) return [];
  const pairs = olds.map((old, index): [string, string] => [old, news[index] ?? ""]);
  return [[name.value, withRenamed({ ...tables.get(name.value), keys: [] }, pairs, statement, tables)]];
}

function columnOf(node: Syntax): string | undefined {
  if (node.type === "member") return node.value === "$" ? node.children[1]?.value : undefined;
  const key = node.type === "index" && node.value === "[[" ? node.children[1]?.children[0] : undefined;
  return key?.type === "string" ? key.value : undefined;
}

function partlyAssigned(target: Syntax, value: Syntax, statement: Syntax, tables: Tables): [string, Table][] {
  const [object, key] = target.children;
  const column = columnOf(target);
  if (column && object?.type === "name") {
    const table = tables.get(object.value);
    if (value.type !== "constant" || value.value !== "NULL") return [[object.value, withColumns(table, [column])]];
    // Until it is known to be a data frame, it could be a list that forgets an entry on purpose.
    return table.keys || table.gone ? [[object.value, withoutColumns(table, [column], statement)]] : [];
  }
  // names(d)[names(d) == "old"] <- "new"
  const name = /^(col)?names$/.test(calleeName(object) ?? "") ? object?.children[1]?.children[0] : undefined;
  const test = key?.children[0];
  const [left, old] = test?.value === "==" ? test.children : [];
  if (name?.type !== "name" || left?.shape !== object?.shape || old?.type !== "string" || value.type !== "string") {
    return [];
  }
  return [[name.value, withRenamed(tables.get(name.value), [[old.value, value.value]], statement, tables)]];
}

function tableOf(node: Syntax, tables: Tables): Table {
  const [first, ...rest] = node.children;
  if (node.type === "name") return tables.get(node.value);
  if (/^(function|block|assign|\w+_statement)$/.test(node.type)) return {};
  if (node.type === "call") return called(node, undefined, tables);
  if (first && isPipe(node)) {
    let table = tableOf(first, tables);
    for (const link of rest) table = link.type === "call" && node.value !== "%T>%" ? called(link, table, tables) : {};
    return table;
  }
  if (first && isSum(node) && rest.some(isLayer)) return plotted(tableOf(first, tables), node, tables);
  if (first && /^(member|index)$/.test(node.type)) return indexed(tableOf(first, tables), node, tables);
  for (const child of node.children) tableOf(child, tables);
  return {};
}

function indexed(table: Table, node: Syntax, tables: Tables): Table {
  const column = columnOf(node);
  if (column) {
    // On a plain data frame, `d$age` finds `age_years`.
    const others = [...(table.only?.columns ?? []), ...[...(table.gone?.values() ?? [])].map((loss) => loss.renamedTo)];
    const partial =
      node.type === "member" && !table.strict && others.some((other) => other !== column && other?.startsWith(column));
    if (!partial) tables.use(table, column, node);
    return {};
  }
  const given = node.value === "[" ? argumentsOf(node) : [];
  for (const { value } of given) if (value) tableOf(value, tables);
  if (given.length === 0 || given.length > 2 || given.some(({ keyword }) => keyword)) return {};
  const last = given.at(-1)?.value;
  if (given.length === 2 && !last) return table;
  const columns = given.length === 2 || !usesDataTable(tables.file) ? stringsIn(last) : undefined;
  if (!columns) return {};
  for (const name of columns) tables.use(table, name, node);
  return columns.length > 1 && (given.length === 2 || table.keys) ? withOnly(table, columns, node) : {};
}

function called(call: Syntax, piped: Table | undefined, tables: Tables): Table {
  const name = calleeName(call) ?? "";
  if (GUARDED.test(name)) return {};
  const given = pipedArguments(call, piped && call);
  const values = new Map(given.map(({ value }) => [value, value === call ? piped : value && tableOf(value, tables)]));
  const tableAt = (node: Syntax | undefined): Table => values.get(node) ?? {};
  if (ownFunctions(tables.file).has(name) || call.children[0]?.value === "$") return {};
  const effect = effects.get(name);
  if (FRESH.test(name)) {
    return { keys: [], strict: /_|tibble/.test(name) };
  }
  if (effect === "read") return { unseen: true };
  if (JOINS.has(name) || name === "merge") return joined(name, given, tableAt, call, tables);
  if (effect === "model" || effect === "test") {
    const formula = argument(given, "formula", 0);
    const data = argument(given, "data", /^(lm|lmer|aov)$/.test(name) ? 1 : -1);
    // In a non-linear model, a name can be a parameter.
    if (formula?.value === "~" && !/^(nls|nlme|brm|MCMCglmm)$/.test(name)) useFormula(tableAt(data), formula, tables);
    return {};
  }
  const data = argument(given, ".data data", 0);
  const others = given.filter(({ value }) => value !== data);
  const table = tableAt(data);
  if (name === "ggplot") return table;
  if (name !== "subset") return applyVerb(name, table, others, call, tables);
  useMasked(table, argument(others, "subset", 0), tables);
  const value = argument(others, "select", 1);
  if (!value) return table;
  // Unlike `select()`, it keeps no grouping column that it is not asked for. The rest still group the result.
  return { ...selected({ ...table, keys: [] }, [{ keyword: "", value }], call, tables), keys: table.keys };
}

function useFormula(table: Table, formula: Syntax, tables: Tables): void {
  for (const side of formula.children) useMasked(table, side, tables);
}

function joined(
  name: string,
  given: Argument[],
  tableAt: (node?: Syntax) => Table,
  call: Syntax,
  tables: Tables,
): Table {
  const [first, second] = [argument(given, "x", 0), argument(given, "y", 1)];
  // With one table only, the pipe that should bring the other is missing.
  const [left, right] = second ? [tableAt(first), tableAt(second)] : [{}, tableAt(first)];
  const by = argument(given, "by");
  const keys = by && /^(c|join_by)$/.test(calleeName(by) ?? "") ? argumentsOf(by) : [{ keyword: "", value: by }];
  const bare = calleeName(by) === "join_by";
  for (const { keyword, value } of keys) {
    const [a, b] = bare && value?.value === "==" ? value.children : [value, value];
    if (![a, b].every((key) => key?.type === "string" || (bare && key?.type === "name")) || !a || !b) continue;
    if (b.value === "row.names") continue;
    tables.use(left, keyword || a.value, a);
    tables.use(right, b.value, b);
  }
  for (const [table, keyword] of [
    [left, "by.x"],
    [right, "by.y"],
  ] as const) {
    for (const key of stringsIn(argument(given, keyword)) ?? []) if (key !== "row.names") tables.use(table, key, call);
  }
  return /^(semi|anti)/.test(name) ? left : { keys: left.keys };
}

function plotted(table: Table, sum: Syntax, tables: Tables): Table {
  const links = linksOf(sum);
  const parts = links.slice(
    Math.max(
      0,
      links.findIndex((link) => calleeName(link) === "ggplot"),
    ),
  );
  const bringsData = (layer: Syntax): boolean =>
    /^(geom|stat)_/.test(calleeName(layer) ?? "") &&
    argumentsOf(layer).some(({ keyword, value }) => keyword === "data" || (!keyword && calleeName(value) !== "aes"));
  if (calleeName(parts[0]) !== "ggplot" || parts.slice(1).some((part) => !isLayer(part) || bringsData(part))) return {};
  for (const node of parts.flatMap((part) => nodesOf(part))) {
    if (calleeName(node) === "aes") for (const { value } of argumentsOf(node)) useMasked(table, value, tables);
    const facets = calleeName(node)?.startsWith("facet_") ? node.children[1]?.children[0] : undefined;
    if (facets?.value === "~") useFormula(table, facets, tables);
  }
  return {};
}
