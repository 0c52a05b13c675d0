import { describe, expect, test } from "@jest/globals";
import { isTold } from "../../src/review/placement.js";
import { reviewOfMarked } from "./support.js";

const R = {
  path: "a.R",
  start: 'library(dplyr)\nd <- read.csv("d.csv")\nx <- d$x\n\n',
  same: [
    ["a pipe", "m <- «head(d, 3)¦d |> head(3)»"],
    ["the other pipe", "m <- d «%>%¦|>» filter(age > 18)"],
    ["a prefix", "m <- «¦dplyr::»filter(d, age > 18)"],
    ["T for TRUE", "m <- mean(x, na.rm = «T¦TRUE»)"],
    ["a named argument", "m <- round(x, «¦digits = »2)"],
    ["arguments in another order", "m <- matrix(x, «nrow = 1, ncol = 5¦ncol = 5, nrow = 1»)"],
    ["a shortened keyword", "m <- quantile(x, «prob¦probs» = 0.5)"],
    ["a default that is spelt out", "m <- sd(x«¦, na.rm = FALSE»)"],
    ["a synonym", "m <- «summarise¦summarize»(d, n = n())"],
    ["a flipped comparison", "m <- filter(d, «age > 18¦18 < age»)"],
    ["a local name", "f <- function(v) {\n  «s¦total» <- sum(v)\n  «s¦total» / «s¦total»^2\n}"],
    ["a hoisted temporary", "f <- function(v) {\n  «¦s <- sum(v)\n  »sqrt(«sum(v)¦s»)\n}"],
    ["an inlined temporary", "«tmp <- log(x)\n¦»m <- mean(«tmp¦log(x)»)"],
    ["a named argument of its own function", "f <- function(v, k = 2) v * k\n\nm <- f(«x¦v = x, k = 2»)"],
    ["two fits in another order", "«a <- lm(y ~ x, d)\nb <- lm(y ~ z, d)¦b <- lm(y ~ z, d)\na <- lm(y ~ x, d)»"],
    ["the parameter of a function that is handed on", "m <- sapply(x, function(«i¦v») «i¦v» + 1)"],
    ["a swapped branch", "f <- function(v) if («v) 1 else 2¦!v) 2 else 1»"],
  ],
  different: [
    ["a comparison that only turned", "m <- filter(d, «age > 18¦18 > age»)"],
    ["a variable that names a column", "f <- function(y) {\n  «v¦w» <- y + 1\n  data.frame(«v¦w»)\n}"],
    ["a temporary that names a column", "«v <- log(x)\n¦»m <- data.frame(«v¦log(x)»)"],
    ["a T that is assigned", "T <- 0\n\nm <- mean(x, na.rm = «T¦TRUE»)"],
    ["another package's function", "m <- «¦stats::»lag(x)"],
    ["a function of its own that masks", "sd <- function(v) 1\n\nm <- «¦stats::»sd(x)"],
    ["a keyword for another formal", "m <- rnorm(10, «¦sd = »2)"],
    ["a value that is not the default", "m <- sd(x«¦, na.rm = TRUE»)"],
    ["a default of a function that is not known", "m <- mystery(x«¦, na.rm = FALSE»)"],
    ["one draw for two", "«u <- runif(1)\nm <- u + u¦m <- runif(1) + runif(1)»"],
    ["a temporary past a change of its input", "«tmp <- sum(x)\n¦»x <- x * 2\nm <- «tmp¦sum(x)» + 1"],
    ["a name that get() looks for", 'f <- function() {\n  «a¦b» <- 1\n  get("a")\n}'],
    ["a parameter's name", "f <- function(«v¦w») «v¦w» + 1"],
    ["a fit of a held formula, past a change", "fo <- y ~ x\n\n«m <- lm(fo)\nx <- rev(x)¦x <- rev(x)\nm <- lm(fo)»"],
    [
      "a refit past a change",
      "m <- lm(y ~ x, d)\n\n«n <- update(m, ~z)\nd <- head(d)¦d <- head(d)\nn <- update(m, ~z)»",
    ],
    [
      "a simulated test past a draw",
      "«a <- chisq.test(x, simulate.p.value = TRUE)\n¦»b <- runif(1)«¦\na <- chisq.test(x, simulate.p.value = TRUE)»",
    ],
    [
      "reads of one connection in another order",
      'con <- file("a.txt", "r")\n\n«a <- readLines(con, 1)\n¦»b <- readLines(con, 2)«¦\na <- readLines(con, 1)»',
    ],
    ["a pipe that names a column", "m <- x «%>%¦|>» data.frame()"],
    ["a parameter that a column may hide", "m <- lapply(1:2, function(«age¦k») filter(d, x > «age¦k»))"],
    ["a draw for each group", "«u <- runif(1)\n¦»m <- d |> group_by(g) |> mutate(z = «u¦runif(1)»)"],
    ["a draw under another seed", "«u <- runif(1)\n¦»m <- withr::with_seed(1, «u¦runif(1)»)"],
    ["a warning that is now muffled", "«u <- log(x)\n¦»m <- suppressWarnings(«u¦log(x)»)"],
    ["a default that depends on another argument", 'm <- table(x, exclude = NULL«¦, useNA = "no"»)'],
    ["draws in another order", "«a <- rnorm(1)\nb <- runif(1)¦b <- runif(1)\na <- rnorm(1)»"],
  ],
};

