import { spawnSync } from "node:child_process";
import { describe, expect, test } from "@jest/globals";
import { configSchema } from "../../src/config/schema.js";
import { docExamples } from "../../src/examples/documented.js";
import { commitSnapshot } from "../../src/git/snapshot.js";
import { python } from "../../src/languages/python/index.js";
import { r } from "../../src/languages/r/index.js";
import { classifierFor } from "../../src/sources/classify.js";
import { readSources } from "../../src/sources/read.js";
import { once, PYTHON, R_PACKAGE, settings, testIn } from "../support/examples.js";
import { temporaryRepository } from "../support/repository.js";

async function examplesFor(files, path, { config = {}, ...more }: any = {}) {
  const repository = temporaryRepository();
  const snapshot = await commitSnapshot(repository.dir, repository.commit(files));
  const parsed = configSchema.parse(config);
  const units = [];
  for await (const reading of readSources(snapshot, [snapshot.entries.get(path)])) {
    if ("files" in reading) units.push(...reading.files.flatMap((file) => file.units));
  }
  const classifier = await classifierFor(snapshot, parsed);
  const { examples, warnings } = await docExamples({
    units,
    snapshot,
    classifier,
    config: parsed,
    settings: settings(more),
  });
  return { ...repository, warnings, of: (name) => examples.get(`${path}::${name}`) };
}

const MODULE = `import datetime
import random
import warnings


def dose(weight):
    return weight * 2


def weekday(day):
    return day.strftime("%A")


def halves(values):
    for value in values:
        yield value / 2


def scaler(factor):
    return lambda value: value * factor


def pad(rows, width):
    rows.extend([1] * width)


def total(prices):
    return sum(prices.values())


def is_past(year):
    return year < datetime.date.today().year


def roll(sides):
    return random.randint(1, sides) > -1


def quoted(text):
    return text + "\\n"


def prompt(text):
    print(">>> " + text)


def old(value):
    warnings.warn("old")
    return value + 1


def same(value):
    return value


def area(shape):
    return shape.width * 2


def size(where):
    with open(where) as file:
        return len(file.read())
`;
const PYTHON_TESTS = `import datetime
from fractions import Fraction

from helpers import Square
from lab.units import *


def test_all():
    assert dose(None) == 0
    assert dose(Fraction(1, 3)) == 2
    assert weekday(datetime.date(2020, 2, 3))
    assert list(halves([2, 5]))
    assert scaler(3)
    rows = [4]
    pad(rows, 2)
    pad(rows, 3)
    assert total({"apples by the kilogram": 120, "pears by the kilogram": 240, "plums by the kilogram": 360})
    assert is_past(2150)
    assert roll(6)
    assert quoted("a")
    prompt("1 + 1")
    assert old(1)
    assert same(5)
    assert area(Square())
    assert size("lab/units.py")
`;

