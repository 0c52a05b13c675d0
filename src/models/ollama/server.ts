import querystring from "node:querystring";
import { type ChatRequest, Ollama } from "ollama";
import { Agent, fetch, type RequestInit } from "undici";
import { z } from "zod";
import { causeOf } from "../cause.js";
import { type Answer, type Message, ModelUnavailable, PromptTooLong } from "../model.js";
import type { ModelSettings } from "../settings.js";

/** Listing models loads nothing, so a server that takes longer than this is as good as down. */
const LOOKUP_SECONDS = 10;

const MOST_REPLY_BYTES = 4_000_000;
/** No token is longer, so an answer past this has ignored its limit. */
const MOST_CHARACTERS_PER_TOKEN = 32;

const tagsSchema = z.object({
  models: z.array(z.object({ name: z.string(), digest: z.string(), remote_host: z.string().optional() })),
});
const showSchema = z.object({
  remote_host: z.string().optional(),
  capabilities: z.array(z.string()).optional(),
  model_info: z.record(z.string(), z.unknown()).nullish(),
});
const chatSchema = z.object({
  message: z.object({ content: z.string() }),
  done: z.boolean(),
  done_reason: z.string().optional(),
});
const versionSchema = z.object({ version: z.string().regex(/^[\w.+-]{1,40}$/) });

export interface InstalledModel {
  digest: string;
  trainedContext: number | undefined;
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
  chat(
    model: string,
    messages: Message[],
    contextTokens: number,
    maxTokens: number,
    choices?: string[],
  ): Promise<Answer>;
  ask<T>(request: Asking, schema: z.ZodType<T>, seconds: number): Promise<T>;
  close(): Promise<void>;
}

export class NoSuchModel extends ModelUnavailable {}

class Refusal extends Error {
  constructor(
    readonly status: number,
    body: string,
  ) {
    super(/"error"\s*:\s*"((?:[^"\\]|\\.)*)"/.exec(body)?.[1] ?? "");
  }
}

class TooLarge extends Error {}

/** Counted once it is unpacked, which undici's own limit is not. */
async function cappedText(body: AsyncIterable<Uint8Array> | null): Promise<string> {
  const pieces: Uint8Array[] = [];
  let bytes = 0;
  for await (const piece of body ?? []) {
    bytes += piece.length;
    if (bytes > MOST_REPLY_BYTES) throw new TooLarge();
    pieces.push(piece);
  }
  return Buffer.concat(pieces).toString();
}

export function connectOllama(settings: ModelSettings): OllamaServer {
  const url = new URL(settings.ollamaUrl);
  const label = `Ollama at ${url.host}`;
  const login = Buffer.from(querystring.unescape(`${url.username}:${url.password}`)).toString("base64");
  // Node's own fetch gives up after 300 s without headers, and Ollama sends none while it queues or loads.
  const dispatcher = new Agent({ headersTimeout: 0, bodyTimeout: 0 });

  async function ask<T>(request: Asking, schema: z.ZodType<T>, seconds: number, model?: string): Promise<T> {
    const signal = AbortSignal.timeout(seconds * 1000);
    const guardedFetch = async (target: string, init: RequestInit): Promise<unknown> => {
      // A redirect would take the code to a host that nobody configured.
      const response = await fetch(target, { ...init, dispatcher, signal, redirect: "manual" });
      const body = await cappedText(response.body);
      // Left to the client, an error that is not JSON is logged on standard output, in the middle of the report.
      if (!response.ok) throw new Refusal(response.status, body);
      return new Response(body);
    };
    const host = url.origin + url.pathname.replace(/\/$/, "");
    const headers: Record<string, string> = url.username ? { Authorization: `Basic ${login}` } : {};
    const client = new Ollama({ host, headers, fetch: guardedFetch as typeof globalThis.fetch });
    try {
      return schema.parse(await request(client, (path, init) => guardedFetch(host + path, { ...init, headers })));
    } catch (error) {
      if (!signal.aborted) throw explained(error, model);
      const remedy = model ? "Raise CODEGLOSS_TIMEOUT or use a smaller model." : "Check the server and OLLAMA_HOST.";
      throw new ModelUnavailable(`${label} did not answer within ${seconds} s. ${remedy}`);
    }
  }

  function explained(error: unknown, model: string | undefined): Error {
    const unavailable = (text: string): Error => new ModelUnavailable(`${label} ${text}`);
    if (error instanceof z.ZodError || (error as Error).name === "SyntaxError") {
      return unavailable("does not answer as Ollama does. Check OLLAMA_HOST.");
    }
    if (error instanceof TooLarge) {
      return unavailable(`sent a reply of more than ${MOST_REPLY_BYTES / 1e6} MB. Check OLLAMA_HOST and the model.`);
    }
    if (!(error instanceof Refusal)) {
      return unavailable(`cannot be reached (${causeOf(error)}). Run: ollama serve, or set OLLAMA_HOST.`);
    }
    if (/context (length|size|window)/i.test(error.message)) return new PromptTooLong(causeOf(error));
    if (error.status === 404 && model) return missing(model);
    if (error.status === 503) return unavailable("is too busy. Try again later, or lower CODEGLOSS_PARALLEL.");
    if (!error.message) return unavailable(`answered with status ${error.status}. Check OLLAMA_HOST.`);
    return unavailable(`failed: ${causeOf(error)}. See the server's log.`);
  }

  function missing(model: string): Error {
    return new NoSuchModel(`${label} has no model "${model}". Run: ollama pull ${model}`);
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
      return { digest: listed.digest, trainedContext: z.int().positive().safeParse(context).data, metadata };
    },

    async chat(model, messages, contextTokens, maxTokens, choices) {
      const request: ChatRequest & { stream: false; truncate: false; shift: false } = {
        model,
        messages,
        stream: false,
        think: false,
        format: choices && { type: "string", enum: choices },
        // By default Ollama cuts an overlong prompt without a word, and the instructions go first.
        truncate: false,
        shift: false,
        // The default repeat penalty would steer the model away from the names that it has just read.
        options: { num_ctx: contextTokens, num_predict: maxTokens, temperature: 0, seed: 0, repeat_penalty: 1 },
      };
      const reply = await ask((client) => client.chat(request), chatSchema, settings.timeoutSeconds, model);
      // Ollama abandons an answer that loops, without marking it done. Other prompts are not affected.
      if (!reply.done || reply.message.content.length > maxTokens * MOST_CHARACTERS_PER_TOKEN)
        return { text: "", cutOff: true };
      // A choice comes back as a JSON string.
      const text = choices ? reply.message.content.trim().slice(1, -1) : reply.message.content;
      return { text, cutOff: reply.done_reason === "length" };
    },

    close: () => dispatcher.destroy(),
  };
}
