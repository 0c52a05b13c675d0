import { pathTo } from "../../../program/motion.js";
import type { Node } from "../../../program/tree.js";
import { partsOf } from "../../../program/walk.js";
import { groupBy } from "../../../sets.js";
import type { Pair } from "../../diff/edit.js";
import { jobOf } from "../../diff/index.js";
import { shiftOf, withoutDirection } from "../direction.js";
import type { Regrouping, RowChange, Transition } from "../fact.js";
import { isOnTheSide, isTakenAway } from "../idioms.js";
import { caveatsOf, crossingOf } from "./caveats.js";
import { areSame, originsOf, type Step } from "./tables.js";
import { isFilter, type Link, type Placed, partsIn, partText, stepText, testText, type Version } from "./version.js";

// Steps that were split or merged, or that handed some of their parts to each other.

export interface Regrouped {
  fact: Regrouping;
  steps: Pair<Step[]>;
  /** The parts that the fact accounts for. */
  told: Pair<Placed[]>;
  /** The conditions that became looser or tighter on the way, each with the step that it is in now. */
  shifts: { fact: Transition; step: Step }[];
}

/** A group of more steps than this is a rewrite, which no one sentence tells. */
const MOST_STEPS = 12;
/** Past this many changed conditions, looking for each one's other version would take quadratic time. */
const MOST_SHIFTS = 50;

const shiftIn = ([old, current]: Link): RowChange | undefined =>
  shiftOf({ before: old.step, after: current.step }, [old.part.node, current.part.node]);

const isShifted = ([old, current]: Link): boolean => old.part.key !== current.part.key;

/** The rows that the filter lets pass go on, and serve neither to be left out nor to work out a column. */
function keepsRows({ statements }: Version, { node }: Step): boolean {
  const whole: Node = { kind: "block", start: 0, end: 0, statements };
  const around = pathTo(node, whole, partsOf)?.reverse() ?? [];
  return node.kind === "call" && !isTakenAway(node, around) && !isOnTheSide(around);
}

/** Takes the first of `others` that fits out of them. */
function take<T>(others: T[] | undefined, fits: (other: T) => boolean): T | undefined {
  const at = others?.findIndex(fits) ?? -1;
  return at < 0 ? undefined : others?.splice(at, 1)[0];
}

/** The parts that stand in both versions, perhaps with another bound, of the steps that do not. */
function linksOf(versions: Pair<Version>): Link[] {
  const [olds = [], news = []] = versions.map(({ steps }) =>
    steps.filter(({ work, isInHelper }) => work && work.job !== "groups" && !isInHelper),
  );
  const areAlike = (a: Step, b: Step): boolean => a.guard === b.guard && areSame(a.table, b.table);
  const left = groupBy(news, ({ shape }) => shape);
  const gone = olds.filter((old) => !take(left.get(old.shape), (other) => areAlike(old, other)));
  const keyOf = ({ step: { work }, part }: Placed): string => `${work?.job} ${work?.options} ${part.key}`;
  const come = groupBy(news.filter((step) => left.get(step.shape)?.includes(step)).flatMap(partsIn), keyOf);
  const parts = gone.flatMap(partsIn);
  const twins = parts.map((old) => take(come.get(keyOf(old)), ({ step }) => areAlike(old.step, step)));
  const rest = [...come.values()].flat().filter(({ step }) => isFilter(step));
  const shiftedFrom = (old: Placed): Placed | undefined =>
    isFilter(old.step) && rest.length <= MOST_SHIFTS
      ? take(rest, (one) => areAlike(old.step, one.step) && shiftIn([old, one]) !== undefined)
      : undefined;
  return parts.flatMap((old, at): Link[] => {
    const current = twins[at] ?? shiftedFrom(old);
    return current ? [[old, current]] : [];
  });
}

/** The links, in groups that have no step in common. */
function connected(links: Link[]): Link[][] {
  const groups = new Map<Step, Link[]>();
  for (const link of links) {
    const [own = [], other = []] = link.map(({ step }) => groups.get(step));
    const joining = other === own ? [link] : [...other, link];
    for (const one of joining) {
      own.push(one);
      for (const { step } of one) groups.set(step, own);
    }
  }
  return [...new Set(groups.values())];
}

