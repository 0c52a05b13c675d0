import { nodesOf, type Syntax } from "../../../languages/syntax.js";
import { groupBy } from "../../../sets.js";
import type { Edit } from "../../edits.js";
import { isPipe, stepsOf } from "../chains.js";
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
  const taken = movedCalls(loose);

  const pairs = new Map<BoundCall, CallPair>();
  for (const [a, b] of edits.flatMap(({ within }) => within.toReversed())) {
    const [before, after] = [olds?.get(placeOf(a)), news?.get(placeOf(b))];
    // The last steps of two chains that are compared step by step need not be versions of each other.
    if (before && after && !pairs.has(before) && comparable(before, after) && !stepsOf(a, b))
      pairs.set(before, { before, after, replaced: false });
  }
  const open = (calls: BoundCall[]): BoundCall[] => calls.filter((call) => !taken.has(call));
  const pairAmong = (neighbours: Unpaired[]): void => {
    const [gone, come] = [open(neighbours.flatMap(({ gone }) => gone)), open(neighbours.flatMap(({ come }) => come))];
    for (const pair of replacements(gone, come)) {
      pairs.set(pair.before, pair);
      taken.add(pair.before).add(pair.after);
    }
  };
  for (const sides of loose) pairAmong([sides]);
  const steps = loose.filter(({ edit }) => edit.step || (edit.within[0] && isPipe(edit.within[0][1])));
  for (const chain of groupBy(steps, ({ edit }) => edit.within[0]?.[1]).values()) pairAmong(chain);
  const unpaired = loose.map(({ edit, gone, come }) => ({ edit, gone: open(gone), come: open(come) }));
  return { pairs: [...pairs.values()], unpaired };
}

/** Where one call went and one with the same job came. */
function replacements(gone: BoundCall[], come: BoundCall[]): CallPair[] {
  const candidates = groupBy(come, topicOf);
  return [...groupBy(gone, topicOf)].flatMap(([topic, [before, ...others]]) => {
    const [after, ...rivals] = candidates.get(topic) ?? [];
    const alone = others.length + rivals.length === 0;
    return topic && before && after && alone && !(before.unsure && after.unsure)
      ? [{ before, after, replaced: true }]
      : [];
  });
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
