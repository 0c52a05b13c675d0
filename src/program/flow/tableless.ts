import type { Verb } from "../catalogue/traits.js";
import { argumentsIn, stringOf } from "../walk.js";
import type { Visit } from "./calls.js";
import { cellOf } from "./cells.js";
import { useColumn } from "./columns.js";
import { madeOf } from "./expressions.js";
import { defined } from "./new-columns.js";
import { type Table, tableOf, through, type Value, valueOfTable } from "./values.js";

/** The verbs that need no table of their own. */
export function tableless(visit: Visit, verb: Verb): Value | undefined {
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
