import { describe, expect } from "@jest/globals";
import { examplesOf, once, testIn, versions } from "../support/examples.js";

const PYTHON = {
  "clean.py": `def adults(ages, min_age=«18¦21»):
    return [a for a in ages if a >= min_age]


def padded(text, width=«4¦6», fill="*"):
    return text.rjust(width, fill)


def scaled(x, *, by=«2¦3»):
    return x * by


def fallback(x, digits=None):
    if digits is None:
        digits = «1¦2»
    return round(x, digits)


def spread(x, step=«1¦5»):
    return x + step


def _shift(x, by=«1¦2»):
    return x + by


def shifted(x):
    return _shift(x, 10)


def unbuildable(model, alpha=«0.05¦0.01»):
    return model.real_only(alpha)


class Scale:
    def __init__(self, unit=«"kg"¦"g"»):
        self.unit = unit

    def label(self, x, sep=«" "¦"-"»):
        return f"{x}{sep}{self.unit}"
`,
  "tests/test_clean.py": `from clean import *


class Model:
    def real_only(self, alpha):
        return alpha


def test_all():
    assert adults([10, 19, 30], 20) == [30]
    assert padded("a", 2, "-") == "-a"
    assert scaled(7, by=10,) == 70
    assert fallback(1.2345, digits=3) == 1.234
    assert spread(1, **{"step": 2}) == 3
    assert shifted(1) == 11
    assert unbuildable(Model(), **{"alpha": 1}) == 1
    assert Scale("t").label(2, "/") == "2/t"
`,
};

const R = {
  "R/clean.R": `adults <- function(ages, min_age = «18¦21») ages[ages >= min_age]

padded <- function(text, width = «4¦6», fill = "*") paste0(strrep(fill, width - nchar(text)), text)

scaled <- function(x, multiplier = «2¦3») x * multiplier

fallback <- function(x, digits = NULL) {
  if (is.null(digits)) digits <- «1¦2»
  round(x, digits)
}

centre <- function(x, how = c(«"mean", "median"¦"median", "mean"»)) {
  switch(match.arg(how), mean = mean(x), median = median(x))
}
`,
  "tests/testthat/test-clean.R": `source("../../R/clean.R")
test_that("all", {
  expect_equal(adults(min_age = 20, c(10, 19, 30)), 30)
  expect_equal("a" |> padded(2, "-"), "-a")
  expect_equal(scaled(7, mult = 10), 70)
  expect_equal(fallback(1.2345, 3), 1.234)
  expect_equal(centre(c(1, 2, 9), "mean"), 4)
})
`,
};

describe.each([
  [
    "Python",
    PYTHON,
    [
      ["adults", "adults([10, 19, 30])", "[19, 30]", "[30]"],
      ["padded", 'padded("a", fill="-")', "'---a'", "'-----a'"],
      ["scaled", "scaled(7)", "14", "21"],
      ["fallback", "fallback(1.2345)", "1.2", "1.23"],
      ["Scale.label", 'Scale("t").label(2)', "'2 t'", "'2-t'"],
      ["Scale.__init__", 'Scale().label(2, "/")', "'2/kg'", "'2/g'"],
    ],
  ],
  [
    "R",
    R,
    [
      ["adults", "adults(c(10, 19, 30))", "19 30", "30"],
      ["padded", '"a" |> padded(fill = "-")', '"---a"', '"-----a"'],
      ["scaled", "scaled(7)", "14", "21"],
      ["fallback", "fallback(1.2345)", "1.2", "1.23"],
      ["centre", "centre(c(1, 2, 9))", "4", "2"],
    ],
  ],
])("in %s, a changed default", (language, files, rows) => {
  const test = testIn(language);
  const review = once(() => examplesOf(...versions(files)));

  for (const [name, call, before, after] of rows) {
    test(`is shown by ${call}`, async () => {
      expect((await review()).unit(name).examples[0]).toMatchObject({ call, before, after, verdict: "differs" });
    });
  }
  if (language !== "Python") return;

  test("is shown by a made-up call where the argument cannot be taken out", async () => {
    const { unit } = await review();
    for (const name of ["spread", "_shift"])
      expect(unit(name).examples[0]).toMatchObject({ origin: "synthetic", verdict: "differs" });
  });

  test("is not called the same by calls that give the argument", async () => {
    expect((await review()).unit("unbuildable")).toMatchObject({ examples: [], trial: { reached: 0 } });
  });
});
