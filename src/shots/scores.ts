import type { Config } from "../config/schema.js";
import { ENTITY_TYPES } from "../languages/entities.js";
import type { Features, Field } from "./features.js";
import { postingsOf } from "./postings.js";

/** By place in the pool. A shot that shares nothing with the query has no entry, and is never looked at. */
export type Scores = Map<number, number>;
export type Weights = [field: Field, weight: number][];

/** What the blend adds to the entities. Set on the packages that bench/shots/README.md names for development. */
const WORD_WEIGHTS: Weights = [
  ["name", 8],
  ["word", 1],
  ["token", 1],
];

export function entityWeights({ weights }: Config["shots"]): Weights {
  return ENTITY_TYPES.flatMap((type): Weights => (weights[type] > 0 ? [[type, weights[type]]] : []));
}

export function blendWeights(settings: Config["shots"]): Weights {
  return [...entityWeights(settings), ...WORD_WEIGHTS];
}

function add(scores: Scores, place: number, amount: number): void {
  scores.set(place, (scores.get(place) ?? 0) + amount);
}

/** The weighted sum, over fields, of the Jaccard index. */
export function jaccardScorer(pool: { features: Features }[], weights: Weights): (query: Features) => Scores {
  const postings = postingsOf(pool);
  return (query) => {
    const scores: Scores = new Map();
    for (const [field, weight] of weights) {
      const shared: Scores = new Map();
      for (const term of query[field]) for (const place of postings(field).get(term) ?? []) add(shared, place, 1);
      for (const [place, size] of shared) {
        const union = query[field].length + (pool[place]?.features[field].length ?? 0) - size;
        add(scores, place, (weight * size) / union);
      }
    }
    return scores;
  };
}

/** The cosine of two sets of terms, in which a term counts for more the fewer shots have it. */
export function rarityScorer(pool: { features: Features }[], weights: Weights): (query: Features) => Scores {
  const postings = postingsOf(pool);
  const worth = (weight: number, holders: number): number => weight * Math.log(1 + pool.length / Math.max(holders, 1));
  const sizes = new Float64Array(pool.length);
  for (const [field, weight] of weights) {
    for (const places of postings(field).values()) {
      const amount = worth(weight, places.length);
      for (const place of places) sizes[place] = (sizes[place] ?? 0) + amount;
    }
  }
  return (query) => {
    const scores: Scores = new Map();
    let size = 0;
    for (const [field, weight] of weights) {
      for (const term of query[field]) {
        const places = postings(field).get(term) ?? [];
        const amount = worth(weight, places.length);
        size += amount;
        for (const place of places) add(scores, place, amount);
      }
    }
    for (const [place, shared] of scores) scores.set(place, shared / Math.sqrt(size * (sizes[place] ?? 1)));
    return scores;
  };
}