const PYTHON = {
  path: "a.py",
  start: 'import pandas as pd\n\nd = pd.read_csv("d.csv")\nx = d["x"]\n\n',
  same: [
    ["an alias", "import numpy« as np¦»\n\nm = «np¦numpy».mean(x)"],
    ["a name that is imported", "«import math¦from math import sqrt»\n\nm = «math.¦»sqrt(2)"],
    ["a named argument", "m = d.head(«¦n=»3)"],
    ["keywords in another order", 'm = d.sort_values(«by="x", ascending=False¦ascending=False, by="x"»)'],
    ["a default that is spelt out", 'm = d.merge(d, on="id"«¦, how="inner"»)'],
    ["a flipped comparison", 'm = d[«d["age"] > 18¦18 < d["age"]»]'],
    ["a local name", "def f(v):\n    «s¦total» = sum(v)\n    return «s¦total» / «s¦total» ** 2"],
    ["a comprehension's variable", "m = [«i¦v» * 2 for «i¦v» in x]"],
    ["a hoisted temporary", "def f(v):\n    «¦s = sum(v)\n    »return abs(«sum(v)¦s»)"],
    ["an inlined temporary", "«tmp = x + 1\n¦»m = abs(«tmp¦x + 1»)"],
    ["a named argument of its own function", "def f(v, k=2):\n    return v * k\n\n\nm = f(«x¦v=x, k=2»)"],
    ["an else after a return", "def f(v):\n    if v:\n        return 1\n    «¦else:\n        »return 2"],
  ],
  different: [
    ["a comparison that only turned", 'm = d[«d["age"] > 18¦18 > d["age"]»]'],
    ["an alias for another module", "import «math¦cmath» as m\n\ny = m.sqrt(2)"],
    ["a keyword for another formal", "m = d.sample(«¦frac=»1)"],
    ["a value that is not the default", 'm = d.merge(d, on="id"«¦, how="left"»)'],
    ["a default of a function that is not known", "m = mystery(x«¦, axis=0»)"],
    ["one list for two", "«row = []\nm = [row, row]¦m = [[], []]»"],
    ["one draw for two", "import random\n\n«u = random.random()\nm = u + u¦m = random.random() + random.random()»"],
    ["a temporary past a change of its input", "def f(v):\n    «n = len(v)\n    ¦»v.append(1)\n    return «n¦len(v)»"],
    ["a name that locals() shows", "def f():\n    «a¦b» = 1\n    return locals()"],
    ["a parameter's name", "def f(«v¦w»):\n    return «v¦w» + 1"],
    ["a count past a change in place", "«n = len(d)\n¦»z = d.dropna(inplace=True)«¦\nn = len(d)»"],
    [
      "a sum past a result that is put in its input",
      "import numpy as np\n\n«a = sum(x)\n¦»b = np.sqrt(x, out=x)«¦\na = sum(x)»",
    ],
    ["a query past a change of its variable", 'k = 1\n\n«m = d.query("x > @k")\n¦»k = 2«¦\nm = d.query("x > @k")»'],
    ["a flipped comparison that changes its other side", "s = [1, 2]\n\nm = «s.pop() > len(s)¦len(s) < s.pop()»"],
    ["a temporary at the end of a chained comparison", "def f(v):\n    «¦h = v[0]\n    »return 0 < len(v) < «v[0]¦h»"],
    [
      "a function whose name labels a summary",
      "def f():\n    def «a¦b»(v):\n        return v.max()\n    return d.agg([«a¦b»])",
    ],
    ["a count past a change in place", "«n = len(d)\n¦»d.dropna(inplace=True)\n«¦n = len(d)\n»print(n)"],
    ["a name that an expression reads", 'def f(v):\n    «a¦b» = 1\n    return v.eval("x + @a")'],
    ["an update in place", "def f(v):\n    v «= v +¦+=» [1]\n    return v"],
    ["a temporary that is only needed sometimes", "def f(v):\n    «h = v[0]\n    ¦»return v and «h¦v[0]»"],
  ],
};

describe.each([R, PYTHON])("in $path", ({ path, start, same, different }) => {
  test.each(same)("%s means the same", async (_, code) => {
    const { changes } = await reviewOfMarked({ [path]: start + code });
    expect(changes.filter(isTold)).toEqual([]);
    expect(changes.map(({ chore }) => chore)).toContain("same");
  });

  test.each(different)("%s is told", async (_, code) => {
    const { changes } = await reviewOfMarked({ [path]: start + code });
    expect(changes.filter(isTold)).not.toEqual([]);
  });
});
