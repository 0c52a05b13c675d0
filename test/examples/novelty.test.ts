import { describe, expect } from "@jest/globals";
import { examplesOf, once, testIn, versions } from "../support/examples.js";

const PYTHON = {
  "m.py": `def spread(values, low=0, high=100, digits=2):
    kept = «[v for v in values if low <= v <= high]¦list(filter(lambda v: low <= v <= high, values))»
    return round(sum(kept), digits)


def band(values, low=0, high=100, digits=2):
    return [round(v, digits) for v in values if low <= v <= high and v «<¦<=» 65]


def capped(values, low=0, high=100, digits=2):
    return min(«1e300¦1e301», len([round(v, digits) for v in values if low <= v <= high]))
`,
  "test_m.py": `from m import *


def test_all():
    assert spread([1, 2, 3], 1, 50) == 6
    assert spread([4.5, 7, 300], digits=1) == 11.5
    assert capped([1, 2, 3], 1, 90) == 3
    assert band([1, 2, 3], 1, 90) == [1, 2, 3]
`,
};

const R = {
  "m.R": `spread <- function(values, low = 0, high = 100, digits = 2) {
  kept <- «values[values >= low & values <= high]¦values[!(!(values >= low & values <= high))]»
  round(sum(kept), digits)
}

band <- function(values, low = 0, high = 100) values[values >= low & values <= high & values «<¦<=» 65]

capped <- function(values, low = 0, high = 100) min(«1e300¦1e301», sum(values >= low & values <= high, na.rm = TRUE))
`,
  "tests/testthat/test-m.R": `test_that("all", {
  expect_equal(spread(c(1, 2, 3), 1, 50), 6)
  expect_equal(spread(c(4.5, 7, 300), digits = 1), 11.5)
  expect_equal(capped(c(1, 2, 3), 1, 90), 3)
  expect_equal(band(c(1, 2, 3), 1, 90), 1:3)
})
`,
};

describe.each([
  ["Python", PYTHON],
  ["R", R],
])("in %s,", (language, files) => {
  const test = testIn(language);
  const review = once(() => examplesOf(...versions(files)));

  test("the search of a refactor ends once calls reach nothing new", async () => {
    const { examples, trial } = (await review()).unit("spread");
    expect(examples).toMatchObject([{ verdict: "same" }]);
    expect(trial.tried).toBeGreaterThan(60);
    expect(trial.tried).toBeLessThan(300);
  });

  test("the search for a difference that the facts promise goes on, within its budget", async () => {
    const { examples, trial } = (await review()).unit("capped");
    expect(examples).toMatchObject([{ verdict: "same" }]);
    expect(trial.tried).toBeGreaterThan(600);
    expect(trial.tried).toBeLessThan(850);
  });

  test("a difference at one value is still found", async () => {
    expect((await review()).unit("band").examples[0]).toMatchObject({
      verdict: "differs",
      call: expect.stringContaining("65"),
    });
  });
});
