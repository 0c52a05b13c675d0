import type { Config } from "../config/schema.js";
import type { Snapshot } from "../git/snapshot.js";
import type { Language, ParsedFile, Unit } from "../languages/language.js";
import { hashOf } from "../languages/units.js";
import { cachedEmbedder, type OpenEmbedder } from "../models/embedder.js";
import { ModelUnavailable } from "../models/model.js";
import type { Classifier } from "../sources/classify.js";
import { searchOf } from "../sources/search.js";
import { isLargePool, neighboursOf } from "./neighbours.js";
import { type PoolOptions, poolFiles, poolReader, type Query, queryOf, type Shot, starterPool } from "./pool.js";
import { type RankedShot, type Selector, selectorFor } from "./select.js";

export interface ShotOptions extends PoolOptions {
  config: Config;
  /** For the `semantic` strategy. */
  openEmbedder?: OpenEmbedder;
}

export type ShotFinder = (unit: Unit, inPool: Unit | undefined) => Promise<RankedShot[]>;

/**
 * Reads a language's pool when it is first asked for. `inPool` is the unit as the snapshot has it, if it does. Where
 * the strategy's model is unavailable there are no shots, and a line is added to `warnings`.
 */
export function shotFinder(
  snapshot: Snapshot,
  options: ShotOptions & { classifier: Classifier },
  warnings: string[] = [],
): ShotFinder {
  const { classifier } = options;
  const { shots: settings } = options.config;
  const embed = cachedEmbedder(options);
  const finders = new Map<Language, ShotFinder>();

  function finderFor(language: Language): ShotFinder {
    const files = new Map(poolFiles(snapshot, language, classifier).map((entry) => [entry.path, entry]));
    const isLarge = isLargePool([...files.values()]);
    const read = poolReader(snapshot, language, options);
    const indexed = async (pool: Promise<Shot[]>): Promise<Selector> => selectorFor(await pool, settings, embed);
    let whole: Promise<Selector> | undefined;
    let starter: Promise<Selector> | undefined;

    async function ownSelector({ code }: Query, home: string, parsed: ParsedFile | undefined): Promise<Selector> {
      if (isLarge) return indexed(read(neighboursOf(code, home, files, await searchOf(snapshot, classifier)), parsed));
      whole ??= indexed(read([...files.values()], parsed));
      return whole;
    }

    return async (unit, inPool) => {
      const [query, allowed] = [queryOf(unit), othersThan(unit, inPool)];
      // A review has parsed the base already, but leaves out of a notebook what head no longer parses.
      const parsed = inPool !== unit && inPool?.chunk.form === "script" ? inPool.file : undefined;
      const shots = await (await ownSelector(query, (inPool ?? unit).file.path, parsed))(query, allowed);
      if (shots.length > 0) return shots;
      starter ??= indexed(starterPool(language));
      return (await starter)(query, allowed);
    };
  }

  return async (unit, inPool) => {
    if (settings.k === 0 || settings.strategy === "zero-shot") return [];
    const { language } = unit.file;
    const find = finders.get(language) ?? finderFor(language);
    finders.set(language, find);
    try {
      return await find(unit, inPool);
    } catch (error) {
      if (!(error instanceof ModelUnavailable)) throw error;
      const warning = `No shots: ${error.message}`;
      if (!warnings.includes(warning)) warnings.push(warning);
      return [];
    }
  };
}

/** Leaves out the unit in each of its versions, and any copy of it. */
function othersThan(unit: Unit, inPool: Unit | undefined): (shot: Shot) => boolean {
  const hashes = [hashOf(unit), hashOf(inPool)];
  const isNamesake = (shot: Shot, version: Unit | undefined): boolean =>
    shot.path === version?.file.path && shot.name === version.name;
  const overlaps = (shot: Shot): boolean =>
    shot.path === inPool?.file.path && shot.startLine <= inPool.endLine && inPool.startLine <= shot.endLine;
  return (shot) =>
    !hashes.includes(shot.hash) &&
    !overlaps(shot) &&
    (shot.isBlock || !(isNamesake(shot, unit) || isNamesake(shot, inPool)));
}
