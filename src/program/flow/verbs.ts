import type { Verb } from "../catalogue/traits.js";
import type { Argument } from "../tree.js";
import { argumentsIn, isLiteralOf, itemsOf, stringOf, stringsOf, valueIn } from "../walk.js";
import type { Visit } from "./calls.js";
import { type Cell, cellOf, cellOfAll } from "./cells.js";
import { selectionOf, useColumn, useTerms } from "./columns.js";
import { type Context, siteOf } from "./context.js";
import { madeOf, pick } from "./expressions.js";
import { canFollow, invoke } from "./functions.js";
import { joined } from "./joins.js";
import { drop, isAlongColumns, rename, select } from "./selections.js";
import {
  reopened,
  type Table,
  tableOf,
  through,
  type Value,
  valueOfTable,
  withColumns,
  withoutColumns,
} from "./values.js";
import { whole } from "./variables.js";

// What each verb of the catalogue does to a table's rows and columns. One that gives undefined depends on everything.

export interface Step extends Visit {
  input: Value;
  table: Table;
  /** The call's own code, and the arguments other than the table and these. */
  rest(...taken: Argument[]): Cell;
}

type Rule = (step: Step) => Value | undefined;

function withRows({ input, table }: Pick<Step, "input" | "table">, cell: Cell): Value {
  return { cell: cellOf(input.cell, cell), table: { ...table, rows: cellOf(table.rows, cell) } };
}

/** What some arguments that name columns, as code or in strings, make the rows depend on. */
export function columnsNamed(given: Argument[], step: Step): Cell {
  const { input, context, valueFor } = step;
  return cellOfAll(
    given.flatMap((argument) => {
      if (argument.evaluation === "masked") return whole(valueFor(argument), context);
      const value = valueFor(argument);
      if (argument.role === "rows")
        return value.text === undefined
          ? whole(called(value, step), context)
          : [value.cell, useTerms(value, input, argument, context)];
      const { picks, cell } = selectionOf([argument], input, context);
      const used = picks?.map(
        ({ name, node }) => useColumn(input, name, node, context, { mayBeIndex: true, role: argument.role }).cell,
      );
      return [cell, value.cell, ...(used ?? (value.columnName ? [] : [input.cell]))];
    }),
  );
}

/** pandas hands the table to a function that stands for a column or a condition. */
function called(value: Value, { input, context }: Pick<Step, "input" | "context">): Value {
  if (!value.closure) return value;
  if (!canFollow(value.closure, context)) return madeOf([value, input], context);
  return invoke(value.closure, [{ keyword: "", spreads: false, value: input }], { ...context, own: value.cell });
}

const rows: Rule = (step) => {
  const { call, input } = step;
  if (isAlongColumns(call)) return undefined;
  const named = argumentsIn(call, "rows", "order", "groups");
  const columns = argumentsIn(call, "columns");
  // With no column named, any may decide, as for `na.omit()`.
  const takesAll = call.entry?.table === "rows" && call.entry.does !== "filter" && named.length === 0;
  const value = withRows(
    step,
    cellOf(columnsNamed(named, step), step.rest(...named, ...columns), takesAll ? input.cell : undefined),
  );
  return columns.length > 0
    ? select({ ...step, input: value, table: tableOf(value), rest: () => step.context.own }, false)
    : value;
};

