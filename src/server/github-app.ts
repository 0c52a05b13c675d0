import { createPrivateKey } from "node:crypto";
import { existsSync } from "node:fs";
import type { IncomingHttpHeaders } from "node:http";
import { resolve } from "node:path";
import { getPrivateKey } from "@probot/get-private-key";
import type { Logger } from "pino";
import { Probot } from "probot";
import { z } from "zod";
import { messageOf, UsageError } from "../errors.js";
import { ForgeDenied, ForgeUnavailable } from "../forges/forge.js";
import { githubSettingsFrom } from "../forges/github/settings.js";
import { readWebhook } from "../forges/github/webhook.js";
import { BadSignature } from "../forges/host.js";
import type { Assignment } from "./child/messages.js";
import type { Work } from "./queue/work.js";
import type { ServerSettings } from "./settings.js";

export interface GitHubApp {
  read(headers: IncomingHttpHeaders, body: Buffer): Promise<ReturnType<typeof readWebhook>>;
  /** With a new token that reaches only the job's repository. */
  settingsFor(work: Work): Promise<Assignment["github"]>;
}

const tokenSchema = z.object({ data: z.object({ token: z.string() }) });

function privateKeyIn(env: NodeJS.ProcessEnv): string {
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

/** Null if the operator has set up no app. */
export async function githubApp(
  settings: ServerSettings,
  env: NodeJS.ProcessEnv,
  log: Logger,
): Promise<GitHubApp | null> {
  const { APP_ID: appId, WEBHOOK_SECRET: secret, GHE_HOST, GHE_PROTOCOL } = settings;
  if (!appId && !env.PRIVATE_KEY && !env.PRIVATE_KEY_PATH) return null;
  if (!appId) throw new UsageError("APP_ID must be set to the GitHub App's number.");
  // Probot would fall back on "development", which anyone could sign with.
  if (!secret) throw new UsageError("WEBHOOK_SECRET must be set to the GitHub App's webhook secret.");
  const serverUrl = GHE_HOST ? `${GHE_PROTOCOL}://${GHE_HOST}` : "https://github.com";
  const place = (path: string, token: string): ReturnType<typeof githubSettingsFrom> =>
    githubSettingsFrom({
      CODEGLOSS_PACE_WRITES: env.CODEGLOSS_PACE_WRITES,
      GITHUB_SERVER_URL: serverUrl,
      GITHUB_REPOSITORY: path,
      GITHUB_TOKEN: token,
    });
  const probot = await new Probot({
    appId,
    privateKey: privateKeyIn(env),
    secret,
    baseUrl: place("any/repository", "none").apiUrl,
    // At its debug level, Probot logs the parameters of each request.
    log: log.child({}, { level: "warn" }),
  }).ready();

  return {
    // Not Probot's middleware, which answers 202 after nine seconds whether or not the job is stored.
    async read(headers, body) {
      const signature = headers["x-hub-signature-256"];
      const text = body.toString();
      const isSigned =
        text && typeof signature === "string" && signature && (await probot.webhooks.verify(text, signature));
      if (!isSigned) throw new BadSignature("X-Hub-Signature-256 does not match WEBHOOK_SECRET.");
      return readWebhook(headers, text);
    },
    async settingsFor({ installation = 0, repository }) {
      try {
        const reply = await (await probot.auth()).request("POST /app/installations/{installation_id}/access_tokens", {
          installation_id: installation,
          repository_ids: [repository.id],
          request: { retries: 0, signal: AbortSignal.timeout(20_000) },
        });
        return { ...place(repository.path, tokenSchema.parse(reply).data.token), appId };
      } catch (error) {
        const { status } = error as { status?: number };
        const Failure = status === 404 || status === 422 ? ForgeDenied : ForgeUnavailable;
        const remedy = status === 401 ? " Check APP_ID, PRIVATE_KEY and this machine's clock." : "";
        throw new Failure(`GitHub gave no token for ${repository.path}: ${messageOf(error)}.${remedy}`);
      }
    },
  };
}
