import { expect, test } from "@jest/globals";
import { openCache } from "../../src/cache/store.js";
import { changedFiles } from "../../src/changes/files.js";
import { matchUnits } from "../../src/changes/match.js";
import { defaultConfig } from "../../src/config/schema.js";
import { introducedBy } from "../../src/docstrings/introduced.js";
import { classifierFor } from "../../src/sources/classify.js";
import { findingsIn, PACKAGE, roxygen, snapshotOf } from "../support/docs.js";
import { versions } from "../support/examples.js";
import { temporaryFolder } from "../support/repository.js";

async function introduced(files) {
  const [baseFiles, head] = versions(files).map(snapshotOf);
  const classifier = await classifierFor(baseFiles, defaultConfig);
  const { pairs } = await changedFiles(baseFiles, head, classifier);
  const changes = matchUnits(pairs);
  const read = [];
  const headFiles = {
    ...head,
    read: (entries) => read.push(...entries.map(({ path }) => path)) >= 0 && head.read(entries),
  };
  const services: any = { openModel: null, cache: openCache({ root: temporaryFolder(), repository: "test" }) };
  return {
    ...(await introducedBy({ changes, pairs, baseFiles, headFiles, classifier }, defaultConfig, services)),
    read,
  };
}

const heir = (definition) => ({
  ...PACKAGE,
  "R/f.R": roxygen(["It takes 18 at least", "@inheritParams g"], definition),
  "R/g.R": roxygen(["Its parent", "@param a One."], "g <- function(a) a"),
});

test("an edit to an R function's body finds its old number, and reads no other file", async () => {
  const { findings, read } = await introduced(heir("f <- function(a) a >= «18¦21»"));
  expect(findings).toMatchObject([{ text: expect.stringContaining("Still says `18`"), mended: true }]);
  expect(new Set(read)).toEqual(new Set(["R/f.R"]));
});

test("an edit to its signature is held against the pages that it inherits from", async () => {
  const { findings } = await introduced(heir("f <- function(a«¦, b») a >= 18"));
  expect(findings.map(({ text }) => text)).toEqual(["Does not document `b`"]);
});

test("a change that only adds to a file is not blamed for what was stale in it", async () => {
  const stale = roxygen(["It", "@param gone One.", "@param a Two."], "f <- function(a) a");
  expect((await introduced({ "a.R": `${stale}«¦g <- function() 1\n»` })).findings).toEqual([]);
});

test("past a review's limit, stale documentation is listed and not mended", async () => {
  // Each fault of one function takes a parse of its own.
  const names = [..."abcdef"];
  const stale = roxygen(
    ["It", ...names.map((name) => `@param ${name} Defaults to 2.`)],
    `f <- function(${names.map((name) => `${name} = «2¦3»`).join(", ")}) a`,
  );
  const { findings } = await introduced({ "a.R": `${stale}x <- "${"x".repeat(990_000)}"\n` });
  expect(findings.map(({ obstacle }) => obstacle)).toEqual([
    ...Array(5).fill(null),
    "it is past a review's limit on fixes",
  ]);
});

test("a line of data in a comment is not searched for an old number", async () => {
  const [base, head] = versions({ "a.R": `# ${"18 ".repeat(5000)}\nkept <- age >= «18¦21»\n` });
  expect(await findingsIn(head, { base })).toEqual([]);
});
