import type { Role } from "../../../languages/analysis.js";
import type { Syntax } from "../../../languages/syntax.js";
import { type BoundCall, hidesArguments, keyOf, keywordOf, type Slot, valueIn } from "./find.js";

/** One version of an argument. Where none is given, `fallback` is the default that applies, if it is known. */
export interface Side {
  given: Syntax[];
  fallback: string | undefined;
}

export interface Comparison {
  /** The parameter, or `...` for arguments that have no known name. */
  name: string;
  role: Role | undefined;
  /** The table knows the parameter, so its place in the call does not matter. */
  declared: boolean;
  before: Side;
  after: Side;
  same: boolean;
}

const SHORTHANDS = new Map([
  ["T", "TRUE"],
  ["F", "FALSE"],
]);

/** Two versions of a call, parameter by parameter. */
export function compareCalls(before: BoundCall, after: BoundCall): Comparison[] {
  return [...new Map([...before.slots, ...after.slots])]
    .filter(([key]) => key !== before.pipedInto && key !== after.pipedInto)
    .map(([key, { formal, role, given }]) => {
      const [old, current] = [sideOf(before, key), sideOf(after, key)];
      return {
        name: formal?.name ?? ((given[0] && keywordOf(given[0])) || key),
        role,
        declared: formal !== undefined,
        before: old,
        after: current,
        same: meaningOf(old, before.slots.get(key)) === meaningOf(current, after.slots.get(key)),
      };
    });
}

function sideOf(call: BoundCall, key: string): Side {
  const formal = call.formals.find(({ name, role }) => keyOf(name, role) === key);
  return { given: call.slots.get(key)?.given ?? [], fallback: hidesArguments(call) ? undefined : formal?.default };
}

function meaningOf({ given, fallback }: Side, slot: Slot | undefined): string | undefined {
  if (!slot) return fallback;
  // `by.x = "id"` and `by.y = "id"` share a slot.
  const sided = /^(keys|how)$/.test(slot.role ?? "") && !/^(by|on)$/.test(slot.formal?.name ?? "");
  const named = (node: Syntax): boolean => sided || (slot.role === "groups" && keywordOf(node) === "level");
  const values = given.map((node) => (named(node) ? keywordOf(node) : "") + spelling(valueIn(node)));
  return (sided ? values.sort() : values).join();
}

/** A simple value is spelt as the tables spell defaults. */
function spelling(value: Syntax | undefined): string {
  if (value?.type === "string") return `"${value.value}"`;
  if (value?.type === "name") return SHORTHANDS.get(value.value) ?? value.value;
  return value?.type === "number" || value?.type === "constant" ? value.value : (value?.shape ?? "");
}
