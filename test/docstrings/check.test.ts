import { expect, test } from "@jest/globals";
import { def, findingsIn, inClass, PACKAGE, roxygen } from "../support/docs.js";

const python = (text, before?) => findingsIn({ "m.py": text }, { base: before && { "m.py": before } });
const r = (text, others = {}) => findingsIn({ ...PACKAGE, "R/f.R": text, ...others });
const RENAMED = ["f: Documents `b`, where it takes `c`"];
const MISSING = ["f: Has no documentation"];

const STYLES = {
  NumPy: "Parameters\n----------\na, b : int\n    Note: numbers.\n\nReturns\n-------\ntotal : int",
  Google: "Args:\n    a (dict(str, int)): One,\n        wrapped: here.\n    b: Two.\n\nReturns:\n    total: Sum.",
  Sphinx: ":param a: One: the first.\n:type a: int\n:param Dict[str, int] b: Two.\n:returns: Sum.",
};

test.each(Object.entries(STYLES))("a %s docstring is held against the signature and the body", async (_, doc) => {
  expect(await python(def("f(a, /, *, b: int = 1)", doc))).toEqual([]);
  expect(await python(inClass("A", def("f(self, a, b)", doc)))).toEqual([]);
  expect(await python(def("f(a, c)", doc))).toEqual(RENAMED);
  expect(await python(def("_f(a)", doc))).toEqual(["_f: Documents `b`, which it does not take"]);
  expect(await python(def("f(a, b, c)", doc))).toEqual(["f: Does not document `c`"]);
  expect(await python(def("f(a, b)", doc, "print(a)"))).toEqual([
    "f: Documents a return value, and it returns nothing",
  ]);
});

test("a public Python function or method with no docstring is found", async () => {
  expect(await python(`# Counts the rows.\n${def("f(a)")}`)).toEqual(MISSING);
  const classes = inClass("A", 'def g(self):\n    """It."""') + inClass("B(A)", def("f(self)") + def("g(self)"));
  expect(await python(classes)).toEqual(["B.f: Has no documentation"]);
  expect(await python(`__all__ = ["f"]\n${def("f(a)")}${def("g(a)")}`)).toEqual(MISSING);
  expect(await findingsIn({ "m.py": def("f(a)") }, { config: { docs: { missing: false } } })).toEqual([]);
});

test("a constructor is held to the parameters on its class", async () => {
  const type = (signature) => inClass("A", `"""It.\n\n:param c: Three.\n"""\n${def(signature, null, "pass")}`);
  expect(await python(type("__init__(self, c)"))).toEqual([]);
  expect(await python(type("__init__(self, c, d)"))).toEqual(["A.__init__: Does not document `d`"]);
});

test("an internal function's list may be partial, until a change adds to it", async () => {
  const [was, is] = ["a, b, c", "a, b, c, d"].map((signature) => def(`_f(${signature})`, STYLES.Google));
  expect(await python(is)).toEqual([]);
  expect(await python(is, was)).toEqual(["_f: Does not document `d`"]);
});

test("tests, private modules, vendored code and notebooks need no documentation", async () => {
  const paths = ["tests/test_a.py", "lab/_impl.py", "vendor/a.py", "setup.py"];
  const files = Object.fromEntries(paths.map((path) => [path, def("f(a)")]));
  expect(await findingsIn({ ...files, "a.qmd": `\`\`\`{python}\n${def("f(a)")}\`\`\`\n` })).toEqual([]);
});

