import pLimit from "p-limit";
import { type Answer, type Message, type Model, ModelUnavailable, PromptTooLong } from "../model.js";
import type { ModelSettings } from "../settings.js";
import { connectOllama } from "./server.js";

export const DEFAULT_CONTEXT = 8192;

/** Ollama offers no tokenizer. Digits and punctuation count one each, since code and data are dense with them. */
export function estimateTokens(text: string): number {
  const pieces = text.match(/ ?[A-Z]?[a-z]{1,5}| ?[A-Z]{1,2}| {2,8}| ?[!-/:-@[-`{-~]|\p{ASCII}/gu)?.length ?? 0;
  return pieces + Buffer.byteLength(text.replace(/\p{ASCII}/gu, ""));
}

/** Ollama reads `<|im_end|>` in a message as the end of the turn. A zero-width space keeps it text. */
export function defused(message: Message): Message {
  return { ...message, content: message.content.replace(/<(?=[|｜][^\s|｜]+[|｜]>|(start|end)_of_turn>)/g, "<\u200b") };
}

export async function openOllama(name: string, settings: ModelSettings): Promise<Model> {
  const server = connectOllama(settings);
  const { digest, trainedContext } = await server.find(name).catch(async (error: unknown) => {
    await server.close();
    throw error;
  });
  // Fixed for the model's life, since Ollama reloads the weights whenever it changes.
  const contextTokens = Math.min(settings.contextTokens ?? DEFAULT_CONTEXT, trainedContext ?? Infinity);
  const limit = pLimit(settings.parallel);
  let lastFailure: ModelUnavailable | undefined;

  async function answer(messages: Message[], maxTokens: number, choices?: string[]): Promise<Answer> {
    // Servers before 0.12.4 ignore `truncate: false`, so the budget is kept here as well.
    const tokens = messages.reduce((sum, message) => sum + estimateTokens(message.content), 0);
    if (tokens + maxTokens > contextTokens) {
      throw new PromptTooLong(`About ${tokens} tokens and an answer of ${maxTokens} do not fit in ${contextTokens}.`);
    }
    const failureWhenQueued = lastFailure;
    return limit(async () => {
      // Otherwise a hung server costs one whole time-out for each request that was waiting.
      if (lastFailure !== failureWhenQueued) throw lastFailure;
      try {
        return await server.chat(name, messages.map(defused), contextTokens, maxTokens, choices);
      } catch (error) {
        if (error instanceof ModelUnavailable) lastFailure = error;
        throw error;
      }
    });
  }

  return { name: `ollama:${name}`, digest, contextTokens, countTokens: estimateTokens, answer, close: server.close };
}
