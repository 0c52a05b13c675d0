import type { Unit } from "../../languages/language.js";
import { shaper } from "../../program/shapes.js";
import type { Branch, Node } from "../../program/tree.js";
import { allOfKind, runsAtOnce } from "../../program/walk.js";
import type { Pair, Replacement } from "../diff/edit.js";
import { crossedBy, MOST_CROSSINGS } from "./crossing.js";
import type { Fact } from "./fact.js";
import { bodiesOf, headOf, quote, type Versions } from "./quote.js";

// Statements that both versions have, in different places.

/** Tells one unit's moves, each from the edits by which the statement came and went. */
export function movementTeller({ before, after }: Versions): (arrival: Replacement, departure?: Replacement) => Fact {
  const { shapeOf } = shaper();
  let asked = 0;

  /** The statement around the edit, unless the other end of the move is in the same body of it. */
  function holderOf(unit: Unit, side: 0 | 1, edit?: Replacement, other?: Replacement) {
    const [blocks, holders] = edit?.within ?? [];
    if (!blocks || !holders || bodiesOf(holders[side]).length === 0) return undefined;
    if (other?.within.some(([, node]) => node === blocks[1])) return undefined;
    const holder = holders[side];
    return { head: headOf(unit, holder), isElse: "otherwise" in holder && holder.otherwise === blocks[side] };
  }

  return (arrival, departure) => {
    const [into, outOf] = [holderOf(after, 1, arrival, departure), holderOf(before, 0, departure, arrival)];
    const lists = arrival.within[0]?.map((block) => (block.kind === "block" ? block.statements : [])) as Pair<Node[]>;
    const past =
      ++asked <= MOST_CROSSINGS &&
      crossedBy([departure?.before, arrival.after], lists, shapeOf, (node) => quote(after, node));
    return {
      type: "statementMoved",
      code: quote(after, arrival.after as Node),
      ...(into && { into: into.head }),
      ...(outOf && { outOf: outOf.head }),
      ...((into ?? outOf)?.isElse && { isElse: true }),
      ...(past && { past }),
    };
  };
}

/** One of the other version's statements may keep code from running where the branch's condition did. */
export function mayStandIn(others: Node[], { condition }: Branch): boolean {
  const names = new Set(allOfKind(condition, "variable").map(({ name }) => name));
  const tests = (node: Node): boolean => allOfKind(node, "variable").some(({ name }) => names.has(name));
  return others.some((other) =>
    other.kind === "branch"
      ? allOfKind(other, "exit", runsAtOnce).length > 0 && tests(other.condition)
      : /assert|stopifnot/.test(other.kind === "call" ? other.name : other.kind === "other" ? other.label : "") &&
        tests(other),
  );
}
