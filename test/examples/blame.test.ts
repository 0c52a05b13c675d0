import { describe, expect } from "@jest/globals";
import { breakagesOf } from "../../src/render/breakages.js";
import { examplesOf, once, R_PACKAGE, testIn, versions } from "../support/examples.js";

const PYTHON = {
  "lab/__init__.py": "",
  "lab/steps.py": `import functools

UNITS = {«"kg"¦"kilo"»: 1}


@functools.cache
def parse(text):
    return «int(text)¦text.strip()»


def total(text):
    return parse(text) + «1¦(2 - 1)»


def report(text):
    return «[total(text)]¦list((total(text),))»


def weigh(x):
    return «x * UNITS["kg"]¦UNITS["kg"] * x»


def weigh_twice(x):
    return «weigh(x) * 2¦2 * weigh(x)»
`,
  "tests/test_steps.py": `from lab.steps import *


def test_all():
    assert report("1") == [2]
    assert total("1") == 2
    assert weigh(1) == 1
    assert weigh_twice(1) == 2
`,
};

const R = {
  ...R_PACKAGE,
  "R/steps.R": `units <- list(«kg¦kilo» = 1)

parse_it <- function(text) «as.numeric(text)¦trimws(text)»

total <- function(text) parse_it(text) + «1¦(2 - 1)»

report <- function(text) «list(total(text))¦as.list(total(text))»

weigh <- function(x) {
  stopifnot(!is.null(units$kg))
  «x * units$kg¦units$kg * x»
}

weigh_twice <- function(x) «weigh(x) * 2¦weigh(x) + weigh(x)»
`,
  "tests/testthat/test-steps.R": `test_that("all", {
  expect_equal(report("1"), list(2))
  expect_equal(total("1"), 2)
  expect_equal(weigh(1), 1)
  expect_equal(weigh_twice(1), 2)
})
`,
};

const failing = ({ changes }) =>
  changes.filter(({ examples }) => examples.some(({ verdict }) => verdict === "fails")).map(({ name }) => name);

describe.each([
  ["Python", PYTHON, "parse"],
  ["R", R, "parse_it"],
])("in %s,", (language, files, helper) => {
  const test = testIn(language);
  const review = once(() => examplesOf(...versions(files)));

  test("a failure is told under the helper that caused it, and not where it was raised", async () => {
    const report = await review();
    expect(failing(report).filter((name) => !name.startsWith("weigh"))).toEqual([helper]);
    expect(breakagesOf(report).filter((line) => line.startsWith("After the change"))).toEqual([
      expect.stringContaining(`to \`${helper}()\`, \`total("1")\` fails`),
    ]);
  });

  test("a failure that no function caused is told once, and blames none", async () => {
    const report = await review();
    expect(failing(report).filter((name) => name.startsWith("weigh"))).toHaveLength(1);
    expect(breakagesOf(report).filter((line) => line.startsWith("After a change outside"))).toHaveLength(1);
  });
});

testIn("R")("a failure in a sourced file is not told under the script's own function", async () => {
  const files = {
    "helpers.R": "shout <- function(text) toupper(text«¦, loud = TRUE»)\n",
    "main.R": 'source("helpers.R")\n\ngreet <- function(text) «paste(shout(text), "!")¦paste0(shout(text), " !")»\n',
  };
  const report = await examplesOf(...versions(files));
  expect(failing(report)).toEqual(["shout"]);
  expect(report.unit("greet").trial.problems).toEqual(["its calls end in the failure that is shown under `shout`"]);
});
