// What the benchmarks of this folder share. It needs GNU time.
import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { median } from "../measure.mjs";

export const here = (path) => fileURLToPath(new URL(path, import.meta.url));
export const cliOf = (build = here("../..")) => resolve(build, "dist/src/cli/main.js");

/** Runs a script of Node's. The seconds are those of the processor, in all its threads and in git. */
export function timed(args, cwd) {
  const options = { cwd, encoding: "utf8", maxBuffer: 2 ** 30 };
  const run = spawnSync("/usr/bin/time", ["--format", "%U %S %M", process.execPath, ...args], options);
  if (run.status !== 0) throw new Error(`${args.join(" ")} failed: ${run.error?.message ?? run.stderr}`);
  const [user, system, kilobytes] = run.stderr.trim().split("\n").at(-1).split(" ").map(Number);
  return { seconds: user + system, megabytes: kilobytes / 1000, stdout: run.stdout };
}

/** The arguments that review one commit. */
export function reviewing(repo, head, cache, model = "none") {
  const sides = ["--repo", repo, "--base", `${head}~1`, "--head", head];
  return ["review", "--model", model, ...sides, "--cache-dir", cache, "--format", "json"];
}

/** Runs the cases in turns, so that a busy minute costs each the same. Gives the median time and the highest peak. */
export function inTurns(cases, rounds) {
  const runs = Object.keys(cases).map(() => []);
  for (let round = 0; round < rounds; round++) {
    for (const [index, run] of Object.values(cases).entries()) runs[index].push(run());
  }
  return Object.keys(cases).map((name, index) => ({
    name,
    seconds: median(runs[index].map((run) => run.seconds)),
    megabytes: Math.round(Math.max(...runs[index].map((run) => run.megabytes))),
  }));
}

/** A folder that goes when the process ends. */
export function workFolder() {
  const folder = mkdtempSync(join(tmpdir(), "codegloss-scale-"));
  process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** Writes the files and commits them, in a repository that it makes if need be. */
export function commit(repo, files) {
  for (const [path, text] of files) {
    mkdirSync(dirname(join(repo, path)), { recursive: true });
    writeFileSync(join(repo, path), text);
  }
  for (const args of [
    ["init", "--quiet"],
    ["add", "--all"],
    ["commit", "--quiet", "--message", "Change"],
  ])
    execFileSync("git", ["-C", repo, "-c", "user.name=b", "-c", "user.email=b@b.invalid", "-c", "gc.auto=0", ...args]);
}
