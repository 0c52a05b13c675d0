// What a review's shots lose in a large repository, where they come from the nearest files and not from all of them.
// Usage: node bench/shots/neighbours.mjs CACHE_DIR CLONE...
import { basename } from "node:path";
import { openCache } from "../../dist/src/cache/store.js";
import { defaultConfig as config } from "../../dist/src/config/schema.js";
import { repositoryCorpora, sampled } from "../../dist/src/eval/corpus.js";
import { meanOf } from "../../dist/src/eval/interval.js";
import { retrievalScores, retrieve } from "../../dist/src/eval/retrieve.js";
import { commitSnapshot } from "../../dist/src/git/snapshot.js";
import { groupBy } from "../../dist/src/sets.js";
import { shotFinder } from "../../dist/src/shots/index.js";
import { classifierFor } from "../../dist/src/sources/classify.js";
import { readSources } from "../../dist/src/sources/read.js";

const [root, ...clones] = process.argv.slice(2);
console.log("repository\titems\tall files\tas a review");
for (const clone of clones) {
  const snapshot = await commitSnapshot(clone, "HEAD");
  const classifier = await classifierFor(snapshot, config);
  const options = { config, classifier, cache: openCache({ root, repository: basename(clone) }) };
  const whole = await retrieve(sampled(await repositoryCorpora(snapshot, options), 500), "blend", options);
  const [find, near] = [shotFinder(snapshot, options), new Map()];
  const byPath = groupBy(whole.keys(), ({ path }) => path);
  const entries = [...byPath.keys()].map((path) => snapshot.entries.get(path));
  for await (const { path, files } of readSources(snapshot, entries)) {
    for (const item of byPath.get(path)) {
      const unit = files.flatMap(({ units }) => units).find(({ startLine }) => startLine === item.startLine);
      near.set(item, await find(unit, unit));
    }
  }
  const means = [whole, near].map((picks) => meanOf(retrievalScores(picks)).toFixed(3));
  console.log([basename(clone), whole.size, ...means].join("\t"));
}
