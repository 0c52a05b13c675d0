// Counts the judges' verdicts for two builds, given in the order that `sheet.mjs` had them.
// Usage: node bench/reading/score.mjs COMMITS.json VERDICTS.json REVIEWS OTHER_REVIEWS
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { isInOrder, numbered } from "./pages.mjs";

const [commits, verdicts] = process.argv.slice(2, 4).map((path) => JSON.parse(readFileSync(path, "utf8")));
const sum = (rows, of) => rows.reduce((total, row) => total + of(row), 0);
const share = (part, whole) => `${part} of ${whole} (${((100 * part) / whole).toFixed(1)}%)`;
const quicker = (rows) => share(rows.filter((row) => row.quicker).length, rows.length);

for (const [at, folder] of process.argv.slice(4).entries()) {
  const rows = commits.map((one) => ({
    ...one,
    ...verdicts[one.commit][isInOrder(one.commit) === (at === 0) ? "A" : "B"],
    ...numbered(readFileSync(join(folder, `${one.commit}.txt`), "utf8")),
  }));
  const flagged = (field, among) =>
    share(
      sum(rows, (row) => row[field].length),
      sum(rows, (row) => row[among]),
    );
  console.log(folder, {
    quicker: quicker(rows),
    analysis: quicker(rows.filter(({ kind }) => kind === "analysis")),
    r: quicker(rows.filter(({ language }) => language === "r")),
    noise: flagged("noise", "bullets"),
    resented: flagged("resented", "comments"),
    false: sum(rows, (row) => row.false.length),
  });
}
