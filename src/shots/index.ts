import type { Cache } from "../cache/store.js";
import type { Config } from "../config/schema.js";
import type { Snapshot } from "../git/snapshot.js";
import type { Language, Unit } from "../languages/language.js";
import { hashOf } from "../languages/units.js";
import { cachedEmbedder, type OpenEmbedder } from "../models/embedder.js";
import { ModelUnavailable } from "../models/model.js";
import type { Progress } from "../progress.js";
import type { Classifier } from "../sources/classify.js";
import { poolOf, queryOf, type Shot, starterPool } from "./pool.js";
import { type RankedShot, type Selector, selectorFor } from "./select.js";

export interface ShotOptions {
  config: Config;
  cache: Cache;
  /** For the `semantic` strategy. */
  openEmbedder?: OpenEmbedder;
  progress?: Progress;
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
  const { shots: settings } = options.config;
  const embed = cachedEmbedder(options);
  const perLanguage = (read: (language: Language) => Promise<Shot[]>): ((language: Language) => Promise<Selector>) => {
    const selectors = new Map<Language, Promise<Selector>>();
    return (language) => {
      const selector = selectors.get(language) ?? read(language).then((pool) => selectorFor(pool, settings, embed));
      selectors.set(language, selector);
      return selector;
    };
  };
  const pools = [perLanguage((language) => poolOf(snapshot, language, options)), perLanguage(starterPool)];
  return async (unit, inPool) => {
    if (settings.k === 0 || settings.strategy === "zero-shot") return [];
    try {
      for (const selectorOf of pools) {
        const shots = await (await selectorOf(unit.file.language))(queryOf(unit), othersThan(unit, inPool));
        if (shots.length > 0) return shots;
      }
    } catch (error) {
      if (!(error instanceof ModelUnavailable)) throw error;
      const warning = `No shots: ${error.message}`;
      if (!warnings.includes(warning)) warnings.push(warning);
    }
    return [];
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
