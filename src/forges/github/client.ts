import { type ThrottlingOptions, throttling } from "@octokit/plugin-throttling";
import { Octokit } from "@octokit/rest";
import { z } from "zod";
import { messageOf } from "../../errors.js";
import { ForgeDenied, ForgeUnavailable, type Note } from "../forge.js";
import { Rejected } from "../shared/failures.js";
import { type Endpoint, transportTo } from "../shared/transport.js";
import { graphqlSchema } from "./schema.js";
import type { GitHubAccess, GitHubSettings } from "./settings.js";

const LONGEST_WAIT_SECONDS = 15 * 60;
const MOST_WAITS = 3;

/** Routes are Octokit's, such as `GET /repos/{owner}/{repo}/pulls/7`; owner and repo are filled in. */
export interface Client {
  send(route: string, parameters?: Record<string, unknown>): Promise<void>;
  ask<T>(schema: z.ZodType<T>, route: string, parameters?: Record<string, unknown>): Promise<T>;
  list<T>(schema: z.ZodType<T>, route: string): Promise<T[]>;
  query<T>(schema: z.ZodType<T>, query: string, variables?: Record<string, unknown>): Promise<T>;
}

export type Pacing = Pick<ThrottlingOptions, "retryAfterBaseValue"> & { mostWaits?: number };

/** Stands in for the limiters that keep writes apart. */
const AT_ONCE = { key: () => ({ schedule: async () => {} }) } as unknown as ThrottlingOptions["write"];

export function endpointOf({ apiUrl, variable, network }: Omit<GitHubAccess, "token">): Endpoint {
  return { name: "GitHub", url: apiUrl, variable, network };
}

/** Waits out rate limits, which GitHub applies before it writes, and repeats nothing else. */
export function githubClient(
  settings: GitHubAccess & Partial<GitHubSettings>,
  note: Note,
  { mostWaits = MOST_WAITS, ...pacing }: Pacing = {},
): Client {
  const { owner, repo, apiUrl } = settings;
  const onLimit = (seconds: number, _options: unknown, _octokit: unknown, waits: number): boolean => {
    const wait = seconds <= LONGEST_WAIT_SECONDS && waits < mostWaits;
    if (wait) note(`GitHub's rate limit is reached. Waiting ${seconds} s.`);
    return wait;
  };
  const quiet = (): void => {};
  const octokit = new (Octokit.plugin(throttling))({
    auth: settings.token,
    baseUrl: apiUrl,
    userAgent: "codegloss",
    log: { debug: quiet, info: quiet, warn: quiet, error: quiet },
    request: { fetch: transportTo(endpointOf(settings)) },
    throttle: {
      ...pacing,
      ...(!settings.paced && { write: AT_ONCE, notifications: AT_ONCE }),
      onRateLimit: onLimit,
      onSecondaryRateLimit: onLimit,
    },
  });

  async function call<T>(schema: z.ZodType<T>, route: string, send: () => Promise<unknown>): Promise<T> {
    const what = route.replace("{owner}/{repo}", `${owner}/${repo}`);
    const reply = await send().catch((error: unknown) => {
      throw explain(error, what, apiUrl);
    });
    const { data, error } = schema.safeParse(reply);
    if (error) throw new Error(`${apiUrl} did not answer ${what} as GitHub does. Check ${settings.variable}.`);
    return data;
  }
  const ask: Client["ask"] = (schema, route, parameters) => {
    const place = route.includes("{owner}") ? { owner, repo } : {};
    return call(schema, route, async () => (await octokit.request(route, { ...place, ...parameters })).data);
  };

  return {
    ask,
    async send(route, parameters) {
      await ask(z.unknown(), route, parameters);
    },
    list: (schema, route) =>
      call(z.array(schema), route, () => octokit.paginate(route, { owner, repo, per_page: 100 })),
    async query(schema, query, variables) {
      const route = `POST ${settings.graphqlUrl}`;
      const { data, errors } = await ask(graphqlSchema, route, { query, variables });
      const [error] = errors;
      if (!error) return call(schema, route, async () => data);
      const Failure = /FORBIDDEN|NOT_FOUND|INSUFFICIENT_SCOPES/.test(error.type ?? "") ? ForgeDenied : ForgeUnavailable;
      throw new Failure(`GitHub's GraphQL API answered: ${error.message}`);
    },
  };
}

const failureSchema = z.object({ response: z.object({ status: z.number() }) });

function explain(error: unknown, what: string, apiUrl: string): Error {
  const { cause: inner } = error as Error;
  if (inner instanceof ForgeUnavailable) return inner;
  const status = failureSchema.safeParse(error).data?.response.status;
  const cause = messageOf(error).replace(/\s+/g, " ").slice(0, 300);
  if (status === undefined) return new ForgeUnavailable(`GitHub at ${apiUrl} cannot be reached: ${cause}`);
  if (/rate limit/i.test(cause))
    return new ForgeUnavailable("GitHub's rate limit for this token is used up. Run again later.");
  if (status === 401) return new Error(`GitHub at ${apiUrl} does not accept the token. Check that it has not expired.`);

  const message = `GitHub answered ${status} to ${what}: ${cause}`;
  if (status >= 500 || status === 429 || /submitted too quickly/.test(cause)) return new ForgeUnavailable(message);
  if (status === 403 || status === 404) return new ForgeDenied(message);
  return status === 422 ? new Rejected(message) : new Error(message);
}
