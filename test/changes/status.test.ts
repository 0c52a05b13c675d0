import { expect, test } from "@jest/globals";
import { changesOf, reviewOf } from "./support.js";

const inR = (body) => `f <- function(d, x) {\n  ${body}\n}\n`;
const inPython = (body) => `def f(d, x):\n    ${body}\n`;
const statuses = (changes) => changes.map((change) => [change.name, change.status]);

test.each([
  ["y = g('a', 'it\\'s')", 'y <- g("a", "it\'s")'],
  ["if (x) d else NULL", "if (x) {\n d\n } else {\n NULL\n }"],
  ["g(a = (1 + 2), b,)", "g(\n a = 1 + 2,\n b\n)"],
  ["g(x) -> y; 1.0", "y <- g(x)\n1"],
  ["d %>% g", "d %>%\n g()"],
  ["lapply(d, \\(x) x)", "lapply(d, function(x) { x }) # each"],
])("R: %j to %j is cosmetic", async (before, after) => {
  expect(await changesOf("a.R", inR(before), inR(after))).toMatchObject([
    { status: "cosmetic", placement: "silent", facts: [] },
  ]);
});

test.each([
  ["return g('a', u'b', 0XFF, 1E5, .5)", 'return g(\n        "a",\n        "b", 0xFF, 1e5, 0.5,\n    )'],
  ["return (x, d)", "return x, d"],
  ["if (x): (a, b) = d", "if x:\n        a, b = d"],
  ["return 'a' 'b' f'{x+1}'", 'return f"ab{x + 1}"'],
  ["return x + \\\n        d[(1, 2)]", "return (x + d[1, 2])"],
  ["'''Old.'''\n    return x", '"""New."""\n    return x  # why'],
])("Python: %j to %j is cosmetic", async (before, after) => {
  expect(await changesOf("a.py", inPython(before), inPython(after))).toMatchObject([
    { status: "cosmetic", placement: "silent" },
  ]);
});

test.each([
  ["d[1,]", "d[1]"],
  ["d[1,]", "d[,1]"],
  ["d[1]", "d[[1]]"],
  ["g(x = 1)", "g(x <- 1)"],
  ["y <- 1", "y <<- 1"],
  ["1L", "1"],
  ["(x + 1) * 2", "x + 1 * 2"],
  ["x - (d - 1)", "x - d - 1"],
  ["d[, (x) := 1]", "d[, x := 1]"],
  ["g({{ x }})", "g(x)"],
  ["'\\n'", "'\\\\n'"],
  ["'a b'", "'a  b'"],
  ["if (x) { d }; 1", "if (x) { d; 1 }"],
])("R: %j to %j is modified", async (before, after) => {
  const [change] = await changesOf("a.R", inR(before), inR(after));
  expect(change.status).toBe("modified");
  expect(change.facts).not.toEqual([]);
});

test.each([
  ["return (1,)", "return (1)"],
  ["return d[1,]", "return d[1]"],
  ["return d[1:]", "return d[:1]"],
  ["return 1", "return 1.0"],
  ["return '{x}'", "return f'{x}'"],
  ["return f'{x:.2f}'", "return f'{x:.3f}'"],
  ["return b'a'", "return 'a'"],
  ["return r'\\n'", "return '\\n'"],
  ["return [x]", "return {x}"],
  ["return x is not d", "return x is d"],
  ["if x:\n        g()\n        h()", "if x:\n        g()\n    h()"],
])("Python: %j to %j is modified", async (before, after) => {
  const [change] = await changesOf("a.py", inPython(before), inPython(after));
  expect(change.status).toBe("modified");
  expect(change.facts).not.toEqual([]);
});

const BODY = "(rows, limit):\n    kept = [row for row in rows if row.age > limit]\n    return sorted(kept)\n";

test("a unit whose lines only shifted is no change", async () => {
  expect(statuses(await changesOf("a.py", `def f${BODY}`, `def g():\n    pass\n\n\ndef f${BODY}`))).toEqual([
    ["g", "added"],
  ]);
});

