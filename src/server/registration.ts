import { appendFileSync, chmodSync } from "node:fs";
import { resolve } from "node:path";
import type { Logger } from "pino";
import { run } from "probot";
import { setGlobalDispatcher } from "undici";
import { appServerFrom } from "../forges/github/app.js";
import { dispatcherFor } from "../forges/shared/transport.js";
import { packagePath } from "../package-files.js";
import { proxyFor } from "../proxies.js";

/** Serves Probot's page that registers a GitHub App from `app.yml`. The credentials go to `.env`. */
export async function serveRegistration(env: NodeJS.ProcessEnv, log: Logger): Promise<{ stop(): Promise<void> }> {
  const { network, apiUrl } = appServerFrom(env);
  // Probot's page takes no `fetch` of ours. This process reviews nothing, so it sends no prompt.
  setGlobalDispatcher(dispatcherFor(proxyFor(network, apiUrl)));
  const file = resolve(".env");
  const updateEnv = <T extends object>(values: T): T => {
    const lines = Object.entries(values).map(([name, value]) => `${name}=${String(value).replaceAll("\n", "\\n")}\n`);
    appendFileSync(file, `\n${lines.join("")}`, { mode: 0o600 });
    chmodSync(file, 0o600);
    return values;
  };
  // Probot would route webhooks through smee.io, and looks for app.yml in the current folder.
  process.env.NO_SMEE_SETUP = "true";
  delete process.env.WEBHOOK_PROXY_URL;
  process.chdir(packagePath());
  log.info("No forge is set up. For GitLab or Gitea, set GITLAB_TOKEN or GITEA_TOKEN.");
  log.info("For GitHub, open /probot at the address by which GitHub will reach this server: webhooks will go there.");
  return run(() => {}, { log, updateEnv });
}
