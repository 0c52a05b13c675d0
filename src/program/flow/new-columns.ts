import type { Argument } from "../tree.js";
import { argumentsIn, isLiteralOf, itemsOf, stringOf, valueIn } from "../walk.js";
import { type Cell, cellOf, cellOfAll } from "./cells.js";
import { useColumn } from "./columns.js";
import { type Context, siteOf } from "./context.js";
import { called, columnsNamed, type Rule, type Step, withRows } from "./step.js";
import { type Table, type Value, valueOfTable, withColumns, withoutColumns } from "./values.js";
import { whole } from "./variables.js";

// The verbs that make columns.

/** The columns that a verb defines, each seeing those before it. Undefined once one has a name that is not known. */
export function defined(step: Step, given: Argument[]): { table: Table; names: string[] } | undefined {
  const { call, context } = step;
  let { input, table } = step;
  const names: string[] = [];
  let isKnown = true;
  for (const argument of given) {
    const { keyword, value: node, role } = argument;
    const pairs = role === "mapping" && node?.kind === "collection" ? node.items : undefined;
    const value = step.valueFor(argument, input);
    const entries = pairs?.map((pair, at): [string | undefined, Value | undefined] => [
      pair.kind === "pair" ? stringOf(pair.key) : undefined,
      value.items?.[at]?.items?.[1],
    ]);
    const listed =
      !keyword && node?.kind === "collection"
        ? value.items?.map((item): [string | undefined, Value] => [item.columnName ?? item.text, item])
        : undefined;
    const isBare = node?.kind === "variable" && (role === "named" || argument.evaluation === "masked") && !value.table;
    const name =
      (argument.formal?.takes !== "one" && keyword) ||
      stringOf(valueIn(call, "newNames")) ||
      (isBare ? node.name : call.style === "method" ? (value.columnName ?? value.text) : undefined);
    for (const [column, made] of entries ?? listed ?? [[name, value]]) {
      if (column === undefined || !made || column.includes("*")) isKnown = false;
      else if (isLiteralOf(node, "nothing") && argument.evaluation === "masked")
        table = withoutColumns(table, [[column, { file: context.file, node: call.own, by: call.name }]]);
      else {
        // In polars and Spark, a string stands for the column of that name.
        const isNamed = call.style === "method" && !keyword && made.text === column;
        const own = isNamed ? useColumn(input, column, argument, context) : called(made, { input, context });
        const isKept =
          isNamed ||
          (isBare && !keyword && role !== "named") ||
          (!keyword && node?.kind === "call" && node.entry?.table === "column");
        const making = isKept ? own.making : { file: context.file, node: argument };
        if (!isKept && making) context.pass.makings.push({ ...making, name: column });
        const cell = cellOf(whole(own, context), siteOf(argument, context), context.own, table.groups);
        table = withColumns(table, [[column, { cell, making, isFactor: own.isFactor }]]);
        names.push(column);
      }
    }
    if (argument.evaluation === "masked" || call.entry?.library === "pandas")
      input = { cell: cellOf(input.cell, value.cell), table };
  }
  return isKnown ? { table, names } : undefined;
}

export function newColumns(step: Step): ReturnType<typeof defined> {
  const { call, table } = step;
  const given = argumentsIn(call, "new");
  const groups = argumentsIn(call, "groups");
  // Options such as `.by`, and data.table's `i`, bear on the new columns alone.
  const options = cellOf(table.groups, columnsNamed(groups, step), step.rest(...given, ...groups));
  const made = defined({ ...step, table: { ...table, groups: options } }, given);
  return made && { ...made, table: { ...made.table, groups: table.groups } };
}

export const add: Rule = (step) => {
  const made = newColumns(step);
  if (!made || step.call.arguments.some(({ keyword }) => keyword === ".keep")) return undefined;
  const cells = made.names.map((name) => made.table.columns.get(name)?.cell);
  return { cell: cellOfAll([step.input.cell, step.context.own, ...cells]), table: made.table };
};

/** The keys that outlast a selection. Those of a table from outside may be any that the code groups by. */
export function keysOf({ keys, input }: Table, { pass }: Context): string[] | undefined {
  return keys ?? (input === undefined ? undefined : [...pass.groupedBy]);
}

/** A table of the new columns and the keys alone. `rows` decides its rows. */
export function only(step: Step, made: NonNullable<ReturnType<typeof defined>>, rows: Cell, isComplete = true): Value {
  const { call, context, table } = step;
  const keys = call.style === "method" && call.entry?.table === "only" ? [] : keysOf(table, context);
  const names = [...(keys ?? []), ...made.names];
  const columns = new Map(names.map((name) => [name, made.table.columns.get(name) ?? { cell: table.rest }]));
  const closedBy = keys && isComplete ? { file: context.file, node: call.own, by: call.name } : undefined;
  const result = {
    rows,
    columns,
    rest: cellOf(table.groups, keys ? undefined : table.rest),
    closedBy,
    gone: new Map(),
    keys: table.keys,
    isStrict: table.isStrict,
  };
  return valueOfTable(result, context.own);
}

export const summarise: Rule = (step) => {
  const { call, table, context } = step;
  const isPandas = call.entry?.library === "pandas";
  if (isPandas && (argumentsIn(call, "new").length === 0 || argumentsIn(call, "mapping").length > 0 || !table.groups))
    return undefined;
  // pandas names the column that it sums up first in a pair.
  const sources = isPandas ? argumentsIn(call, "new").map(({ value }) => itemsOf(value)?.[0]) : [];
  const used = sources.map((node) =>
    node && stringOf(node) ? useColumn(step.input, stringOf(node) ?? "", node, context).cell : step.input.cell,
  );
  const made = newColumns(step);
  const groups = argumentsIn(call, "groups");
  return (
    made &&
    only(
      step,
      made,
      cellOfAll([table.rows, table.groups, columnsNamed(groups, step), ...used]),
      groups.length === 0 && !isPandas,
    )
  );
};

/** For `count()` and `distinct()`, whose new columns decide the rows. */
export function byNew(step: Step, tally: string[]): Value | undefined {
  const { table, context } = step;
  const given = argumentsIn(step.call, "new");
  const made = defined(step, given);
  if (!made) return undefined;
  const rows = cellOfAll([
    table.rows,
    table.groups,
    step.rest(...given),
    ...made.names.map((name) => made.table.columns.get(name)?.cell),
  ]);
  const making = { file: context.file, node: step.call.own };
  const counted = withColumns(
    made.table,
    tally.map((name) => [name, { cell: rows, making }]),
  );
  const keepsAll = step.call.arguments.some(({ keyword }) => keyword === ".keep_all");
  return keepsAll
    ? withRows({ ...step, table: made.table }, rows)
    : only(step, { table: counted, names: [...made.names, ...tally] }, rows);
}
