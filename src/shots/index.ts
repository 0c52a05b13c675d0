import type { Cache } from "../cache/store.js";
import type { Config } from "../config/schema.js";
import type { Snapshot } from "../git/snapshot.js";
import type { Language, Unit } from "../languages/language.js";
import type { Progress } from "../progress.js";
import type { Classifier } from "../sources/classify.js";
import { poolOf, type Shot, starterPool } from "./pool.js";
import { othersThan, type RankedShot, selectShots } from "./select.js";

export type ShotFinder = (unit: Unit, inPool: Unit | undefined) => Promise<RankedShot[]>;

/** Reads a language's pool when it is first asked for. `inPool` is the unit as the snapshot has it, if it does. */
export function shotFinder(
  snapshot: Snapshot,
  options: { config: Config; classifier: Classifier; cache: Cache; progress?: Progress },
): ShotFinder {
  const pools = new Map<Language, { own: Shot[]; starter: Shot[] }>();
  return async (unit, inPool) => {
    const { language } = unit.file;
    if (options.config.shots.k === 0) return [];
    const pool = pools.get(language) ?? {
      own: await poolOf(snapshot, language, options),
      starter: await starterPool(language),
    };
    pools.set(language, pool);
    const others = othersThan(pool.own, unit, inPool);
    return selectShots(unit, others.length > 0 ? others : pool.starter, options.config.shots);
  };
}
