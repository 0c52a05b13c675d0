import type { Unit } from "../languages/language.js";
import { nodesOf } from "../languages/syntax.js";
import { groupBy } from "../sets.js";
import { namesInUnits } from "./definitions.js";

// The order of definitions is no change, except where it decides what a name means.

type Pair = [before: Unit, after: Unit];

/** Comparing each with each takes quadratic time. */
const MOST_UNITS = 2000;

/** Of the definitions that share a name and only swapped places, the two that won before and win now, and the others. */
export function swappedDefinitions(olds: Unit[], news: Unit[]): { pairs: Pair[]; settled: Unit[] } {
  const keyOf = ({ form, name, variant }: Unit): string | undefined =>
    form === "statements" ? undefined : `${name} ${variant}`;
  const shapesOf = (units: Unit[]): string => String(units.map(({ syntax }) => syntax.shape).sort());
  const earlier = groupBy(olds, keyOf);
  const swaps = [...groupBy(news, keyOf)].flatMap(([key, own]) => {
    const twins = (key && own.length > 1 && earlier.get(key)) || [];
    const [before, after] = [twins.at(-1), own.at(-1)];
    return before && after && before.syntax.shape !== after.syntax.shape && shapesOf(twins) === shapesOf(own)
      ? [{ pair: [before, after] as Pair, all: [...twins, ...own] }]
      : [];
  });
  return { pairs: swaps.map(({ pair }) => pair), settled: swaps.flatMap(({ all }) => all) };
}

/** The names that running a unit's own statement looks up: all of a block's, and those in a definition's head. */
function eagerNamesOf(unit: Unit): string[] {
  const { form, syntax } = unit;
  const heads =
    form === "function"
      ? syntax.children.filter(
          ({ type }) => type === "decorator" || (type === "parameter" && !unit.file.language.program.isLazy),
        )
      : [syntax];
  return heads.flatMap((head) => nodesOf(head)).flatMap(({ type, value }) => (type === "name" ? value : []));
}

/** The definitions of one file that moved past code which uses them as it runs. */
export function crossingDefinitions(all: Pair[]): Unit[] {
  const pairs = all.filter(([, { owner }]) => !owner).sort(([a], [b]) => a.startLine - b.startLine);
  const isInOrder = pairs.every(([, after], at) => after.startLine >= (pairs[at - 1]?.[1].startLine ?? 0));
  const file = pairs[0]?.[1].file;
  if (isInOrder || !file || pairs.length > MOST_UNITS) return [];
  const bodies = groupBy(namesInUnits(file), ([unit]) =>
    unit.form === "statements" ? undefined : (unit.owner ?? unit.name),
  );
  const used = new Map<Unit, Set<string>>();
  function usedBy(unit: Unit): Set<string> {
    const names = used.get(unit) ?? new Set(eagerNamesOf(unit));
    // Only a block is taken to run the functions that it names.
    for (const name of used.has(unit) || unit.form !== "statements" ? [] : names)
      for (const [, inner] of bodies.get(name) ?? []) for (const other of inner) names.add(other);
    used.set(unit, names);
    return names;
  }
  return pairs.flatMap(([before, after]) => {
    const crosses = ([old, current]: Pair): boolean =>
      old.startLine < before.startLine !== current.startLine < after.startLine &&
      current !== after &&
      usedBy(current).has(after.name);
    return after.form !== "statements" && pairs.some(crosses) ? after : [];
  });
}
