import { expect, test } from "@jest/globals";
import { scriptedModel } from "../support/changes.js";
import { reviewOf } from "./support.js";

async function broken(path, before, after, others) {
  const { changes } = await reviewOf({ [path]: before, ...others }, { [path]: after });
  return changes.flatMap((change) =>
    change.facts.filter((fact) => fact.kind === "caller").map((fact) => fact.text.split(", which ")[1]),
  );
}

test.each([
  ["(x, k = 1) x", "(x) x", "f(1, k = 2)", ["still passes `k`"]],
  ["(x, k = 1) x", "(x) x", "d |> f(2)", ["passes 2 arguments, and it takes 1"]],
  ["(x) x", "(x, k) x + k", "f(1)", ["does not pass `k`"]],
  ["(x, a = 1) x", "(x, b = 1, a = 1) x", "f(1, 2)", ["passes by position, so its value for `a` now goes to `b`"]],
  ["(x, k = 1) x", "(x, ...) x", "f(1, k = 2)", []],
  ["(x, digit = 1) x", "(x, digits = 1) x", "f(1, digit = 2)", []],
  ["(x) x", "(x, k) if (missing(k)) x else k", "f(1)", []],
  ["(x) x", "(x, k) x", "f(1)", []],
  ["(x) x", "(x, k) x + k", "f(...)", []],
  ["(x, k = 1) x", "(x) x", "other::f(1, k = 2)", []],
  ["(x, k = 1) x", "(x) x", "{ f <- h; f(1, k = 2) }", []],
])("R: %s to %s, called as %s", async (before, after, call, expected) => {
  const caller = { "R/use.R": `g <- function(...) ${call}` };
  expect(await broken("R/f.R", `f <- function${before}`, `f <- function${after}`, caller)).toEqual(expected);
});

test("an R script sees a function only if it sources the file", async () => {
  const edit = ["lib.R", "f <- function(x, k) x", "f <- function(x) x"];
  expect(await broken(...edit, { "a.R": "f(1, k = 2)" })).toEqual([]);
  expect(await broken(...edit, { "a.R": "source('lib.R')\nf(1, k = 2)" })).toEqual(["still passes `k`"]);
});

test.each([
  ["def f(x, k=1): pass", "def f(x): pass", "from pkg.m import f\nf(1, k=2)", ["still passes `k`"]],
  ["def f(x): pass", "def f(x, k): pass", "import pkg.m as m\nm.f(1)", ["does not pass `k`"]],
  [
    "def f(x, k): pass",
    "def f(x, *, k): pass",
    "from . import f\nf(1, 2)",
    ["passes 2 positional arguments, and it takes 1"],
  ],
  [
    "class C:\n def __init__(self): pass",
    "class C:\n def __init__(self, k): pass",
    "from .m import C\nC()",
    ["does not pass `k`"],
  ],
  ["def f(x): pass", "", "from pkg.m import f\nf(1)", ["still calls it"]],
  ["def f(x): return x", "def g(x): return x", "from pkg.m import f\nf(1)", ["still calls it by the old name"]],
  ["def f(x): pass", "from lib import f", "from pkg.m import f\nf(1)", []],
  ["def f(x, k=1): pass", "def f(x, **kw): pass", "from pkg.m import f\nf(1, k=2)", []],
  ["def f(x, k=1): pass", "@alias(k='j')\ndef f(x, j=1): pass", "from pkg.m import f\nf(1, k=2)", []],
  ["def f(x, k=1): pass", "def f(x): pass", "from elsewhere import f\nf(1, k=2)", []],
  ["def f(x, k=1): pass", "def f(x): pass", "thing.f(1, k=2)", []],
  ["def f(x): pass", "def f(x, k): pass", "from pkg.m import f\nf(*args)", []],
])("Python: %j to %j, called as %j", async (before, after, caller, expected) => {
  expect(await broken("src/pkg/m.py", before, after, { "src/pkg/use.py": caller })).toEqual(expected);
});

test("a method's callers in its own class are checked", async () => {
  const text = (parameters) => `class A:\n def m(${parameters}): pass\n def n(self): self.m(1)\n`;
  expect(await broken("a.py", text("self, x"), text("self"), {})).toEqual([
    "passes 1 positional argument, and it takes 0",
  ]);
});

test("a caller that was mended in the same change is not broken", async () => {
  expect(await broken("a.py", "def f(x, k): pass\ndef g(): f(1, 2)", "def f(x): pass\ndef g(): f(1)", {})).toEqual([]);
});

test("a changed caller that is broken is never explained as if it worked", async () => {
  const model = scriptedModel(["It now takes one parameter."]);
  const { changes } = await reviewOf(
    { "a.py": "def f(x, k): pass\ndef g(): return f(1, 2)" },
    { "a.py": "def f(x): pass\ndef g(): return -f(1, 2)" },
    { model },
  );
  const caller = changes.find((change) => change.name === "g");
  expect([caller.facts[0].kind, caller.explanation, model.prompts.length]).toEqual(["broken", null, 1]);
});

test("a call written for the new signature is not taken for one that it broke", async () => {
  const report = await reviewOf(
    { "R/f.R": "f <- function(x, a = 1) x", "tests/test-f.R": "check(f(1))" },
    { "R/f.R": "f <- function(x, w = 1, a = 1) x", "tests/test-f.R": "check(f(1, 2))\nexpect_error(f(1, z = 2))" },
  );
  expect(report.changes[0].facts.map((fact) => fact.kind)).toEqual(["parameter"]);
});

test("a removed function is not among the listed exports of the packages that are imported whole", async () => {
  const others = { "R/use.R": "g <- function() f(1)", NAMESPACE: "import(methods)\r\nimport(rlang)\r\n" };
  expect(await broken("R/f.R", "f <- function(x) x", "", others)).toEqual(["still calls it"]);
});
