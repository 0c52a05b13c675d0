import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect } from "@jest/globals";
import { examplesOf, once, PYTHON, R_PACKAGE, testIn, versions } from "../support/examples.js";
import { codeglossJson } from "../support/in-process.js";
import { runProgram } from "../support/process.js";
import { temporaryRepository } from "../support/repository.js";

const PYTHON_CODE = `import pandas as pd


def dose(weight):
    """>>> dose(10)"""
«¦    if weight < 0:
        raise ValueError("weight must not be negative")
»    return weight «* 2¦/ 3»


def adults(people):
    return people[people["age"] >= «18¦21»]


def log(text):
    """>>> log("a")"""
    print(text«¦, "!"»)
`;
const R_CODE = `#' @examples
#' dose(10)
dose <- function(weight) {
«¦  if (weight < 0) stop("weight must not be negative")
»  weight «* 2¦/ 3»
}

adults <- function(people) people[people$age >= «18¦21», ]

#' @examples
#' log_it("a")
log_it <- function(text) cat(text«¦, "!"»)
`;

const pytest = [PYTHON, "-B", "-m", "pytest", "-q", "-p", "no:cacheprovider"];
const CASES = [
  {
    title: "pytest, in a test file that the change adds to",
    language: "Python",
    files: {
      "lab/__init__.py": "",
      "lab/units.py": PYTHON_CODE,
      "tests/test_units.py":
        "def test_one():\n    assert 1\n«¦\n\ndef test_two():\n    assert 2\n»\n\ndef test_last():\n    assert 3\n",
    },
    offered: { path: "tests/test_units.py", framework: "pytest", insertion: { line: 6, lineText: "    assert 2" } },
    runner: pytest,
  },
  {
    title: "unittest, in a file with CRLF line ends",
    language: "Python",
    files: {
      "lab/__init__.py": "",
      "lab/units.py": PYTHON_CODE,
      "test/test_units.py":
        'import unittest\r\n\r\n\r\nclass TestOne(unittest.TestCase):\r\n    pass\r\n\r\n\r\nif __name__ == "__main__":\r\n    unittest.main()',
    },
    offered: { path: "test/test_units.py", framework: "unittest", insertion: { line: 5 } },
    runner: [PYTHON, "-B", "-m", "unittest", "discover", "-s", "test"],
  },
  {
    title: "pytest, for a script",
    language: "Python",
    files: { "code/units.py": PYTHON_CODE },
    offered: { path: "tests/test_units.py", framework: "pytest", insertion: null },
    runner: pytest,
  },
  {
    title: "testthat, in a package",
    language: "R",
    files: { ...R_PACKAGE, "R/units.R": R_CODE, "tests/testthat/test_units.R": 'test_that("one", expect_true(TRUE))' },
    offered: { path: "tests/testthat/test_units.R", framework: "testthat", insertion: { line: 1 } },
    runner: ["Rscript", "-e", "testthat::test_local()"],
  },
  {
    title: "testthat, for a script",
    language: "R",
    files: { "code/units.R": R_CODE },
    offered: { path: "tests/testthat/test-units.R", framework: "testthat", insertion: null },
    runner: ["Rscript", "-e", 'testthat::test_dir("tests/testthat")'],
  },
];

describe.each(CASES)("tests for $title,", ({ language, files, offered, runner: [program, ...args] }) => {
  const test = testIn(language);
  const [before, after] = versions(files);
  const written = once(async () => {
    const repository = temporaryRepository();
    repository.commit(before);
    repository.commit(after);
    const report = await codeglossJson(["review", "--base", "HEAD~1", "--python", PYTHON, "--write"], repository.dir);
    return { repository, tests: report.tests, text: readFileSync(join(repository.dir, offered.path), "utf8") };
  });

  test("record values, tables and meant errors, and say that they only record", async () => {
    const { tests, text, repository } = await written();
    expect(tests).toMatchObject([offered]);
    expect(text).toContain("Records what the code does today");
    expect(text).toMatch(/3\.33333/);
    expect(text).toMatch(/result\.shape|dim\(result\)/);
    expect(text).toMatch(/(raises|assertRaises)\(ValueError\)|expect_error\(dose\(-/);
    expect(/(?<!\r)\n/.test(text)).toBe(!after[offered.path]?.includes("\r\n"));
    expect(repository.git("status", "--porcelain", "--untracked-files=all").split(" ").slice(1)).toEqual([
      offered.path,
    ]);
  });

  test("leave out a function that gives nothing to assert", async () => {
    expect((await written()).tests[0].names.join()).not.toMatch(/log/);
  });

  test("pass under the real runner, and fail with the old code", async () => {
    const { repository } = await written();
    expect(await runProgram(program, args, { cwd: repository.dir })).toMatchObject({ code: 0 });
    repository.write(Object.fromEntries(Object.entries(before).filter(([path]) => path !== offered.path)));
    expect(await runProgram(program, args, { cwd: repository.dir })).toMatchObject({ code: 1 });
  });
});

testIn("Python")("a test is withheld if it holds only at the frozen time, or with its function broken", async () => {
  const { tests, unit } = await examplesOf(
    ...versions({
      "lab/__init__.py": `import datetime


def year(label):
    """>>> year("a")"""
    return f"{label}«¦ »{datetime.date.today()}"


def _note(text):
    print(text«¦, "!"»)


def double(x):
    """>>> double(2)"""
    _note("doubling")
    return 2 * x
`,
    }),
    { tests: true },
  );
  expect(["year", "_note"].map((name) => unit(name).examples[0].differs)).toEqual([true, true]);
  expect(tests).toEqual([]);
});
