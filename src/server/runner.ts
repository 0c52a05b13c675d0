import { mkdir, mkdtemp, readdir, rm, stat } from "node:fs/promises";
import { join } from "node:path";
import { messageOf } from "../errors.js";
import { ForgeDenied } from "../forges/forge.js";
import type { Mirrors } from "../jobs/mirrors.js";
import type { Assignment, ReviewSettings } from "./child/messages.js";
import { runInChild } from "./child/spawn.js";
import type { GitHubApp } from "./github-app.js";
import type { Ending, Try } from "./queue/worker.js";

export interface RunnerOptions {
  review: ReviewSettings;
  app: GitHubApp | null;
  mirrors: Mirrors;
  env: NodeJS.ProcessEnv;
  timeoutSeconds: number;
}

/** A job needs none of these. */
const KEPT_BACK = /^(PRIVATE_KEY.*|WEBHOOK_SECRET|GITHUB_CLIENT_SECRET|DATABASE_URL|PG[A-Z]+)$/;
const ABANDONED_AFTER_MS = 2 * 3600_000;

/** Gives each try a token, a temporary folder and a process, and takes them back. */
export function runnerOf({
  review,
  app,
  mirrors,
  env,
  timeoutSeconds,
}: RunnerOptions): (attempt: Try) => Promise<Ending> {
  const passed = Object.fromEntries(Object.entries(env).filter(([name]) => !KEPT_BACK.test(name)));
  return async ({ work, earlier, ...attempt }) => {
    let github: Assignment["github"];
    try {
      if (work.forge === "github") github = await app?.settingsFor(work);
    } catch (error) {
      return { kind: error instanceof ForgeDenied ? "refusal" : "outage", cause: messageOf(error) };
    }
    const TMPDIR = await temporaryIn(join(review.cacheRoot, "jobs"));
    let mirror: string | undefined;
    const onMirror = (path: string): void => {
      mirror = path;
    };
    try {
      const options = { ...attempt, env: { ...passed, TMPDIR }, timeoutSeconds, onMirror };
      return await runInChild({ ...review, work, earlier, github }, options);
    } finally {
      await rm(TMPDIR, { recursive: true, force: true, maxRetries: 3 });
      if (mirror) await mirrors.trim(mirror);
    }
  };
}

/** Also removes the folders of workers that were killed. */
async function temporaryIn(root: string): Promise<string> {
  await mkdir(root, { recursive: true, mode: 0o700 });
  for (const path of (await readdir(root)).map((name) => join(root, name))) {
    const changed = (await stat(path).catch(() => null))?.mtimeMs;
    if (changed && Date.now() - changed > ABANDONED_AFTER_MS) await rm(path, { recursive: true, force: true });
  }
  return mkdtemp(join(root, "job-"));
}
