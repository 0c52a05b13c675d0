import { createHash } from "node:crypto";
import { z } from "zod";
import { type Model, ModelUnavailable, PromptTooLong } from "../model.js";
import { type ChatRequest, remoteModel } from "../remote/engine.js";
import type { Reply } from "../remote/reply.js";
import { DEFAULT_CONTEXT, fewestTokens } from "../remote/tokens.js";
import type { ModelSettings } from "../settings.js";
import { type Listing, listingOf } from "./listing.js";
import { connectOpenAi, type OpenAiServer } from "./server.js";

/** For a server that does not tell its context. LM Studio and Ollama start with no less. */
export const ASSUMED_WINDOW = 4096;
/** Left for what the chat template adds, such as a system message of its own. */
const TEMPLATE_TOKENS = 256;

const text = z.string().nullish();
const choiceSchema = z.object({
  message: z.object({ content: text, reasoning: text.catch(null), reasoning_content: text.catch(null) }),
  finish_reason: text,
});
const completionSchema = z.object({
  choices: z.tuple([choiceSchema], choiceSchema),
  usage: z.object({ prompt_tokens: z.int(), completion_tokens: z.int() }).nullish().catch(null),
});

export interface OpenAiModel extends Model {
  label: string;
  /** Neither the server nor the operator gave the size of the context. */
  isContextAssumed: boolean;
}

export async function openOpenAi(name: string, settings: ModelSettings): Promise<OpenAiModel> {
  const server = connectOpenAi(settings);
  const listing = await loaded(server, name).catch(async (error: unknown) => {
    await server.close();
    throw error;
  });
  const { label } = server;
  const held = listing.window ?? settings.contextTokens ?? ASSUMED_WINDOW;
  const window = held - Math.min(TEMPLATE_TOKENS, Math.floor(held / 8));

  async function chat(request: ChatRequest): Promise<Reply> {
    const { choices, usage } = await server.complete(bodyOf(name, request, listing), completionSchema);
    const [{ message, finish_reason }] = choices;
    const sent = request.messages.reduce((sum, { content }) => sum + fewestTokens(content), 0);
    if (usage && usage.prompt_tokens > 0 && usage.prompt_tokens < sent) {
      throw new ModelUnavailable(
        `${label} cut a prompt to ${usage.prompt_tokens} tokens. Give it a larger context, or set CODEGLOSS_CONTEXT to the one it has.`,
      );
    }
    if (usage && listing.window && usage.prompt_tokens + usage.completion_tokens > listing.window) {
      throw new PromptTooLong(`The prompt and its answer overflowed the context of ${listing.window} tokens.`);
    }
    const content = message.content ?? "";
    // llama.cpp repeats an answer that was begun for it.
    const last = request.messages.at(-1);
    const begun = last?.role === "assistant" && content.startsWith(last.content) ? last.content : "";
    return {
      content: content.slice(begun.length),
      thinking: message.reasoning || message.reasoning_content || "",
      cutOff: (finish_reason ?? "stop") !== "stop",
    };
  }

  const model = remoteModel(
    {
      name: `openai:${name}`,
      digest: createHash("sha256").update(JSON.stringify(listing.identity)).digest("hex"),
      label,
      contextTokens: Math.min(settings.contextTokens ?? DEFAULT_CONTEXT, window),
      window,
      mayThink: true,
      choicesRemedy: "Upgrade the server to one that applies response_format, or choose a model that does not think.",
      chat,
      close: server.close,
    },
    settings.parallel,
  );
  return { ...model, label, isContextAssumed: !listing.window && !settings.contextTokens };
}

async function loaded(server: OpenAiServer, name: string): Promise<Listing> {
  const listing = await listingOf(server, name);
  if (!listing.isUnloaded) return listing;
  const greeting: ChatRequest = { messages: [{ role: "user", content: "Hello." }], maxTokens: 1, thinks: false };
  await server.complete(bodyOf(name, greeting, listing), z.unknown());
  return listingOf(server, name);
}

/** Each of the servers passes over the fields that are meant for another. */
function bodyOf(model: string, request: ChatRequest, listing: Listing): { model: string; [field: string]: unknown } {
  const { messages, maxTokens, choices, thinks } = request;
  const schema = { type: "string", enum: choices };
  return {
    model,
    messages,
    stream: false,
    max_tokens: maxTokens,
    temperature: 0,
    seed: 0,
    // A server's or a model's own penalties would steer it away from the names that it has just read.
    presence_penalty: 0,
    frequency_penalty: 0,
    repeat_penalty: 1,
    repetition_penalty: 1,
    response_format: choices && { type: "json_schema", json_schema: { name: "choice", strict: true, schema } },
    reasoning_effort: thinks ? "low" : listing.takesNoEffort ? "none" : undefined,
    chat_template_kwargs: thinks ? { enable_thinking: true, reasoning_effort: "low" } : { enable_thinking: false },
    ...(messages.at(-1)?.role === "assistant" && { continue_final_message: true, add_generation_prompt: false }),
  };
}
