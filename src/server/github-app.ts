import type { IncomingHttpHeaders } from "node:http";
import type { Logger } from "pino";
import { appFrom } from "../forges/github/app.js";
import { requestsCheckedAt } from "../forges/github/check-run.js";
import { hasApp } from "../forges/github/settings.js";
import { type AppDelivery, readWebhook } from "../forges/github/webhook.js";
import { BadSignature } from "../forges/host.js";
import type { Assignment } from "./child/messages.js";
import type { Work } from "./queue/work.js";

export interface GitHubApp {
  read(headers: IncomingHttpHeaders, body: Buffer): Promise<AppDelivery | { ignored: string }>;
  /** With a new token that reaches only the job's repository. */
  settingsFor(work: Work): Promise<Assignment["github"]>;
  /** Throws, with the cause, unless GitHub accepts the app's key. */
  check(): Promise<unknown>;
}

/** Null if the operator has set up no app. */
export async function githubApp(env: NodeJS.ProcessEnv, log: Logger): Promise<GitHubApp | null> {
  if (!hasApp(env)) return null;
  // At its debug level, Probot logs the parameters of each request.
  const app = await appFrom(env, log.child({}, { level: "warn" }));
  return {
    // Not Probot's middleware, which answers 202 after nine seconds whether or not the job is stored.
    async read(headers, body) {
      const signature = headers["x-hub-signature-256"];
      const text = body.toString();
      const isSigned = text && typeof signature === "string" && signature && (await app.isSigned(text, signature));
      if (!isSigned) throw new BadSignature("X-Hub-Signature-256 does not match WEBHOOK_SECRET.");
      const delivery = readWebhook(headers, text);
      if ("ignored" in delivery || delivery.event.kind !== "rerun" || delivery.event.numbers.length > 0)
        return delivery;
      const settings = await app.settingsFor(delivery.installation, delivery.repository);
      const numbers = await requestsCheckedAt(settings, delivery.event.head);
      return { ...delivery, event: { ...delivery.event, numbers } };
    },
    settingsFor: ({ installation = 0, repository }) => app.settingsFor(installation, repository),
    check: app.describe,
  };
}
