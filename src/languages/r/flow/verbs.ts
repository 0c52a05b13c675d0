import { type Argument, argument, argumentsOf, oncePerFile, words } from "../../flow.js";
import { calleeName, nodesOf, type Syntax } from "../../syntax.js";
import { type Table, type Tables, withColumns, withOnly, withoutColumns, withRenamed } from "../../tables.js";
import { isBuiltIn, VERBS } from "./names.js";

const ROW_VERBS = words(`filter arrange slice slice_head slice_tail slice_min slice_max slice_sample sample_n
  sample_frac top_n head tail drop_na na.omit droplevels`);

const TAKES_COLUMN = words(`sum mean median sd var min max quantile abs sqrt log log2 log10 log1p exp round floor
  ceiling cumsum scale cut any all is.na ifelse if_else coalesce factor as.factor as.numeric as.integer as.character
  as.Date nchar tolower toupper str_detect n_distinct desc I poly reorder fct_reorder`);

/** Any column that the file groups by could be a key of a table whose past is unknown. */
const groupedIn = oncePerFile((file) => {
  const calls = file.units
    .flatMap((unit) => nodesOf(unit.syntax))
    .filter((node) => /^group_by/.test(calleeName(node) ?? ""));
  return [...new Set(calls.flatMap((call) => nodesOf(call)).map((node) => node.value))];
});

/** The strings in `"a"` or `c("a", "b")`; undefined for anything else. */
export function stringsIn(node: Syntax | undefined): string[] | undefined {
  const items = node && calleeName(node) === "c" ? argumentsOf(node).map(({ value }) => value) : [node];
  return items.every((item): item is Syntax => item?.type === "string") ? items.map(({ value }) => value) : undefined;
}

/** Reports the bare names in an expression that can only be columns. */
export function useMasked(table: Table, node: Syntax | undefined, tables: Tables): void {
  if (node?.type === "name") {
    if (!isBuiltIn(node.value) && !node.value.startsWith(".") && !tables.mayBeVariable(node.value))
      tables.use(table, node.value, node);
  } else if (node?.type === "operator" && !/^(%.+%|\|>|~)$/.test(node.value.replace("%in%", ""))) {
    for (const operand of node.children.slice(0, node.value === "%in%" ? 1 : undefined))
      useMasked(table, operand, tables);
  } else if (node && TAKES_COLUMN.has(calleeName(node) ?? "")) {
    useMasked(table, argument(argumentsOf(node), "x", 0), tables);
  }
}

/** The table that a dplyr verb makes of another. `given` are its arguments after the table. */
export function applyVerb(name: string, input: Table, given: Argument[], call: Syntax, tables: Tables): Table {
  const table = input.unseen && VERBS.has(name) ? { ...input, unseen: false, keys: groupedIn(tables.file) } : input;
  const columns = given.filter(({ keyword }) => !keyword.startsWith("."));

  if (ROW_VERBS.has(name)) {
    for (const { keyword, value } of columns) if (!keyword && !/head|tail/.test(name)) useMasked(table, value, tables);
    return table;
  }
  switch (name) {
    case "ungroup":
      return given.length === 0 ? { ...table, keys: [] } : table;
    case "as_tibble":
    case "as.data.frame":
      return given.length === 0 ? { ...table, strict: name === "as_tibble" } : {};
    case "mutate":
      return computed(table, columns, call, tables) ?? { keys: table.keys };
    case "group_by": {
      const grouped = computed(table, columns, call, tables);
      const exact = grouped && columns.length === given.length && !argument(given, "add");
      return exact ? { ...grouped, keys: namesOf(columns), strict: true } : {};
    }
    case "count":
    case "summarise":
    case "summarize":
    case "transmute": {
      const counts = name === "count";
      const made = counts ? columns.filter(({ keyword }) => !/^(sort|wt|name)$/.test(keyword)) : columns;
      const result = computed(table, made, call, tables);
      const tally = counts ? (stringsIn(argument(given, "name")) ?? ["n", "nn", "freq"]) : [];
      const unsure = argument(given, ".by") || (counts && argument(given, "name")?.type === "name");
      if (!result || unsure || !table.keys) return { keys: table.keys };
      return withOnly({ keys: table.keys, strict: table.strict }, [...table.keys, ...namesOf(made), ...tally], call);
    }
    case "rename":
      return renamed(table, columns, call, tables);
    case "select":
      return selected(table, columns, call, tables);
    case "pull":
    case "distinct":
      for (const { keyword, value } of columns) if (!keyword) useMasked(table, value, tables);
      return name === "distinct" && given.length === 0 ? table : { keys: table.keys };
    default:
      // Any other function may group the table.
      return VERBS.has(name) || name === "clean_names" ? { keys: table.keys } : {};
  }
}

