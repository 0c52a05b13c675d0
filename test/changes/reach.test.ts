import { expect, test } from "@jest/globals";
import { mentionsOf } from "../../src/languages/python/program/modules.js";
import { reviewOf } from "./support.js";

/** What changing `18` to `21` in the first file may affect. */
async function affected(files) {
  const [path] = Object.keys(files);
  const { changes } = await reviewOf(files, { [path]: files[path].replace("18", "21") });
  return changes.flatMap((change) => change.affects);
}

const MODULE = "def adults(d):\n    return d[d.age > 18]\n";
const saving = (call) => `${call}(raw).to_csv("out.csv")\n`;

test.each([
  ["lab/rows.py", "run.py", `from lab.rows import adults\n${saving("adults")}`],
  ["lab/rows.py", "run.py", `from lab import (\n    io,\n    rows,\n)\n${saving("rows.adults")}`],
  ["lab/rows.py", "run.py", `from lab import io, \\\n    rows\n${saving("rows.adults")}`],
  ["lab/rows.py", "run.py", `import os; import lab.rows as r\n${saving("r.adults")}`],
  ["lab/rows.py", "lab/steps/run.py", `from ..rows import adults\n${saving("adults")}`],
  ["lab/__init__.py", "lab/run.py", `from . import adults\n${saving("adults")}`],
  ["src/lab/rows.py", "scripts/run.py", `from lab.rows import *\n${saving("adults")}`],
])("a change in %s reaches %s with %j", async (module, script, code) => {
  expect(await affected({ [module]: MODULE, [script]: code })).toEqual(["out.csv"]);
});

test("a change reaches a script that comes to the module through its package", async () => {
  const files = { "lab/rows.py": MODULE, "lab/__init__.py": "from . import rows\n" };
  expect(await affected({ ...files, "run.py": `import lab\n${saving("lab.rows.adults")}` })).toEqual(["out.csv"]);
});

test("the scripts of other studies, with helpers of the same name, do not use up the search", async () => {
  const notes = `print("${"Notes. ".repeat(12)}")\n`.repeat(440);
  const script = `from utils import adults\n${saving("adults")}${notes}`;
  const others = Array.from({ length: 12 }, (_, at) => [
    [`a${at}/utils.py`, MODULE],
    [`a${at}/run.py`, script],
  ]);
  const own = { "z/utils.py": MODULE, "z/run.py": script };
  expect(await affected({ ...own, ...Object.fromEntries(others.flat()) })).toEqual(["out.csv"]);
});

const PACKAGE = { DESCRIPTION: "Package: lab\n" };

test("in a package, a script that defines a function again is not affected by the other", async () => {
  const script = (name) => `adults <- function(d) d[d$age > 18, ]\n${name} <- lm(y ~ x, adults(raw))\n`;
  const files = { "R/b.R": script("fit_b"), "R/a.R": script("fit_a"), "R/c.R": "fit_c <- lm(y ~ x, adults(raw))\n" };
  expect(await affected({ ...files, ...PACKAGE })).toEqual(["fit_b", "fit_c"]);
});

test("in a package, a variable does not hide a library's function, and a function does", async () => {
  const main = { "R/main.R": "x <- rnorm(18)\nhist(x)\n", ...PACKAGE };
  expect(await affected({ ...main, "R/other.R": 'hist <- read.csv("history.csv")\n' })).toEqual(["hist(x)"]);
  expect(await affected({ ...main, "R/other.R": "hist <- function(x) length(x)\n" })).toEqual([]);
});

/** A package whose `prepare` takes some thousand steps, and `count` scripts that use it. */
function library(count) {
  const prepare = `def prepare(d):\n${"    d = d.fillna(0)\n".repeat(1500)}    return d\n`;
  const script = (at) => `from lab.rows import adults, prepare\nprepare(adults(raw)).to_csv("out${at}.csv")\n`;
  const scripts = Array.from({ length: count }, (_, at) => [`examples/s${at + 10}.py`, script(at)]);
  return { "lab/rows.py": MODULE + prepare, "lab/__init__.py": "", ...Object.fromEntries(scripts) };
}

test("all of a few scripts are followed through a large package, and the first of very many", async () => {
  expect(await affected(library(4))).toEqual(["out0.csv", "out1.csv", "out2.csv", "out3.csv"]);
  const some = await affected(library(80));
  expect(some.slice(0, 4)).toEqual(["out0.csv", "out1.csv", "out2.csv", "out3.csv"]);
  expect(some).not.toContain("out79.csv");
});

test("scripts that share a helper outside any package are all followed", async () => {
  const { "lab/__init__.py": _, ...loose } = library(20);
  expect(await affected(loose)).toHaveLength(20);
});

test("a change is still seen in a call that is past a script's share of steps", async () => {
  const files = library(12);
  const late = 'from lab.rows import adults, prepare\nadults(prepare(prepare(raw))).to_csv("late.csv")\n';
  expect(await affected({ ...files, "examples/a.py": late })).toContain("late.csv");
});

test.each([
  ["import seaborn as sns\nsns.barplot(d)", false],
  ["%run barplot", true],
  ["%run ./barplot.ipynb", true],
  ["import import_ipynb\nimport barplot", true],
])("whether %j may run barplot.ipynb", (code, runs) => {
  const ways = mentionsOf("doc/barplot.ipynb");
  expect(ways.some((words) => words.every((word) => code.includes(word)))).toBe(runs);
});
