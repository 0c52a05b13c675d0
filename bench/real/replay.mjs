// Puts the last commits of real repositories through `review --model none`, and appends a line for each to
// OUT/rows.jsonl. A second run goes on where the first stopped. Each report is kept beside it, as JSON and as text.
// Usage: node bench/real/replay.mjs --out DIR [--commits 200] [--limit SECONDS] [--only REGEX] [--again] REPOSITORY...
import { execFileSync, fork } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, mkdirSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { rowsIn, summaryOf } from "./replay-rows.mjs";

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    out: { type: "string" },
    commits: { type: "string", default: "200" },
    limit: { type: "string", default: "120" },
    only: { type: "string", default: "" },
    again: { type: "boolean" },
  },
});
const out = resolve(flags.out);
mkdirSync(out, { recursive: true });

/** Without merges, whose changes are replayed in the commits that they bring. */
function commitsOf(repo) {
  const git = (...args) => execFileSync("git", ["-C", repo, ...args], { encoding: "utf8", input: "" }).trim();
  const emptyTree = git("hash-object", "-t", "tree", "--stdin");
  return git("rev-list", "--parents", "--no-merges", `--max-count=${flags.commits}`, "HEAD")
    .split("\n")
    .map((line) => line.split(" "))
    .map(([head, base = emptyTree]) => ({ repository: basename(repo), repo: resolve(repo), base, head }));
}

// One process does every review, and is replaced only if it dies or hangs.
let reviewer;
async function reviewed(job) {
  reviewer ??= fork(new URL("replay-reviewer.mjs", import.meta.url), [out]);
  const answered = new AbortController();
  const { signal } = answered;
  const timer = setTimeout(() => reviewer.kill("SIGKILL"), flags.limit * 1000);
  reviewer.send(job);
  const outcome = await Promise.race([
    once(reviewer, "message", { signal }).then(([row]) => row),
    once(reviewer, "exit", { signal }).then(([code, cause]) => {
      const error = reviewer.killed ? `no report after ${flags.limit} s` : `the process ended: ${cause ?? code}`;
      reviewer = undefined;
      return { error };
    }),
  ]);
  clearTimeout(timer);
  answered.abort();
  return outcome;
}

const done = new Set(flags.again ? [] : rowsIn(out).flatMap(({ head, error }) => (error ? [] : [head])));
for (const job of positionals.flatMap(commitsOf)) {
  const { repository, head } = job;
  if (done.has(head) || !new RegExp(flags.only).test(`${repository} ${head}`)) continue;
  appendFileSync(join(out, "rows.jsonl"), `${JSON.stringify({ repository, head, ...(await reviewed(job)) })}\n`);
}
reviewer?.kill();
console.log(summaryOf(rowsIn(out)));
process.exitCode = rowsIn(out).some(({ error }) => error) ? 1 : 0;
