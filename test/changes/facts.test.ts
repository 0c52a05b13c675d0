import { expect, test } from "@jest/globals";
import { shownFacts } from "../support/changes.js";
import { changesOf, reviewOf } from "./support.js";

async function facts(path, before, after) {
  return shownFacts((await changesOf(path, before, after))[0]);
}

test.each([
  ["(x, n = 18) x > n", "(x, n = 21) x > n", ["Default of `n`: `18` → `21`"]],
  ["(x, n) x > n", "(x, n = 2) x > n", ["`n` now defaults to `2`"]],
  ["(x, old) x", "(x, ..., k = 1) x", ["Drops parameter `old`", "New parameter `...`", "New parameter `k = 1`"]],
  ["(a, b) a - b", "(b, a) a - b", ["Parameter order: `a, b` → `b, a`"]],
  ["(df) nrow(df)", "(data) nrow(data)", ["Parameter `df` is renamed to `data`"]],
  ["(x) if (x > 0) 1", "(x) if (x >= 0) 1", ["Condition: `x > 0` → `x >= 0`"]],
  ["(x) round(x, digits = 2)", "(x) round(x, digits = 3)", ["`digits` in `round()`: `2` → `3`"]],
  ["(x) { a <- 0.05; x < a }", "(x) { a <- 0.01; x < a }", ["Value of `a`: `0.05` → `0.01`"]],
  ["(x) g(x)", "(x) g(x, tidy = TRUE)", ["Now passes `tidy = TRUE` to `g()`"]],
  ["(x) mean(x)", "(x) stats::median(x)", ["Returns: `mean(x)` → `stats::median(x)`"]],
  ["(x) { x }", "(x) { if (anyNA(x)) stop('no'); x }", ["Now raises `stop('no')` when `anyNA(x)`"]],
  ["(x) { if (!ok(x)) stop('no'); x }", "(x) { check(x); x }", ["Replaces `if (!ok(x)) stop('no')` with `check(x)`"]],
  ["(d) d |> a() |> c()", "(d) d |> a() |> b(x > 1) |> c()", ["Adds the step `b(x > 1)`"]],
  ["(d) g(a + b, d)", "(d) g(a + b + c, d)", ["Changes: `a + b` → `a + b + c`"]],
  ["(x) { a(x); b(x); 1 }", "(x) { b(x); a(x); 1 }", ["Moves `a(x)` to after `b(x)`"]],
  ["(x) { save(x); 1 }", "(x) { if (ok) save(x); 1 }", ["Existing code now runs inside `if (ok)`"]],
  [
    "(x) { save(x); 1 }",
    "(x) { if (ok) 0 else save(x); 1 }",
    ["Existing code now runs in a later branch of `if (ok)`", "Adds a branch with `0`"],
  ],
  ["(x) g(function(y) y)", "(x) g(function(y) -y)", ["Result of an inner function: `y` → `-y`"]],
  [
    "() function(y) { y }",
    "() function(y) { if (y) return(0); y }",
    ["Now returns `0` when `y`, in an inner function"],
  ],
  ["(x) { a <- x; a }", "(x) { b <- x; b }", ["Variable `a` is renamed to `b`"]],
  ["(x) x %>% g()", "(x) x |> g()", ["Written another way"]],
  ["(x) g(x)", "(x) return(g(x))", ["Written another way"]],
  [
    "(m = ',') { m }",
    "(m = NULL) { m <- m %||% getOption('m', ','); m }",
    ["Default of `m`: `','` → `NULL`; the body falls back to the old value", "Adds `m <- m %||% getOption('m', ',')`"],
  ],
  ["(m = 2) { m }", "(m = NULL) { m <- m * 2; m }", ["Default of `m`: `2` → `NULL`", "Adds `m <- m * 2`"]],
])("R: %s to %s", async (before, after, expected) => {
  expect(await facts("a.R", `f <- function${before}`, `f <- function${after}`)).toEqual(expected);
});