/** The links whose parts left their step, where each step is paired with the one that has most of its parts. */
function strayLinks(links: Link[], hasMore: (step: Step) => boolean): Link[] {
  const pairs = [...groupBy(links, ([old]) => old.step).values()].flatMap((own) => [
    ...groupBy(own, ([, current]) => current.step).values(),
  ]);
  const stepsOf = ([link]: Link[]): Step[] => link?.map(({ step }) => step) ?? [];
  const weigh = (pair: Link[]): number => pair.length + stepsOf(pair).filter(hasMore).length;
  const paired = new Set<Step>();
  return pairs
    .toSorted((a, b) => weigh(b) - weigh(a))
    .flatMap((pair) => {
      if (stepsOf(pair).some((step) => paired.has(step))) return pair;
      for (const step of stepsOf(pair)) paired.add(step);
      return [];
    });
}

function regroupingOf(versions: Pair<Version>, links: Link[]): Regrouped | undefined {
  const steps = versions.map((version, side) =>
    version.steps.filter((step) => links.some((link) => link[side]?.step === step)),
  ) as Pair<Step[]>;
  const [olds, news] = steps;
  const all = steps.flat();
  const isRelated = (a: Step, b: Step): boolean =>
    originsOf(a.table).includes(b.table) || originsOf(b.table).includes(a.table);
  const isInLine = (own: Step[]): boolean => own.every((a) => own.every((b) => isRelated(a, b)));
  if (all.length > MOST_STEPS || !steps.every(isInLine)) return undefined;
  const hasMore = (step: Step): boolean =>
    links.flat().filter((placed) => placed.step === step).length < (step.work?.parts.length ?? 0);
  const formOf = ({ node }: Step): string => (node.kind === "call" ? (jobOf(node) ?? "call") : node.kind);
  // Two versions of one call are told by what differs in them.
  const isMoved = all.length === 2 && links.some(isShifted);
  if (all.length === 2 && (all.some(hasMore) || (!isMoved && new Set(all.map(formOf)).size === 1))) return undefined;

  const job = news[0]?.work?.job;
  const of = all.every(isFilter) ? "filter" : job === "checks" ? "check" : "step";
  const strays = strayLinks(links, hasMore);
  const caveats = [...caveatsOf(links, steps), ...[crossingOf(versions, links, all) ?? []].flat()];
  const isMove = olds.length > 1 && news.length > 1;
  const shown = ([0, 1] as const).map((side) =>
    (isMove ? [...new Set(strays.map((link) => link[side].step))] : steps[side]).map(
      of === "step" ? stepText : testText,
    ),
  );
  const fact: Regrouping = {
    type: "regrouped",
    of,
    before: shown[0] ?? [],
    after: shown[1] ?? [],
    ...(isMove && { moved: strays.map(([, current]) => partText(current)) }),
    ...(isMoved && { isMoved }),
    caveats,
  };
  // What else came or went is told of the steps that stay paired.
  const told = all.some(hasMore) ? links.filter((link) => strays.includes(link) || isShifted(link)) : links;
  const shifts = links.flatMap((link): Regrouped["shifts"] => {
    const rows = shiftIn(link);
    if (!rows) return [];
    const [before, after] = [{ code: partText(link[0]) }, { code: partText(link[1]) }];
    if (!link.every(({ step }, side) => keepsRows(versions[side] as Version, step)))
      return [{ fact: { type: "transition", role: "expression", before, after }, step: link[1].step }];
    // What it has moved past may outweigh the new bound.
    const isSure = caveats.every(({ of }) => of === "missing");
    const shift: Transition = { type: "transition", role: "oneCondition", before, after, rows };
    return [{ fact: isSure ? shift : withoutDirection(shift), step: link[1].step }];
  });
  return { fact, steps, told: [told.map(([old]) => old), told.map(([, current]) => current)], shifts };
}

export function regroupingsOf(versions: Pair<Version>): Regrouped[] {
  /** Where a filter has one successor in its own place, comparing the two tells a moved bound. */
  const keepsShifts = (links: Link[]): boolean => {
    const steps = ([0, 1] as const).map((side) => [...new Set(links.map((link) => link[side].step))]);
    const several = steps.filter(({ length }) => length > 1).length;
    const isWhole = steps.flat().every(({ work }) => work?.parts.length === links.length);
    return (
      several === 1 ||
      (several === 0 && isWhole && links.some(isShifted) && !!crossingOf(versions, links, steps.flat()))
    );
  };
  return connected(linksOf(versions))
    .flatMap((links) => (keepsShifts(links) ? [links] : connected(links.filter((link) => !isShifted(link)))))
    .flatMap((links) => regroupingOf(versions, links) ?? []);
}
