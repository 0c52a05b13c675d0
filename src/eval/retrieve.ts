import { cachedEmbedder } from "../models/embedder.js";
import type { ShotOptions } from "../shots/index.js";
import type { Shot } from "../shots/pool.js";
import { selectorFor } from "../shots/select.js";
import type { Strategy } from "../shots/strategy.js";
import type { Corpus } from "./corpus.js";
import { rougeL, wordsOf } from "./metrics.js";

/** Each item's shots, the best one last. */
export type Picks = Map<Shot, Shot[]>;

const TOP = 3;

/** An item is never shown itself, or a copy of its code. */
export async function retrieve(corpora: Corpus[], strategy: Strategy, options: ShotOptions): Promise<Picks> {
  const picks: Picks = new Map();
  const settings = { ...options.config.shots, strategy };
  for (const { items, pool } of corpora) {
    const embed = cachedEmbedder(options);
    // In one go, so that the model is not opened anew for each item.
    if (strategy === "semantic" && items !== pool) await embed(items.map(({ code }) => code.join("\n")));
    const select = await selectorFor(pool, settings, embed);
    for (const item of items) picks.set(item, await select(item, ({ hash }) => hash !== item.hash));
  }
  return picks;
}

/** For each item, the best ROUGE-L between its summary and those of its top shots. */
export function retrievalScores(picks: Picks): number[] {
  return [...picks].map(([item, shots]) =>
    Math.max(0, ...shots.slice(-TOP).map((shot) => rougeL(wordsOf(item.summary), wordsOf(shot.summary)))),
  );
}
