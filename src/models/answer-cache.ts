import { z } from "zod";
import type { Cache } from "../cache/store.js";
import type { Model } from "./model.js";

/** An answer that was cut off before its first word says more about the server's state than about the model. */
const answerSchema = z
  .object({ text: z.string().max(10_000), cutOff: z.boolean() })
  .refine(({ text, cutOff }) => !cutOff || text.trim() !== "");

/** Raw answers are kept, so that one from the cache passes the same checks as a fresh one. */
export function withAnswerCache(model: Model, cache: Cache): Model {
  return {
    name: model.name,
    digest: model.digest,
    contextTokens: model.contextTokens,
    countTokens: (text) => model.countTokens(text),
    close: () => model.close(),
    async answer(messages, maxTokens, choices) {
      const key = JSON.stringify([model.digest, maxTokens, messages, ...(choices ?? [])]);
      const cached = await cache.get("answers", key, answerSchema);
      if (cached) return cached;
      const answer = await model.answer(messages, maxTokens, choices);
      if (answerSchema.safeParse(answer).success) await cache.set("answers", key, answer);
      return answer;
    },
  };
}