describe("Python", () => {
  const found = once(() =>
    examplesFor(
      {
        "lab/__init__.py": "",
        "lab/units.py": MODULE,
        "tests/helpers.py": "class Square:\n    width = 2\n",
        "tests/test_units.py": PYTHON_TESTS,
      },
      "lab/units.py",
    ),
  );
  const check = testIn("Python");

  check("imports only what the module lacks", async () => {
    const { of, warnings } = await found();
    expect(warnings).toEqual([]);
    expect(of("dose")).toEqual([">>> from fractions import Fraction", ">>> dose(Fraction(1, 3))", "Fraction(2, 3)"]);
    expect(of("weekday")).toEqual([">>> weekday(datetime.date(2020, 2, 3))", "'Monday'"]);
  });

  check("shows an iterator's items, what a returned function does, and what a call changed", async () => {
    const { of } = await found();
    expect(of("halves")).toEqual([">>> list(halves([2, 5]))", "[1.0, 2.5]"]);
    expect(of("scaler")[0]).toMatch(/^>>> scaler\(3\)\(.+\)$/);
    expect(of("pad").slice(0, 4)).toEqual([">>> rows = [4]", ">>> pad(rows, 2)", ">>> rows", "[4, 1, 1]"]);
  });

  check("names a long input, and breaks its line", async () => {
    expect((await found()).of("total")).toEqual([
      ">>> prices = {",
      '...     "apples by the kilogram": 120,',
      '...     "pears by the kilogram": 240,',
      '...     "plums by the kilogram": 360',
      "... }",
      ">>> total(prices)",
      "720",
    ]);
  });

  for (const [name, why] of Object.entries({
    is_past: "follows the clock",
    roll: "draws a random number",
    quoted: "prints a backslash",
    prompt: "prints what doctest would run",
    old: "warns",
    same: "only gives its input back",
    area: "needs a test's helper",
    size: "reads a file",
  })) {
    check(`gives none for a call that ${why}`, async () => {
      expect((await found()).of(name)).toBeUndefined();
    });
  }

  check("passes doctest once it is in the module", async () => {
    const { of, dir, write } = await found();
    const documented = MODULE.replace(/^def (\w+)\(.*\n/gm, (head, name) =>
      of(name)
        ? `${head}    """\n${of(name)
            .map((line) => `    ${line}\n`)
            .join("")}    """\n`
        : head,
    );
    write({ "lab/units.py": documented });
    const { status, stdout } = spawnSync(PYTHON, ["-B", "-m", "doctest", "-v", "lab/units.py"], {
      cwd: dir,
      encoding: "utf8",
    });
    expect([status, stdout]).toEqual([0, expect.stringMatching(/^6 items passed all tests/m)]);
  });

  check("calls a script's function without running its analysis, up to the limit on units", async () => {
    const script =
      'def dose(weight: int):\n    return weight * 2\n\ndef more(n: int):\n    return n + 1\n\nrows = open("gone.csv").read()\n';
    const { of, warnings } = await examplesFor({ "01 run.py": script }, "01 run.py", {
      config: { examples: { maxUnits: 1 } },
    });
    expect([of("dose"), of("more")]).toEqual([[">>> dose(3)", "6"], undefined]);
    expect(warnings).toEqual([expect.stringContaining("examples.maxUnits")]);
  });

  for (const files of [{}, { "lab/__init__.py": "" }]) {
    check(`names the package that a ${Object.keys(files).length > 0 ? "module" : "script"} lacks`, async () => {
      const code = "import not_installed\n\ndef f(n):\n    return not_installed.g(n)\n";
      const { warnings } = await examplesFor({ ...files, "lab/a.py": code }, "lab/a.py");
      expect(warnings).toEqual([expect.stringMatching(/a package is missing: .*not_installed/)]);
    });
  }

  check("says so when the interpreter is missing", async () => {
    const { of, warnings } = await examplesFor({ "a.py": "def f(n):\n    return n + 1\n" }, "a.py", {
      python: "/no/such/python",
    });
    expect([of("f"), warnings]).toEqual([undefined, [expect.stringMatching(/^No Python examples/)]]);
  });
});

const R_CODE = `share <- function(part, form) sprintf(form, part * 100)
mail <- function(who) toupper(who)
.hidden <- function(q) q + 1
wrap <- function(item) item$value + 1
.item <- function(value) list(value = value)
noisy <- function(q) runif(q) > -1
age <- function(born) unclass(as.POSIXlt(Sys.time()))$year + 1900 > born
rows <- function(tbl2) tbl2$q + 1
`;
const R_TESTS = `test_that("all", {
  expect_equal(share(0.25, "{%.0f%%"), "{25%")
  expect_true(mail("a@@b"))
  expect_true(.hidden(1))
  expect_true(wrap(.item(1)))
  expect_true(noisy(2))
  expect_true(age(2150))
  expect_true(rows(dplyr::tibble(q = 1)))
})
`;

describe("R", () => {
  const found = once(() =>
    examplesFor({ ...R_PACKAGE, "R/units.R": R_CODE, "tests/testthat/test-units.R": R_TESTS }, "R/units.R"),
  );

  testIn("R")("shows only steady calls that work after library(), and that roxygen2 leaves alone", async () => {
    const { of, warnings } = await found();
    expect([of("share"), warnings]).toEqual([['share(0.25, "{%.0f%%")'], []]);
    expect([".hidden", "noisy"].map(of)).toEqual([undefined, undefined]);
    expect(["mail", "wrap", "rows", "age"].flatMap(of).join("\n")).not.toMatch(/@|\.item|dplyr|2150/);
  });

  const hasRoxygen = spawnSync("Rscript", ["-e", "stopifnot(nzchar(system.file(package = 'roxygen2')))"]).status === 0;
  testIn(
    "R",
    hasRoxygen,
    "roxygen2",
  )("what counts as safe comes out of roxygen2 and Rd unchanged", () => {
    const lines = [
      'f("50%", 1 %% 2)',
      'f("{")',
      'f("}", "#")',
      `f("it's", '"')`,
      "f(function(x) { x })",
      'f("[a]", "*b*")',
    ];
    expect(lines.filter((line) => !r.examples.showing.isSafe([line], []))).toEqual([]);
    const program = `rd <- roxygen2::roc_proc_text(roxygen2::rd_roclet(), paste(readLines("stdin"), collapse = "\\n"))[[1]]; tools::Rd2ex(tools::parse_Rd(textConnection(format(rd))))`;
    const input = `${["Title", "@md", "@examples", ...lines].map((line) => `#' ${line}\n`).join("")}f <- function(...) 1\n`;
    const { stdout } = spawnSync("Rscript", ["-e", program], { input, encoding: "utf8" });
    expect(stdout.split("\n").filter((line) => line.startsWith("f("))).toEqual(lines);
  });
});

test.each(['f("a@@b")', "f(`{` = 1)", "f(1) # it's", 'f("\\\\d")', 'f("é")'])("R: %s is not safe to write", (line) => {
  expect(r.examples.showing.isSafe([line], [])).toBe(false);
});

test.each([
  ['f("""a""")', "1\n"],
  ["f(1)  # doctest: +SKIP", "1\n"],
  ["f(1)", "'''\n"],
  ["f(1)", "a \nb\n"],
  ["f(1)", "a\tb\n"],
  ["f(1)", "Returns\n-------\n"],
  ["f(1)", "{'a', 'b'}\n"],
  ["f(1)", ""],
])("Python: %s printing %j is not safe to write", (statement, output) => {
  expect(python.examples.showing.isSafe([statement], [output])).toBe(false);
});
