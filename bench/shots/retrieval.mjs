// Scores each strategy's retrieval on the HEAD of each clone, and the blend's paired gain over all of them together.
// Usage: node bench/shots/retrieval.mjs CACHE_DIR STRATEGY,... CLONE...
import { basename } from "node:path";
import { openCache } from "../../dist/src/cache/store.js";
import { defaultConfig as config } from "../../dist/src/config/schema.js";
import { repositoryCorpora } from "../../dist/src/eval/corpus.js";
import { meanOf, pairedGain } from "../../dist/src/eval/interval.js";
import { retrievalScores, retrieve } from "../../dist/src/eval/retrieve.js";
import { commitSnapshot } from "../../dist/src/git/snapshot.js";
import { chooseEmbedder } from "../../dist/src/models/embedder.js";
import { modelSettingsFrom } from "../../dist/src/models/settings.js";

const [root, names, ...clones] = process.argv.slice(2);
const strategies = names.split(",");
const openEmbedder = chooseEmbedder(modelSettingsFrom(process.env, root));
const all = Object.fromEntries(strategies.map((strategy) => [strategy, []]));
const row = (name, scores) => {
  const means = strategies.map((strategy) => meanOf(scores[strategy]).toFixed(3));
  console.log([name, scores[strategies[0]].length, ...means].join("\t"));
};

console.log(["repository", "items", ...strategies].join("\t"));
for (const clone of clones) {
  const options = { config, openEmbedder, cache: openCache({ root, repository: basename(clone) }) };
  const corpora = await repositoryCorpora(await commitSnapshot(clone, "HEAD"), options);
  const scores = {};
  for (const strategy of strategies) {
    scores[strategy] = retrievalScores(await retrieve(corpora, strategy, options));
    all[strategy].push(...scores[strategy]);
  }
  row(basename(clone), scores);
}
row("all", all);
for (const other of strategies.filter((strategy) => strategy !== "blend")) {
  const share = (gain) => `${((100 * gain) / meanOf(all[other])).toFixed(1)}%`;
  const { mean, low, high } = pairedGain(all.blend, all[other]);
  console.log(`blend over ${other}: ${share(mean)} (${share(low)} to ${share(high)})`);
}
