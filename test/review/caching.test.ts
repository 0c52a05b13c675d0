import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { buildDigest } from "../../src/cache/build.js";
import { openCache } from "../../src/cache/store.js";
import { completeReview } from "../../src/review/pipeline.js";
import { requestOf } from "../support/changes.js";
import { temporaryFolder } from "../support/repository.js";

const PASSWORD = "x9Lq2vTz81mKpw";
const BEFORE = {
  "clean.R": "clean <- function(d) d[d$age > 18, ]\n",
  "fit.R": `source("clean.R")\npassword <- "${PASSWORD}"\nfit <- lm(y ~ x, clean(read.csv("a.csv")))\n`,
  "lab/__init__.py": "from .steps import trim\n",
  "lab/steps.py": "def trim(d):\n    return d[d.age > 18]\n",
  "lab/out.py": 'def keep(d):\n    d.to_csv("trimmed.csv")\n',
  "run.py": 'import pandas as pd\nimport lab.out\nfrom lab import trim\n\nlab.out.keep(trim(pd.read_csv("a.csv")))\n',
};
const AFTER = Object.fromEntries(["clean.R", "lab/steps.py"].map((path) => [path, BEFORE[path].replace("18", "21")]));
const request = requestOf(BEFORE, AFTER);

const cacheAt = (root) => openCache({ root, repository: "test" });
const reviewWith = (root, given = request) => completeReview({ ...given, cache: cacheAt(root) });
const entriesIn = (root) =>
  readdirSync(root, { recursive: true, encoding: "utf8" }).flatMap((name) =>
    name.endsWith(".json") ? join(root, name) : [],
  );

async function warmed() {
  const root = temporaryFolder();
  return { root, report: await reviewWith(root) };
}

test("a warm review gives the report of a cold one, and summarises nothing again", async () => {
  const { root, report } = await warmed();
  expect(report.changes.map(({ affects }) => affects)).toEqual([["fit"], ["trimmed.csv"]]);
  expect(entriesIn(root).join()).toMatch(/summaries.*words/);
  const written = [];
  const cache = { ...cacheAt(root), set: async (kind) => void written.push(kind) };
  expect([await completeReview({ ...request, cache }), written]).toEqual([report, []]);
});

test.each([
  ["cut short", (text) => text.slice(0, text.length >> 1)],
  ["emptied", () => ""],
  ["changed into other valid JSON", (text) => text.replaceAll("true", "false").replaceAll("trim", "trom")],
])("a cache whose entries were %s gives the same report", async (_, damaged) => {
  const { root, report } = await warmed();
  for (const path of entriesIn(root)) writeFileSync(path, damaged(readFileSync(path, "utf8")));
  expect(await reviewWith(root)).toEqual(report);
});

test("a cache of other contents at the same paths gives the same report", async () => {
  const { report } = await warmed();
  const root = temporaryFolder();
  const idle = { "fit.R": 'source("clean.R")\n', "run.py": "from lab import trim\n", "lab/out.py": "keep = 1\n" };
  await reviewWith(root, requestOf({ ...BEFORE, ...idle }, AFTER));
  expect(await reviewWith(root)).toEqual(report);
});

test("what another build cached is not read, and nor is a summary of another shape", async () => {
  const { root, report } = await warmed();
  const anything: any = { parse: (value) => value };
  const pack = await cacheAt(root).get<string[]>("summaries", buildDigest(), anything);
  const holding = (text) => pack.map((item, at) => (at % 2 === 0 ? item : text));
  for (const [build, text] of [
    ["another build", "[]"],
    [buildDigest(), '[{"language":"r"}]'],
  ]) {
    const other = temporaryFolder();
    await cacheAt(other).set("summaries", build, holding(text));
    expect(await reviewWith(other)).toEqual(report);
  }
});

test("the cache holds no credential of a file that it summarised", async () => {
  const { root } = await warmed();
  const stored = entriesIn(root).map((path) => readFileSync(path, "utf8"));
  expect(stored.join()).toContain("password");
  expect(stored.join()).not.toContain(PASSWORD);
});
