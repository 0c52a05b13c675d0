import type { Config } from "../config/schema.js";
import type { Embedder } from "../models/embedder.js";
import { shuffled } from "../random.js";
import type { Features } from "./features.js";
import type { Query, Shot } from "./pool.js";
import { blendWeights, entityWeights, jaccardScorer, rarityScorer, type Scores, type Weights } from "./scores.js";

export interface RankedShot extends Shot {
  score: number;
  /** The entities or words that it has in common with the unit. */
  shared: string[];
}

/** The k best of the shots that are `allowed`, the best one last. */
export type Selector = (query: Query, allowed: (shot: Shot) => boolean) => Promise<RankedShot[]>;

/** A shot's place in the pool, its score, and the fields that earned it. */
type Candidate = [place: number, score: number, by: Weights];
type Ranking = (query: Query) => Iterable<Candidate> | Promise<Iterable<Candidate>>;

const MOST_SHARED = 8;
const TOKENS: Weights = [["token", 1]];

/** Indexes the pool for the configured strategy. Only `semantic` has a use for `embed`. */
export async function selectorFor(pool: Shot[], settings: Config["shots"], embed: Embedder): Promise<Selector> {
  const rank = await rankingFor(pool, settings, embed);
  const k = settings.strategy === "zero-shot" ? 0 : settings.k;
  return async (query, allowed) => {
    const picked = new Map<number, RankedShot>();
    // Where too few shots are like the query, any others still show how the project writes.
    for (const ranking of [await rank(query), atRandom(pool, query)]) {
      for (const [place, score, by] of ranking) {
        if (picked.size === k) break;
        const shot = pool[place];
        if (!shot || picked.has(place) || !allowed(shot)) continue;
        picked.set(place, { ...shot, score: Number(score.toFixed(3)), shared: sharedBy(query, shot.features, by) });
      }
    }
    return [...picked.values()].reverse();
  };
}

async function rankingFor(pool: Shot[], settings: Config["shots"], embed: Embedder): Promise<Ranking> {
  switch (settings.strategy) {
    case "zero-shot":
    case "random":
      return () => [];
    case "token": {
      const score = jaccardScorer(pool, TOKENS);
      return ({ features }) => bestFirst(score(features), TOKENS);
    }
    case "semantic": {
      const vectors = await embed(pool.map(({ code }) => code.join("\n")));
      return async ({ code }) => {
        const [own = []] = await embed([code.join("\n")]);
        const cosines = vectors.map((vector) => vector.reduce((sum, value, at) => sum + value * (own[at] ?? 0), 0));
        return bestFirst(new Map(cosines.entries()), entityWeights(settings));
      };
    }
    case "entity": {
      const weights = entityWeights(settings);
      const [byEntity, byToken] = [jaccardScorer(pool, weights), jaccardScorer(pool, TOKENS)];
      return ({ features }) => {
        const tokens = byToken(features);
        return [...bestFirst(byEntity(features), weights, tokens), ...bestFirst(tokens, TOKENS)];
      };
    }
    case "blend": {
      const weights = blendWeights(settings);
      const score = rarityScorer(pool, weights);
      return ({ features }) => bestFirst(score(features), weights);
    }
  }
}

function bestFirst(scores: Scores, by: Weights, ties?: Scores): Candidate[] {
  return [...scores]
    .sort(([a, first], [b, second]) => second - first || (ties?.get(b) ?? 0) - (ties?.get(a) ?? 0) || a - b)
    .map(([place, score]) => [place, score, by]);
}

function* atRandom(pool: Shot[], { hash }: Query): Generator<Candidate> {
  for (const place of shuffled(pool.length, hash)) yield [place, 0, []];
}

function sharedBy({ features }: Query, other: Features, by: Weights): string[] {
  const shared = by.flatMap(([field]) => other[field].filter((term) => features[field].includes(term)));
  return [...new Set(shared)].slice(0, MOST_SHARED);
}
