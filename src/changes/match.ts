import type { Unit } from "../languages/language.js";
import { nodesOf, syntax, wordsOf } from "../languages/syntax.js";
import { credentialsOf } from "../languages/units.js";
import { groupBy, jaccard, without } from "../sets.js";
import type { FilePair } from "./files.js";
import { matchBlocks } from "./match-blocks.js";
import { crossingDefinitions, swappedDefinitions } from "./order.js";
import { reviewedUnits } from "./parts.js";

export type Status = "added" | "modified" | "removed" | "renamed" | "moved" | "cosmetic";

/** A unit that is not the same in base and head. */
export interface Match {
  id: string;
  status: Status;
  before: Unit | undefined;
  after: Unit | undefined;
  /** `after`, or `before` if it was removed. */
  unit: Unit;
  /** It took the place of another definition of its name. */
  isSwapped?: boolean;
  /** The keys that changed, in a file of parameters. */
  keys?: string[][];
}

interface Rule {
  /** Units can only pair under an equal key. */
  key(unit: Unit, place: number): string | undefined;
  /** The least share of names and values that they must have in common. */
  similarity: number;
}

/** Smaller functions are too alike for equal code to mean a rename. */
const DISTINCTIVE_SIZE = 8;
/** Past this, units under one key pair in order, or not at all where the key alone is not enough. */
const MOST_COMPARISONS = 250_000;
const isDistinctive = (unit: Unit): boolean => nodesOf(unit.syntax).length >= DISTINCTIVE_SIZE;
const isNamed = (unit: Unit): boolean => unit.form !== "statements" || unit.isNamed === true;
const lastName = (unit: Unit): string => unit.name.slice(unit.owner?.length ?? 0);

/** The surest first. `place` is the same for both versions of a file. */
const RULES: Rule[] = [
  { similarity: 0, key: (unit, place) => `${place} ${unit.name} ${unit.variant} ${unit.syntax.shape}` },
  { similarity: 0, key: (unit, place) => (isNamed(unit) ? `${place} ${unit.name} ${unit.variant}` : undefined) },
  { similarity: 0, key: (unit) => `${unit.name} ${unit.syntax.shape}` },
  { similarity: 0, key: (unit, place) => (isNamed(unit) ? `${place} ${unit.name}` : undefined) },
  // A function that gains a name keeps its first one last, next to its code.
  {
    similarity: 0,
    key: (unit, place) => (isNamed(unit) ? `${place} ${unit.aliases?.at(-1) ?? unit.name}` : undefined),
  },
  { similarity: 0, key: (unit, place) => `${place} ${lastName(unit)} ${anonymousShape(unit)}` },
  {
    similarity: 0,
    key: (unit, place) => (unit.owner && !isDistinctive(unit) ? undefined : `${place} ${anonymousShape(unit)}`),
  },
  { similarity: 0, key: (unit) => (isDistinctive(unit) ? anonymousShape(unit) : undefined) },
  { similarity: 0.4, key: (unit) => (isNamed(unit) ? `${unit.name} ${unit.variant}` : undefined) },
  { similarity: 0.5, key: (unit, place) => `${place} ${lastName(unit)}` },
  { similarity: 0.7, key: (unit, place) => (isNamed(unit) && isDistinctive(unit) ? `${place}` : undefined) },
  // Code in the prose is too short for its words to tell.
  { similarity: 0, key: (unit, place) => (unit.chunk.form === "inline" ? `${place} ${unit.startLine}` : undefined) },
  { similarity: 0.2, key: (unit, place) => (unit.chunk.form === "inline" ? `${place}` : undefined) },
];

/** A recursive function that is renamed calls itself by the new name. */
function anonymousShape(unit: Unit): string {
  if (!isNamed(unit)) return unit.syntax.shape;
  return unit.syntax.shape.replaceAll(syntax("name", unit.syntax, unit.file.language.calledAs(unit)).shape, "(self)");
}

