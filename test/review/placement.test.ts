import { expect, test } from "@jest/globals";
import { changesOf, reviewOf, scriptedModel } from "../support/changes.js";

const many = (n, body) => Array.from({ length: n }, (_, i) => `f${i} <- function(x) {\n  ${body(i)}\n}\n`).join("");
const placements = (changes) => changes.map((change) => change.placement);

test("the same edit in several places is one comment and one model call, and every unit is listed", async () => {
  const model = scriptedModel(["It now sorts `x` first."]);
  const { changes } = await reviewOf(
    { "a.R": many(4, (i) => `g${i}(x)`) },
    { "a.R": many(4, (i) => `x <- sort(x)\n  g${i}(x)`) },
    { model },
  );
  expect(placements(changes)).toEqual(["inline", "grouped", "grouped", "grouped"]);
  expect(changes.slice(1).map((change) => change.sameAs)).toEqual(Array(3).fill(changes[0].id));
  expect(model.prompts).toHaveLength(1);
});

test("one number changed in unrelated places is not the same edit", async () => {
  const changes = await changesOf(
    "a.R",
    many(2, (i) => `g${i}(x, 1)`),
    many(2, (i) => `g${i}(x, 2)`),
  );
  expect(placements(changes)).toEqual(["inline", "inline"]);
});

test("comments stop at the cap, the most important first, and the rest is still explained", async () => {
  const model = scriptedModel(["It now scales `x` otherwise."]);
  const { changes } = await reviewOf(
    { "a.R": `${many(12, (i) => `x * ${i}`)}last <- function(x, n = 1) x` },
    { "a.R": `${many(12, (i) => `x / ${i}`)}last <- function(x, n = 2) x` },
    { model },
  );
  expect(changes[0].name).toBe("last");
  expect(placements(changes)).toEqual([...Array(10).fill("inline"), ...Array(3).fill("summary")]);
  expect(changes.every((change) => change.explanation)).toBe(true);
});

test.each([
  ["version", "a.py", '__version__ = "0.1.0"', '__version__ = "0.1.1"'],
  ["version", "setup.py", 'setup(name="a", version="1.0")', 'setup(name="a", version="1.1")'],
  ["annotations", "a.py", "def f(x, y=1):\n  z = x", "def f(x: int, y: int = 1) -> None:\n  z: int = x"],
  ["imports", "a.py", "from a import f\n__all__ = ['f']", "from b import f, g\n__all__ = ['f', 'g']"],
  ["imports", "a.R", "library(a)", "library(a)\nsuppressMessages(library(b))"],
  ["private", "a.py", "def _f(): pass", ""],
])("%s in %s is housekeeping", async (chore, path, before, after) => {
  expect(await changesOf(path, before, after)).toMatchObject([{ placement: "housekeeping", chore }]);
});

test("calls that follow a rename are housekeeping", async () => {
  const text = (name) => `${name} <- function(x) x + 1\ng <- function() ${name}(2)`;
  expect((await changesOf("a.R", text("old"), text("new"))).map((change) => change.chore)).toEqual([
    "renamed",
    "names",
  ]);
});

test("a renamed variable gets a line in the summary, not a comment", async () => {
  expect(placements(await changesOf("a.R", "f <- function() { a <- 1; a }", "f <- function() { b <- 1; b }"))).toEqual([
    "housekeeping",
  ]);
});

test("new code gets a comment only once there is an explanation to put in it", async () => {
  const files = [{}, { "a.R": "f <- function(x, k) {\n  y <- x[!is.na(x)]\n  mean(y) / k\n}" }];
  expect(placements((await reviewOf(...files)).changes)).toEqual(["summary"]);
  expect(placements((await reviewOf(...files, { model: scriptedModel(["Averages `x`."]) })).changes)).toEqual([
    "inline",
  ]);
});

test.each(["tests/testthat/test-a.R", "pkg/test_a.py", "checks/a.py"])("%s is listed, not explained", async (path) => {
  const model = scriptedModel(["Never asked."]);
  const { changes } = await reviewOf(
    { [path]: "check(1)" },
    { [path]: "check(2)" },
    { model, config: { tests: ["checks/"] } },
  );
  expect(changes).toMatchObject([{ placement: "test", status: "modified", explanation: null }]);
  expect(model.prompts).toEqual([]);
});

test.each([
  [
    "a filter that a model depends on",
    "d <- read.csv(f)\n",
    "adults <- d[d$a > 1, ]\n",
    "fit <- lm(y ~ x, adults)\n",
    "inline",
  ],
  ["a filter that nothing uses", "d <- read.csv(f)\n", "adults <- d[d$a > 1, ]\n", "fit <- lm(y ~ x, d)\n", "summary"],
  ["an absolute path", "", 'setwd("/home/lab")\n', "fit <- lm(y ~ x, d)\n", "inline"],
])("with no model, one new line with %s is told in its place", async (_, above, line, below, placement) => {
  const { changes } = await reviewOf({ "a.R": above + below }, { "a.R": above + line + below });
  expect(changes).toMatchObject([{ status: "added", placement }]);
});

test("an import that the project does not declare is no housekeeping", async () => {
  const { changes } = await reviewOf(
    { DESCRIPTION: "Package: p\nImports: dplyr\n", "a.R": "library(dplyr)\n" },
    { "a.R": "library(dplyr)\nlibrary(lme4)\n" },
  );
  expect(changes).toMatchObject([
    { placement: "inline", facts: expect.arrayContaining([expect.objectContaining({ kind: "hazard" })]) },
  ]);
});

test("a deleted script gets no comment", async () => {
  const script = ["a", "b", "c"].map((name) => `${name} <- summarise(filter(raw, ${name}_ok > 1), n = mean(x))\n`);
  const { changes } = await reviewOf({ "a.R": script.join("") }, { "a.R": null });
  expect(placements(changes)).toEqual(["summary", "summary", "summary"]);
});