test.each([
  ["(x, y): pass", "(x, *, y): pass", ["Now keyword-only: `y`"]],
  ["(x): pass", "(x, y): pass", ["New parameter `y`, with no default"]],
  ["(x): raise KeyError(x)", "(x): raise ValueError(x)", ["Error raised: `KeyError(x)` → `ValueError(x)`"]],
  ["(x):\n  return x", "(x):\n  if not x: return None\n  return x", ["Now returns `None` when `not x`"]],
  ["(d): return d.a().c()", "(d): return d.a().b().c()", ["Adds the step `b()`"]],
  ["(d): return d.a().melt(x)", "(d): return d.a().unpivot(on=y)", ["Step: `melt(x)` → `unpivot(on=y)`"]],
  ["(d): return [x for x in d if x > 1]", "(d): return [x for x in d if x > 2]", ["Condition: `x > 1` → `x > 2`"]],
  ["(d):\n  y = g(d)\n  return y", "(d):\n  return g(d)", ["Written another way"]],
  [
    "(d):\n  if d: g\n  else: d.pop()",
    "(d):\n  d.pop()",
    ["Existing code no longer runs in a later branch of `if d:`", "Removes a branch with `g`"],
  ],
  ["(fn): yield fn()", "(make): yield make()", ["Parameter `fn` is renamed to `make`"]],
  ["(x): x /= 10", "(x): x /= 100", ["Constant: `x /= 10` → `x /= 100`"]],
  ["(d):\n  return d", "(d):\n  import math\n  return d", ["Written another way"]],
])("Python: %j to %j", async (before, after, expected) => {
  expect(await facts("a.py", `def f${before}`, `def f${after}`)).toEqual(expected);
});

test("calls and libraries that came or went are facts, under their real names", async () => {
  const head = "import numpy as np\nfrom statistics import mean as m\n";
  const [change] = await changesOf("a.py", `${head}def f(x): return m(x)`, `${head}def f(x): return np.median(x)`);
  expect(change.facts.map((fact) => [fact.kind, fact.text])).toEqual([
    ["return", "Returns: `m(x)` → `np.median(x)`"],
    ["call", "Now calls `median()`"],
    ["call", "No longer calls `mean()`"],
    ["library", "Now uses `numpy`"],
    ["library", "No longer uses `statistics`"],
  ]);
});

