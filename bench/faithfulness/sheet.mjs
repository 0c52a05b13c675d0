// Prints each change's diff, its labelled points and the given runs' explanations, for a reader to judge.
// Usage: node bench/faithfulness/sheet.mjs CLONES dev|test [RUN.jsonl...]
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { diffArrays } from "diff";
import { defaultConfig } from "../../dist/src/config/schema.js";
import { codeOf } from "../../dist/src/languages/units.js";
import { compare } from "../../dist/src/review/comparison.js";
import { changesOf } from "./changes.mjs";

const [clones, part, ...paths] = process.argv.slice(2);
const runs = paths.map((path) => readFileSync(path, "utf8").trim().split("\n").map(JSON.parse));

for (const { repository, commit, id, key, main, points } of changesOf(part)) {
  const repo = join(clones, repository.split("/")[1]);
  const { changes } = await compare({ repo, base: `${commit}^`, head: commit, config: defaultConfig });
  const { before, after } = changes.find((change) => change.id === id);
  const diff = diffArrays(codeOf(before), codeOf(after)).flatMap(({ added, removed, value }) =>
    value.map((line) => (added ? "+" : removed ? "-" : " ") + line),
  );
  const answers = runs.map((rows, run) => `RUN ${run + 1}: ${rows.find((row) => row.key === key)?.text ?? "(none)"}`);
  console.log([`=== ${key}`, ...diff, `MAIN: ${main}`, ...points.map((p) => `ALSO: ${p}`), ...answers, ""].join("\n"));
}
