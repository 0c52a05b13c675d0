import { argument, argumentsOf, words } from "../../flow.js";
import { calleeName, childrenOfType, type Syntax } from "../../syntax.js";
import { type Table, type Tables, withColumns, withOnly, withoutColumns, withRenamed } from "../../tables.js";
import { effects } from "../effects.js";

const ROW_METHODS = words(
  "copy head tail sample fillna dropna drop_duplicates sort_values sort_index query astype round",
);
/** A column of one of these names is hidden by the data frame's own attribute. */
const ATTRIBUTES = words(
  "index columns values shape size dtypes loc iloc at iat T empty ndim plot style axes attrs count",
);
const HARMLESS = words("print len display");

export function tablesAfter(statement: Syntax, outer: Tables): [string, Table][] {
  // A frame that gets a second name, or is handed to a function, can be changed through it.
  const shared: [string, Table][] = [];
  const tables: Scan = { ...outer, share: (name) => shared.push([name, {}]) };
  const known = changedBy(statement, tables);
  return [...shared, ...known];
}

interface Scan extends Tables {
  share(name: string): void;
}

function changedBy(statement: Syntax, tables: Scan): [string, Table][] {
  const [target] = statement.children;
  const value = statement.children.at(-1);
  if (statement.type === "assign" && target && value) {
    const table = handedOver(value, tables);
    if (statement.value !== "=") return [];
    if (target.type === "name") return value.type === "name" ? [] : [[target.value, table]];
    const [object, key] = target.children;
    const columns = target.type === "index" && !target.value ? stringsIn(key?.children[0]) : undefined;
    return columns && object?.type === "name" ? [[object.value, withColumns(tables.get(object.value), columns)]] : [];
  }
  if (statement.type === "delete_statement") {
    const [object, key] = value?.type === "index" ? value.children : [];
    const columns = stringsIn(key?.children[0]);
    const table = object?.type === "name" ? tables.get(object.value) : {};
    return object && columns && table.strict ? [[object.value, withoutColumns(table, columns, statement)]] : [];
  }
  const table = tableOf(statement, tables);
  const object = statement.type === "call" ? target?.children[0] : undefined;
  const inPlace = argument(argumentsOf(statement), "inplace")?.value === "True";
  return inPlace && object?.type === "name" ? [[object.value, table]] : [];
}

/** The strings in `"a"` or `["a", "b"]`; undefined for anything else. */
function stringsIn(node: Syntax | undefined): string[] | undefined {
  const items = node?.type === "list" ? node.children : [node];
  return items.every((item): item is Syntax => item?.type === "string") ? items.map(({ value }) => value) : undefined;
}

function handedOver(node: Syntax, tables: Scan): Table {
  if (node.type === "name") tables.share(node.value);
  return tableOf(node, tables);
}

function tableOf(node: Syntax, tables: Scan): Table {
  const [first, second] = node.children;
  if (node.type === "name") return tables.get(node.value);
  if (node.type === "call") return called(node, tables);
  if (node.type === "index" && first) return indexed(node, first, tables);
  if (node.type === "member" && first && second) {
    const table = tableOf(first, tables);
    if (table.gone?.has(second.value) && !ATTRIBUTES.has(second.value)) tables.use(table, second.value, node);
    return {};
  }
  // These may guard a use, or give a name another meaning.
  if (/^(lambda|conditional_expression|generator_expression|\w+_comprehension)$/.test(node.type)) return {};
  const guards = node.type === "operator" && /^(and|or)$/.test(node.value);
  for (const child of node.children.slice(0, guards ? 1 : undefined)) handedOver(child, tables);
  return {};
}

function indexed(node: Syntax, object: Syntax, tables: Scan): Table {
  const keys = argumentsOf(node).map(({ value }) => value);
  const located = object.type === "member" && object.children[1]?.value === "loc";
  const table = tableOf((located && object.children[0]) || object, tables);
  for (const key of keys) if (key) tableOf(key, tables);
  const key = keys[located ? 1 : 0];
  const masks = /^(comparison_operator|operator|slice)$/.test(keys[0]?.type ?? "") && keys[0]?.value !== "+";
  if (keys.length === 1 && masks) return table;
  const columns = keys.length === (located ? 2 : 1) ? stringsIn(key) : undefined;
  for (const column of columns ?? []) tables.use(table, column, node);
  const grouped = calleeName(object) === "groupby";
  return columns && key?.type === "list" && !grouped ? withOnly({ ...table, strict: true }, columns, node) : {};
}