const RAISES = "Raises:\n    ValueError: If it is empty.";
test.each([
  ["a private function", def("_f(a)")],
  ["prose alone", def("f(a)", "More on it.")],
  ["names that **kwargs takes", def("f(a, **kwargs)", STYLES.Google, "return g(**kwargs)")],
  ["a method that may inherit", inClass("A(Base)", def("f(self, a)"))],
  ["an overload", `@overload\n${def("f(a: int)")}`],
  ["an abstract method", inClass("A(ABC)", `@abstractmethod\n${def("f(self, c)", STYLES.Google)}`)],
  ["a stub that documents what others return", def("f(a, b)", STYLES.NumPy, "raise NotImplementedError")],
  ["a decorator that may change the signature", `@with_session\n${def("f(session, a)", STYLES.Google)}`],
  ["a property that returns a callable", inClass("A", `@property\n${def("f(self)", STYLES.Google)}`)],
  ["prose that wraps like a heading", def("f(a)", "It has a\nparameter :math:`l`.")],
  ["an old name that a decorator still takes", `@deprecate_kwarg("b", "a")\n${def("f(a)", STYLES.Google)}`],
  ["a deprecated parameter", def("f(a, b, c=DEPRECATED)", STYLES.Google)],
  ["a lent docstring", `@wraps(g)\n${def("f(a)")}`],
  ["an assigned docstring", `${def("f(a)")}f.__doc__ = g.__doc__\n`],
  ["a template", def("f(a, c)", "Parameters\n----------\na : int\n{shared}")],
  ["a section that points elsewhere", def("f(a, c)", "Args:\n    a: One.\n    See `g` for the rest.")],
  ["entries under another heading", def("f(a, c)", "Parameters\n----------\na : int\n\nOptions\n-------\nc : int")],
  [
    "a class that describes its call",
    inClass("A", `"""It.\n\n:param c: Three.\n"""\n${def("__init__(self)") + def("__call__(self, c)")}`),
  ],
  ["a docstring inside an example", def("f(a)", "Examples:\n    Args:\n        z: Not ours.")],
  ["a result that is nothing", def("f(a)", "Returns:\n    None. It works in place.", "a.sort()")],
  ["an exception that a callee may raise", def("f(a)", RAISES, "return check(a)")],
  ["a subclass of what is documented", `class Bad(ValueError): ...\n${def("f(a)", RAISES, "if a:\n    raise Bad()")}`],
  ["an exception that is caught", def("f(a)", RAISES, "try:\n    raise KeyError\nexcept KeyError:\n    g()")],
  [
    "parameters on both the class and its constructor",
    inClass("A", `"""It.\n\n:param c: Three.\n"""\n${def("__init__(self, a, c)", ":param a: One.")}`),
  ],
])("nothing is said of %s", async (_, text) => {
  expect(await python(text)).toEqual([]);
});

test.each([
  ["return len(a)", "Says that it raises `ValueError`, which it does not"],
  ["if a:\n    raise KeyError(a)", "Does not say that it raises `KeyError`"],
  ["if g(a):\n    raise KeyError(a)", "Does not say that it raises `KeyError`"],
])("exceptions: %j", async (body, text) => {
  expect(await python(def("f(a)", RAISES, body))).toEqual([`f: ${text}`]);
});

test("the old code shows that a raise is gone, or that a result is new", async () => {
  const [was, is] = ["if a:\n    raise ValueError\ng(a)", "return g(a)"].map((body) =>
    def("f(a)", `Args:\n    a: One.\n\n${RAISES}`, body),
  );
  expect(await python(is)).toEqual([]);
  expect(await python(is, was)).toEqual([
    "f: Does not document what it now returns",
    "f: Says that it raises `ValueError`, and that `raise` is gone. Can it still happen?",
  ]);
});

const withDefault = (words, value) => python(def(`f(a=${value}, b=0)`, `Args:\n    a: ${words}\n    b: Two.`));
test.each([
  ["Age. Defaults to 18.", "21", "18"],
  ["Age (default: `18`)", "21", "18"],
  ["Age, by default 18 years.", "21", "18"],
  ["Level. The default\n        is 0.05.", "0.01", "0.05"],
  ["Size, 1,000 by default.", "500", "1,000"],
  ["If ``True`` (the default), sorts.", "False", "True"],
  ["Method, default='mean'.", '"median"', "'mean'"],
  ["Method. Default is `mean`.", '"median"', "mean"],
  ["Assay (default is RNA)", '"SCT"', "RNA"],
  ["Limit. Default None.", "5", "None"],
])("the default in %j is not %s", async (words, value, stated) => {
  expect(await withDefault(words, value)).toEqual([
    `f: Gives the default of \`a\` as \`${stated}\`, and it is \`${value}\``,
  ]);
});

test.each([
  ["Defaults to 1000.", "1e3"],
  ["Defaults to 10.", "None"],
  ["Defaults to 10.", "LIMIT"],
  ["Defaults to 5 seconds.", "5000"],
  ["Defaults to 5%.", "0.05"],
  ["Defaults to 2 * b.", "-1"],
  ["Defaults to `b`.", '"auto"'],
  ["Defaults to 1 for rows, else default 2.", "2"],
  ["Defaults to '\\t'.", '"\\t"'],
  ["Defaults to 'lowpass'.", '"low"'],
  ["By default, `rate` is 2.", '"auto"'],
  ["Defaults to 'l2'.", '"deprecated"'],
  ["Defaults to 10 000.", "1e4"],
  ["Either 'fast', or 'full' (BFGS by default).", '"fast"'],
  ["Defaults to the mean.", '"median"'],
])("%j does not contradict %s", async (words, value) => {
  expect(await withDefault(words, value)).toEqual([]);
});

test("a plain word is taken for a default if it is the old one", async () => {
  const [was, is] = ["up", "down"].map((value) => def(`f(a="${value}")`, "Args:\n    a: Way, up by default."));
  expect([await python(is), (await python(is, was)).length]).toEqual([[], 1]);
});

