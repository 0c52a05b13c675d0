// Asks a model about the first modified functions of each commit, as a review would, and adds a JSON line for each to
// OUT. A run goes on where the file ends.
// Usage: node bench/claims/run.mjs --repos CLONES --model MODEL --out OUT [--shots JSON] [--most N] COMMITS.json
import { appendFileSync, existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { defaultCacheRoot, openCache } from "../../dist/src/cache/store.js";
import { configSchema } from "../../dist/src/config/schema.js";
import { UNBACKED } from "../../dist/src/explain/outcome.js";
import { chooseModel } from "../../dist/src/models/choose.js";
import { modelSettingsFrom } from "../../dist/src/models/settings.js";
import { completeReview } from "../../dist/src/review/pipeline.js";
import { isTold } from "../../dist/src/review/placement.js";

const MOST_PER_COMMIT = 2;
const text = (fallback) => ({ type: "string", default: fallback });
const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: { repos: text(), out: text(), model: text(), shots: text("{}"), most: text("1000") },
});
const config = configSchema.parse({ maxExplanations: 100, docs: { suggest: false }, shots: JSON.parse(flags.shots) });
// With no earlier answers in the cache, each passes through here.
const scratch = mkdtempSync(join(tmpdir(), "claims-"));
const model = await chooseModel(flags.model, modelSettingsFrom(process.env, defaultCacheRoot()), { posting: false })();
const done = existsSync(flags.out) ? readFileSync(flags.out, "utf8").split("\n").filter(Boolean).map(JSON.parse) : [];

function reviewOf({ repository, commit }, wanted, answers) {
  const answer = async (...request) => {
    const start = performance.now();
    const reply = await model.answer(...request);
    answers.push({ text: reply.text, seconds: Math.round(performance.now() - start) / 1000 });
    return reply;
  };
  return completeReview({
    repo: join(flags.repos, repository.split("/")[1]),
    base: `${commit}^`,
    head: commit,
    config,
    cache: openCache({ root: scratch, repository }),
    openModel: wanted ? async () => ({ ...model, answer, close: async () => {} }) : null,
    settled: ({ id }) => (id === wanted ? undefined : { explanation: null, withheld: UNBACKED }),
  });
}

for (const one of JSON.parse(readFileSync(positionals[0], "utf8"))) {
  if (done.length >= Number(flags.most)) break;
  const modified = (await reviewOf(one)).changes.filter(
    (change) => change.kind === "function" && change.status === "modified" && isTold(change) && !change.sameAs,
  );
  for (const { id } of modified.slice(0, MOST_PER_COMMIT)) {
    if (done.some((row) => row.commit === one.commit && row.id === id)) continue;
    const answers = [];
    const { changes } = await reviewOf(one, id, answers);
    const { sentence, explanation } = changes.find((change) => change.id === id);
    done.push({ repository: one.repository, commit: one.commit, id, sentence, explanation, answers });
    appendFileSync(flags.out, `${JSON.stringify(done.at(-1))}\n`);
  }
}
await model.close();
rmSync(scratch, { recursive: true });
