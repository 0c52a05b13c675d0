import type { Call, Node } from "../tree.js";
import { argumentsIn, stringOf, stringsOf, valueIn } from "../walk.js";
import { cellOf } from "./cells.js";
import { type Pick, selectionOf, useColumn } from "./columns.js";
import { keysOf } from "./new-columns.js";
import type { Step } from "./step.js";
import { type Loss, type Table, type Value, valueOfTable, withColumns, withoutColumns } from "./values.js";

// The verbs that keep, drop and rename columns.

export function isAlongColumns(call: Call): boolean {
  const axis = valueIn(call, "axis");
  return axis !== undefined && !(axis.kind === "literal" && /^(0|index|rows)$/.test(axis.value));
}

function lossBy({ call, context }: Step, renamedTo?: string): Loss {
  return { file: context.file, node: call.own, by: call.style === "brackets" ? undefined : call.name, renamedTo };
}

function use({ name, node, isBare }: Pick, { input, context }: Step, isSure = true): Value {
  return useColumn(input, name, node, { ...context, isSure: isSure && context.isSure }, { isBare });
}

/** The column as the table holds it, which depends on no step that only passes it on. */
function held(name: string, { columns, rest }: Table): Value {
  return columns.get(name) ?? { cell: rest };
}

function withRenamed(step: Step, picks: Pick[]): Table {
  const { table, context } = step;
  const columns = picks.map(({ name, keyword, node }): [string, Value] => {
    const making = { file: context.file, node, renamedFrom: name };
    context.pass.makings.push({ ...making, name: keyword });
    return [keyword, { ...held(name, table), cell: cellOf(held(name, table).cell, context.own), making }];
  });
  const left = withoutColumns(
    table,
    picks.map(({ name, keyword }) => [name, lossBy(step, keyword)]),
  );
  return {
    ...withColumns(left, columns),
    keys: table.keys?.map((key) => picks.find(({ name }) => name === key)?.keyword ?? key),
  };
}

/** dplyr's `keepsKeys`: it never drops a grouping column. */
export function select(step: Step, keepsKeys: boolean): Value | undefined {
  const { call, context, input, table } = step;
  const given = argumentsIn(call, "columns");
  const { picks, cell } = selectionOf(given, input, context);
  const own = cellOf(cell, step.rest(...given));
  const [first] = picks ?? [];
  // Which columns stay is not known, but none gets other values.
  if (!picks || !first)
    return given.some(({ keyword, formal }) => keyword && formal?.takes !== "one")
      ? undefined
      : { cell: cellOf(input.cell, own), table };
  if (input.setting) return undefined;
  for (const pick of picks) use(pick, step);
  const keys = keepsKeys ? keysOf(table, context) : [];
  if (picks.every(({ isNegated }) => isNegated)) {
    const dropped = picks.filter(({ name }) => !(keys ?? [...context.pass.groupedBy]).includes(name));
    return valueOfTable(
      withoutColumns(
        table,
        dropped.map(({ name }) => [name, lossBy(step)]),
      ),
      own,
    );
  }
  if (picks.some(({ isNegated }) => isNegated)) return { cell: cellOf(input.cell, own), table };
  const renamed = withRenamed(
    step,
    picks.filter(({ keyword }) => keyword),
  );
  const names = [...(keys ?? []), ...picks.map(({ keyword, name }) => keyword || name)];
  const columns = new Map(names.map((name) => [name, held(name, renamed)]));
  // One name in brackets may give a vector, or pick from a list.
  const isFrame =
    call.style !== "brackets" ||
    context.file.language.program.sharesObjects ||
    (picks.length > 1 && (table.keys !== undefined || call.arguments.length > 2));
  const closedBy = keys && isFrame ? lossBy(step) : undefined;
  const isStrict = table.isStrict || (context.file.language.program.sharesObjects && !table.groups);
  const result = { ...renamed, columns, closedBy, rest: cellOf(), isStrict };
  return {
    ...valueOfTable(result, own, table.groups),
    isFactor: picks.length === 1 && call.style === "brackets" && held(first.name, table).isFactor,
  };
}

export function drop(step: Step): Value | undefined {
  const { call, input, table, context } = step;
  const given = argumentsIn(call, "columns", "optional", ...(isAlongColumns(call) ? (["labels"] as const) : []));
  if (given.length === 0)
    return { cell: cellOf(input.cell, step.rest()), table: { ...table, rows: cellOf(table.rows, step.rest()) } };
  const { picks, cell } = selectionOf(given, input, context);
  const own = cellOf(cell, step.rest(...given));
  if (!picks || call.arguments.some(({ keyword }) => keyword === "level"))
    return { cell: cellOf(input.cell, own), table };
  for (const pick of picks) use(pick, step, argumentsIn(call, "excuse", "optional").length === 0);
  return valueOfTable(
    {
      ...withoutColumns(
        table,
        picks.map(({ name }) => [name, lossBy(step)]),
      ),
      isStrict: true,
    },
    own,
  );
}

function pairsIn(mapping: Node | undefined): Pick[] | undefined {
  const picks = (mapping?.kind === "collection" ? mapping.items : [undefined]).map((pair) => {
    const [name, keyword] = pair?.kind === "pair" ? [stringOf(pair.key), stringOf(pair.value)] : [];
    return pair && name !== undefined && keyword
      ? { name, keyword, isNegated: false, isBare: false, node: pair }
      : undefined;
  });
  return picks.every((pick) => pick !== undefined) ? picks : undefined;
}

export function rename(step: Step): Value | undefined {
  const { call, input, context } = step;
  const mapping = valueIn(call, "mapping", ...(isAlongColumns(call) ? (["labels"] as const) : []));
  const given = argumentsIn(call, "columns");
  const [olds, news] = [stringsOf(valueIn(call, "oldNames")), stringsOf(valueIn(call, "newNames"))];
  const listed =
    olds?.length === news?.length
      ? olds?.map((name, at) => ({ name, keyword: news?.[at] ?? "", isNegated: false, isBare: false, node: call.own }))
      : undefined;
  const picks = mapping ? pairsIn(mapping) : given.length > 0 ? selectionOf(given, input, context).picks : listed;
  if (!picks || picks.some(({ keyword }) => !keyword || keyword === "replace")) return undefined;
  // Only dplyr insists that the old name is there.
  for (const pick of picks) use(pick, step, given.length > 0);
  const table = withRenamed(step, picks);
  const isFrame = call.style !== "function" ? { isStrict: call.style === "method" || table.isStrict } : {};
  return { cell: cellOf(input.cell, step.rest(...given)), table: { ...table, ...isFrame } };
}
