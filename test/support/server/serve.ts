import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, mkdtempSync, readFileSync, renameSync, rmSync } from "node:fs";
import { tmpdir, userInfo } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout } from "node:timers/promises";
import { afterEach } from "@jest/globals";
import { packagePath } from "../../../src/package-files.js";
import { environmentWith } from "../cli.js";
import { temporaryFolder } from "../repository.js";

const running = [];
afterEach(() => Promise.all(running.splice(0).map((server) => server.kill())));

/** Waits until `holds` gives something, and returns that. */
export async function until(holds, seconds = 150) {
  for (const end = Date.now() + seconds * 1000; Date.now() < end; await setTimeout(50)) {
    const found = await holds();
    if (found) return found;
  }
  throw new Error(`This never held: ${holds}`);
}

/** A server here lives for seconds, too few for optimised WebAssembly to repay its compilation. */
const QUICK_START = ["--wasm-lazy-compilation", "--liftoff-only"];

/** An empty database takes PGlite five seconds to make, so one is kept beside jest's own cache, and copied. */
function emptyDatabase() {
  const { version } = JSON.parse(readFileSync(packagePath("node_modules/@electric-sql/pglite/package.json"), "utf8"));
  const kept = join(tmpdir(), `codegloss-pglite-${version}-${userInfo().uid}`);
  if (existsSync(kept)) return kept;
  const made = mkdtempSync(`${kept}-`);
  const script = 'require("@electric-sql/pglite").PGlite.create(process.argv[1]).then((db) => db.close())';
  execFileSync(process.execPath, [...QUICK_START, "--eval", script, made], { cwd: packagePath() });
  try {
    renameSync(made, kept);
  } catch {
    // Another test file was first.
    rmSync(made, { recursive: true });
  }
  return kept;
}

/** Starts the built `codegloss serve` on a free port. `ready` resolves once it listens. */
export function launch(variables, { args = [], home = temporaryFolder(), root = packagePath() } = {}) {
  const env = {
    ...environmentWith(),
    HOST: "127.0.0.1",
    PORT: "0",
    CODEGLOSS_CACHE_DIR: home,
    CODEGLOSS_RETRY_SECONDS: "0.2",
    ...variables,
  };
  const queue = join(home, "queue/v1");
  if (!variables.DATABASE_URL && !existsSync(queue)) cpSync(emptyDatabase(), queue, { recursive: true });
  const command = [...QUICK_START, join(root, "dist/src/cli/main.js"), "serve", ...args];
  const child = spawn(process.execPath, command, { cwd: home, env });
  const exited = once(child, "close");
  const server: any = {
    home,
    child,
    logs: [],
    stderr: "",
    exited,
    kill(signal = "SIGKILL") {
      child.kill(signal as any);
      return exited;
    },
    send: async (delivery, path = "/api/github/webhooks") => (await fetch(server.url + path, delivery)).status,
    /** How each try ended, in order. */
    outcomes: () => server.logs.flatMap(({ outcome }) => outcome ?? []),
    async metric(name) {
      const lines = (await (await fetch(`${server.url}/metrics`)).text()).split("\n");
      const values = lines.filter((line) => new RegExp(`^${name}`).test(line)).map((line) => line.split(" ").at(-1));
      return values.length > 0 ? values.reduce((sum, value) => sum + Number(value), 0) : Number.NaN;
    },
    async idle(seconds?) {
      await until(async () => (await server.metric('codegloss_jobs.state="(waiting|active|delayed)')) === 0, seconds);
      // The log comes through a pipe, and may be behind.
      const tries = (await server.metric("codegloss_tries_total")) || 0;
      await until(() => server.outcomes().length >= tries);
    },
  };
  child.stderr.on("data", (text) => (server.stderr += text));
  server.ready = new Promise((resolve, reject) => {
    createInterface(child.stdout).on("line", (line) => {
      server.logs.push(JSON.parse(line));
      server.url ??= /Listening on ([^"]+)/.exec(line)?.[1];
      if (server.url) resolve(server);
    });
    exited.then(() => reject(new Error(`The server stopped: ${server.stderr}`)), reject);
  });
  server.ready.catch(() => {});
  running.push(server);
  return server;
}

export function serve(variables, options?) {
  return launch(variables, options).ready;
}