function called(call: Syntax, tables: Scan): Table {
  const [callee] = call.children;
  const name = calleeName(call) ?? "";
  const given = argumentsOf(call);
  const object = callee?.type === "member" ? callee.children[0] : undefined;
  const table = object ? tableOf(object, tables) : {};
  const reads = HARMLESS.has(name) || effects.has(name) || name === "merge";
  const values = new Map(given.map(({ value }) => [value, value && (reads ? tableOf : handedOver)(value, tables)]));
  const tableAt = (node: Syntax | undefined): Table => values.get(node) ?? {};
  // These take the name of an index level too.
  const useLabels = (of: Table, labels: string[] | undefined): void => {
    for (const label of labels ?? []) if (of.keys || of.gone?.has(label)) tables.use(of, label, call);
  };
  const strings = (keywords: string, position?: number): string[] | undefined =>
    stringsIn(argument(given, keywords, position));
  const onColumns = /^(1|columns)$/.test(argument(given, "axis")?.value ?? "");

  if (/^read_(csv|table|excel)$/.test(name))
    return { strict: true, keys: argument(given, "index_col") ? undefined : [] };
  if (name === "groupby" || (name === "sort_values" && !onColumns)) useLabels(table, strings("by", 0));
  if (name === "query")
    useLabels(
      table,
      namesIn(argument(given, "expr", 0), () => false),
    );
  if (/^(dropna|drop_duplicates)$/.test(name) && !onColumns) useLabels(table, strings("subset"));
  if (ROW_METHODS.has(name)) return table;
  if (name === "groupby") return table.keys ? table : { gone: table.gone };
  if (name === "reset_index") return argument(given, "drop")?.value === "True" ? table : {};
  if (name === "assign" && given.every(({ keyword }) => /^\w/.test(keyword))) {
    return withColumns(
      table,
      given.map(({ keyword }) => keyword),
    );
  }
  if (name === "drop") {
    const columns = strings("columns") ?? (onColumns ? strings("labels", 0) : undefined);
    if (!columns || argument(given, "level")) return table;
    if (!argument(given, "errors")) for (const column of columns) tables.use(table, column, call);
    return withoutColumns({ ...table, strict: true }, columns, call);
  }
  if (name === "rename") return renamed(table, argument(given, "columns", onColumns ? 0 : -1), call, tables);
  if (name === "merge") {
    const isFunction = given.filter(({ keyword }) => /^(|left|right)$/.test(keyword)).length > 1;
    const left = isFunction ? tableAt(argument(given, "left", 0)) : table;
    useLabels(left, strings("on left_on"));
    useLabels(tableAt(argument(given, "right", isFunction ? 1 : 0)), strings("on right_on"));
  } else if (effects.get(name) === "model") {
    const formula = argument(given, "formula", 0);
    if (formula?.value.includes("~"))
      useLabels(tableAt(argument(given, "data", 1)), namesIn(formula, tables.mayBeVariable));
  } else if (effects.get(name) === "plot") {
    const data = argument(given, "data");
    for (const axis of ["x", "y", "hue"]) useLabels(data ? tableAt(data) : table, strings(axis));
  } else if (object?.type === "name" && name === "pipe") tables.share(object.value);
  return {};
}

function renamed(table: Table, mapping: Syntax | undefined, call: Syntax, tables: Tables): Table {
  const entries = mapping?.type === "dictionary" ? childrenOfType(mapping, "pair") : [];
  const pairs = entries.flatMap(({ children: [from, , to] }): [string, string][] =>
    from?.type === "string" && to?.type === "string" ? [[from.value, to.value]] : [],
  );
  return pairs.length === mapping?.children.length && pairs.length > 0
    ? withRenamed({ ...table, strict: true }, pairs, call, tables)
    : {};
}

/** The bare names in a query or a formula. */
function namesIn(text: Syntax | undefined, isVariable: (name: string) => boolean): string[] {
  const bare = text?.type === "string" ? text.value.replace(/(["'`]).*?\1/g, "") : "";
  return [...bare.matchAll(/(?<![\w@.])[A-Za-z_]\w*(?![\w.(]| *(\(|=(?!=)))/g)]
    .map(([name]) => name)
    .filter(
      (name) =>
        !/^(and|or|not|in|is|True|False|None|index|inf|Treatment|Sum|Poly|Diff|Helmert)$/.test(name) &&
        !isVariable(name),
    );
}