export function matchUnits(files: FilePair[]): Match[] {
  const pairs: [Unit | undefined, Unit | undefined][] = [];
  const relocated = new Set<Unit>();
  const swapped = new Set<Unit | undefined>();
  let open: { unit: Unit; place: number; old: boolean }[] = [];
  for (const [place, { before, after }] of files.entries()) {
    const blocks = before && after ? matchBlocks(before, after) : undefined;
    for (const pair of blocks?.pairs ?? []) pairs.push(pair);
    const unmatched = new Set(blocks?.unmatched);
    const [olds = [], news = []] = [before, after].map((file) => file && reviewedUnits(file));
    const swaps = swappedDefinitions(olds, news);
    pairs.push(...swaps.pairs);
    for (const [, winner] of swaps.pairs) swapped.add(winner);
    for (const unit of without([...olds, ...news], swaps.settled)) {
      if (isNamed(unit) || !blocks || unmatched.has(unit)) open.push({ unit, place, old: unit.file === before });
    }
  }

  for (const rule of RULES) {
    const taken = new Set<Unit>();
    const groups = groupBy(open, ({ unit, place }) => {
      const key = rule.key(unit, place);
      return key && `${unit.file.language.name} ${unit.form} ${unit.isNamed} ${unit.chunk.form === "inline"} ${key}`;
    });
    groups.delete(undefined);
    for (const group of groups.values()) {
      const side = (old: boolean): Unit[] => group.filter((item) => item.old === old).map((item) => item.unit);
      for (const [before, after] of mostAlike(side(true), side(false), rule.similarity)) {
        pairs.push([before, after]);
        taken.add(before).add(after);
        // In a script the order of statements matters, where the order of definitions does not.
        if (!isNamed(after)) relocated.add(after);
      }
    }
    open = open.filter(({ unit }) => !taken.has(unit));
  }
  for (const { unit, old } of open) pairs.push(old ? [unit, undefined] : [undefined, unit]);
  const kept = pairs.filter(
    (pair): pair is [Unit, Unit] => pair[0] !== undefined && pair[0].file.path === pair[1]?.file.path,
  );
  for (const own of groupBy(kept, ([, { file }]) => file).values())
    for (const unit of crossingDefinitions(own)) relocated.add(unit);

  const matches = pairs.flatMap(([before, after]): Match[] => {
    const unit = after ?? before;
    const status = statusOf(before, after, unit !== undefined && relocated.has(unit));
    return unit && status
      ? [{ id: (before ?? unit).id, status, before, after, unit, ...(swapped.has(after) && { isSwapped: true }) }]
      : [];
  });
  // A unit that is new in head can bear an id that another had in base.
  const baseIds = new Set(matches.map((match) => match.before?.id));
  return matches.map((match) => (!match.before && baseIds.has(match.id) ? { ...match, id: `${match.id}+` } : match));
}

function mostAlike(olds: Unit[], news: Unit[], least: number): [Unit, Unit][] {
  if (olds.length === 0 || news.length === 0) return [];
  if (olds.length * news.length > MOST_COMPARISONS) {
    return least > 0
      ? []
      : olds.flatMap((before, index): [Unit, Unit][] => (news[index] ? [[before, news[index]]] : []));
  }
  if (least === 0 && olds[0] && news[0] && olds.length + news.length === 2) return [[olds[0], news[0]]];
  const free = new Map(news.map((unit) => [unit, wordsOf(unit.syntax)]));
  const candidates = olds.flatMap((before) => {
    const words = wordsOf(before.syntax);
    return [...free]
      .map(([after, other]) => ({ before, after, score: jaccard(words, other) }))
      .filter(({ score }) => score >= least);
  });
  const paired = new Map<Unit, Unit>();
  for (const { before, after } of candidates.sort((a, b) => b.score - a.score)) {
    if (!paired.has(before) && free.delete(after)) paired.set(before, after);
  }
  return [...paired];
}

function statusOf(before: Unit | undefined, after: Unit | undefined, relocated: boolean): Status | undefined {
  if (!before) return "added";
  if (!after) return "removed";
  const secretsOf = (unit: Unit): string => JSON.stringify(credentialsOf(unit).map(({ written }) => written));
  // Masks make the trees equal.
  if (secretsOf(before) !== secretsOf(after)) return "modified";
  if (before.chunk.runs !== after.chunk.runs) return "modified";
  if (before.name !== after.name) return anonymousShape(before) === anonymousShape(after) ? "renamed" : "modified";
  if (before.syntax.shape !== after.syntax.shape) return "modified";
  if (before.file.path !== after.file.path || relocated) return "moved";
  return writtenAs(before) === writtenAs(after) ? undefined : "cosmetic";
}

function writtenAs(unit: Unit): string {
  const { lines } = unit.file.source;
  const own =
    unit.form === "function" && !unit.whole
      ? lines.slice(unit.startLine - 1, unit.endLine)
      : unit.lines.map((line) => lines[line - 1]);
  return [unit.documentation, ...own].join("\n");
}