test("the difference in a long expression is never the part that is cut", async () => {
  const text = (last) => `def f(x):\n    if ${"x.some_long_attribute and ".repeat(8)}x > ${last}: pass`;
  expect(await facts("a.py", text(18), text(21))).toEqual([expect.stringMatching(/x > 18` → `….*x > 21`$/)]);
});

test("a rewritten body is summed up, not listed", async () => {
  const body = (name) => Array.from({ length: 12 }, (_, i) => `    ${name}_${i}()\n`).join("");
  const shown = await facts("a.py", `def f():\n${body("a")}`, `def f():\n${body("b")}`);
  expect(shown[0]).toBe("Reworked: 0 of its 12 statements kept, 12 new or edited");
  expect(shown).toHaveLength(3);
});

test("losing support for a removed class is told first, with the public function that it reaches", async () => {
  const join = (line) =>
    `from u import col\ndef join(c):\n    return _check(c)\ndef _check(c):\n${line}    return c\ndef other():\n    return 1\n`;
  const { changes } = await reviewOf(
    {
      "u.py": "class col:\n    def a(self): pass\n    def b(self): pass\n",
      "j.py": join("    c = c.args if isinstance(c, col) else c\n"),
    },
    { "u.py": "", "j.py": join("").replace("from u import col\n", "").replace("return 1", "return 2") },
  );
  expect(changes[0]).toMatchObject({ name: "_check", affects: ["join"] });
  expect(changes[0].facts[0].text).toBe("No longer uses `col`, which this change removes");
  expect(changes.filter((change) => change.sameAs === "u.py::col").map((change) => change.name)).toEqual([
    "col.a",
    "col.b",
  ]);
});

test("a result that became an early return is not taken for a wrapper", async () => {
  const shown = await facts(
    "a.R",
    "f <- function(x) { if (ok(x)) x else g(x) }",
    "f <- function(x) { if (ok(x)) return(x); g(x, 1) }",
  );
  expect(shown.join()).not.toMatch(/inside `return/);
  expect(shown.join()).toContain("g(x, 1)");
});

test("a run of new arguments is one fact, and many edits to one statement are no rewrite", async () => {
  const [grown] = await changesOf("a.R", "x <- c(1, 2)", "x <- c(1, 2, 3, 4, 5, 6, 7, 8, 9)");
  expect(shownFacts(grown)).toEqual(["`x` gains `3`, `4`, `5`, `6`, `7` and 2 more"]);
  const row = (step) => `x <- list(${Array.from({ length: 12 }, (_, at) => `a${at} = ${at + step}`)})`;
  const [edited] = await changesOf("a.R", row(0), row(100));
  expect(shownFacts(edited)).toHaveLength(12);
});

test("a block is named by its variable, not by a message before it", async () => {
  const text = (n) => `# Fit it\ncat("fitting")\nfit <- f(${n})\n`;
  expect(await changesOf("a.R", text(1), text(2))).toMatchObject([{ name: "fit" }]);
});

test("an assignment to another target is told whole", async () => {
  const [change] = await changesOf("a.R", 'd$id <- paste(d$lab, "-")', 'd$key <- paste(d$lab, ":")');
  expect(shownFacts(change)).toEqual(['Changes: `d$id <- paste(d$lab, "-")` → `d$key <- paste(d$lab, ":")`']);
});

test("a name that joins an import is told with its module", async () => {
  const [change] = await changesOf("a.py", "from m import a, b\n", "from m import a, b, c\n");
  expect(shownFacts(change)).toEqual(["Now imports `c` from `m`"]);
});

test("a parameter can bear any name", async () => {
  expect(await facts("a.py", "def f(toString): pass", "def f(a, constructor=1): pass")).toEqual([
    "Drops parameter `toString`",
    "New parameter `a`, with no default",
    "New parameter `constructor = 1`",
  ]);
});

test.each([
  [
    "a.R",
    'dir.create("a")\ndir.create("b")\ndir.create("c")\ndir.create("d")',
    'Adds `dir.create("a")`, `dir.create("b")`, `dir.create("c")` and 1 more',
  ],
  ["a.R", "main <- function() report(tidy_up())", "Takes no arguments, and calls `report()` and `tidy_up()`"],
  ["a.py", "class Late(Exception): pass", "Defines the class `Late`, from `Exception`"],
])("new code in %s always has a fact: %j", async (path, text, fact) => {
  expect(await facts(path, "", text)).toEqual([fact]);
});

test.each([
  ["a.R", 'd <- read.csv("d")\n# Fit\nfit <- lm(y ~ x, d[d$a > 1, ])\n# Count\nn <- function() nrow(d)\n'],
  ["a.py", 'd = load("d")\n# Fit\nfit = ols(d[d.a > 1])\n# Count\ndef n(): return len(d)\n'],
])("a variable that is renamed throughout %s is housekeeping", async (path, text) => {
  const changes = await changesOf(path, text, text.replace(/\bd\b(?!")/g, "survey"));
  expect(changes.map(({ placement }) => placement)).toEqual(Array(3).fill("housekeeping"));
  expect(changes.map(shownFacts)).toEqual(Array(3).fill(["Variable `d` is renamed to `survey`"]));
});

test("a script's variable is not renamed while the old name is still set", async () => {
  const text = (name) => `d <- load(1)\n# More\n${name} <- clean(d)\n`;
  expect((await facts("a.R", text("d"), text("kept"))).join()).not.toMatch(/renamed/);
});
