// Prints what a review says of each real commit in commits.json, beside what plain runs showed.
// Usage: node bench/results/real.mjs --repos CLONES [--python PATH] [--rscript PATH] [COMMIT...]
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { review } from "../../dist/src/api/index.js";

const options = Object.fromEntries(["repos", "python", "rscript"].map((name) => [name, { type: "string" }]));
const { values, positionals } = parseArgs({ options, allowPositionals: true });
const commits = JSON.parse(readFileSync(new URL("commits.json", import.meta.url), "utf8"));

for (const { repository, commit, base = `${commit}^`, run, truth } of commits) {
  if (positionals.length > 0 && !positionals.includes(commit)) continue;
  const repo = join(values.repos, repository.split("/")[1]);
  // With no `run`, only the committed results are compared. An empty one is inferred.
  const { gist, results } = await review({
    ...values,
    repo,
    base,
    head: commit,
    model: "none",
    results: run !== null,
    run: run ?? [],
  });
  console.log(`${repository} ${commit}\n  Plain runs: ${truth}\n  ${results?.verdict}: ${gist}\n`);
}
