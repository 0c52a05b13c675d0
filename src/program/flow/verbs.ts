import type { Verb } from "../catalogue/traits.js";
import type { Argument } from "../tree.js";
import { argumentsIn, isLiteralOf, stringsOf, valueIn } from "../walk.js";
import type { Visit } from "./calls.js";
import { type Cell, cellOf, cellOfAll } from "./cells.js";
import { selectionOf, useTerms } from "./columns.js";
import type { Context } from "./context.js";
import { madeOf, pick } from "./expressions.js";
import { joined } from "./joins.js";
import { add, byNew, defined, newColumns, only, summarise } from "./new-columns.js";
import { drop, isAlongColumns, rename, select } from "./selections.js";
import { columnsNamed, type Rule, withRows } from "./step.js";
import { tableless } from "./tableless.js";
import { reopened, tableOf, through, type Value } from "./values.js";

// What each verb of the catalogue does to a table's rows and columns. One that gives undefined depends on everything.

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
  same(step) {
    // It makes a column of the rows' names.
    if (valueIn(step.call, "newNames")) return undefined;
    const value = withRows(step, step.rest());
    return { ...value, table: { ...tableOf(value), isStrict: step.call.entry?.isStrict ?? step.table.isStrict } };
  },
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

export function applyVerb(visit: Visit & Pick<Context, "needs">): Value | undefined {
  const { call, subject, valueFor, others } = visit;
  const verb = call.entry?.table;
  const rule = verb && RULES[verb];
  if (!rule) return verb && tableless(visit, verb);
  // What is spread into a verb may name any column.
  if (call.arguments.some(({ spreads, role }) => spreads && !role)) return undefined;
  const input: Value = subject ? valueFor(subject) : { cell: visit.context.own };
  const context = verb === "pull" ? { ...visit.context, needs: visit.needs } : visit.context;
  const rest = (...taken: Argument[]): Cell => madeOf(others(subject, ...taken), context).cell;
  return subject || verb === "plot" ? rule({ ...visit, context, input, table: tableOf(input), rest }) : undefined;
}
