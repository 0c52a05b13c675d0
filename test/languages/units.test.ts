import { expect, test } from "@jest/globals";
import { entitiesOf, tokensOf } from "../../src/languages/entities.js";
import { parse } from "../support/changes.js";

const functionIds = async (path, text) =>
  (await parse(path, text)).units
    .filter((unit) => unit.form === "function")
    .map((unit) => unit.id.slice(path.length + 2));

test.each([
  ["f = function(x) x", ["f"]],
  ["f <<- \\(x) x", ["f"]],
  ["(function(x) x) -> f", ["f"]],
  ["`my fun` <- function() 1; `f<-` <- function(x, value) x; '%+%' <- function(a, b) a", ["my fun", "f<-", "%+%"]],
  ["print.survey <- function(x, ...) x |> format() %>% cat(r'(a\")')", ["print.survey"]],
  ["f <- function() 1\nf <- function() 2", ["f", "f~2"]],
  ["if (!exists('f')) f <- function() 1", ["f"]],
  ["assign('f', function() 1); env$g <- function() 2", ["f", "env$g"]],
  [
    `setGeneric("area", function(x) standardGeneric("area"))
     setMethod("area", "Circle", function(x) 1)
     setMethod("area", signature(x = "Square"), function(x) 2)`,
    ["area", "area[Circle]", "area[Square]"],
  ],
  [
    `Stack <- R6::R6Class("Stack", public = list(items = NULL, push = function(x) x), private = list(grow = function() 1))
     Stack$set("public", "pop", function() 1)`,
    ["Stack.push", "Stack.grow", "Stack.pop"],
  ],
  [
    'Acc <- setRefClass("Acc", methods = list(add = function(x) x))\nAcc$methods(sub = function(x) x)',
    ["Acc.add", "Acc.sub"],
  ],
  ["on[[ 'a b' ]] <- function() 1", ['on[["a b"]]']],
  ["results <- lapply(xs, function(x) x)", []],
])("R finds and names the functions in %s", async (text, ids) => {
  expect(await functionIds("a.R", text)).toEqual(ids);
});

test.each([
  ["@cache\nasync def f[T](x: T) -> T:\n    match x:\n        case [a, *_]: return a\n", ["f"]],
  [
    "if NEW:\n    def f(): pass\nelse:\n    def f(): return 1\ntry:\n    def g(): pass\nexcept E: pass\n",
    ["f", "f~2", "g"],
  ],
  [
    "class A:\n    @property\n    def x(self): pass\n    @x.setter\n    def x(self, v): pass\n",
    ["A.x", "A.x[@x.setter]"],
  ],
  ["class A:\n    class B:\n        def m(self): pass\n", ["A.B.m"]],
  [
    "@overload\ndef f(x: int): ...\n@overload\ndef f(x: str): ...\ndef f(x): pass\n",
    ["f[@overload(int)]", "f[@overload(str)]", "f"],
  ],
  [
    "@g.register(str)\ndef _(x): pass\n@g.register(list)\ndef _(x): pass\n",
    ["_[@g.register(str)]", "_[@g.register(list)]"],
  ],
])("Python finds and names the functions in %j", async (text, ids) => {
  expect(await functionIds("a.py", text)).toEqual(ids);
});

test("a Python function ends at its last statement, not at the comment on the next one", async () => {
  const { units } = await parse(
    "a.py",
    "class A:\n    def f(self):\n        return 1\n\n    # Says what g does\n    def g(self): pass\n",
  );
  expect(units.map((unit) => [unit.name, unit.endLine])).toEqual([
    ["A", 1],
    ["A.f", 3],
    ["A.g", 6],
  ]);
});

test("blocks follow variables and comments, and blank lines move no boundary", async () => {
  const lines = [
    "library(x)",
    "a <- 1",
    "b <- 2",
    "d <- read.csv('x')",
    "d$z <- 1",
    "# Fit it",
    "m <- lm(y ~ z, d)",
    "s <- summary(m)",
  ];
  for (const gap of ["\n", "\n\n"]) {
    const { units } = await parse("a.R", lines.join(gap));
    expect(units.map((unit) => [unit.name, unit.syntax.children.length])).toEqual([
      ["library", 1],
      ["a", 2],
      ["d", 2],
      ["m", 2],
    ]);
  }
});

async function entities(path, text) {
  const unit = (await parse(path, text)).units.at(-1);
  return Object.fromEntries(Object.entries(entitiesOf(unit)).map(([type, names]) => [type, [...names].sort()]));
}

test("entities are typed as in the published example", async () => {
  expect(await entities("a.py", "import os\nprint(os.listdir(dname))")).toMatchObject({
    function: ["listdir", "print"],
    library: ["os"],
    variable: ["dname"],
  });
});

test("Python's import aliases are resolved", async () => {
  const text =
    "import numpy as np\nfrom os.path import join as j\nfrom collections import Counter\ndef f(x: int):\n    return [np.sort(j(x, 'a')), Counter(x)]";
  expect(await entities("a.py", text)).toEqual({
    function: ["join", "sort"],
    library: ["collections", "numpy", "os"],
    class: ["Counter"],
    dataStructure: ["dictionary", "list"],
    algorithm: ["sorting"],
    variable: ["x"],
    value: ["a"],
    dataType: ["int", "str"],
  });
});

test("R's pkg:: and library() are resolved", async () => {
  expect(
    await entities("a.R", "f <- function(d) { library(lme4); Stack$new(stats::lm(y ~ d$x, data.frame(n = 2L))) }"),
  ).toMatchObject({
    function: ["data.frame", "library", "lm", "new"],
    library: ["lme4", "stats"],
    class: ["Stack"],
    dataStructure: ["data frame"],
    algorithm: ["regression"],
    value: ["2L"],
  });
});

test("tokens are lower-cased, without keywords", async () => {
  const [unit] = (await parse("a.py", "def f(Rows):\n    return Rows if Rows else None")).units;
  expect([...tokensOf(unit)]).toEqual(["rows"]);
});

test.each([
  ["a.R", "# Load data ----\nx <- 1", "Load data"],
  ["a.R", "# old <- read.csv('a')\nx <- 1", ""],
  ["a.R", "#' @rdname other\nf <- function() 1", ""],
  ["a.R", "#' @title Uses \\code{g}\n#'\n#' More.\nf <- function() 1", "Uses g"],
  ["a.py", 'def f():\n    """\n    Calls :func:`g`\n    twice.\n    Args:\n        x: y\n    """', "Calls `g` twice."],
  ["a.py", "#!/usr/bin/env python\n# coding: utf-8\nx = 1", ""],
  ["a.py", "# -*- coding: latin-1 -*-\n# Coding: one row a visit\n# vim: set ts=4\nx = 1", "Coding: one row a visit"],
  ["a.R", "#| label: fit\n# Fits it\nx <- 1", "Fits it"],
  ["a.py", "# Copyright 2026 The Lab\nx = 1", ""],
])("the summary of %s %j is %j", async (path, text, summary) => {
  const { units, language } = await parse(path, text);
  expect(language.summarise(units[0].documentation)).toBe(summary);
});
