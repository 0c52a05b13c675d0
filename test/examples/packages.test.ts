import { describe, expect } from "@jest/globals";
import { examplesOf, once, R_PACKAGE, testIn, versions } from "../support/examples.js";

const PYTHON = {
  "src/lab/__init__.py": "from .units import *\n",
  "src/lab/limits.py": "ADULT = 18\n",
  "src/lab/units.py": `import datetime
import random
import uuid
import warnings

from .limits import ADULT


def dose(weight):
    """Gives the dose.

    >>> dose(10)
    20
    """
    return weight * «2¦3»


def is_adult(age):
    return age «>=¦>» 18


def _scale(x):
    return x * «10¦100»


def percent(x):
    return _scale(x)


def average(values):
«    if len(values) == 0:
        return 0
¦»    return sum(values) / len(values)


def labeller(unit):
    return lambda x: f"{x}«¦ »{unit}"


def total(values):
«    result = 0
    for value in values:
        result += value
    return result¦    return sum(values)»


def ticket(prefix):
    return prefix + «""¦"-"» + uuid.uuid4().hex


def draw(n):
    return [round(random.random(), 3) for _ in «range(n)¦list(range(n))»]


def stamp(label):
    return f"{label} {datetime.datetime.now().«strftime('%Y')¦strftime('%Y-%m-%d %H:%M')»}"


def check(x):
«¦    warnings.warn("check is slow")
    print("checking", x)
»    return x


def ranked(values):
«    return sorted(values)¦    values.sort()
    return values»


def rarely(x, mode="plain"):
    if len(mode) == 77 and mode[40] == "q":
        return x + «1¦2»
    return x


def rounded(x«¦, digits=0»):
    return round(x, «0¦digits»)


class Tally:
    def __init__(self, start):
        self.count = start

    def add(self, n):
        self.count += «n¦2 * n»
        return self.count
«¦

def halve(x):
    return x / 2
»`,
  "tests/test_units.py": `import pytest

from lab import *


@pytest.fixture
def readings():
    return [1, 2, 6]


@pytest.mark.parametrize("age", [40])
def test_is_adult(age):
    assert is_adult(age)


def test_others(readings):
    assert average(readings) == 3
    assert total(readings) == 9
    assert callable(labeller("kg"))
    assert ticket("a")
    assert draw(2)
    assert stamp("at")
    assert check(1) == 1
    assert ranked([2, 1]) == [1, 2]
    assert rarely(1) == 1
    assert rounded(1.234) == 1


def test_tally():
    tally = Tally(1)
    tally.add(2)
    assert tally.add(3) == 6
`,
  "README.md": "```python\nfrom lab import percent\npercent(0.5)\n```\n",
};

const R = {
  ...R_PACKAGE,
  NAMESPACE: 'exportPattern("^[a-z]")\n',
  "R/units.R": `#' Gives the dose.
#' @examples
#' dose(10)
#' @export
dose <- function(weight) weight * «2¦3»

#' @export
is_adult <- function(age) age «>=¦>» 18

.scale <- function(x) x * «10¦100»

#' @export
percent <- function(x) .scale(x)

#' @export
average <- function(values) {
«¦  stopifnot(length(values) > 0)
»  sum(values) / length(values)
}

#' @export
labeller <- function(unit) function(x) paste0(x, «""¦" "», unit)

#' @export
total <- function(values) {
«  result <- sum(unlist(values))
  result¦  sum(values)»
}

#' @export
ticket <- function(prefix) paste0(prefix, «""¦"-"», basename(tempfile()))

#' @export
draw <- function(n) round(«stats::runif(n)¦1 - (1 - stats::runif(n))», 3)

#' @export
stamp <- function(label) paste(label, format(Sys.time(), «"%Y"¦"%Y-%m-%d %H:%M"»))

#' @export
check <- function(x) {
«¦  warning("check is slow")
  cat("checking", x)
»  x
}

#' @export
ranked <- function(box) {
«  sort(box$values)¦  box$values <- sort(box$values)
  box$values»
}

#' @export
rarely <- function(x, mode = "plain") {
  if (nchar(mode) == 77 && substr(mode, 40, 40) == "q") {
    return(x + «1¦2»)
  }
  x
}

#' @export
rounded <- function(x, «¦digits = 0, »...) round(x, «0¦digits»)

Tally <- setRefClass("Tally", fields = list(count = "numeric"), methods = list(
  add = function(n) {
    count <<- count + «n¦2 * n»
    count
  }
))
«¦
#' @export
halve <- function(x) x / 2
»`,
  "tests/testthat/helper-data.R": "readings <- c(1, 2, 6)\n",
  "tests/testthat/test-units.R": `test_that("units work", {
  for (age in c(40)) expect_true(is_adult(age))
  expect_equal(average(readings), 3)
  readings |> total() |> expect_equal(9)
  expect_type(labeller("kg"), "closure")
  expect_type(ticket("a"), "character")
  expect_length(draw(2), 2)
  expect_length(stamp("at"), 1)
  expect_equal(check(1), 1)
  box <- structure(new.env(), class = "box")
  box$values <- c(2, 1)
  expect_equal(ranked(box), c(1, 2))
  expect_equal(rarely(1), 1)
  expect_equal(rounded(1.234), 1)
  tally <- Tally$new(count = 1)
  tally$add(2)
  expect_equal(tally$add(3), 6)
})
`,
  "README.md": "```r\npercent(0.5)\n```\n",
};

