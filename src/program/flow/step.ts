import type { Argument } from "../tree.js";
import type { Visit } from "./calls.js";
import { type Cell, cellOf, cellOfAll } from "./cells.js";
import { selectionOf, useColumn, useTerms } from "./columns.js";
import { madeOf } from "./expressions.js";
import { canFollow, invoke } from "./functions.js";
import type { Table, Value } from "./values.js";
import { whole } from "./variables.js";

/** A call of a verb, with the table that it works on. */
export interface Step extends Visit {
  input: Value;
  table: Table;
  /** The call's own code, and the arguments other than the table and these. */
  rest(...taken: Argument[]): Cell;
}

export type Rule = (step: Step) => Value | undefined;

export function withRows({ input, table }: Pick<Step, "input" | "table">, cell: Cell): Value {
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
export function called(value: Value, { input, context }: Pick<Step, "input" | "context">): Value {
  if (!value.closure) return value;
  if (!canFollow(value.closure, context)) return madeOf([value, input], context);
  return invoke(value.closure, [{ keyword: "", spreads: false, value: input }], { ...context, own: value.cell });
}