test("a renamed function keeps the id that it had in base, also when it calls itself", async () => {
  const changes = await changesOf("a.R", "f <- function(n) n * f(n - 1)", "g <- function(n) n * g(n - 1)");
  expect(changes).toMatchObject([{ id: "a.R::f", name: "g", status: "renamed", placement: "housekeeping" }]);
});

test("a function that was renamed and edited is modified", async () => {
  const [change, ...others] = await changesOf("a.py", `def f${BODY}`, `def g${BODY.replace(">", ">=")}`);
  expect([change.status, change.facts[0].text, others]).toEqual(["modified", "Renamed from `f`", []]);
});

test("a function is followed from one file to another", async () => {
  const stay = "def stay():\n    pass\n";
  const { changes } = await reviewOf(
    { "a.py": `${stay}def f${BODY}`, "b.py": "x = 1\n" },
    { "a.py": stay, "b.py": `x = 1\ndef f${BODY}` },
  );
  expect(changes).toMatchObject([{ id: "a.py::f", path: "b.py", status: "moved", startLine: 2 }]);
});

test("a file that was renamed and edited is matched", async () => {
  const text = `def f${BODY}\ndef g():\n    return 1\n`;
  const { changes } = await reviewOf(
    { "old.py": text },
    { "old.py": null, "new näme #1.py": text.replace("return 1", "return 2") },
  );
  expect(statuses(changes)).toEqual([
    ["g", "modified"],
    ["f", "moved"],
  ]);
  expect(changes[0]).toMatchObject({ id: "old.py::g", path: "new näme #1.py" });
});

test("definitions of one name are kept apart, in whatever order", async () => {
  const one = (type, value) => `@g.register(${type})\ndef _(x):\n    return ${value}\n`;
  const changes = await changesOf("a.py", one("str", 1) + one("list", 2), one("list", 3) + one("str", 1));
  expect(changes).toMatchObject([
    { id: "a.py::_[@g.register(list)]", variant: "@g.register(list)", status: "modified" },
  ]);
});

test("a removed unit has its lines in base", async () => {
  const changes = await changesOf("a.R", "g <- function() 1\n\nf <- function() {\n  2\n}\n", "g <- function() 1\n");
  expect(changes).toMatchObject([{ name: "f", status: "removed", startLine: 3, endLine: 5, headHash: "" }]);
});

const SCRIPT = "# Prepare the data\nd <- read.csv('a')\nd$x <- NULL\nd <- na.omit(d)\nfit <- lm(y ~ z, d)\n";

test("a comment that redraws a script's blocks is cosmetic", async () => {
  const changes = await changesOf("a.R", SCRIPT, SCRIPT.replace("fit <-", "# Fit the model\nfit <-"));
  expect(changes.map((change) => change.status)).toEqual(["cosmetic"]);
});

test("a deletion inside a block has lines only on the base side", async () => {
  const changes = await changesOf("a.R", SCRIPT, SCRIPT.replace("d$x <- NULL\n", ""));
  expect(changes).toMatchObject([
    { kind: "block", name: "d", status: "modified", changedLines: { base: [3], head: [] } },
  ]);
});

test("a block that runs at another point is told, since order matters in a script", async () => {
  const [a, b, c] = ["a <- read.csv('a')\n", "b <- merge(a, z)\n", "c <- sample(9)\n"];
  expect(await changesOf("a.R", a + b + c, c + a + b)).toMatchObject([
    { name: "c", status: "moved", placement: "inline" },
  ]);
});

test("changed lines leave out what was only reformatted", async () => {
  const [change] = await changesOf("a.py", inPython("a = 'x'\n    return 1"), inPython('a = "x"\n    return 2'));
  expect(change.changedLines).toEqual({ base: [3], head: [3] });
});

test("a class's own attributes change apart from its methods", async () => {
  const text = "class A:\n    size = 1\n\n    def m(self):\n        return 1\n";
  expect(await changesOf("a.py", text, text.replace("size = 1", "size = 2"))).toMatchObject([
    { name: "A", kind: "block", form: "class" },
  ]);
});
