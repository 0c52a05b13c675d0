// Prints each function of a run that got an explanation to show: its diff, the rule's sentence, and what the model added.
// Usage: node bench/claims/sheet.mjs CLONES RUN.jsonl
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { diffArrays } from "diff";
import { defaultConfig } from "../../dist/src/config/schema.js";
import { codeOf } from "../../dist/src/languages/units.js";
import { compare } from "../../dist/src/review/comparison.js";

const [clones, run] = process.argv.slice(2);
const rows = readFileSync(run, "utf8").trim().split("\n").map(JSON.parse);

for (const { repository, commit, id, sentence, explanation } of rows.filter((row) => row.explanation?.adds)) {
  const repo = join(clones, repository.split("/")[1]);
  const { changes } = await compare({ repo, base: `${commit}^`, head: commit, config: defaultConfig });
  const { before, after } = changes.find((change) => change.id === id);
  const diff = diffArrays(codeOf(before), codeOf(after)).flatMap(({ added, removed, value }) =>
    value.map((line) => (added ? "+" : removed ? "-" : " ") + line),
  );
  const words = [`RULE: ${sentence}`, `SHOWN: ${explanation.adds}`, `ALL THAT WAS KEPT: ${explanation.text}`];
  console.log([`=== ${commit} ${id}`, `REPOSITORY: ${repository}`, ...diff, ...words, ""].join("\n"));
}
