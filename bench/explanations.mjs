// Prints a model's answer for each listed change, beside the facts, as JSON lines for a reader to judge.
// Usage: node bench/explanations.mjs FOLDER_OF_CLONES MODEL [CASES.json] [K]
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { defaultCacheRoot, openCache } from "../dist/src/cache/store.js";
import { configSchema } from "../dist/src/config/schema.js";
import { chooseModel } from "../dist/src/models/choose.js";
import { modelSettingsFrom } from "../dist/src/models/settings.js";
import { completeReview } from "../dist/src/review/pipeline.js";

const [clones, spec, cases = new URL("changes.json", import.meta.url), k = "10"] = process.argv.slice(2);
const config = configSchema.parse({ maxExplanations: 100, shots: { k: Number(k) } });
const model = await chooseModel(spec, modelSettingsFrom(process.env, defaultCacheRoot()), { posting: false })();
// Read-only and empty, so that every answer is timed.
const cache = openCache({ root: defaultCacheRoot(), repository: "bench", readOnly: true });

for (const { repository, commit, id } of JSON.parse(readFileSync(cases, "utf8"))) {
  const answers = [];
  let seconds = 0;
  const timed = {
    name: model.name,
    digest: model.digest,
    contextTokens: model.contextTokens,
    countTokens: (text) => model.countTokens(text),
    close: async () => {},
    async answer(messages, maxTokens) {
      const start = performance.now();
      const answer = await model.answer(messages, maxTokens);
      seconds += (performance.now() - start) / 1000;
      answers.push(answer.text);
      return answer;
    },
  };
  const report = await completeReview({
    repo: join(clones, repository.split("/")[1]),
    base: `${commit}^`,
    head: commit,
    config,
    cache,
    openModel: async () => timed,
    settled: (change) => (change.id === id ? undefined : { explanation: null, withheld: null }),
  });
  const { facts, explanation, withheld } = report.changes.find((change) => change.id === id);
  const told = facts.filter((fact) => !fact.minor).map((fact) => fact.text);
  console.log(
    JSON.stringify({
      commit,
      id,
      facts: told,
      text: explanation?.text,
      withheld,
      answers,
      seconds: Math.round(seconds),
    }),
  );
}
await model.close();
