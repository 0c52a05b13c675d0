import { createPrivateKey } from "node:crypto";
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { getPrivateKey } from "@probot/get-private-key";
import { type Logger, pino } from "pino";
import { Probot } from "probot";
import { z } from "zod";
import { messageOf, UsageError } from "../../errors.js";
import { ForgeDenied, ForgeUnavailable } from "../forge.js";
import type { Repository } from "../host.js";
import { type Environment, variablesOf } from "../shared/settings.js";
import { transportTo } from "../shared/transport.js";
import { endpointOf } from "./client.js";
import { type GitHubAccess, type GitHubSettings, githubAccessFrom } from "./settings.js";

/** A GitHub App, which signs in with its key. */
export interface App {
  /** Whether the webhook's secret signed this body. */
  isSigned(body: string, signature: string): Promise<boolean>;
  /** With a new token that reaches only this repository. */
  settingsFor(installation: number, repository: Repository): Promise<GitHubSettings & { appId: number }>;
  /** The app as GitHub has it. */
  describe(): Promise<z.infer<typeof descriptionSchema>>;
}

const NUMBER_ADVICE = "must be set to the GitHub App's number";

const SERVER = {
  GHE_HOST: z
    .string()
    .regex(/^[\w.-]+(:\d+)?$/, "must be a host name, with no scheme or path")
    .optional(),
  GHE_PROTOCOL: z.enum(["https", "http"], "must be https or http").default("https"),
};

const APP = {
  APP_ID: z.string(NUMBER_ADVICE).regex(/^\d+$/, NUMBER_ADVICE).transform(Number),
  // Probot would fall back on "development", which anyone could sign with.
  WEBHOOK_SECRET: z.string("must be set to the GitHub App's webhook secret"),
};

const tokenSchema = z.object({ token: z.string() });

const descriptionSchema = z.object({
  name: z.string(),
  permissions: z.record(z.string(), z.string()),
  events: z.array(z.string()),
});

function privateKeyIn(env: Environment): string {
  try {
    const key = getPrivateKey({ env }) ?? "";
    createPrivateKey(key);
    return key;
  } catch {
    const path = env.PRIVATE_KEY ? undefined : env.PRIVATE_KEY_PATH;
    if (path && !existsSync(path)) throw new UsageError(`PRIVATE_KEY_PATH names ${resolve(path)}, which is not there.`);
    throw new UsageError("PRIVATE_KEY must hold the GitHub App's .pem file, or PRIVATE_KEY_PATH must name it.");
  }
}

/** The GitHub that the app is on, before it has any token. */
export function appServerFrom(env: Environment): Omit<GitHubAccess, "token"> {
  const { GHE_HOST, GHE_PROTOCOL } = variablesOf(SERVER, env);
  const GITHUB_SERVER_URL = GHE_HOST && `${GHE_PROTOCOL}://${GHE_HOST}`;
  const addresses = { GITHUB_SERVER_URL, GITHUB_API_URL: undefined, GITHUB_GRAPHQL_URL: undefined };
  const { token: _, ...server } = githubAccessFrom({ ...env, ...addresses, GITHUB_TOKEN: "none" });
  return { ...server, variable: "GHE_HOST" };
}

export async function appFrom(env: Environment, log: Logger = pino({ level: "silent" })): Promise<App> {
  const { APP_ID: appId } = variablesOf(APP, env);
  const server = appServerFrom(env);
  const probot = await new Probot({
    appId,
    privateKey: privateKeyIn(env),
    // Spaces at its ends are part of it.
    secret: env.WEBHOOK_SECRET,
    baseUrl: server.apiUrl,
    request: { fetch: transportTo(endpointOf(server)) },
    log,
  }).ready();

  async function ask<T>(schema: z.ZodType<T>, failure: string, route: string, parameters = {}): Promise<T> {
    try {
      const request = { retries: 0, signal: AbortSignal.timeout(20_000) };
      return schema.parse((await (await probot.auth()).request(route, { ...parameters, request })).data);
    } catch (error) {
      const { status, cause } = error as { status?: number; cause?: unknown };
      if (cause instanceof ForgeUnavailable) throw cause;
      if (error instanceof z.ZodError) {
        throw new ForgeUnavailable(`${server.apiUrl} did not answer ${route} as GitHub does. Check GHE_HOST.`);
      }
      const Failure = status === 404 || status === 422 ? ForgeDenied : ForgeUnavailable;
      const remedy = status === 401 ? " Check APP_ID, PRIVATE_KEY and this machine's clock." : "";
      throw new Failure(`${failure}: ${messageOf(error).replace(/\s+/g, " ").slice(0, 300)}.${remedy}`);
    }
  }

  return {
    isSigned: (body, signature) => probot.webhooks.verify(body, signature),
    async settingsFor(installation_id, { id, path }) {
      const route = "POST /app/installations/{installation_id}/access_tokens";
      const parameters = { installation_id, repository_ids: [id] };
      const { token } = await ask(tokenSchema, `GitHub gave no token for ${path}`, route, parameters);
      const [owner = "", repo = ""] = path.split("/");
      return { ...server, token, owner, repo, appId };
    },
    describe: () => ask(descriptionSchema, `GitHub at ${server.apiUrl} does not know app ${appId}`, "GET /app"),
  };
}
