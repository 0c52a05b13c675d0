// Writes what a review would post for each labelled change, as JSON lines for `sheet.mjs`. Answers are cached, so an
// interrupted run goes on where it stopped.
import { appendFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { defaultCacheRoot, openCache } from "../../dist/src/cache/store.js";
import { configSchema } from "../../dist/src/config/schema.js";
import { chooseModel } from "../../dist/src/models/choose.js";
import { modelSettingsFrom } from "../../dist/src/models/settings.js";
import { completeReview } from "../../dist/src/review/pipeline.js";
import { changesOf } from "./changes.mjs";

const text = (fallback) => ({ type: "string", default: fallback });
const { values: flags } = parseArgs({
  options: {
    repos: text(),
    out: text(),
    model: text(),
    part: text("dev"),
    shots: text(JSON.stringify({ forEdits: 0 })),
    "cache-dir": text(defaultCacheRoot()),
  },
});
const config = configSchema.parse({
  prose: "free",
  maxExplanations: 100,
  docs: { suggest: false },
  shots: JSON.parse(flags.shots),
});
const root = flags["cache-dir"];
const model = await chooseModel(flags.model, modelSettingsFrom(process.env, root), { posting: false })?.();

writeFileSync(flags.out, "");
for (const { repository, commit, id, key } of changesOf(flags.part)) {
  const asked = [];
  const answer = async (messages, ...rest) => {
    const start = performance.now();
    const reply = await model.answer(messages, ...rest);
    asked.push({ answer: reply.text, seconds: Math.round(performance.now() - start) / 1000 });
    return reply;
  };
  const review = (wanted) =>
    completeReview({
      repo: join(flags.repos, repository.split("/")[1]),
      base: `${commit}^`,
      head: commit,
      config,
      cache: openCache({ root, repository }),
      openModel: wanted && model ? async () => ({ ...model, answer, close: async () => {} }) : null,
      settled: (change) => (change.id === wanted ? undefined : { explanation: null, withheld: null }),
    });
  // A change that repeats another is told by that one's comment.
  const lead = (await review()).changes.find((change) => change.id === id).sameAs ?? id;
  const { facts, explanation, withheld, placement } = (await review(lead)).changes.find((change) => change.id === lead);
  const told = facts.filter((fact) => !fact.minor).map((fact) => fact.text);
  const row = { key, lead, placement, facts: told, text: explanation?.text ?? null, withheld, asked };
  appendFileSync(flags.out, `${JSON.stringify(row)}\n`);
}
await model?.close();
