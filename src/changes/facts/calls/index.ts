import type { Unit } from "../../../languages/language.js";
import { nodesOf, type Syntax } from "../../../languages/syntax.js";

import type { Edit } from "../../edits.js";
import { isPipe } from "../chains.js";
import type { Fact } from "../fact.js";
import type { Versions } from "../quote.js";
import { tellChanged } from "./changed.js";
import { filtersByVariable, livesOn } from "./elsewhere.js";
import { type BoundCall, callsIn, slotOf } from "./find.js";
import { pairCalls, type Unpaired } from "./pairs.js";
import type { Telling } from "./telling.js";
import { tellWhole } from "./whole.js";

export interface CallFacts {
  facts: Fact[];
  /** Every node that the facts account for. */
  told: Set<Syntax>;
}

function record(into: CallFacts, { facts, covers }: Telling): void {
  for (const fact of facts) into.facts.push(fact);
  for (const node of covers.flatMap((root) => (root ? nodesOf(root) : []))) into.told.add(node);
}

/** What the edits do to the calls that they touch. */
export function changedCallFacts(versions: Versions, edits: Edit[]): CallFacts {
  const all: CallFacts = { facts: [], told: new Set() };
  const { pairs, unpaired } = pairCalls(versions, edits);
  for (const pair of pairs) if (!all.told.has(pair.after.node)) record(all, tellChanged(versions, pair));
  const gone = newsAmong(
    versions.before,
    versions.after,
    unpaired.flatMap((sides) => sides.come),
  );
  const come = newsAmong(
    versions.after,
    versions.before,
    unpaired.flatMap((sides) => sides.gone),
  );
  for (const sides of unpaired) {
    const news = { edit: sides.edit, gone: sides.gone.filter(gone), come: sides.come.filter(come) };
    const { facts, told } = unpairedFacts(versions, news, all.told);
    record(all, { facts, covers: [] });
    for (const node of told) all.told.add(node);
  }
  return all;
}

/** What the calls in a new or removed unit do. */
export function wholeCallFacts(unit: Unit, added: boolean): CallFacts {
  return tellAll(unit, callsIn(unit.syntax, unit.file), added);
}

function tellAll(unit: Unit, calls: BoundCall[], added: boolean): CallFacts {
  const all: CallFacts = { facts: [], told: new Set() };
  const ends = new Map<Fact, number>();
  for (const call of calls) {
    const telling = all.told.has(call.node) ? undefined : tellWhole(unit, call, added);
    if (telling) record(all, telling);
    for (const fact of telling?.facts ?? []) ends.set(fact, call.node.end);
  }
  // In the order in which they run.
  all.facts.sort((a, b) => (ends.get(a) ?? 0) - (ends.get(b) ?? 0));
  return all;
}

/** Tells a call that only `own` has from one that `other`, with its unpaired calls, may have in another form. */
function newsAmong(own: Unit, other: Unit, unpaired: BoundCall[]): (call: BoundCall) => boolean {
  const masked = unpaired.some((call) => filtersByVariable(call, other.file));
  return (call) => !(masked && slotOf(call, "rows")) && !livesOn(call, own.file, other.file);
}

function unpairedFacts({ before, after }: Versions, { edit, gone, come }: Unpaired, told: Set<Syntax>): CallFacts {
  const isOpen = (call: BoundCall): boolean => !told.has(call.node);
  const lost = tellAll(before, gone.filter(isOpen), false);
  const gained = tellAll(after, come.filter(isOpen), true);
  const untold = (root: Syntax | undefined, own: CallFacts): Set<string> =>
    new Set(wordsLeft(root, (node) => told.has(node) || own.told.has(node)));
  const [olds, currents] = [untold(edit.before, lost), untold(edit.after, gained)];
  // Unknown code that takes a call's place may do the same job.
  const sure = [
    ...([...currents].every((word) => olds.has(word)) ? [lost] : []),
    ...([...olds].every((word) => currents.has(word)) ? [gained] : []),
  ];
  return { facts: sure.flatMap(({ facts }) => facts), told: new Set(sure.flatMap((side) => [...side.told])) };
}

/** The names, values and operators of the code, apart from what only strings calls together. */
function nodesLeft(root: Syntax | undefined, isTold: (node: Syntax) => boolean): Syntax[] {
  return (root ? nodesOf(root) : []).filter(
    (node) => node.value !== "" && !isTold(node) && !isPipe(node) && !/^(member|index)$/.test(node.type),
  );
}

function wordsLeft(root: Syntax | undefined, isTold: (node: Syntax) => boolean): string[] {
  return nodesLeft(root, isTold).map((node) => `${node.type} ${node.value}`);
}

/** Whether the facts leave nothing to say of the edit. Of a whole statement, they may leave out its variables. */
export function isTold({ before, after }: Pick<Edit, "before" | "after">, told: Set<Syntax>): boolean {
  const has = (node: Syntax): boolean => told.has(node);
  const nodes = [before, after].flatMap((root) => (root ? nodesOf(root) : []));
  if (!nodes.some(has)) return false;
  if (before && after) return wordsLeft(before, has).join() === wordsLeft(after, has).join();
  const calls = nodes.some(
    (node) =>
      node.type === "call" &&
      !has(node) &&
      !nodesOf(node.children[0] ?? node)
        .slice(-1)
        .some(has),
  );
  return !calls && nodesLeft(before ?? after, has).every((node) => /^(name|assign)$/.test(node.type));
}
