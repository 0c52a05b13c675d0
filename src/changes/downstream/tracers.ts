import { posix } from "node:path";
import type { ParsedFile, Unit } from "../../languages/language.js";
import { nodesOf } from "../../languages/syntax.js";
import type { Project } from "../../program/project.js";
import { namesBoundBy, type Summary, saves, summaryOf } from "../../program/summary.js";
import { yieldTester } from "../../program/yields.js";
import { groupBy } from "../../sets.js";
import type { Match } from "../match.js";
import { filesOf, reachOf, summaryIn } from "../reach.js";
import type { Scene } from "../scene.js";
import { type Reach, type Tracer, tracerOf } from "./trace.js";

export interface Tracers {
  head: Tracer;
  base(): Tracer;
}

/** In a package, a helper leads on to nearly every file, and what lies that far off tells a reviewer little. */
const TRACED_CHARACTERS = 500_000;

interface Start {
  file: ParsedFile;
  units: Unit[];
  /** Those that the change took away. */
  names: string[];
}

/** A file that may depend on the changes. One that they leave alone is parsed only if it is followed. */
interface Reached {
  summary: Summary;
  file: ParsedFile | undefined;
  unitsIn(file: ParsedFile): Unit[];
  /** One of those units gives a result when it is looked at by itself. */
  isInspected: boolean;
}

function startsOf({ unit, before, after }: Match, { pairs }: Scene, project: Project): Start[] {
  if (unit.chunk.form !== "parameters") {
    const file = after?.file ?? pairs.find((pair) => pair.before === unit.file)?.after ?? unit.file;
    return [{ file: file.host ?? file, units: after ? [after] : [], names: namesBoundBy(before) }];
  }
  const word = posix.basename(unit.file.path);
  const readers = [unit.file.path, ...project.naming(word).filter((path) => !project.isTest(path))].flatMap(
    project.filesAt,
  );
  return readers.map((file) => ({
    file,
    units: file.units.filter(({ syntax }) => syntax.shape.includes(word)),
    names: ["params"],
  }));
}

function reachedIn(file: ParsedFile, units: Unit[]): Reached {
  const isInspected = units.some(({ whole, syntax }) => whole || saves(nodesOf(syntax), file.language));
  return { summary: summaryOf(file), file, unitsIn: () => units, isInspected };
}

/** Of the files that are reached, it follows those in which something may come of it. */
function tracerAmong(reached: Reached[], project: Project, withReads: boolean): Tracer {
  const mayYield = yieldTester(project, withReads);
  const byPath = groupBy(reached, ({ summary }) => summary.path);
  const entries: Reach["entries"] = () =>
    reached
      .filter(({ summary, isInspected }) => isInspected || mayYield(summary))
      .map(({ summary, file }) => ({ isChanged: !!file, open: () => (file ? [file] : filesOf(summary, project)) }));
  const unitsIn = (file: ParsedFile): Unit[] | undefined =>
    byPath
      .get(file.path)
      ?.find(({ summary }) => summary.language === file.language)
      ?.unitsIn(file);
  return tracerOf({ has: (path) => byPath.has(path), entries, unitsIn }, project);
}

/** `withReads` is for the changes of which it matters what they make the code read. */
export function tracersFor(changes: Match[], scene: Scene, withReads: boolean): Tracers {
  const nearby = scene.head.sparing(TRACED_CHARACTERS);
  const starts = groupBy(
    changes.flatMap((match) => startsOf(match, scene, nearby)),
    ({ file }) => file,
  );
  const reach = reachOf(
    [...starts].map(([file, own]) => ({
      file,
      names: [...own.flatMap(({ units }) => units.flatMap(namesBoundBy)), ...own.flatMap(({ names }) => names)],
    })),
    nearby,
  );
  const startFiles = new Map([...starts.keys()].map((file) => [summaryIn(file, nearby), file]));
  const all = [...reach].map(([summary, places]): Reached => {
    const unitsIn = (file: ParsedFile): Unit[] => [...places].flatMap((place) => file.units[place] ?? []);
    const file = startFiles.get(summary);
    if (file) return reachedIn(file, [...(starts.get(file) ?? []).flatMap(({ units }) => units), ...unitsIn(file)]);
    return { summary, file, unitsIn, isInspected: [...places].some((place) => summary.units[place]?.saves) };
  });

  const olds = new Set(scene.pairs.map(({ before }) => before));
  const pairs = groupBy(scene.pairs, ({ after }) => after?.path);
  function inBase(reached: Reached): Reached[] {
    const { summary, file } = reached;
    const pair = pairs.get(summary.path)?.find(({ after }) => after?.language === summary.language && !after.host);
    if (!pair?.after || (file && olds.has(file))) return [reached];
    if (!pair.before) return [];
    const kept = new Set(pair.after.units.map(({ name }) => name));
    const names = new Set(reached.unitsIn(pair.after).map(({ name }) => name));
    const units = pair.before.units.filter(({ name }) => !kept.has(name) || names.has(name));
    return [reachedIn(pair.before, units)];
  }
  let base: Tracer | undefined;
  const inHead = all.filter(({ file }) => !file || !olds.has(file));
  return {
    head: tracerAmong(inHead, nearby, withReads),
    base(): Tracer {
      base ??= tracerAmong(all.flatMap(inBase), scene.base.sparing(TRACED_CHARACTERS * 2), false);
      return base;
    },
  };
}