/** The columns that a verb defines, each seeing those before it. Undefined once one has a name that is not known. */
function defined(step: Step, given: Argument[]): { table: Table; names: string[] } | undefined {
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

function newColumns(step: Step): ReturnType<typeof defined> {
  const { call, table } = step;
  const given = argumentsIn(call, "new");
  const groups = argumentsIn(call, "groups");
  // Options such as `.by`, and data.table's `i`, bear on the new columns alone.
  const options = cellOf(table.groups, columnsNamed(groups, step), step.rest(...given, ...groups));
  const made = defined({ ...step, table: { ...table, groups: options } }, given);
  return made && { ...made, table: { ...made.table, groups: table.groups } };
}

const add: Rule = (step) => {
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
function only(step: Step, made: NonNullable<ReturnType<typeof defined>>, rows: Cell, isComplete = true): Value {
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

const summarise: Rule = (step) => {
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
function byNew(step: Step, tally: string[]): Value | undefined {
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

const group: Rule = (step) => {
  const { call, context, table } = step;
  const given = argumentsIn(call, "groups");
  const isCode = given.every(({ evaluation }) => evaluation === "masked") && call.style === "function";
  const made = isCode ? defined(step, given) : { table, names: given.flatMap(({ value }) => stringsOf(value) ?? []) };
  if (!made) return undefined;
  for (const name of made.names) context.pass.groupedBy.add(name);
  const named = isCode
    ? cellOfAll(made.names.map((name) => made.table.columns.get(name)?.cell))
    : columnsNamed(given, step);
  const groups = cellOf(
    named,
    step.rest(...given),
    call.arguments.length > given.length + 1 ? table.groups : undefined,
  );
  const isExact = call.arguments.length === given.length + 1 || !isCode;
  const keys = isCode ? (isExact ? made.names : undefined) : table.keys && made.names;
  return {
    cell: cellOf(step.input.cell, groups),
    table: { ...made.table, groups, keys, isStrict: isCode || table.isStrict, input: undefined },
  };
};

const ungroup: Rule = ({ call, input, table, rest }) => {
  const cell = cellOf(input.cell, rest());
  const dropsIndex = call.arguments.some(({ keyword, value }) => keyword === "drop" && isLiteralOf(value, "true"));
  // pandas makes columns of the index.
  if (call.style === "method")
    return {
      cell,
      table: dropsIndex
        ? table
        : { ...reopened(table), sources: table.keys && table.sources, rest: table.closedBy ? cell : table.rest },
    };
  return { cell, table: call.arguments.length === 1 ? { ...table, keys: [], groups: undefined } : table };
};

const RULES: Partial<Record<Verb, Rule>> = {
  same: (step) => ({
    ...withRows(step, step.rest()),
    table: { ...tableOf(withRows(step, step.rest())), isStrict: step.call.entry?.isStrict ?? step.table.isStrict },
  }),
  // Any column may hold other values, so all that reads one depends on the step.
  values: (step) => withRows(step, step.rest()),
  rows,
  first: rows,
  distinct: (step) =>
    argumentsIn(step.call, "new").length > 0 ? byNew(step, []) : withRows(step, cellOf(step.input.cell, step.rest())),
  add,
  only(step) {
    const made = newColumns(step);
    return made && only(step, made, step.table.rows);
  },
  summarise,
  count(step) {
    const name = valueIn(step.call, "tally");
    const tally = name ? stringsOf(name) : ["n", "nn", "freq"];
    return tally && byNew(step, tally);
  },
  group,
  ungroup,
  select: (step) => select(step, step.call.style === "function"),
  drop,
  rename,
  join: joined,
  pull(step) {
    const given = argumentsIn(step.call, "columns");
    const [one, ...more] = selectionOf(given, step.input, step.context).picks ?? [];
    if (!one || more.length > 0 || one.isNegated) return undefined;
    const isLenient = step.call.style === "brackets" && step.context.file.language.program.isLazy;
    return through(pick(step.input, one.name, step.call, step.context, isLenient), step.rest(...given));
  },
  plot({ call, context, input, table, valueFor, rest }) {
    const [mapping] = argumentsIn(call, "aesthetics");
    const terms = mapping ? valueFor(mapping) : { cell: context.own, terms: [] };
    const used = terms.terms ? useTerms(terms, input, call, { ...context, isSure: false }) : input.cell;
    return { cell: cellOf(table.rows, used, rest()), plotted: input, terms: terms.terms, bringsData: false };
  },
};

/** The verbs that need no table of their own. */
function tableless(visit: Visit, verb: Verb): Value | undefined {
  const { call, context, valueFor, others, subject } = visit;
  const [first, second] = call.arguments;
  const blank: Table = {
    rows: cellOf(context.own),
    columns: new Map(),
    rest: cellOf(),
    gone: new Map(),
    keys: [],
    isStrict: call.entry?.isStrict,
  };
  switch (verb) {
    case "itself":
      return first && through(valueFor(first), madeOf(others(first), context).cell);
    case "make": {
      const given = argumentsIn(call, "new", "named", "mapping");
      const input = { cell: context.own, table: blank };
      const rows = madeOf(others(...given), context).cell;
      const isListed =
        given.length > 0 &&
        given.every(({ keyword, role, value }) => (role === "mapping" ? value?.kind === "collection" : keyword));
      const made =
        isListed &&
        defined(
          {
            ...visit,
            context: { ...context, isSure: context.isSure && given[0]?.role !== "new" },
            valueFor: (one, mask) => valueFor(one, one.role === "new" ? mask : undefined),
            input,
            table: blank,
            rest: () => context.own,
          },
          given,
        );
      if (!made)
        return {
          ...madeOf(others(), context),
          table: { ...tableOf(madeOf(others(), context)), keys: [], isStrict: blank.isStrict },
        };
      const closedBy = { file: context.file, node: call.own, by: undefined };
      const hasOptions = call.arguments.some(({ keyword }) => /^(columns|index|row\.names)$/.test(keyword));
      return valueOfTable({
        ...made.table,
        rows,
        closedBy: hasOptions ? undefined : closedBy,
        keys: hasOptions ? undefined : [],
      });
    }
    case "column": {
      const name = first && call.arguments.length === 1 ? stringOf(first.value) : undefined;
      const isOne = name !== undefined && /^\w[\w ]*$/.test(name);
      if (!context.mask || !first) return { ...madeOf(others(), context), columnName: name };
      return isOne ? useColumn(context.mask, name, first, context) : madeOf([context.mask, ...others()], context);
    }
    case "alias":
      return { ...madeOf(others(), context), columnName: second && stringOf(second.value) };
    case "layer": {
      const mappings = argumentsIn(call, "aesthetics").map((argument) => valueFor(argument));
      const isKnown = mappings.every(({ terms }) => terms);
      return {
        ...madeOf(others(), context),
        terms: isKnown && !subject ? mappings.flatMap(({ terms }) => terms ?? []) : undefined,
        bringsData: subject !== undefined,
      };
    }
    default:
      return undefined;
  }
}

export function applyVerb(visit: Visit & Pick<Context, "needs">): Value | undefined {
  const { call, subject, valueFor, others } = visit;
  const verb = call.entry?.table;
  const rule = verb && RULES[verb];
  if (!rule) return verb && tableless(visit, verb);
  const input: Value = subject ? valueFor(subject) : { cell: visit.context.own };
  const context = verb === "pull" ? { ...visit.context, needs: visit.needs } : visit.context;
  const rest = (...taken: Argument[]): Cell => madeOf(others(subject, ...taken), context).cell;
  return subject || verb === "plot" ? rule({ ...visit, context, input, table: tableOf(input), rest }) : undefined;
}
