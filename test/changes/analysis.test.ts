import { describe, expect, test } from "@jest/globals";
import { shownFacts } from "../support/changes.js";
import { changesOf } from "./support.js";

/** What the edit itself is told as, without what follows from it. */
async function told(path, before, after) {
  const isOwn = ({ kind }) => !/^(hazard|broken|caller|risk)$/.test(kind);
  return (await changesOf(path, before, after)).flatMap(({ facts }) => shownFacts({ facts: facts.filter(isOwn) }));
}

/** In a case, `«old¦new»` marks what the edit replaces. */
function versionsOf(text) {
  return ["$1", "$2"].map((side) => text.replace(/«([^»]*?)¦([^»]*)»/g, side));
}

const IMPORTS = `import os, re, itertools
import numpy as np
import pandas as pd
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy import stats
from sklearn.linear_model import Lasso, Ridge
from sklearn.model_selection import KFold, train_test_split
`;

const inR = (text) => told("a.R", ...(versionsOf(text) as [string, string]));
const inPython = (text) => told("a.py", ...(versionsOf(IMPORTS + text) as [string, string]));

type Case = [behaviour: string, edit: string, ...facts: string[]];

function cases(factsFor, rows: Case[]) {
  test.each(rows.map(([behaviour, edit, ...facts]) => ({ behaviour, edit, facts })))(
    "$behaviour",
    async ({ edit, facts }) => expect(await factsFor(edit)).toEqual(facts),
  );
}

