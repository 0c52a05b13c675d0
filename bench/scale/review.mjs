// Times `review --model none` against a bare parse, in a repository of 200,000 lines and in ten copies of it.
// Usage: node bench/scale/review.mjs FOLDER_OF_SOURCES...
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { measure, median } from "../measure.mjs";
import { makeRepository } from "./repository.mjs";

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const work = mkdtempSync(join(tmpdir(), "codegloss-scale-"));
const [small, large, cache] = ["small", "large", "cache"].map((name) => join(work, name));
await makeRepository(small, process.argv.slice(2), 1);
await makeRepository(large, process.argv.slice(2), 10);

async function review(repo, head, { cold }) {
  if (cold) rmSync(cache, { recursive: true, force: true });
  const flags = ["--repo", repo, "--base", `${head}~1`, "--head", head, "--cache-dir", cache, "--format", "json"];
  const run = await measure("node", [here("../../dist/src/cli/main.js"), "review", "--model", "none", ...flags]);
  if (run.status !== 0 || JSON.parse(run.stdout).changes.length !== 20)
    throw new Error(`Not 20 changes. ${run.stderr}`);
  return run;
}

const cases = {
  "bare parse": () => measure("node", [here("parse.mjs"), small]),
  cold: () => review(small, "HEAD", { cold: true }),
  "warm, the same change": () => review(small, "HEAD", { cold: false }),
  "warm, after another change": async () => {
    await review(small, "HEAD~1", { cold: true });
    return review(small, "HEAD", { cold: false });
  },
  "cold, ten copies": () => review(large, "HEAD", { cold: true }),
};
const runs = Object.keys(cases).map(() => []);
for (let round = 0; round < 3; round++) {
  for (const [index, run] of Object.values(cases).entries()) runs[index].push(await run());
}
const seconds = runs.map((own) => median(own.map((run) => run.seconds)));
for (const [index, name] of Object.keys(cases).entries()) {
  const peak = Math.max(...runs[index].map((run) => run.megabytes));
  const ratio = seconds[index] / seconds[0];
  console.log(`${name}: ${seconds[index].toFixed(2)} s, ${ratio.toFixed(2)} bare parses, ${Math.round(peak)} MB`);
}
rmSync(work, { recursive: true });
