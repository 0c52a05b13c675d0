import { setTimeout } from "node:timers/promises";
import { FormData } from "undici";
import { z } from "zod";
import { ForgeUnavailable, type Note } from "../forge.js";
import { type Reply, refusalOf } from "./failures.js";
import type { Access } from "./settings.js";
import { transportTo } from "./transport.js";

const LONGEST_WAIT_SECONDS = 60;
const MOST_WAITS = 3;
const POLL_PAUSES_MS = [250, 500, 1_000, 2_000, 4_000, 8_000];

/** A method and a path below the API's root. */
export type Route = `${"GET" | "POST" | "PUT" | "PATCH" | "DELETE"} /${string}`;

export interface Upload {
  name: string;
  type: string;
  content: Buffer<ArrayBuffer>;
}

export interface Client {
  /** Resolves with the reply's text. */
  send(route: Route, fields?: object): Promise<string>;
  ask<T>(schema: z.ZodType<T>, route: Route, fields?: object): Promise<T>;
  /** Sends a form with one file. */
  upload<T>(schema: z.ZodType<T>, route: Route, field: string, file: Upload): Promise<T>;
  /** Every page. The route must have a query, which gives the size of a page. */
  list<T>(schema: z.ZodType<T>, route: Route): Promise<T[]>;
  /** Asks until the answer is not null, for what a forge works out after a push. */
  poll<T>(what: string, check: () => Promise<T | null>): Promise<T>;
}

export interface Api {
  root: string;
  headers: Record<string, string>;
}

export type Pause = (ms: number) => Promise<unknown>;

/** Waits out a short rate limit, which a forge applies before it writes, and repeats nothing else. */
export function restClient(access: Access, api: Api, note: Note, pause: Pause = setTimeout): Client {
  const transport = transportTo({ ...access, variable: `${access.name.toUpperCase()}_URL` });

  async function exchange(route: Route, fields?: object): Promise<Reply> {
    const [method, path] = route.split(" ");
    const isJson = fields && !(fields instanceof FormData);
    const response = await transport(`${access.url}${api.root}${path}`, {
      method,
      headers: { ...api.headers, "user-agent": "codegloss", ...(isJson && { "content-type": "application/json" }) },
      body: fields instanceof FormData ? fields : fields && JSON.stringify(fields),
      // The token would go along to wherever a redirect leads.
      redirect: "manual",
    });
    return { status: response.status, headers: response.headers, text: await response.text() };
  }

  async function call(route: Route, fields?: object): Promise<Reply> {
    for (let waits = 0; ; waits++) {
      const reply = await exchange(route, fields);
      if (reply.status < 300) return reply;
      const seconds = reply.status === 429 ? Number.parseInt(reply.headers.get("retry-after") ?? "", 10) : Number.NaN;
      if (!(seconds <= LONGEST_WAIT_SECONDS) || waits === MOST_WAITS) throw refusalOf(access, route, reply);
      note(`${access.name}'s rate limit is reached. Waiting ${seconds} s.`);
      await pause(seconds * 1000);
    }
  }

  function parse<T>(schema: z.ZodType<T>, route: Route, { text }: Reply): T {
    try {
      return schema.parse(JSON.parse(text));
    } catch {
      const { url, name } = access;
      throw new Error(`${url} did not answer ${route} as ${name} does. Check ${name.toUpperCase()}_URL.`);
    }
  }

  return {
    send: async (route, fields) => (await call(route, fields)).text,
    ask: async (schema, route, fields) => parse(schema, route, await call(route, fields)),
    async upload(schema, route, field, { name, type, content }) {
      const form = new FormData();
      form.set(field, new Blob([content], { type }), name);
      return parse(schema, route, await call(route, form));
    },
    async list(schema, route) {
      const all = [];
      // By number, since a `Link` header may name another host.
      for (let page = 1; ; page++) {
        const reply = await call(`${route}&page=${page}`);
        const items = parse(z.array(schema), route, reply);
        all.push(...items);
        const isShort = items.length > 0 && all.length < Number(reply.headers.get("x-total-count"));
        const hasNext = reply.headers.get("x-next-page") || reply.headers.get("link")?.includes('rel="next"');
        if (!isShort && !hasNext) return all;
      }
    },
    async poll(what, check) {
      for (const ms of [0, ...POLL_PAUSES_MS]) {
        if (ms > 0) await pause(ms);
        const answer = await check();
        if (answer !== null) return answer;
      }
      throw new ForgeUnavailable(`${access.name} has not yet worked out ${what}. Try again in a minute.`);
    },
  };
}

/** Asks once, and again only after a failure. */
export function remembered<T>(ask: () => Promise<T>): () => Promise<T> {
  let answer: T | undefined;
  return async () => {
    answer ??= await ask();
    return answer;
  };
}
