import { z } from "zod";
import { addressOf } from "../address.js";
import { ModelUnavailable } from "../model.js";
import { connect, LOOKUP_SECONDS, type Send } from "../remote/connection.js";
import type { ModelSettings } from "../settings.js";

const EXAMPLE = "such as http://127.0.0.1:8000/v1";

/** A server with OpenAI's protocol. */
export interface OpenAiServer {
  /** "The model server at HOST:PORT" */
  label: string;
  base: string;
  /** Throws ModelUnavailable with the remedy, as `complete` does. */
  get<T>(path: string, schema: z.ZodType<T>): Promise<T>;
  /** For a route that one kind of server has beside `/v1`. Undefined on the others. */
  getOwn<T>(path: string, schema: z.ZodType<T>): Promise<T | undefined>;
  complete<T>(request: { model: string }, schema: z.ZodType<T>): Promise<T>;
  close(): Promise<void>;
}

/** Other programs read these variables too, so a bad value is a fault only once such a model is named. */
function checked({ url, key }: ModelSettings["openai"]): string {
  if (!url) throw new ModelUnavailable(`OPENAI_BASE_URL is not set. Set it to your own server's address, ${EXAMPLE}.`);
  if (!z.url({ protocol: /^https?$/ }).safeParse(url).success) {
    throw new ModelUnavailable(`OPENAI_BASE_URL is not an http(s) URL. Set it to the server's address, ${EXAMPLE}.`);
  }
  if (key && !/^[!-~]+$/.test(key)) {
    throw new ModelUnavailable(
      "OPENAI_API_KEY holds a space or a character that is not ASCII. Set it to the key alone.",
    );
  }
  return url;
}

export function connectOpenAi({ openai, timeoutSeconds }: ModelSettings): OpenAiServer {
  const address = addressOf(checked(openai), openai.key);
  const { base } = address;
  const label = `The model server at ${address.host}`;
  const connection = connect(address, {
    label,
    variable: "OPENAI_BASE_URL",
    protocol: "OpenAI's protocol asks",
    remedies: {
      unreachable: "Start it, or check OPENAI_BASE_URL.",
      address: "Check OPENAI_BASE_URL, which usually ends in /v1.",
      login: openai.key ? "Check OPENAI_API_KEY." : "Set OPENAI_API_KEY to its key.",
    },
    missing: (model) => new ModelUnavailable(`${label} does not chat with "${model}". Load it, or name a chat model.`),
  });
  const get = <T>(url: string, schema: z.ZodType<T>): Promise<T> =>
    connection.ask(async (send) => (await send(url)).json(), schema, Math.min(LOOKUP_SECONDS, timeoutSeconds));

  return {
    label,
    base,
    get: (path, schema) => get(base + path, schema),
    getOwn: (path, schema) => get(base.replace(/\/v1$/, "") + path, schema).catch(() => undefined),
    complete(request, schema) {
      const init = { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(request) };
      const post = async (send: Send): Promise<unknown> => (await send(`${base}/chat/completions`, init)).json();
      return connection.ask(post, schema, timeoutSeconds, request.model);
    },
    close: connection.close,
  };
}
