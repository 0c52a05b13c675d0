// Times `review --model none` against a bare parse, in a repository of 200,000 lines and in ten copies of it.
// Usage: node bench/scale/review.mjs [--rounds N] [--build FOLDER] [--no-copies] [--functions N] FOLDER_OF_SOURCES...
import { cpSync, existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { cliOf, here, inTurns, reviewing, timed, workFolder } from "./cpu.mjs";
import { makeRepository } from "./repository.mjs";

const { values, positionals: folders } = parseArgs({
  options: {
    rounds: { type: "string", default: "3" },
    build: { type: "string" },
    "no-copies": { type: "boolean" },
    functions: { type: "string", default: "20" },
  },
  allowPositionals: true,
});
const work = workFolder();
const [small, large, cache] = ["small", "large", "cache"].map((name) => join(work, name));
const functions = Number(values.functions);
await makeRepository(small, folders, 1, functions);
if (!values["no-copies"]) await makeRepository(large, folders, 10, functions);

function review(repo, head, folder) {
  const run = timed([cliOf(values.build), ...reviewing(repo, head, folder)]);
  if (JSON.parse(run.stdout).changes.length !== functions) throw new Error(`Not ${functions} changes in ${repo}.`);
  return run;
}

function cold(head) {
  rmSync(cache, { recursive: true, force: true });
  return review(small, head, cache);
}

/** With the cache as the review of the commit before left it. */
function afterAnother(repo) {
  const warmed = `${repo}-cache`;
  if (!existsSync(warmed)) review(repo, "HEAD~1", warmed);
  rmSync(cache, { recursive: true, force: true });
  cpSync(warmed, cache, { recursive: true });
  return review(repo, "HEAD", cache);
}

const cases = {
  "bare parse": () => timed([here("parse.mjs"), small]),
  "an empty cache, the first commit": () => cold("HEAD~1"),
  "an empty cache": () => cold("HEAD"),
  "the same change again": () => review(small, "HEAD", cache),
  "after another change": () => afterAnother(small),
  ...(!values["no-copies"] && { "after another change, in ten copies": () => afterAnother(large) }),
};
const results = inTurns(cases, Number(values.rounds));
const [bare, , , , one, ten] = results;
for (const { name, seconds, megabytes } of results)
  console.log(`${name}: ${seconds.toFixed(2)} s, ${(seconds / bare.seconds).toFixed(2)} bare parses, ${megabytes} MB`);
if (ten) console.log(`ten copies against one: ${(ten.seconds / one.seconds).toFixed(2)}`);
