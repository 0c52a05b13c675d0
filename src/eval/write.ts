import { parse } from "yaml";
import { z } from "zod";
import type { Cache } from "../cache/store.js";
import { excerpt } from "../explain/prompt.js";
import type { Language } from "../languages/language.js";
import { type Message, type Model, PromptTooLong } from "../models/model.js";
import { readTemplate } from "../package-files.js";
import type { Shot } from "../shots/pool.js";

const TEXT = z.object({ system: z.string() }).parse(parse(readTemplate("prompts/eval.yml")));
/** As in the published method. */
const ANSWER_TOKENS = 32;

const writtenSchema = z.object({
  text: z.string().max(10_000),
  promptTokens: z.number(),
  answerTokens: z.number(),
  seconds: z.number(),
});

export type Written = z.infer<typeof writtenSchema>;

/** The model's summary of the item. It is kept with its time, so that a run that resumes reports the same figures. */
export async function write(
  item: Shot,
  shots: Shot[],
  options: { language: Language; model: Model; cache: Cache },
): Promise<Written> {
  const { language, model, cache } = options;
  const messages: Message[] = [
    { role: "system", content: TEXT.system.replace("LANGUAGE", language.title) },
    ...shots.flatMap((shot): Message[] => [
      { role: "user", content: excerpt(shot) },
      { role: "assistant", content: shot.summary },
    ]),
    { role: "user", content: item.code.join("\n") },
  ];
  const key = JSON.stringify([model.digest, model.contextTokens, messages]);
  const kept = await cache.get("eval", key, writtenSchema);
  if (kept) return kept;

  const start = performance.now();
  let written: Written;
  try {
    const { text } = await model.answer(messages, ANSWER_TOKENS);
    written = {
      text: text.trim().split("\n")[0] ?? "",
      seconds: (performance.now() - start) / 1000,
      promptTokens: messages.reduce((sum, { content }) => sum + model.countTokens(content), 0),
      answerTokens: model.countTokens(text),
    };
  } catch (error) {
    if (!(error instanceof PromptTooLong)) throw error;
    if (shots.length > 0) return write(item, shots.slice(1), options);
    written = { text: "", seconds: 0, promptTokens: 0, answerTokens: 0 };
  }
  await cache.set("eval", key, written);
  return written;
}
