import { Agent, fetch, type RequestInit } from "undici";
import { z } from "zod";
import type { Address } from "../address.js";
import { cappedText, TooLarge } from "../capped.js";
import { causeOf, tlsRemedy } from "../cause.js";
import { ModelUnavailable, PromptTooLong } from "../model.js";

/** Listing models loads nothing, so a server that takes longer than this is as good as down. */
export const LOOKUP_SECONDS = 10;

const MOST_REPLY_BYTES = 4_000_000;
const OVERFLOW = /context (length|size|window)|maximum model length|n_keep.*n_ctx/i;

/** The words in which a kind of server's failures are told. */
export interface Wording {
  /** Such as "Ollama at HOST:PORT". */
  label: string;
  /** The variable that holds the address. */
  variable: string;
  /** Completes "does not answer as …". */
  protocol: string;
  remedies: Record<"unreachable" | "address" | "login", string>;
  missing(model: string): Error;
}

/** Fetches with the login. It gives the body of a success, and throws for any other status. */
export type Send = (url: string, init?: RequestInit) => Promise<Response>;

export interface Connection {
  /** Throws ModelUnavailable with the remedy, or PromptTooLong. `model` is the one that the request is about. */
  ask<T>(request: (send: Send) => Promise<unknown>, schema: z.ZodType<T>, seconds: number, model?: string): Promise<T>;
  close(): Promise<void>;
}

class Refusal extends Error {
  constructor(
    readonly status: number,
    body: string,
  ) {
    super(/"(?:error|message|detail)"\s*:\s*"((?:[^"\\]|\\.)*)"/.exec(body)?.[1] ?? "");
  }
}

/** Reaches this address alone: through no proxy, and by no redirect. */
export function connect({ authorization }: Address, wording: Wording): Connection {
  // Node's own fetch gives up after 300 s without headers, and a server sends none while it queues or loads.
  const dispatcher = new Agent({ headersTimeout: 0, bodyTimeout: 0 });
  const secret = authorization?.split(" ")[1];

  return {
    async ask(request, schema, seconds, model) {
      const signal = AbortSignal.timeout(seconds * 1000);
      const send: Send = async (url, init) => {
        const headers = { ...(init?.headers as Record<string, string>), ...(authorization && { authorization }) };
        const response = await fetch(url, { ...init, headers, dispatcher, signal, redirect: "manual" });
        const body = await cappedText(response.body, MOST_REPLY_BYTES);
        if (response.ok) return new Response(body);
        // A gateway may quote the key in its error. Servers that check none are often given a letter or two.
        throw new Refusal(response.status, secret && secret.length > 5 ? body.replaceAll(secret, "…") : body);
      };
      try {
        return schema.parse(await request(send));
      } catch (error) {
        if (!signal.aborted) throw explained(error, wording, model);
        const remedy = model
          ? "Raise CODEGLOSS_TIMEOUT or use a smaller model."
          : `Check the server and ${wording.variable}.`;
        throw new ModelUnavailable(`${wording.label} did not answer within ${seconds} s. ${remedy}`);
      }
    },
    close: () => dispatcher.destroy(),
  };
}

function explained(error: unknown, wording: Wording, model: string | undefined): Error {
  const { label, variable, protocol, remedies } = wording;
  const unavailable = (text: string): Error => new ModelUnavailable(`${label} ${text}`);
  if (error instanceof z.ZodError || (error as Error).name === "SyntaxError") {
    return unavailable(`does not answer as ${protocol}. ${remedies.address}`);
  }
  if (error instanceof TooLarge) {
    return unavailable(`sent a reply of more than ${MOST_REPLY_BYTES / 1e6} MB. Check ${variable} and the model.`);
  }
  const cause = causeOf(error);
  if (!(error instanceof Refusal)) {
    return unavailable(`cannot be reached (${cause}). ${tlsRemedy(cause, variable) ?? remedies.unreachable}`);
  }
  const { status, message } = error;
  const answered = (remedy: string): Error => unavailable(`answered with status ${status}. ${remedy}`);
  if (status < 400) return answered(`Redirects are not followed: put the final address in ${variable}.`);
  if (status === 401 || status === 403) return answered(remedies.login);
  if (OVERFLOW.test(message)) return new PromptTooLong(cause);
  if (status === 404) return model ? wording.missing(model) : answered(remedies.address);
  if (status === 503 && /loading/i.test(message)) return unavailable("is still loading its model. Try again later.");
  if (status === 503 || status === 429)
    return unavailable("is too busy. Try again later, or lower CODEGLOSS_PARALLEL.");
  return message ? unavailable(`failed: ${cause}. See the server's log.`) : answered(remedies.address);
}