// biome-ignore format: one case on each line
describe("R tells", () => cases(inR, [
  ["a threshold in a pipeline", "a <- d %>% filter(age >= «18¦21») %>% head()", "Row filter: `age >= 18` → `age >= 21`"],
  ["a second condition", "a <- dplyr::filter(d, x > 1«¦, !is.na(y)»)", "Row filter: `x > 1` → `x > 1, !is.na(y)`"],
  ["a filter in brackets, in a function", "f <- function(d) d[d$x «>¦>=» 1, ]", "Row filter: `d$x > 1` → `d$x >= 1`"],
  ["a filter rewritten with another function", "a <- «subset(d, x > 1)¦filter(d, x > 2)»", "Row filter: `x > 1` → `x > 2`", "Filters with `filter()` instead of `subset()`"],
  ["a data.table filter", 'd <- fread("a.csv")\na <- d[x > «1¦2»]', "Row filter: `x > 1` → `x > 2`"],
  ["a data.table filter in a function", "library(data.table)\nf <- function(d) d[x > «1¦2»]", "Row filter: `x > 1` → `x > 2`"],
  ["a changed call that now starts a pipeline", 'd <- read_csv("«a¦b».csv")«¦ %>% head()»', 'File read: `"a.csv"` → `"b.csv"`', "Adds the step `head()`"],
  ["another edit beside a filter without quoting the filter again", "a <- g(«1¦2», subset(d, x > «1¦2»))", "Row filter: `x > 1` → `x > 2`", "`g()`: `1` → `2`"],
  ["a join that changed while steps round it came and went", "a <- d %>% «filter(x > 1) %>% left_join(e)¦inner_join(e) %>% drop_na()»", "Join: left → inner", "Removes the row filter `x > 1`", "Adds the missing-value step `drop_na()`"],
  ["a filter on a model's data", "m <- lm(y ~ a, subset(d, x > «1¦2»))", "Row filter: `x > 1` → `x > 2`"],
  ["reordered conditions as no change", "a <- filter(d, «x > 1, y > 1¦y > 1 & x > 1»)", "Written another way"],
  ["a formula in a string", 'm <- lm(as.formula("y ~ a« + b¦»"), d)', "Model drops the term `b`"],
  ["a data.table grouping", "a <- d[, .(n = .N), by = «g¦.(g, h)»]", "Grouping: `g` → `.(g, h)`"],
  ["a data.table join", 'a <- d[e, on = "id"«¦, nomatch = NULL»]', "Join: right → inner"],
  ["a new step", "a <- d |> «¦filter(x > 1) |> »head()", "Adds the row filter `x > 1`"],
  ["a removed step", "a <- d |> «drop_na(x) |> ¦»head()", "Removes the missing-value step `drop_na(x)`"],
  ["the first steps of a pipeline, each once", "a <- d«¦ %>% filter(x > 1) %>% arrange(y)»", "Adds the row filter `x > 1`", "Adds the step `arrange(y)`"],
  ["a call put round a value", "a <- «d¦na.omit(d)»", "Adds the missing-value step `na.omit(d)`"],
  ["a new statement", "f <- function(d) {\n«¦d <- d[d$x > 1, ]\n»nrow(d) }", "Adds the row filter `d$x > 1`"],
  ["the variable that a new filter makes", "f <- function(d) {\n«¦old <- d[d$x > 1, ]\n»nrow(d) }", "Adds the row filter `d$x > 1`, for `old`"],
  ["the one new condition of a long filter", `a <- filter(d, ${"long_name > 1 & ".repeat(6)}x«¦ & !is.na(y)»)`, "Row filter gains the condition `!is.na(y)`"],
  ["a keyword that moved and changed as one change", "a <- mutate(d, «x = 1, y = 2, z = 3¦y = 2, z = 3, x = 4»)", "`x` in `mutate()`: `1` → `4`"],
  ["the rest of a removed statement", "«a <- d %>% filter(x > 1) %>% mutate(z = 2)¦»", "Removes the row filter `x > 1`", "Removes `a <- d %>% filter(…) %>% mutate(z = 2)`"],
  ["a join's type", 'a <- «left¦inner»_join(d, e, by = "id")', "Join: left → inner"],
  ["a join's type and keys together", 'a <- d %>% «left¦full»_join(e, by = «"id"¦c("id", "t")»)', "Join: left → full", 'Join keys: `"id"` → `c("id", "t")`'],
  ["the type that merge() implies", 'a <- merge(d, e, by = "id"«¦, all.x = TRUE»)', "Join: inner → left"],
  ["a new join", 'a <- d %>% «¦left_join(e, by = "id") %>% »head()', 'Adds the left join with `e` on `"id"`'],
  ["a grouping", "a <- d %>% group_by(g«¦, h») %>% tally()", "Grouping: `g` → `g, h`"],
  ["a grouping passed as an argument", "a <- summarise(d, m = max(x)«¦, .by = g»)", "Adds grouping by `g`"],
  ["an option against its default", "m <- mean(x«¦, na.rm = TRUE»)", "Missing values (`na.rm` in `mean()`): `FALSE` (default) → `TRUE`"],
  ["a dropped term", "m <- lm(y ~ age« + income¦», data = d)", "Model drops the term `income`"],
  ["an interaction", "m <- lm(y ~ a «+¦*» b, d)", "Model gains the term `a:b`"],
  ["a random effect", "m <- lme4::lmer(y ~ a + (1 | g)«¦ + (1 | h)», d)", "Model gains the term `(1 | h)`"],
  ["an outcome", "m <- lm(«y¦log(y)» ~ a, d)", "Model has the outcome `log(y)` instead of `y`"],
  ["a formula whose terms depend on the data", "m <- lm(y ~ .«¦ - id», d)", "Model formula: `y ~ .` → `y ~ . - id`"],
  ["a formula in a variable", "form <- y ~ a« + b¦»", "Formula in `form` drops the term `b`"],
  ["a family", "m <- glm(y ~ a, «binomial¦family = poisson», d)", "Model family: `binomial` → `poisson`"],
  ["another model", "m <- «lm¦glm»(y ~ a, data = d«¦, family = binomial»)", "Model: `lm()` → `glm()`", "Model family: not given → `binomial`"],
  ["a test's sides", 't.test(x, y«¦, alt = "less"»)', 'Test sides: `"two.sided"` (default) → `"less"`'],
  ["a test's pairing", "t.test(x, y«, paired = TRUE¦»)", "Test pairing (`paired` in `t.test()`): `TRUE` → `FALSE` (default)"],
  ["a correction given by position", 'q <- p.adjust(p, "«BH¦none»")', 'Correction (`method` in `p.adjust()`): `"BH"` → `"none"`'],
  ["another test", "r <- «t¦wilcox».test(x, y)", "Test: `t.test()` → `wilcox.test()`"],
  ["a seed", "set.seed(«1¦42»)", "Seed: `1` → `42`"],
  ["a split", "s <- initial_split(d, «0.8¦0.7»)", "Split (`prop` in `initial_split()`): `0.8` → `0.7`"],
  ["a file read", 'd <- read.csv("«a¦b».csv")', 'File read: `"a.csv"` → `"b.csv"`'],
  ["a file no longer written", '«write.csv(d, "a.csv", row.names = FALSE)¦»', 'No longer writes `"a.csv"`'],
  ["an unknown library's formula", "m <- odd::fit(y ~ a«¦ + b», d)", "Formula in `fit()` gains the term `b`"],
  ["an unknown library's option", "m <- odd::fit(d, depth = «2¦3»)", "`depth` in `fit()`: `2` → `3`"],
  ["a default that is spelt out as no change", "t.test(x, y«¦, paired = F»)", "Written another way"],
  ["a keyword that is spelt out as no change", "m <- lm(y ~ a, «¦data = »d)", "Written another way"],
  ["reordered keywords as that", "a <- mutate(d, «x = 1, y = 2¦y = 2, x = 1»)", "Reorders the named arguments of `mutate()`"],
]));

