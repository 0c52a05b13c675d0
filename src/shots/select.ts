import type { Config } from "../config/schema.js";
import { ENTITY_TYPES, entitiesOf, tokensOf } from "../languages/entities.js";
import type { Unit } from "../languages/language.js";
import { hashOf } from "../languages/units.js";
import type { Shot } from "./pool.js";

export interface RankedShot extends Shot {
  score: number;
  /** The entities, or failing those the tokens, that it has in common with the unit. */
  shared: string[];
}

const MOST_SHARED = 8;

/** Leaves out the unit in each of its versions, and any copy of it. */
export function othersThan(pool: Shot[], unit: Unit, inPool: Unit | undefined): Shot[] {
  const hashes = [hashOf(unit), hashOf(inPool)];
  const isNamesake = (shot: Shot, version: Unit | undefined): boolean =>
    shot.path === version?.file.path && shot.name === version.name;
  const overlaps = (shot: Shot): boolean =>
    shot.path === inPool?.file.path && shot.startLine <= inPool.endLine && inPool.startLine <= shot.endLine;
  return pool.filter(
    (shot) =>
      !hashes.includes(shot.hash) &&
      !overlaps(shot) &&
      (shot.isBlock || !(isNamesake(shot, unit) || isNamesake(shot, inPool))),
  );
}

/**
 * The k most similar shots, the best one last. The score is the weighted sum over entity types of their Jaccard
 * index. The same index over tokens breaks ties, and is the score where no shot shares an entity.
 */
export function selectShots(unit: Unit, pool: Shot[], { k, weights }: Config["shots"]): RankedShot[] {
  const [entities, tokens] = [entitiesOf(unit), tokensOf(unit)];
  const types = ENTITY_TYPES.filter((type) => weights[type] > 0);
  const scored = pool.map((shot) => ({
    shot,
    entity: types.reduce((sum, type) => sum + weights[type] * overlap(entities[type], shot.entities[type]), 0),
    token: overlap(tokens, shot.tokens),
  }));
  const byEntity = scored.some(({ entity }) => entity > 0);
  return scored
    .sort((a, b) => b.entity - a.entity || b.token - a.token)
    .slice(0, k)
    .reverse()
    .map(({ shot, entity, token }) => {
      const shared = byEntity
        ? types.flatMap((type) => shot.entities[type].filter((name) => entities[type].has(name)))
        : shot.tokens.filter((word) => tokens.has(word));
      return {
        ...shot,
        score: Number((byEntity ? entity : token).toFixed(3)),
        shared: [...new Set(shared)].slice(0, MOST_SHARED),
      };
    });
}

function overlap(query: Set<string>, items: string[]): number {
  const shared = items.reduce((sum, item) => sum + Number(query.has(item)), 0);
  return shared === 0 ? 0 : shared / (query.size + items.length - shared);
}
