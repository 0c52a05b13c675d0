import { nodesOf, type Syntax } from "../../../languages/syntax.js";
import { groupBy } from "../../../sets.js";
import type { Edit } from "../../edits.js";
import { stepsOf } from "../chains.js";
import type { Versions } from "../quote.js";
import type { CallPair } from "./changed.js";
import { type BoundCall, callsIn, slotOf } from "./find.js";

/** The calls in an edit that have no other version. */
export interface Unpaired {
  edit: Edit;
  gone: BoundCall[];
  come: BoundCall[];
}

/** A step of a method chain is a copy of its call that starts later, so calls are told by where they end. */
const placeOf = (node: Syntax): string => `${node.type} ${node.end}`;

function topicOf(call: BoundCall): string | undefined {
  return call.topic ?? (slotOf(call, "rows") ? "filter" : undefined);
}

function identityOf(call: BoundCall): string {
  const data = new Set(slotOf(call, "data")?.given);
  return call.title + call.given.flatMap((node) => (data.has(node) ? [] : node.shape)).join();
}

function comparable(a: BoundCall, b: BoundCall): boolean {
  if (a.unsure && b.unsure) return false;
  return a.topic === b.topic && (a.title === b.title || a.topic !== undefined);
}

/** Finds the two versions of each call that the edits touch, outer calls first. */
export function pairCalls(versions: Versions, edits: Edit[]): { pairs: CallPair[]; unpaired: Unpaired[] } {
  const [olds, news] = [versions.before, versions.after].map(
    (unit) => new Map(callsIn(unit.syntax, unit.file).map((call) => [placeOf(call.node), call])),
  );
  const inside = (root: Syntax | undefined, calls: typeof olds): BoundCall[] =>
    root ? nodesOf(root).flatMap((node) => calls?.get(placeOf(node)) ?? []) : [];
  const loose = edits.map((edit) => ({ edit, gone: inside(edit.before, olds), come: inside(edit.after, news) }));
  const moved = movedCalls(loose);

  const pairs = new Map<BoundCall, CallPair>();
  const unpaired = loose.map(({ edit, ...sides }): Unpaired => {
    for (const [a, b] of edit.within.toReversed()) {
      // The last steps of two such chains need not be versions of each other.
      if (stepsOf(a, b)) continue;
      const [before, after] = [olds?.get(placeOf(a)), news?.get(placeOf(b))];
      if (before && after && comparable(before, after)) pairs.set(before, { before, after, replaced: false });
    }
    const [gone, come] = [sides.gone.filter((call) => !moved.has(call)), sides.come.filter((call) => !moved.has(call))];
    const [left, right] = [groupBy(gone, topicOf), groupBy(come, topicOf)];
    const taken = new Set<BoundCall>();
    for (const [topic, [before, ...others]] of left) {
      const [after, ...rivals] = right.get(topic) ?? [];
      if (!topic || !before || !after || others.length + rivals.length > 0 || (before.unsure && after.unsure)) continue;
      pairs.set(before, { before, after, replaced: true });
      taken.add(before).add(after);
    }
    return { edit, gone: gone.filter((call) => !taken.has(call)), come: come.filter((call) => !taken.has(call)) };
  });
  return { pairs: [...pairs.values()], unpaired };
}

/** Calls that one edit takes away and the same or another edit brings back. */
function movedCalls(edits: Unpaired[]): Set<BoundCall> {
  const waiting = groupBy(edits.flatMap(({ come }) => come).reverse(), identityOf);
  return new Set(
    edits.flatMap(({ gone }) =>
      gone.flatMap((call) => {
        const twin = waiting.get(identityOf(call))?.pop();
        return twin ? [call, twin] : [];
      }),
    ),
  );
}