describe.each([
  ["Python", PYTHON, { source: "src/lab/units.py", helper: "_scale", no: "False", yes: "True" }],
  ["R", R, { source: "R/units.R", helper: ".scale", no: "FALSE", yes: "TRUE" }],
])("in a package in %s,", (language, files, { source, helper, no, yes }) => {
  const test = testIn(language);
  const review = once(() => examplesOf(...versions(files)));
  const first = async (name) => (await review()).unit(name).examples[0];

  test("a call from the documentation runs on both sides", async () => {
    expect(await first("dose")).toMatchObject({
      call: "dose(10)",
      before: "20",
      after: "30",
      differs: true,
      origin: "mined",
      source,
    });
    expect((await review()).warnings).toEqual([]);
  });

  test("a test's argument is moved to the boundary that changed, and the changed expression is shown", async () => {
    const example = await first("is_adult");
    expect(example).toMatchObject({ call: "is_adult(18)", before: yes, after: no, origin: "varied" });
    expect(example.probes).toEqual([{ line: expect.any(Number), code: "age > 18", values: [no] }]);
  });

  test("a private helper is reached through the README's call of its caller", async () => {
    expect(await first(helper)).toMatchObject({
      call: "percent(0.5)",
      after: expect.stringMatching(/^50/),
      source: "README.md",
    });
  });

  test("an empty input that has stopped working comes first", async () => {
    expect(await first("average")).toMatchObject({ verdict: "fails", after: expect.stringMatching(/Error/) });
  });

  test("a returned function is called", async () => {
    const { call, before, after } = await first("labeller");
    expect(call).toMatch(/^labeller\("kg"\)\(.+\)$/);
    expect([before, after]).toEqual([expect.stringMatching(/\Skg/), expect.stringMatching(/ kg/)]);
  });

  test("a refactoring shows no difference, and says how many calls ran it", async () => {
    const { examples, trial } = (await review()).unit("total");
    expect(examples).toMatchObject([{ differs: false, verdict: "same", before: "9", after: "9" }]);
    expect(trial.reached).toBeGreaterThan(10);
  });

  test("a result that differs from run to run is dropped", async () => {
    const { examples, trial } = (await review()).unit("ticket");
    expect(examples).toEqual([]);
    expect(trial.problems).toContain("calls gave different results from one run to the next, and were dropped");
  });

  test("random numbers are seeded, and the clock stands still in UTC", async () => {
    expect(await first("draw")).toMatchObject({ call: "draw(2)", verdict: "same" });
    expect((await first("stamp")).after).toMatch(/at 2024-06-12 12:00/);
  });

  test("warnings and printed text are differences", async () => {
    expect(await first("check")).toMatchObject({
      before: "1",
      after: expect.stringMatching(/^1; warns: .*check is slow; prints: checking 1$/),
    });
  });

  test("an argument that is changed in place is a difference", async () => {
    const { before, after } = (await review()).unit("ranked").examples.find(({ origin }) => origin === "mined");
    expect(before).not.toContain("changes");
    expect(after).toMatch(/; changes .* to .*1,? 2/);
  });

  test("calls that miss the changed lines are no evidence", async () => {
    const { examples, trial } = (await review()).unit("rarely");
    expect(examples).toEqual([]);
    expect(trial).toMatchObject({ reached: 0 });
    expect(trial.tried).toBeGreaterThan(1);
  });

  test("a new parameter is shown in use, and is no failure", async () => {
    expect((await review()).unit("rounded").examples).toMatchObject([
      { verdict: "accepts", call: expect.stringMatching(/digits ?= ?/) },
    ]);
  });

  test("a method is run on the object that the test builds", async () => {
    expect(await first("Tally.add")).toMatchObject({ differs: true, origin: "mined", before: "3", after: "5" });
  });

  test("a new function that nothing calls gets a made-up call", async () => {
    expect(await first("halve")).toMatchObject({ verdict: "new", origin: "synthetic", before: "", differs: false });
  });
});
