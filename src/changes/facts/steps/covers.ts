import type { Unit } from "../../../languages/language.js";
import type { Node } from "../../../program/tree.js";
import { holds } from "../../../program/walk.js";
import type { Pair } from "../../diff/edit.js";
import type { Crossing } from "../fact.js";
import { textOf } from "../quote.js";
import { implies, mayLookAround, namesIn } from "./parts.js";
import { areSame, originsOf, type Step } from "./tables.js";
import { keepsUnknown, type Placed, partsIn, type Version } from "./version.js";

// Whether one part of a step has any say, given all else that is done to the same table.

/** Both versions' statements, as each fact of one unit looks for them. */
export interface Statements {
  quoted(code: string): Node | undefined;
  twinsIn(version: Version, statement: Node): Node[];
  crossingOf(statement: Node, isAdded: boolean): Crossing | undefined;
}

/** The version that has what a fact tells of, and the other one. */
export interface Sides {
  own: Version;
  other: Version;
  unit: Unit;
  /** Each is worked out when a fact first asks. */
  statements?: Statements;
  parts?: Placed[];
}

/** Facts come in the order of the code, so a long run of them is about one table. */
const lastAsked = new WeakMap<Version, { step: Step; parts: Placed[] }>();

/** The parts of a version that have a say in the same table, before it was made or since. */
function partsOn(version: Version, { step }: Placed): Placed[] {
  const last = lastAsked.get(version);
  if (last?.step.table === step.table && last.step.work?.job === step.work?.job) return last.parts;
  const origins = version.steps.flatMap(({ table }) => (areSame(table, step.table) ? originsOf(table) : []));
  const tables = new Set(origins);
  const isOn = ({ table }: Step): boolean =>
    tables.has(table) || (tables.size === 0 && originsOf(step.table).some((origin) => areSame(origin, table)));
  const parts = version.steps.filter((one) => one.work?.job === step.work?.job && isOn(one)).flatMap(partsIn);
  lastAsked.set(version, { step, parts });
  return parts;
}

/** The first runs whenever the second does. */
export const runsWith = (one: Placed, other: Placed): boolean => other.step.guard.startsWith(one.step.guard);

/** How often the column that a condition tests has been set by the time that it runs. */
function settingsBefore(version: Version, { step, part }: Placed): number {
  const setsIt = ({ work, table }: Step): boolean =>
    work?.job === "sets" &&
    originsOf(step.table).includes(table) &&
    work.parts.some((one) => one.column === part.column);
  return part.column ? version.steps.slice(0, version.steps.indexOf(step)).filter(setsIt).length : 0;
}

/** The part of the other version that does all that this one does. */
export function coverOf(placed: Placed, { own, other }: Sides): Placed | undefined {
  const { part, step } = placed;
  if (step.work?.job === "rows") {
    const covers = partsOn(other, placed).filter(
      (one) =>
        implies(one.part, part, !keepsUnknown(one.step)) &&
        (one.part.key === part.key || !part.bound || settingsBefore(other, one) === settingsBefore(own, placed)),
    );
    return covers.find((one) => runsWith(one, placed)) ?? covers[0];
  }
  const isSame = (one: Placed): boolean => one.part.key === part.key;
  const [here, there] = [own, other].map((version) => partsOn(version, placed)) as Pair<Placed[]>;
  if (there.filter(isSame).length >= here.filter(isSame).length) return there.find(isSame);
  const isOpen = (one: Placed): boolean => one.part.column === "";
  return there.filter(isOpen).length > here.filter(isOpen).length ? there.find(isOpen) : undefined;
}

/** A condition on the same table that only the other version has, and that may say the same in other words. */
export function rivalOf(placed: Placed, { own, other }: Sides): Placed | undefined {
  const known = new Set(partsOn(own, placed).map(({ part }) => part.key));
  const names = namesIn(placed.part, placed.step.source);
  return partsOn(other, placed).find(
    ({ part, step }) =>
      !known.has(part.key) &&
      !implies(placed.part, part, true) &&
      (part.node.kind === "variable" || namesIn(part, step.source).some((name) => names.includes(name))),
  );
}

export function partsOfUnit(sides: Sides): Placed[] {
  const { own, unit } = sides;
  sides.parts ??= own.steps.filter(({ node, isInHelper }) => !isInHelper && holds(unit.syntax, node)).flatMap(partsIn);
  return sides.parts;
}

/** A bound that moved lets no other rows pass where the table has a tighter one. */
export function isOutdone(subject: string, sides: Pair<Sides>): boolean {
  const bounds = sides.map((side) =>
    partsOfUnit(side).filter(({ part }) => part.bound && textOf(side.own, part.node).includes(subject)),
  );
  return bounds.every(
    (own, at) => own.length > 0 && own.every((placed) => coverOf(placed, sides[at] as Sides) !== undefined),
  );
}

/** These take rows by their places, or by chance. */
const PICKS_ROWS = /^(head|tail|slice\w*|top_\w+|sample\w*|n(larg|small)est|limit)$/;

/** More rows through a filter with this `code` need not mean more rows in the end. */
export function mayBeOffset(code: string, sides: Sides): boolean {
  const { own, unit } = sides;
  const filters = partsOfUnit(sides).filter(({ step }) => step.work?.job === "rows");
  const changed = filters.find(({ part }) => textOf(own, part.node).includes(code));
  if (!changed) return false;
  const { step, part } = changed;
  // In `a >= 5, a != 5`, the second test may take back what the first lets through.
  const isRival = (one: Placed): boolean =>
    one !== changed && one.step === step && !one.part.bound && !!part.column && one.part.column === part.column;
  const picks = (later: Step): boolean =>
    later.table === step.table &&
    holds(unit.syntax, later.node) &&
    later.node.kind === "call" &&
    (PICKS_ROWS.test(later.node.name) || (later.work?.job === "rows" && later.work.parts.some(mayLookAround)));
  return filters.some(isRival) || own.steps.slice(own.steps.indexOf(step) + 1).some(picks);
}