// biome-ignore format: one case on each line
describe("Python tells", () => cases(inPython, [
  ["a threshold in a mask", 'a = d[d["age"] >= «18¦21»]', 'Row filter: `d["age"] >= 18` → `d["age"] >= 21`'],
  ["a filter in loc, in a function", 'def f(d): return d.loc[d.x «>¦>=» 1, "y"]', "Row filter: `d.x > 1` → `d.x >= 1`"],
  ["a query", 'a = d.query("x > «1¦2»").head()', 'Row filter: `"x > 1"` → `"x > 2"`'],
  ["a new mask", "a = d«¦[d.x > 1]»", "Adds the row filter `d.x > 1`"],
  ["a removed step", 'a = d«.dropna(subset=["x"])¦».head()', 'Removes the missing-value step `dropna(subset=["x"])`'],
  ["a new step beside a changed one", 'a = d«¦.dropna()».groupby("«g¦h»").mean()', 'Grouping: `"g"` → `"h"`', "Adds the missing-value step `dropna()`"],
  ["a new statement", "def f(d):\n«¦  d = d[d.x > 1]\n»  return len(d)", "Adds the row filter `d.x > 1`"],
  ["the rest of a removed statement", '«a = d.groupby("g").x.mean()¦»', 'Removes grouping by `"g"`', "Removes `a = d.groupby(…).x.mean()`"],
  ["a join's type", 'a = d.merge(e, on="id", how="«left¦inner»")', "Join: left → inner"],
  ["a join's type against its default", 'a = pd.merge(d, e«¦, how="outer"»)', "Join: inner → outer"],
  ["the other default of join()", 'a = d.join(e«¦, how="inner"»)', "Join: left → inner"],
  ["a join's keys", 'a = d.merge(e, on=«"id"¦["id", "t"]»)', 'Join keys: `"id"` → `["id", "t"]`'],
  ["steps that shifted", 'a = d«.dropna()¦».groupby("g").size()«¦.head()»', "Removes the missing-value step `dropna()`", "Adds the step `head()`"],
  ["a fill value", "a = d.fillna(«0¦-1»)", "Missing values (`value` in `fillna()`): `0` → `-1`"],
  ["a dropped term", 'm = smf.ols("y ~ age« + C(income)¦»", data=d).fit()', "Model drops the term `C(income)`"],
  ["a formula in a variable", 'form = "y ~ a«¦ * b»"', "Formula in `form` gains the terms `b` and `a:b`"],
  ["a family", "m = sm.GLM(y, X, family=sm.families.«Poisson¦Gamma»())", "Model family: `sm.families.Poisson()` → `sm.families.Gamma()`"],
  ["another model", "m = «Ridge(1)¦Lasso(alpha=2)»", "Model: `Ridge()` → `Lasso()`", "`alpha` in `Lasso()`: `1` → `2`"],
  ["a test's sides", 'r = stats.ttest_ind(a, b«¦, alternative="less"»)', 'Test sides: `"two-sided"` (default) → `"less"`'],
  ["a paired test", "r = stats.ttest_«ind¦rel»(a, b)", "Test: `ttest_ind()` → `ttest_rel()`"],
  ["Welch's test", "r = stats.ttest_ind(a, b«¦, equal_var=False»)", "Equal variances (`equal_var` in `ttest_ind()`): `True` (default) → `False`"],
  ["a seed", "np.random.seed(«1¦42»)", "Seed: `1` → `42`"],
  ["an unknown library's seed", "m = odd.Fit(random_state=«1¦2»)", "Seed (`random_state` in `Fit()`): `1` → `2`"],
  ["a split", "a, b = train_test_split(d, test_size=«0.2¦0.3»)", "Split (`test_size` in `train_test_split()`): `0.2` → `0.3`"],
  ["folds given by position", "k = KFold(«5¦10»)", "Split (`n_splits` in `KFold()`): `5` → `10`"],
  ["a file written", 'd.to_csv("«a¦b».csv")', 'File written: `"a.csv"` → `"b.csv"`'],
  ["a new file read", '«¦d = pd.read_csv("a.csv")»', 'Reads `"a.csv"`'],
  ["a default that is spelt out as no change", 'a = d.merge(e«¦, how="inner"»)', "Written another way"],
]));

