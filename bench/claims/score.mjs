// Counts what came of each run of `run.mjs`.
// Usage: node bench/claims/score.mjs RUN.jsonl...
import { readFileSync } from "node:fs";
import { basename } from "node:path";

const table = process.argv.slice(2).map((path) => {
  const rows = readFileSync(path, "utf8").trim().split("\n").map(JSON.parse);
  const count = (holds) => rows.filter(holds).length;
  const asked = rows.filter(({ answers }) => answers.length > 0);
  const seconds = asked.map(({ answers }) => answers.reduce((total, answer) => total + answer.seconds, 0));
  const figures = {
    functions: rows.length,
    asked: asked.length,
    explained: count(({ explanation }) => explanation),
    adds: count(({ explanation }) => explanation?.adds),
    // A second answer is a choice among the notes, which is asked for if the first used none.
    byChoice: count(({ explanation, answers }) => explanation?.adds && answers.length > 1),
    inOwnWords: count(({ explanation }) => explanation && explanation.text !== explanation.adds),
    medianSeconds: Number(seconds.toSorted((a, b) => a - b)[seconds.length >> 1].toFixed(1)),
  };
  return [basename(path, ".jsonl"), figures];
});
console.table(Object.fromEntries(table));
