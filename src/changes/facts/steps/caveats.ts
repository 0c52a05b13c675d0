import { shaper } from "../../../program/shapes.js";
import { allOf, stringOf, subjectOf } from "../../../program/walk.js";
import { groupBy } from "../../../sets.js";
import type { Pair } from "../../diff/edit.js";
import type { Caveat } from "../fact.js";
import { columnIn, isPresence, mayLookAround } from "./parts.js";
import { originsOf, type Step } from "./tables.js";

import { keepsUnknown, type Link, type Placed, partsIn, partText, stepText, type Version } from "./version.js";

/** Other code on the same table, that ran before a part and now runs after it, or the other way round. */
export function crossingOf(versions: Pair<Version>, links: Link[], own: Step[]): Caveat | undefined {
  const [olds, news] = versions.map(({ steps }) => groupBy(steps, ({ shape }) => shape));
  const [before, after] = versions;
  const crossings = links.flatMap(([old, current]) => {
    const [from, to] = [before.steps.indexOf(old.step), after.steps.indexOf(current.step)];
    const isConcerned = ({ table, node }: Step): boolean =>
      current.step.work?.job === "checks" ||
      originsOf(table).includes(current.step.table) ||
      (node.kind === "call" &&
        node.arguments.some(({ value }) => value?.kind === "variable" && value.name === current.step.source));
    const isInside = ({ node }: Step): boolean =>
      own.some((step) => step.work?.parts.some((part) => allOf(part.node).includes(node)));
    return after.steps.flatMap((other, at) => {
      const [twin, rival] = olds?.get(other.shape) ?? [];
      if (!twin || rival || news?.get(other.shape)?.length !== 1 || other.isInHelper || own.includes(other)) return [];
      const isCrossed = before.steps.indexOf(twin) < from !== at < to;
      const isColumn = other.node.kind === "call" && other.node.entry?.table === "pull";
      return isCrossed && !isColumn && isConcerned(other) && !isInside(other)
        ? { current, other, isLater: at < to }
        : [];
    });
  });
  const weightiest = crossings.find(({ other: { node } }) => node.kind === "call" && node.entry?.does) ?? crossings[0];
  if (!weightiest) return undefined;
  const { current, other, isLater } = weightiest;
  return { of: "order", code: partText(current), past: stepText(other), isLater };
}

/** Why the result may differ, though both versions have the same parts. */
export function caveatsOf(links: Link[], steps: Pair<Step[]>): Caveat[] {
  /** Below zero if the first part's step runs before the second's. */
  const orderOf = (a: Link, b: Link, side: 0 | 1): number =>
    Math.sign(steps[side].indexOf(a[side].step) - steps[side].indexOf(b[side].step));
  const couples = links.flatMap((link) => links.flatMap((other) => (link === other ? [] : { link, other })));
  const texts = (link: Link, other: Link): { code: string; other: string } => ({
    code: partText(link[1]),
    other: partText(other[1]),
  });
  /** In `d[d.a > 0][d.b > 0]`, the second condition is on `d`, and not on what the first one leaves. */
  const isOnSource = ({ step: { node, source }, part }: Placed): boolean =>
    subjectOf(node)?.value?.kind === "call" &&
    allOf(part.node).some((one) => one.kind === "variable" && one.name === source);
  const follows = (a: Link, b: Link, side: 0 | 1): boolean => orderOf(a, b, side) > 0 && !isOnSource(a[side]);
  const changed = couples.filter(({ link, other }) => follows(link, other, 0) !== follows(link, other, 1));

  switch (steps[1][0]?.work?.job) {
    case "rows": {
      const found = changed.find(({ link }) => mayLookAround(link[1].part));
      if (found) {
        const isLater = follows(found.link, found.other, 1);
        return [{ of: "rows", code: partText(found.link[1]), other: partText(found.other[isLater ? 1 : 0]), isLater }];
      }
      const isSure = links.every(([{ part }]) => isPresence(part));
      return !isSure && steps.flat().some(keepsUnknown) ? [{ of: "missing" }] : [];
    }
    case "sets": {
      const reads = ({ step, part }: Placed, column: string | undefined): boolean =>
        allOf(part.node.kind === "assignment" ? part.node.value : part.node).some(
          (one) => column && (one.kind === "variable" ? one.name : columnIn(one, step.source)) === column,
        );
      const isAfter = (a: Link, b: Link, side: 0 | 1): boolean =>
        (orderOf(a, b, side) || a[side].part.node.start - b[side].part.node.start) > 0;
      const turned = couples.find(
        ({ link, other }) =>
          reads(link[1], other[1].part.column) && isAfter(link, other, 0) !== isAfter(link, other, 1),
      );
      if (turned) {
        const { code, other } = texts(turned.link, turned.other);
        return [{ of: "order", code, past: other, isLater: isAfter(turned.link, turned.other, 1) }];
      }
      return changed
        .filter(({ link, other }) => reads(link[1], other[1].part.column))
        .slice(0, 1)
        .map(({ link, other }) => ({ of: "column", ...texts(link, other), isLater: follows(link, other, 1) }));
    }
    case "renames": {
      const namesOf = ([{ part }]: Link): string[] =>
        allOf(part.node).flatMap((one) =>
          one.kind === "argument" ? one.keyword : one.kind === "variable" ? one.name : (stringOf(one) ?? []),
        );
      return changed
        .filter(({ link, other }) => namesOf(link).some((name) => name && namesOf(other).includes(name)))
        .slice(0, 1)
        .map(({ link, other }) => ({ of: "name", ...texts(link, other), isLater: follows(link, other, 1) }));
    }
    case "sorts": {
      const [old, current] = steps.map((own) => partsIn(own.at(-1) as Step)[0]) as Pair<Placed>;
      const isSame = old.part.key === current.part.key;
      return isSame ? [] : [{ of: "sort", before: partText(old), after: partText(current) }];
    }
    case "checks": {
      const [olds, news] = steps.map((own) => {
        const outcomes = own.flatMap(({ node }) =>
          node.kind === "branch" ? node.body.statements : node.kind === "other" ? node.parts.slice(1) : [],
        );
        return String([...new Set(outcomes.map((node) => shaper().shapeOf(node)))]);
      });
      return olds === news ? [] : [{ of: "message" }];
    }
    default:
      return [];
  }
}