const ANALYSIS = /row filter|join|grouping|model|formula|read|writ|default/i;

test.each([
  ["the items of a vector", inR, "a <- x[x > «1¦2»]"],
  ["rows picked by position", inR, "a <- d[1:«5¦6», ]"],
  ["rows that are assigned to", inR, "d[d$x > «1¦2», ] <- NA"],
  ["rows that data.table updates", inR, "d[x > «1¦2», y := 0]"],
  ["a moving average", inR, "a <- filter(x, rep(1, «3¦5»))"],
  ["the project's own function", inR, "merge <- function(a, b, all) a\nx <- merge(d, e, all = «TRUE¦FALSE»)"],
  ["a sum in case_when()", inR, "a <- case_when(big ~ x«¦ + y»)"],
  ["a filter that only moved", inR, "a <- d %>% «filter(x > 1) %>% head()¦head() %>% filter(x > 1)»"],
  ["a reader swapped for an unknown one", inR, 'd <- «read.csv("a.csv", header = TRUE)¦fetch("b")»'],
  ["an option that the dots may pass", inR, "f <- function(x, ...) mean(x, «na.rm = TRUE, ¦»...)"],
  ["a path that moved into a variable", inR, 'f <- function() {«¦ p <- "a.csv";» read.csv(«"a.csv"¦p»)«¦; beep()» }'],
  ["a file that is still written", inR, "f <- function(p) { «svg(p); draw(1); draw(2)¦draw(1); draw(2); ggsave(p)» }"],
  [
    "a mask that became a query",
    inPython,
    'def f(d):\n«  keep = d.x > 1\n  print(1)\n  return d[keep]¦  e = d.query("x > 1")\n  print(1)\n  return e»',
  ],
  ["the cells of an array", inPython, "a = x[x > «1¦2»]"],
  ["cells that are assigned to", inPython, 'd.loc[d.x > «1¦2», "y"] = 0'],
  ["joined strings", inPython, 'a = ",".join(«x¦y»)'],
  ["itertools.groupby", inPython, "a = itertools.groupby(«x¦y»)"],
  ["a database query", inPython, 'a = db.query("select * from t where x > «1¦2»")'],
  ["a filter of columns", inPython, 'a = d.filter(like="«x¦y»")'],
  ["a join whose options are hidden", inPython, 'a = d.merge(e, «how="left", ¦»**options)'],
])("no analysis is read into %s", async (_, factsFor, edit) => {
  const facts = await factsFor(edit);
  expect(facts).not.toEqual([]);
  expect(facts.filter((fact) => ANALYSIS.test(fact.replace(/`[^`]*`/g, "")) && !fact.startsWith("Join type"))).toEqual(
    [],
  );
});

test("analysis facts come before the others", async () => {
  const [before, after] = versionsOf("f <- function(d) { if (n > «1¦2») print(d); lm(y ~ a« + b¦», d) }");
  const [change] = await changesOf("a.R", before, after);
  expect(change.facts.map((fact) => fact.kind)).toEqual(["analysis", "condition"]);
});

test("a filter that moved into a helper is not told as removed", async () => {
  const facts = await inR("«¦keep <- function(d) filter(d, x > 1)\n»a <- keep(d)« %>% filter(x > 1)¦»");
  expect(facts.join()).not.toContain("Removes the row filter");
});
