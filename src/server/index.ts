import type { IncomingMessage } from "node:http";
import { pino } from "pino";
import { diskLimitsFrom } from "../cache/limits.js";
import { messageOf, UsageError } from "../errors.js";
import { isSet } from "../forges/shared/settings.js";
import { cappedMirrors } from "../jobs/mirrors.js";
import { mirrorsIn } from "../jobs/workspace.js";
import { printableJsonText } from "../render/escape.js";
import type { ReviewSettings } from "./child/messages.js";
import { githubApp } from "./github-app.js";
import { checkHosts, hostsFrom } from "./hosts.js";
import { listen, type Reply, type Routes } from "./http.js";
import { createMetrics } from "./metrics.js";
import { openDatabase } from "./queue/database.js";
import { openIntake } from "./queue/intake.js";
import { startWorker } from "./queue/worker.js";
import { serveRegistration } from "./registration.js";
import { runnerOf } from "./runner.js";
import { serverSettingsFrom } from "./settings.js";
import { receive, type Sender } from "./webhooks.js";

export interface ServerOptions {
  role: "both" | "receiver" | "worker";
  queueDir: string;
  review: ReviewSettings;
  env: NodeJS.ProcessEnv;
}

const OK: Reply = { status: 200, text: "OK" };

/** webhook → queue → worker → child process → forge */
export async function startServer({ role, queueDir, review, env }: ServerOptions): Promise<{ stop(): Promise<void> }> {
  const settings = serverSettingsFrom(env);
  const { mirrorBytes } = diskLimitsFrom(env);
  const log = pino({
    level: settings.LOG_LEVEL,
    formatters: { level: (level) => ({ level }) },
    hooks: { streamWrite: printableJsonText },
  });
  const app = await githubApp(env, log);
  const hosts = hostsFrom(env);
  if (role !== "both" && !settings.DATABASE_URL) throw new UsageError(`--role ${role} needs DATABASE_URL.`);
  if (!app && hosts.size === 0) {
    // Someone who meant another forge should not be offered a GitHub App.
    const begun = Object.keys(env).find((name) => /^GIT(LAB|EA)_(URL|WEBHOOK_SECRET)$/.test(name) && isSet(env, name));
    if (begun) throw new UsageError(`${begun} is set, so ${begun.split("_")[0]}_TOKEN must be too.`);
    if (role === "both") return serveRegistration(env, log);
    throw new UsageError("No forge is set up. Set APP_ID, GITLAB_TOKEN or GITEA_TOKEN.");
  }

  const database = await openDatabase(settings.DATABASE_URL, queueDir, log);
  const intake = openIntake(database.pool, log, settings.CODEGLOSS_QUEUE_LENGTH);
  const mirrors = cappedMirrors(mirrorsIn(review.cacheRoot), mirrorBytes, (text) => log.info(text));
  const metrics = createMetrics(intake, mirrors);
  let stopping = false;

  const routes: Routes = new Map();
  routes.set("GET /healthz", async () => OK);
  routes.set("GET /ping", async () => ({ status: 200, text: "PONG" }));
  routes.set("GET /metrics", metrics.page);
  routes.set("GET /readyz", async () => {
    await database.pool.query("SELECT 1");
    return stopping ? { status: 503, text: "Stopping." } : OK;
  });
  const hooks: (Sender & { path: string })[] = [
    ...(app ? [{ forge: "github" as const, read: app.read, path: settings.WEBHOOK_PATH }] : []),
    ...[...hosts].map(([forge, { read }]) => ({ forge, read, path: `/api/${forge}/webhooks` })),
  ].filter(() => role !== "worker");
  for (const hook of hooks) {
    const accept = async (request: IncomingMessage): Promise<Reply> => {
      const start = performance.now();
      const receipt = await receive(request, hook, intake, log);
      metrics.onDelivery(hook.forge, receipt.outcome, (performance.now() - start) / 1000);
      return receipt;
    };
    routes.set(`POST ${hook.path}`, accept);
    // Probot's registration gives GitHub the bare address.
    if (hook.forge === "github") routes.set("POST /", accept);
  }

  const http = await listen(routes, settings.HOST, settings.PORT).catch(async (error) => {
    await database.close();
    throw error;
  });
  const worker =
    role !== "receiver" &&
    startWorker(database.pool, {
      concurrency: settings.CODEGLOSS_CONCURRENCY,
      lockSeconds: settings.CODEGLOSS_LOCK_SECONDS,
      firstPauseSeconds: settings.CODEGLOSS_RETRY_SECONDS,
      run: runnerOf({ review, app, mirrors, env, timeoutSeconds: settings.CODEGLOSS_JOB_TIMEOUT }),
      onEnding: metrics.onEnding,
      log,
    });
  await Promise.all([intake.ready(), worker ? worker.ready : undefined]).catch(async (error: unknown) => {
    await http.close();
    await database.close();
    throw new Error(`The queue's database went away as the server started (${messageOf(error)}). Start it again.`);
  });
  log.info({ url: http.url, role, forges: [...(app ? ["github"] : []), ...hosts.keys()] }, `Listening on ${http.url}`);
  for (const { forge, path } of hooks) log.info({ forge }, `Send webhooks to ${path}`);
  void checkHosts([...(app ? [["github", app] as const] : []), ...hosts], log);

  return {
    // Webhooks are taken to the last, since no forge sends one again by itself.
    async stop() {
      stopping = true;
      log.info("Stopping.");
      if (worker) await worker.stop(settings.CODEGLOSS_GRACE_SECONDS);
      await http.close();
      await intake.close();
      await database.close();
      log.info("Stopped.");
    },
  };
}