test("**kwargs does not excuse a name among the function's own, if it has an entry too", async () => {
  const doc = "Args:\n    z: Gone.\n    a: One.\n    **kwargs: More.";
  expect(await python(def("f(a, **kwargs)", doc, "g(**kwargs)"))).toEqual(["f: Documents `z`, which it does not take"]);
});

const A_AND_B = ["Does it", "@param a,b Numbers.", "@export"];
const G = roxygen(["Other", "@param c Three."], "g <- function(c) c");
const ABC = "f <- function(a, b, c) a";

test.each([
  ["a renamed parameter", roxygen(A_AND_B), {}, RENAMED],
  ["a block with a blank line in it", roxygen(["Does it", "@param a,b Numbers.", "", "@export"]), {}, RENAMED],
  ["an export with no text", roxygen(["@export"]), {}, MISSING],
  ["an export in NAMESPACE", "f <- function(a) a\n", { NAMESPACE: "export(g,\n  f)" }, MISSING],
  ["a page that someone wrote", roxygen(["@export"]), { "man/f.Rd": "\\name{f}\\alias{f}" }, []],
  ["shared entries and dots", roxygen([...A_AND_B, "@param \\dots More."], "f <- function(a, b, ...) a"), {}, []],
  ["a comma after a name", roxygen(["It", "@param a, the first", "@param c Three."]), {}, []],
  ["@inheritParams", roxygen([...A_AND_B, "@inheritParams g"], ABC), { "R/g.R": G }, []],
  [
    "@inheritParams through a page of a third file",
    roxygen([...A_AND_B, "@inheritParams middle"], "f <- function(a, b, c, d) a"),
    {
      "R/middle.R": roxygen(["@name middle", "@inheritParams g"], "m <- function(c) c").replaceAll("\n", "\r\n"),
      "R/g.R": G,
    },
    [expect.stringContaining("`d`")],
  ],
  ["@inheritParams from another package", roxygen([...A_AND_B, "@inheritParams stats::sd"], ABC), {}, []],
  [
    "a parameter that is not inherited",
    roxygen([...A_AND_B, "@inheritParams g"], "f <- function(a, b, c, d) a"),
    { "R/g.R": G },
    ["f: Does not document `d`"],
  ],
  ["@rdname of a page that is out of sight", roxygen(["@rdname h", "@param z Other.", "@export"]), {}, []],
  [
    "a page that another file adds to",
    roxygen(A_AND_B, "f <- function(a) a"),
    { "R/g.R": roxygen(["@rdname f"], "g <- function(b) b") },
    [],
  ],
  ["a page with an alias on it", roxygen(A_AND_B, "f <- function(a) a") + roxygen(["@rdname f"], "h <- g"), {}, []],
  ["a page on NULL", roxygen([...A_AND_B, "@name pair"], "NULL") + roxygen(["@rdname pair"]), {}, RENAMED],
  ["@template", roxygen([...A_AND_B, "@template more"], ABC), {}, []],
  ["an internal page", roxygen([...A_AND_B, "@noRd"], ABC), {}, []],
  [
    "an internal block for two functions",
    `${roxygen([...A_AND_B, "@noRd"], "f <- function(a) a")}g <- function(b) b\n`,
    {},
    [],
  ],
  ["an S3 method", roxygen(["@export"], "print.survey <- function(x, ...) x"), {}, []],
  ["a function that is not exported", "f <- function(a) a\n", {}, []],
  [
    "the first of several choices",
    roxygen(["It", '@param a One of "x" (the default) or "y".'], 'f <- function(a = c("y", "x")) match.arg(a)'),
    {},
    ['f: Gives the default of `a` as `"x"`, and it is `"y"`'],
  ],
])("roxygen2: %s", async (_, text, others, findings) => {
  expect(await r(text, others)).toEqual(findings);
});

test("outside a package every function is public, and a plain comment is documentation", async () => {
  expect(await findingsIn({ "R/fit.R": "# Counts the rows.\ng <- function(a) a\n\nf <- function(a) a\n" })).toEqual(
    MISSING,
  );
});

const script = (comment, age) => `${comment}\nadults <- subset(survey, age >= ${age})\n`;
const afterChange = (comment, old = 18, value = 21) =>
  findingsIn({ "a.R": script(comment, value) }, { base: { "a.R": script(comment, old) } });

test("a comment that still states the old number is found", async () => {
  expect(await afterChange("# Keep those aged 18 or more")).toEqual([
    "adults: Still says `18`, where the code now has `21`",
  ]);
  expect(await afterChange("# Cut at the 5% level", 0.05, 0.01)).toHaveLength(1);
});

test.each([
  "# Step 18: adults",
  "# 18. Adults",
  "# It was 18 in the pilot",
  "# Not 18 but 21",
  "# Since 2018-10-18",
  "# x <- 18",
])("%j states no old number", async (comment) => expect(await afterChange(comment)).toEqual([]));
