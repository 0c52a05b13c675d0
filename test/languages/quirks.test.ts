import { expect, test } from "@jest/globals";
import { outline } from "../stages/support.js";
import { parse } from "../support/changes.js";

async function shapesOf(path, text) {
  const { chunks, units } = await parse(path, text);
  expect(chunks[0].errorLine).toBeUndefined();
  return units.map((unit) => [unit.form, unit.syntax.shape]);
}

const inFunction = (body) => `def f():\n    ${body}\n    return x\n`;

test.each([
  ["a.py", inFunction("x = (a.\nb)"), inFunction("x = a.b")],
  ["a.py", inFunction("x = g(a=\n  ')', b={1:\n# why (\n2})"), inFunction("x = g(a=')', b={1: 2})")],
  ["a.py", "class A:\n    @d\n# off\n    def f(self): pass\n", "class A:\n    @d\n    def f(self): pass\n"],
  ["a.py", "x = *[1], *'a', *b.c()", "x = (*[1], *'a', *b.c())"],
  ["a.py", "x = b'\\u', b'\\\\N'", 'x = b"""\\u""", b\'\\\\N\''],
  ["a.py", "def f(a: real[:, :]) -> A[b][c]: pass", "def f(a: (real[:, :])) -> (A[b][c]): pass"],
  ["a.py", "def f(a: A[b, c] | D | None, e: F[g].h): pass", "def f(a: (A[b, c] | D | None), e: (F[g].h)): pass"],
  ["a.R", "x[[y[1] ] ]$z[['] ]'\n]]", "x[[y[1]]]$z[['] ]']]"],
  ["a.R", "x\u3000<-\u20031", "x <- 1"],
  ["a.R", "f = g <- function() 1", "f <- g <- function() 1"],
])("%s: %j is read as %j is", async (path, odd, plain) => {
  expect(await shapesOf(path, odd)).toEqual(await shapesOf(path, plain));
});

test.each([
  ["a.R", "a %\\% b", "a %_% b"],
  ["a.R", "gr\uFFFDn <- 1", "grxn <- 1"],
  ["a.py", "gr\uFFFDn = 1", "grxn = 1"],
  ["a.py", "x = *[1], 2", "x = ~[1], 2"],
  ["a.py", "from __future__ import *", "from __________ import *"],
  ["a.py", "x: a[1:]", "x: b[1:]"],
])("%s: %j is read, and is not %j", async (path, masked, other) => {
  expect(await shapesOf(path, masked)).not.toEqual(await shapesOf(path, other));
});

test("a file that needed masking keeps its comments and lines", async () => {
  const { units } = await parse("a.py", `${inFunction("x = (a +\n  b)")}\n# Fits the model\nfit = f()\n`);
  expect(units.map((unit) => [unit.startLine, unit.endLine, unit.documentation])).toEqual([
    [1, 4, ""],
    [7, 7, "# Fits the model"],
  ]);
});

test("a star belongs to the whole argument", async () => {
  const [call] = (await parse("a.py", "f(a, *b.c(), *d[0] + e, **g.h)")).units[0].syntax.children;
  expect(call.children.slice(1).map(({ value, children }) => value + children[0].type)).toEqual([
    "name",
    "*call",
    "*operator",
    "**member",
  ]);
});

test.each([
  ["a.R", "x\nd <- d filter(a)"],
  ["a.R", "f <- function() {\n  a b\n}"],
  ["a.R", "if (a) b\nelse c"],
  ["a.R", "x\nd$"],
  ["a.R", "x\ngsub('\\.', '', x)"],
  ["a.R", "x\n0 < a < 1"],
  ["a.py", "x = 1\n  y = 2"],
  ["a.py", "x = 1\ndef f():\nreturn 1"],
  ["a.py", "if a: b\n  else: c"],
])(
  "%s: %j has an error on line 2 that the grammar overlooks, and its stages still go by statement",
  async (path, text) => {
    expect((await parse(path, text)).chunks).toMatchObject([{ errorLine: 2, statements: [] }]);
    expect((await outline(path, text)).pieces[0].kind).not.toBe("line");
  },
);

test.each([
  ["a.R", "{\nif (a) b\nelse c\n}; (a < b) < c # d\nx |> f(y = _)"],
  ["a.py", "if a:\n\tb\n\f\nif c: d; \\\n   e\n"],
])("%s: %j has none", async (path, text) => {
  expect((await parse(path, text)).chunks[0].errorLine).toBeUndefined();
});
