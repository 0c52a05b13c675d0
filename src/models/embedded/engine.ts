import pLimit from "p-limit";
import type { Progress } from "../../progress.js";
import { causeOf } from "../cause.js";
import { type Answer, type Message, type Model, ModelUnavailable, PromptTooLong } from "../model.js";
import { loadRuntime, openSession } from "../onnxruntime.js";
import type { ModelSettings } from "../settings.js";
import type { EmbeddedSpec } from "../spec.js";
import { createChat } from "./chat.js";
import { createDecoder, decodeChoice, decodeGreedily } from "./decoder.js";
import { UnusableModel } from "./source.js";
import { ensureConverted, nameOf } from "./store.js";

const DEFAULT_CONTEXT = 4096;

export async function openEmbedded(spec: EmbeddedSpec, settings: ModelSettings, progress?: Progress): Promise<Model> {
  const fail = (error: unknown): never => {
    throw explained(error, spec);
  };
  const model = await load(spec, settings, progress).catch(fail);
  return { ...model, answer: (...question) => model.answer(...question).catch(fail) };
}

async function load(spec: EmbeddedSpec, settings: ModelSettings, progress?: Progress): Promise<Model> {
  // First, so that a machine that cannot run the model does not download it.
  const runtime = loadRuntime();
  const { architecture, digest, files, graphPath } = await ensureConverted(spec, settings, progress);
  const chat = createChat(files);
  const contextTokens = Math.min(settings.contextTokens ?? DEFAULT_CONTEXT, architecture.positions);
  const session = await openSession(runtime, graphPath, settings);
  const decoder = createDecoder(runtime, session, architecture, contextTokens);
  const inTurn = pLimit(1);
  let released: Promise<void> | undefined;

  async function answer(messages: Message[], maxTokens: number, choices?: string[]): Promise<Answer> {
    const prompt = chat.encode(messages);
    if (prompt.length + maxTokens > contextTokens) {
      throw new PromptTooLong(`${prompt.length} tokens and an answer of ${maxTokens} do not fit in ${contextTokens}.`);
    }
    if (choices) {
      const index = await inTurn(() => decodeChoice(decoder, prompt, choices.map(chat.tokensOf)));
      return { text: choices[index] ?? "", cutOff: false };
    }
    const { tokens, cutOff } = await inTurn(() => decodeGreedily(decoder, prompt, maxTokens, chat.stops));
    return { text: chat.decode(prompt, tokens), cutOff };
  }

  return {
    name: `embedded:${nameOf(spec)}`,
    digest,
    contextTokens,
    countTokens: chat.count,
    answer,
    close: () => (released ??= inTurn(() => session.release())),
  };
}

export function explained(error: unknown, spec: EmbeddedSpec): Error {
  if (error instanceof ModelUnavailable || error instanceof PromptTooLong) return error;
  const name = nameOf(spec);
  if (error instanceof UnusableModel) {
    return new ModelUnavailable(
      `${name} cannot be used: ${error.message}. Give a Llama, Qwen2 or SmolLM3 instruct model as safetensors, or use Ollama.`,
    );
  }
  const remedy = (error as { syscall?: string }).syscall
    ? "Check the free space and permissions of the model's folder and the cache."
    : "Check the free memory, delete the model from the cache, or use Ollama.";
  return new ModelUnavailable(`${name} failed (${causeOf(error)}). ${remedy}`);
}
