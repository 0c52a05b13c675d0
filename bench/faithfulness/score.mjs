// Counts the verdicts on a run's explanations, each share with its 95% Wilson interval.
// Usage: node bench/faithfulness/score.mjs VERDICTS.json
import { readFileSync } from "node:fs";

const { model, verdicts } = JSON.parse(readFileSync(process.argv[2], "utf8"));

function share(rows, holds) {
  const [n, z] = [rows.length, 1.96];
  const p = rows.filter(holds).length / n;
  const spread = z * Math.sqrt((p * (1 - p)) / n + z ** 2 / (4 * n ** 2));
  const [low, high] = [-spread, spread].map((by) => Math.round((100 * (p + z ** 2 / (2 * n) + by)) / (1 + z ** 2 / n)));
  return `${rows.filter(holds).length} of ${n}, ${Math.round(100 * p)}% (${low} to ${high})`;
}

const isR = ({ key }) => /\.(r|rmd)::/i.test(key);
const parts = { R: verdicts.filter(isR), Python: verdicts.filter((row) => !isR(row)), both: verdicts };
const table = Object.entries(parts).map(([name, rows]) => {
  const posted = rows.filter(({ text }) => text !== null);
  const explained = share(rows, (row) => posted.includes(row));
  return [name, { explained, main: share(posted, (row) => row.main), false: share(posted, (row) => row.false) }];
});
console.log(model);
console.table(Object.fromEntries(table));
