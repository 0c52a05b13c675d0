import { shaper } from "../../program/shapes.js";
import type { Argument, Call, Node } from "../../program/tree.js";
import { itemsOf, stringOf } from "../../program/walk.js";
import { groupBy } from "../../sets.js";
import type { Pair, Replacement } from "../diff/edit.js";
import { guardOf } from "./consequence.js";
import type { Fact } from "./fact.js";
import { titleOf, type Versions } from "./quote.js";

// Named entries that left one call or one list and came to it, which say more together than apart.

function nameOf(node: Node | undefined): string | undefined {
  return node?.kind === "argument" ? node.keyword : node?.kind === "pair" ? stringOf(node.key) : undefined;
}

const heldBy = (node: Node | undefined): Node | undefined =>
  node?.kind === "argument" || node?.kind === "pair" ? node.value : undefined;

/** Whether two versions of a call whose formals are not known differ only in which arguments bear their names. */
export function isOnlyNamed([before, after]: Pair<Call>): boolean {
  const { shapeOf } = shaper();
  const isSame = (old: Argument, at: number): boolean => {
    const current = after.arguments[at];
    return (
      shapeOf(old.value) === shapeOf(current?.value) &&
      (old.keyword === current?.keyword || !old.keyword || !current?.keyword)
    );
  };
  const isUnbound = before.arguments.every((old, at) => {
    const sides = [old, after.arguments[at]];
    return (
      old.keyword === sides[1]?.keyword ||
      sides.every(
        (one) => !one?.role && (one?.keyword || !one?.formal || (one.formal.takes !== "one" && !after.entry?.isListed)),
      )
    );
  });
  return (
    after.style !== "brackets" &&
    before.arguments.length === after.arguments.length &&
    before.arguments.some(({ keyword }, at) => keyword !== after.arguments[at]?.keyword) &&
    isUnbound &&
    before.arguments.every(isSame)
  );
}

/** The facts, and the edits that they leave untold. */
export function entryFacts(versions: Versions, edits: Replacement[]): { facts: Fact[]; rest: Replacement[] } {
  const { shapeOf } = shaper();
  const named = edits.filter(({ before, after, isStep }) => !isStep && !(before && after) && nameOf(before ?? after));
  const facts: Fact[] = [];
  const told = new Set<Replacement>();
  for (const [holder, own] of groupBy(named, ({ within }) => within[0]?.[1])) {
    const [lost, gained] = [own.filter(({ before }) => before), own.filter(({ after }) => after)];
    const namesIn = (all: Replacement[]): string[] => all.flatMap(({ before, after }) => nameOf(before ?? after) ?? []);
    const around = own[0]?.within.map(([, node]) => node) ?? [];
    const isResult = around[1]?.kind === "exit" && around[1].how === "return";
    const isOwnResult = isResult && !around.slice(0, -1).some(({ kind }) => kind === "function");
    // What is spread into it may have any field.
    const spreads = itemsOf(holder)?.some((item) => (item.kind === "argument" ? item.spreads : item.kind === "other"));
    if (spreads === false && isOwnResult) {
      facts.push({
        type: "fields",
        lost: namesIn(lost),
        gained: namesIn(gained),
        ...guardOf(versions, own[0] as Replacement),
      });
      for (const edit of own) told.add(edit);
    } else if (holder?.kind === "call" && holder.style !== "brackets") {
      for (const old of lost) {
        const twin = gained.find((one) => !told.has(one) && shapeOf(heldBy(one.after)) === shapeOf(heldBy(old.before)));
        // Two flags that are both `TRUE` need have nothing to do with each other.
        if (!twin || heldBy(old.before)?.kind === "literal") continue;
        const [before = "", after = ""] = namesIn([old, twin]);
        const isColumn = twin.after?.kind === "argument" && twin.after.role === "new";
        facts.push({ type: "keyword", callee: titleOf(holder), before, after, ...(isColumn && { isColumn }) });
        told.add(old).add(twin);
      }
    }
  }
  return { facts, rest: edits.filter((edit) => !told.has(edit)) };
}
