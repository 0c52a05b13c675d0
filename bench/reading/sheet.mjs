// Prints each commit's main point, its diff, and two builds' reviews in an order that its hash fixes.
// Usage: node bench/reading/sheet.mjs COMMITS.json DIFFS REVIEWS OTHER_REVIEWS
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { isInOrder, numbered } from "./pages.mjs";

const [commits, diffs, ...builds] = process.argv.slice(2);

for (const { commit, point } of JSON.parse(readFileSync(commits, "utf8"))) {
  const read = (folder) => readFileSync(join(folder, `${commit}.txt`), "utf8");
  const [a, b] = (isInOrder(commit) ? builds : builds.toReversed()).map((folder) => numbered(read(folder)).text);
  const parts = [`======== ${commit}`, `MAIN POINT: ${point}`, "#### DIFF", read(diffs)];
  console.log([...parts, "#### REPORT A", a, "#### REPORT B", b, ""].join("\n"));
}
