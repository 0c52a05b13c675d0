import { expect, test } from "@jest/globals";
import { checkDocs } from "../../src/docstrings/check.js";
import { parse } from "../support/changes.js";

async function findingsIn(path, text, others = {}) {
  const files = { [path]: text, ...others };
  const snapshot: any = {
    entries: new Map(Object.keys(files).map((path) => [path, { path, type: "file", size: 1 }])),
    read: async (entries) => entries.map((entry) => Buffer.from(files[entry.path])),
  };
  return (await checkDocs((await parse(path, text)).units, snapshot)).map(({ name, text }) => `${name}: ${text}`);
}

const indented = (text) => text.replace(/^/gm, "    ");
const def = (signature, doc?) => `def ${signature}:\n${indented(doc ? `"""Does it.\n\n${doc}\n"""` : "return 1")}\n`;
const inClass = (header, body) => `class ${header}:\n${indented(body)}\n`;
const RENAMED = ["f: Documents `b`, which it does not take. Does not document `c`"];
const MISSING = ["f: Has no documentation"];

const STYLES = {
  NumPy: "Parameters\n----------\na, b : int\n    Note: numbers.\n\nReturns\n-------\ntotal : int",
  Google: "Args:\n    a (dict(str, int)): One,\n        wrapped: here.\n    b: Two.\n\nReturns:\n    total: Sum.",
  Sphinx: ":param a: One: the first.\n:type a: int\n:param Dict[str, int] b: Two.\n:returns: Sum.",
};

test.each(Object.entries(STYLES))("a %s docstring is held against the signature", async (_, doc) => {
  expect(await findingsIn("m.py", def("f(a, /, *, b: int = 1)", doc))).toEqual([]);
  expect(await findingsIn("m.py", inClass("A", def("f(self, a, b)", doc)))).toEqual([]);
  expect(await findingsIn("m.py", def("f(a, c)", doc))).toEqual(RENAMED);
});

test("a public Python function or method with no documentation is found", async () => {
  expect(await findingsIn("m.py", def("f(a)"))).toEqual(MISSING);
  expect(await findingsIn("m.py", inClass("A", def("f(self)")))).toEqual(["A.f: Has no documentation"]);
});

test.each([
  ["a private function", def("_f(a)")],
  ["a comment in place of a docstring", `# Counts the rows.\n${def("f(a)")}`],
  ["prose alone", def("f(a)", "More on it.")],
  ["names that **kwargs takes", def("f(a, **kwargs)", STYLES.Google)],
  ["a method that may inherit", inClass("A(Base)", def("f(self, a)"))],
  ["an overload", `@overload\n${def("f(a: int)")}`],
  ["an abstract method", inClass("A(ABC)", `@abstractmethod\n${def("f(self, c)", STYLES.Google)}`)],
  ["a decorator that may change the signature", `@click.command()\n${def("f(c)", STYLES.Google)}`],
  ["a lent docstring", `@wraps(g)\n${def("f(a)")}`],
  ["a template", def("f(a, c)", "Parameters\n----------\na : int\n{shared}")],
  ["a section that points elsewhere", def("f(a, c)", "Args:\n    a: One.\n    See `g` for the rest.")],
  [
    "parameters on the class",
    inClass("A", `"""It.\n\n:param c: Three.\n"""\n${def("__init__(self, a, c)", ":param a: One.")}`),
  ],
])("nothing is said of %s", async (_, text) => {
  expect(await findingsIn("m.py", text)).toEqual([]);
});

const roxygen = (lines, definition = "f <- function(a, c) a") =>
  `${lines.map((line) => line && `#' ${line}`).join("\n")}\n${definition}\n`;
const A_AND_B = ["Does it", "@param a,b Numbers.", "@export"];

test.each([
  ["a renamed parameter", roxygen(A_AND_B), RENAMED],
  ["a block with a blank line in it", roxygen(["Does it", "@param a,b Numbers.", "", "@export"]), RENAMED],
  ["an export with no text", roxygen(["@export"]), MISSING],
  ["shared entries and dots", roxygen([...A_AND_B, "@param \\dots More."], "f <- function(a, b, ...) a"), []],
  ["@inheritParams", roxygen([...A_AND_B, "@inheritParams g"]), []],
  ["@rdname", roxygen(["@rdname g", "@export"]), []],
  ["an S3 method", roxygen(["@export"], "print.survey <- function(x, ...) x"), []],
  ["a function that is not exported", "f <- function(a) a\n", []],
])("roxygen2: %s", async (_, text, findings) => {
  expect(await findingsIn("R/f.R", text)).toEqual(findings);
});

test("nothing is said of a topic that another file adds to", async () => {
  expect(
    await findingsIn("R/f.R", roxygen(A_AND_B), { "R/g.R": roxygen(["@rdname f"], "g <- function(b) b") }),
  ).toEqual([]);
});

test("in an R script a plain comment is documentation", async () => {
  expect(await findingsIn("fit.R", "# Counts the rows.\ng <- function(a) a\n\nf <- function(a) a\n")).toEqual(MISSING);
});
