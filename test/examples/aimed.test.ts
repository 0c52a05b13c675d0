import { describe, expect, test } from "@jest/globals";
import type { Fact } from "../../src/changes/facts/fact.js";
import { matchesOf } from "../../src/examples/candidates/patterns.js";
import { expectsDifference } from "../../src/examples/expected.js";
import { examplesOf, once, testIn, versions } from "../support/examples.js";

const R = `scaled <- function(x, how = "z", trim = FALSE) {
  if (how == "span") {
    if (trim) return(x / «2¦4»)
  }
  x * 1
}

enough <- function(x, y) if (length(x) < «9¦11») NA else sum(x * y)

pick <- function(x, how) switch(how, low = min(x), high = max(x)«¦ + 1»)

strip <- function(code) sub(«"^S-"¦"^S[-_]"», "", code)

late <- function(df) df[as.numeric(as.Date(df$seen) - as.Date(df$joined)) > «200¦250», ]

arms <- function(df) t.test(value ~ arm, data = df«¦, var.equal = TRUE»)[[3]]

doubler <- function() list(there = function(v) v * 2, back = function(v) v / «2¦4»)

total <- function(x) {
  «sum(x^2)¦squares <- x^2
  sum(c(squares))»
}
`;

const PYTHON = `import re
import numpy as np


def level(signal):
    return signal - np.«mean¦nanmean»(signal[:3])


def enough(x, y):
    return None if len(x) < «9¦11» else float(np.dot(x, y))


def grams(amount, unit):
    factors = {"kg": 1000, "mg": «0.01¦0.001»}
    return amount * factors[unit]


def is_well(name):
    return bool(re.fullmatch(r"«[A-H]¦[A-P]»\\d{2}", name))


def passing(reads):
    return [read["id"] for read in reads if read["depth"] «>¦>=» 30]


def centred(matrix):
    return matrix - matrix.mean(axis=«0¦1», keepdims=True)
`;

const CASES = {
  R: [
    ["a branch behind two options", "scaled", /^(?=.*how = "span")(?=.*trim = TRUE)/],
    ["a least length, in two vectors at once", "enough", /^enough\(c\(([^,]+, ){8,9}[^,]+\), c\(/],
    ["an arm of a switch, by its name", "pick", /"high"/],
    ["a pattern, by a text that it matches", "strip", /"S_"/],
    ["a number of days between two dates", "late", /as\.Date/],
    ["a test that needs two groups", "arms", /arm = c\(0, 0, 1, 1/],
    ["a function in the list that is returned", "doubler", /^doubler\(\)\$back\(/],
  ],
  Python: [
    ["the handling of gaps, by a value and not by a warning", "level", /nan|None/],
    ["a least length, in two vectors at once", "enough", /^enough\(.*\[([^,]+, ){8,9}[^,]+\]/],
    ["an entry of a table, by its key", "grams", /"mg"/],
    ["a pattern, by a text that it matches", "is_well", /"P99"/],
    ["a bound on a field of records", "passing", /"depth": 30/],
    ["an axis, on a matrix", "centred", /np\.array\(\[\[/],
  ],
} as const;

describe.each([
  ["R", { "lab.R": R }],
  ["Python", { "lab.py": PYTHON }],
] as const)("in %s, with no call to start from,", (language, files) => {
  const review = once(() => examplesOf(...versions(files)));

  for (const [what, name, call] of CASES[language]) {
    testIn(language)(`a change is shown in ${what}`, async () => {
      const [first] = (await review()).unit(name).examples;
      expect(first).toMatchObject({ verdict: "differs", call: expect.stringMatching(call) });
    });
  }

  if (language === "R") {
    testIn(language)("a refactoring shows no difference", async () => {
      expect((await review()).unit("total").examples).toMatchObject([{ verdict: "same" }]);
    });
  }
});

testIn("R")("a far-fetched call that the old code warned of is not shown as broken", async () => {
  const report = await examplesOf(
    ...versions({
      "m.R": "turn <- function(x, way = 1) «x * way¦if (way < 0) rev(x) else x»\n",
      "tests/testthat/test-m.R": 'test_that("turn", expect_length(turn(1:3, -1), 3))\n',
    }),
  );
  const { examples } = report.unit("turn");
  expect(examples.map(({ verdict }) => verdict)).toContain("differs");
  expect(examples.filter(({ verdict, before }) => verdict === "fails" && before.includes("warns"))).toEqual([]);
});

test.each([
  ["^S[-_]", ["S-", "S_"]],
  ["[A-P]\\d{2}$", ["A11", "P99"]],
  ["(?i)(?:ctrl|case)_[[:digit:]]+\\.csv?", ["ctrl_1.cs", "case_99.csv"]],
  ["a{1000000}b*", ["a".repeat(20), `${"a".repeat(20)}bb`]],
  ["([+", ["[", "[["]],
  ["plain text", []],
])("the texts that are tried for the pattern %s", (pattern, texts) => {
  expect(matchesOf(pattern)).toEqual(texts);
});

const rewritten: Fact = { type: "transition", role: "returns", before: { code: "a" }, after: { code: "b" } };
const added: Fact = { type: "presence", role: "statement", isAdded: true, code: ["a"] };

test.each<[string, Fact[], boolean]>([
  ["another constant", [{ ...rewritten, isConstant: true }], true],
  ["other rows", [{ ...rewritten, role: "rows" }], true],
  ["a statement that only comes", [added], true],
  ["an expression that is written otherwise", [rewritten], false],
  ["another default", [{ type: "default", subject: "n", before: "1", after: "2" }], true],
  ["a default that is now written out", [{ type: "default", subject: "n", before: "sqrt(4)", after: "2" }], false],
  ["a temporary", [rewritten, added], false],
  ["other names", [{ type: "respelt", how: "otherwise" }], false],
])("whether a difference is expected of %s", (_, facts, isExpected) => {
  expect(expectsDifference(facts)).toBe(isExpected);
});