function namesOf(columns: Argument[]): string[] {
  return columns.map(({ keyword, value }) => keyword || (value?.value ?? ""));
}

/** Undefined once an argument makes columns that it does not name. */
function computed(table: Table, columns: Argument[], call: Syntax, tables: Tables): Table | undefined {
  let result = table;
  for (const { keyword, value } of columns) {
    if (!keyword && (value?.type !== "name" || value.value.startsWith(".") || tables.mayBeVariable(value.value))) {
      return undefined;
    }
    useMasked(result, value, tables);
    if (value?.type === "constant" && value.value === "NULL") result = withoutColumns(result, [keyword], call);
    else if (keyword) result = withColumns(result, [keyword]);
  }
  return result;
}

/** The column that a selection names. A variable of that name could hold other names. */
function columnIn(node: Syntax | undefined, tables: Tables): string | undefined {
  const bare = node?.type === "name" && !node.value.startsWith(".") && !tables.mayBeVariable(node.value);
  return bare || node?.type === "string" ? node.value : undefined;
}

function renamed(table: Table, columns: Argument[], call: Syntax, tables: Tables): Table {
  const pairs: [string, string][] = [];
  for (const { keyword, value } of columns) {
    const old = columnIn(value, tables);
    if (!keyword || !old || !value || keyword === "replace") return {};
    tables.use(table, old, value);
    pairs.push([old, keyword]);
  }
  const keys = table.keys?.map((key) => pairs.find(([old]) => old === key)?.[1] ?? key);
  return { ...withRenamed(table, pairs, call, tables), keys };
}

export function selected(table: Table, columns: Argument[], call: Syntax, tables: Tables): Table {
  const itemsOf = (item: Argument): Argument[] =>
    item.value && !item.keyword && calleeName(item.value) === "c" ? argumentsOf(item.value) : [item];
  const items = columns.flatMap(itemsOf).flatMap((item) => {
    const negated = item.value?.type === "operator" && item.value.value === "-" && item.value.children.length === 1;
    const inner = negated ? itemsOf({ keyword: "", value: item.value?.children[0] }) : [item];
    return inner.map(({ keyword, value }) => ({ keyword, value, negated, column: columnIn(value, tables) }));
  });
  for (const { column, value } of items) if (column && value) tables.use(table, column, value);
  const keys = table.keys ?? groupedIn(tables.file);
  const named = items.flatMap(({ column }) => column ?? []);
  if (items.every(({ negated }) => negated)) {
    return withoutColumns(
      table,
      named.filter((column) => !keys.includes(column)),
      call,
    );
  }
  if (items.some(({ negated, column }) => negated || !column)) return { keys: table.keys };
  const pairs = items.flatMap(({ keyword, column }): [string, string][] =>
    keyword && column ? [[column, keyword]] : [],
  );
  const result = withRenamed(table, pairs, call, tables);
  if (!table.keys) return result;
  const kept = [...keys, ...items.map(({ keyword, column }) => keyword || (column ?? ""))];
  return { ...withOnly(result, kept, call), ...(pairs.length > 0 && { keys: undefined }) };
}
