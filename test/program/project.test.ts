import { readdirSync } from "node:fs";
import { expect, test } from "@jest/globals";
import fc from "fast-check";
import { defaultConfig } from "../../src/config/schema.js";
import { commitSnapshot } from "../../src/git/snapshot.js";
import { languages } from "../../src/languages/index.js";
import { packagePath } from "../../src/package-files.js";
import { prospectsIn } from "../../src/program/catalogue/prospects.js";
import { flowOf } from "../../src/program/flow/index.js";
import { openPacks, openProject } from "../../src/program/open.js";
import { namesOf } from "../../src/program/program.js";
import { yieldTester } from "../../src/program/yields.js";
import { classifierFor } from "../../src/sources/classify.js";
import { temporaryRepository } from "../support/repository.js";

async function opener(files) {
  const { dir, commit } = temporaryRepository();
  const snapshot = await commitSnapshot(dir, commit(files));
  const classifier = await classifierFor(snapshot, defaultConfig);
  return (packs?) => openProject(snapshot, classifier, [], packs);
}

test("each query gets the same answer in any order, even where it runs into its limit", async () => {
  const main = 'source("setup.R")\nfit <- lm(y ~ x, load_rows())\n';
  const setup = 'library(dplyr)\nload_rows <- function() read.csv("a.csv")\n';
  const many = Array.from({ length: 310 }, (_, index) => [`many/${index}.R`, `x${index} <- 1\n`]);
  const open = await opener({ "main.R": main, "setup.R": setup, ...Object.fromEntries(many) });
  const entry = (project) => project.filesAt("main.R")[0];
  const reads = (project) => flowOf(entry(project), project).accesses.map(({ text }) => text);
  const queries = [
    (project) => reads(project.anew()),
    (project) => reads(project.anew(main.length)),
    (project) => {
      const short = project.anew(main.length);
      return namesOf(entry(short), short).meaningOf("mutate");
    },
    (project) => project.pathsIn("many").flatMap(project.anew().filesAt).length,
    (project) => ["setup.R", "main.R"].flatMap(project.anew(setup.length).summariesAt).map(({ path }) => path),
  ];
  const expected = [["a.csv"], [], { library: "dplyr", name: "mutate", isSure: true }, 300, ["setup.R"]];
  const packs = await openPacks(undefined);
  const orders = fc.shuffledSubarray([...queries.keys()], { minLength: queries.length });
  await fc.assert(
    fc.asyncProperty(orders, fc.boolean(), async (order, isCached) => {
      const project = await open(isCached ? packs : undefined);
      for (const at of order) expect(queries[at](project)).toEqual(expected[at]);
    }),
    { numRuns: 15, seed: 1 },
  );
});

const LIBRARY = {
  DESCRIPTION: "Package: lab\n",
  "R/save.R":
    'keep <- function(d) write.csv(d, "a.csv")\n`%to%` <- function(d, p) saveRDS(d, p)\ntwice <- function(x) x * 2\n',
  "lab/__init__.py": "from .out import keep\n",
  "lab/out.py": 'def keep(d):\n    d.to_csv("a.csv")\n\ndef twice(x):\n    return x * 2\n',
};

test.each([
  ["R/a.R", "f <- function(d) keep(d)\nx <- twice(2)", false],
  ["R/a.R", "f <- function(d) keep(d)\nf(d)", true],
  ["R/a.R", 'd %to% "a.rds"', true],
  ["R/a.R", 'f <- function(d) keep(d)\nget("f")(d)', true],
  ["R/a.R", "fit <- stats::lm\nfit(y ~ x, d)", true],
  ["a.py", "from lab import keep\nfrom lab.out import twice\nx = twice(2)\ndef f(d):\n    keep(d)", false],
  ["a.py", "from lab import keep as store\nstore(d)", true],
  ["a.py", "import lab.out\nlab.out.keep(d)", true],
  ["a.py", "from lab import out as o\no.keep(d)", true],
  ["a.py", "from lab.out import *\nkeep(d)", true],
  ["a.py", "from lab.out import keep\ndef f(d, keep=keep):\n    keep(d)\nf(d)", true],
  ["a.py", "from seaborn import histplot as h\nh(d)", true],
  ["a.py", 'open("a.txt", "w")', true],
])("the summaries tell whether following %s with %j finds anything", async (path, code, yields) => {
  const project = await (await opener({ ...LIBRARY, [path]: `${code}\n` }))();
  const { results, accesses } = flowOf(project.filesAt(path)[0], project, { enters: () => true });
  expect(yieldTester(project, false)(project.summariesAt(path)[0])).toBe(yields);
  if (!yields) expect([...results, ...accesses]).toEqual([]);
});

test.each(languages)("in $name, a name alone gives away all that a listed function does", ({ name, program }) => {
  const { library, prospectsOf } = program.catalogue;
  const missed = readdirSync(packagePath("src/languages", name, "catalogue/generated")).flatMap((file) => {
    const { listing, entry } = library(file.replace(/\.json$/, ""));
    return Object.keys(listing().exports).filter((key) => {
      if (key.includes(" ")) return false;
      const byName = prospectsOf(name === "r" ? key : key.replace(/.*[.#]/, ""));
      return Object.entries(prospectsIn(entry(key))).some(([deed, does]) => does && !byName[deed]);
    });
  });
  // Each is another name for a described function. Add it to that function's key.
  expect(missed).toEqual([]);
});
