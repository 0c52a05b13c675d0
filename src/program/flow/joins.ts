import type { Argument, Node } from "../tree.js";
import { argumentsIn, itemsOf, stringOf } from "../walk.js";
import { type Cell, cellOf, cellOfAll } from "./cells.js";
import { useColumn } from "./columns.js";
import type { Step } from "./step.js";
import { type Source, type Table, tableOf, type Value } from "./values.js";

export interface Key {
  left: string | undefined;
  right: string | undefined;
  node: Node;
}

/** The columns that a join matches on. Undefined if only a run would show them. */
export function keysIn({ role, value }: Argument): Key[] | undefined {
  const isBare = value?.kind === "call" && value.name === "join_by";
  const nameOf = (node: Node | undefined): string | undefined =>
    isBare && node?.kind === "variable" ? node.name : stringOf(node);
  const keys = (itemsOf(value) ?? (value ? [value] : [])).map((item): Key | undefined => {
    const [keyword, node = item] = item.kind === "argument" ? [item.keyword, item.value] : [""];
    const [one, other = one] = node.kind === "operation" && node.operator === "==" ? node.operands : [node];
    const [left, right] = [keyword || nameOf(one), nameOf(other)];
    if (!left || !right || right === "row.names") return undefined;
    return { left: role === "rightKeys" ? undefined : left, right: role === "leftKeys" ? undefined : right, node };
  });
  return keys.every((key) => key !== undefined) ? keys : undefined;
}

function sourcesOf({ closedBy, sources, gone }: Table): Source[] | undefined {
  return closedBy ? [] : gone.size > 0 ? undefined : sources;
}

export function joined(step: Step): Value | undefined {
  const { call, context, input, table: left } = step;
  const [other] = argumentsIn(call, "table");
  const given = argumentsIn(call, "keys", "leftKeys", "rightKeys");
  const keys = given.map(keysIn);
  const use = (of: Value, name: string | undefined, node: Node): Cell | undefined =>
    name === undefined
      ? undefined
      : useColumn(of, name, node, context, {
          mayBeIndex: call.style !== "function" || context.file.language.program.sharesObjects,
          role: "keys",
        }).cell;
  if (!other) {
    // With one table only, the pipe that should bring the other is missing.
    for (const key of keys.flat()) if (key) use(input, key.right, key.node);
    return undefined;
  }
  const second = step.valueFor(other);
  const right = tableOf(second);
  const used = keys
    .flat()
    .flatMap((key) => (key ? [use(input, key.left, key.node), use(second, key.right, key.node)] : []));
  const isKnown = given.length > 0 && !keys.includes(undefined);
  const rows = cellOfAll([
    left.rows,
    right.rows,
    step.rest(other),
    ...used,
    ...(isKnown ? [] : [input.cell, second.cell]),
  ]);
  if (/^(semi|anti)$/.test(call.joins ?? "")) return { cell: cellOf(input.cell, rows), table: { ...left, rows } };
  const columns = new Map([...right.columns, ...left.columns]);
  for (const [name, column] of right.columns) {
    const twin = left.columns.get(name);
    if (twin) columns.set(name, { ...twin, cell: cellOf(twin.cell, column.cell) });
  }
  const [ours, theirs] = [sourcesOf(left), sourcesOf(right)];
  const table = {
    ...left,
    rows,
    columns,
    rest: cellOf(left.rest, right.rest),
    closedBy: undefined,
    gone: new Map(),
    sources: ours && theirs && [...ours, ...theirs],
  };
  return { cell: cellOf(input.cell, second.cell, rows), table };
}
