import { expect, test } from "@jest/globals";
import { reviewOf } from "./support.js";

const R = (name) => `d <- filter(raw, age > 18)\nwrite_csv(d, "${name}")`;

async function outputFacts(script, text, before, after) {
  const { changes } = await reviewOf(
    { [script]: text, ...before },
    { [script]: text.replaceAll("18", "21"), ...after },
  );
  return changes.flatMap((change) => change.facts.filter(({ kind }) => kind === "output").map((fact) => fact.text));
}

test.each([
  [
    "rows and columns",
    "t.csv",
    "a,b\n1,2\n3,4\n",
    "a,b,c\n1,2,3\n",
    "changed too: 2 rows × 2 columns → 1 row × 3 columns",
  ],
  [
    "quoted commas and line ends",
    "t.csv",
    'a,b\r\n"x,\ny",2\r\n',
    "a,b\r\n",
    "changed too: 1 row × 2 columns → 0 rows × 2 columns",
  ],
  ["tabs", "t.tsv", "a,1\tb\n1\t2", "a,1\tb\n1\t3", "changed too, and still has 1 row × 2 columns"],
  ["semicolons", "t.csv", "a;b\n1,5;2", "a;b\n1,6;2", "changed too, and still has 1 row × 2 columns"],
  ["no size for a malformed table", "t.csv", "a\n1", 'a\n"1', "changed too"],
  ["no size for an LFS pointer", "t.csv", "a\n1", "version https://git-lfs.github.com/spec/v1\noid x", "changed too"],
  ["that it may be stale", "t.csv", "a\n1", "a\n1", "is committed and did not change, so it may be out of date"],
])("a committed output is told by %s", async (_, name, before, after, expected) => {
  const path = `study/${name}`;
  expect(await outputFacts("study/a.R", R(name), { [path]: before }, { [path]: after })).toEqual([
    `Output \`${path}\` ${expected}`,
  ]);
});

test("a table written without a header counts every line", async () => {
  const facts = await outputFacts("a.py", "d.head(18).to_csv('t.csv', header=False)", {}, { "t.csv": "1\n2\n" });
  expect(facts).toEqual(["Output `t.csv` is new: 2 rows × 1 column"]);
});

test("an output is told once, however many changes feed it", async () => {
  expect(await outputFacts("a.R", `raw <- head(all, 18)\n${R("t.csv")}`, { "t.csv": "a\n1" }, {})).toHaveLength(1);
});

test.each([
  ["is not committed", R("t.csv"), {}],
  ["the change does not feed", 'x <- 18\nwrite_csv(d, "t.csv")', { "t.csv": "a\n1" }],
  [
    "only shares its name with one in an unknown folder",
    'write_csv(head(d, 18), file.path(out, "t.csv"))',
    { "raw/t.csv": "a\n1" },
  ],
  ["is only read", 'd <- read_csv("t.csv", n_max = 18)', { "t.csv": "a\n1" }],
])("nothing is said of a table that %s", async (_, text, files) => {
  expect(await outputFacts("a.R", text, files, {})).toEqual([]);
});

const KEPT = 'd <- filter(raw, age > 18)\nwrite_csv(d, "t.csv")';

test.each([
  ["a renamed variable", KEPT.replace(/\bd\b/g, "adults"), 0],
  ["a value drawn out into a variable", `least <- 18\n${KEPT.replace("18", "least")}`, 0],
  [
    "a step drawn out into a helper",
    `keep <- function(x) filter(x, age > 18)\n${KEPT.replace(/filter.*/, "keep(raw)")}`,
    0,
  ],
  ["an argument that is now named", KEPT.replace('"t', 'file = "t'), 0],
  ["a value that changed as it was drawn out", `least <- 21\n${KEPT.replace("18", "least")}`, 1],
  ["another column in the filter", KEPT.replace("age", "years"), 1],
])("whether an unchanged table may be out of date, after %s", async (_, after, warnings) => {
  const { changes } = await reviewOf({ "a.R": KEPT, "t.csv": "a\n1" }, { "a.R": after });
  expect(changes.flatMap(({ facts }) => facts.filter(({ kind }) => kind === "output"))).toHaveLength(warnings);
});
