import { pino } from "pino";
import { UsageError } from "../errors.js";
import { mirrorsIn } from "../jobs/workspace.js";
import type { ReviewSettings } from "./child/messages.js";
import { githubApp } from "./github-app.js";
import { hostsFrom } from "./hosts.js";
import { listen, type Reply, type Routes } from "./http.js";
import { createMetrics } from "./metrics.js";
import { cappedMirrors } from "./mirrors.js";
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
  const log = pino({ level: settings.LOG_LEVEL, formatters: { level: (level) => ({ level }) } });
  const app = await githubApp(settings, env, log);
  const hosts = hostsFrom(env);
  if (role !== "both" && !settings.DATABASE_URL) throw new UsageError(`--role ${role} needs DATABASE_URL.`);
  if (!app && hosts.size === 0) {
    if (role === "both") return serveRegistration(log);
    throw new UsageError("No forge is set up. Set APP_ID, GITLAB_TOKEN or GITEA_TOKEN.");
  }

  const database = await openDatabase(settings.DATABASE_URL, queueDir, log);
  const intake = openIntake(database.pool, log);
  const mirrors = cappedMirrors(mirrorsIn(review.cacheRoot), settings.CODEGLOSS_MIRRORS_MB * 1e6, log);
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
  const accept = (path: string, sender: Sender): void => {
    if (role === "worker") return;
    routes.set(`POST ${path}`, async (request) => {
      const start = performance.now();
      const receipt = await receive(request, sender, intake, log);
      metrics.onDelivery(sender.forge, receipt.outcome, (performance.now() - start) / 1000);
      return receipt;
    });
  };
  // Probot's registration gives GitHub the bare address.
  if (app) for (const path of [settings.WEBHOOK_PATH, "/"]) accept(path, { forge: "github", read: app.read });
  for (const [forge, host] of hosts) accept(`/api/${forge}/webhooks`, { forge, read: host.read });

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
  log.info({ url: http.url, role, forges: [...(app ? ["github"] : []), ...hosts.keys()] }, `Listening on ${http.url}`);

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
