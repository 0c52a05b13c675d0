import { Ollama, type ChatRequest as OllamaRequest } from "ollama";
import type { RequestInit } from "undici";
import { z } from "zod";
import { addressOf } from "../address.js";
import { ModelUnavailable } from "../model.js";
import { connect, LOOKUP_SECONDS, type Send } from "../remote/connection.js";
import type { ChatRequest } from "../remote/engine.js";
import type { Reply } from "../remote/reply.js";
import type { ModelSettings } from "../settings.js";

const tagsSchema = z.object({
  models: z.array(z.object({ name: z.string(), digest: z.string(), remote_host: z.string().optional() })),
});
const showSchema = z.object({
  remote_host: z.string().optional(),
  capabilities: z.array(z.string()).optional(),
  model_info: z.record(z.string(), z.unknown()).nullish(),
  thinking: z
    .object({ values: z.array(z.union([z.boolean(), z.string()])) })
    .optional()
    .catch(undefined),
});
const chatSchema = z.object({
  message: z.object({ content: z.string(), thinking: z.string().default("") }),
  done: z.boolean(),
  done_reason: z.string().optional(),
});
const versionSchema = z.object({ version: z.string().regex(/^[\w.+-]{1,40}$/) });

/** A value of `think`: off, on, or a level that the model names. */
type Think = boolean | string;

export interface InstalledModel {
  digest: string;
  trainedContext: number | undefined;
  /** What turns its thinking on, at the lowest level. False for a model that Ollama knows no thinking of. */
  leastThinking: Think;
  /** The keys of its GGUF file. */
  metadata: Record<string, unknown>;
}

/** `send` is for the routes that the client lacks. */
type Asking = (client: Ollama, send: (path: string, init: RequestInit) => Promise<unknown>) => Promise<unknown>;

/** Each method throws ModelUnavailable with the remedy. */
export interface OllamaServer {
  /** "Ollama at HOST:PORT" */
  label: string;
  version(): Promise<string>;
  find(model: string): Promise<InstalledModel>;
  chat(model: string, request: Omit<ChatRequest, "thinks">, window: number, think: Think): Promise<Reply>;
  ask<T>(request: Asking, schema: z.ZodType<T>, seconds: number): Promise<T>;
  close(): Promise<void>;
}

export class NoSuchModel extends ModelUnavailable {}

function leastThinkingOf({ thinking, capabilities, model_info }: z.infer<typeof showSchema>): Think {
  if (thinking) {
    const offered = thinking.values.filter(Boolean);
    return ["minimal", "low"].find((level) => offered.includes(level)) ?? offered[0] ?? false;
  }
  if (!capabilities?.includes("thinking")) return false;
  // Servers that do not list a model's levels know them only for gpt-oss, and some refuse one for any other model.
  return /^gpt-?oss$/.test(String(model_info?.["general.architecture"])) ? "low" : true;
}

export function connectOllama(settings: ModelSettings): OllamaServer {
  if (settings.ollamaFault) throw new ModelUnavailable(settings.ollamaFault);
  const address = addressOf(settings.ollamaUrl);
  const label = `Ollama at ${address.host}`;
  const missing = (model: string): Error =>
    new NoSuchModel(`${label} has no model "${model}". Run: ollama pull ${model}`);
  const connection = connect(address, {
    label,
    variable: "OLLAMA_HOST",
    protocol: "Ollama does",
    remedies: {
      unreachable: "Run: ollama serve, or set OLLAMA_HOST.",
      address: "Check OLLAMA_HOST.",
      login: "Check OLLAMA_HOST, and the user:password@ in it.",
    },
    missing,
  });

  function ask<T>(request: Asking, schema: z.ZodType<T>, seconds: number, model?: string): Promise<T> {
    // The client never sees a failure: it logs one that is not JSON on standard output, in the middle of the report.
    const withClient = (send: Send): Promise<unknown> =>
      request(new Ollama({ host: address.base, fetch: send as typeof globalThis.fetch }), (path, init) =>
        send(address.base + path, init),
      );
    return connection.ask(withClient, schema, seconds, model);
  }

  const lookupSeconds = Math.min(LOOKUP_SECONDS, settings.timeoutSeconds);
  return {
    label,
    ask,
    version: async () => (await ask((client) => client.version(), versionSchema, lookupSeconds)).version,

    async find(model) {
      const tagged = (/:[^/]+$/.test(model) ? model : `${model}:latest`).toLowerCase();
      const { models } = await ask((client) => client.list(), tagsSchema, lookupSeconds);
      const listed = models.find(({ name }) => name.toLowerCase() === tagged);
      if (!listed) throw missing(model);
      const shown = listed.remote_host
        ? undefined
        : await ask((client) => client.show({ model }), showSchema, settings.timeoutSeconds, model);
      if (!shown || shown.remote_host) {
        throw new ModelUnavailable(`${label} would send code to the cloud for "${model}". Choose a local model.`);
      }
      if (shown.capabilities && !shown.capabilities.includes("completion")) {
        throw new ModelUnavailable(`${label} cannot write text with "${model}". Choose a chat model.`);
      }
      const metadata = shown.model_info ?? {};
      const context = metadata[`${metadata["general.architecture"]}.context_length`];
      const trainedContext = z.int().positive().safeParse(context).data;
      return { digest: listed.digest, trainedContext, leastThinking: leastThinkingOf(shown), metadata };
    },

    async chat(model, { messages, maxTokens, choices }, window, think) {
      const request: OllamaRequest & { stream: false; truncate: false; shift: false } = {
        model,
        messages,
        stream: false,
        think: think as OllamaRequest["think"],
        format: choices && { type: "string", enum: choices },
        // By default Ollama cuts an overlong prompt without a word, and the instructions go first.
        truncate: false,
        shift: false,
        options: {
          num_ctx: window,
          num_predict: maxTokens,
          temperature: 0,
          seed: 0,
          // Ollama's or the model's own penalties would steer it away from the names that it has just read.
          repeat_penalty: 1,
          presence_penalty: 0,
          frequency_penalty: 0,
        },
      };
      const reply = await ask((client) => client.chat(request), chatSchema, settings.timeoutSeconds, model);
      // Ollama abandons an answer that loops, without marking it done. Other prompts are not affected.
      if (!reply.done) return { content: "", thinking: reply.message.thinking, cutOff: true };
      return { ...reply.message, cutOff: reply.done_reason === "length" };
    },

    close: connection.close,
  };
}
