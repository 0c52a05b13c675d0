import { expect, test } from "@jest/globals";
import { reviewOfMarked } from "./support.js";

const R = 'library(dplyr)\nd <- read.csv("d.csv")\n\n';
const PYTHON = `import pandas as pd
from imblearn.over_sampling import SMOTE
from scipy import stats
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler

d = pd.read_csv("d.csv")
X, y = d[["a", "b"]], d["y"]

`;
const SPLIT = "train, test, y_train, y_test = train_test_split(X, y, random_state=1)\n";

async function hazardsIn(path, code) {
  const { changes } = await reviewOfMarked({ [path]: (path.endsWith(".R") ? R : PYTHON) + code });
  expect(changes).not.toEqual([]);
  return changes.flatMap(({ facts }) => facts.flatMap((fact) => (fact.type === "hazard" ? fact.hazard : [])));
}

test.each([
  ["comparesMissing", "a.R", "d <- filter(d, «is.na(x)¦x == NA»)"],
  ["comparesMissing", "a.py", 'import numpy as np\n\nk = d[«d["a"].isna()¦d["a"] == np.nan»]'],
  ["codes", "a.R", "d$dose <- factor(d$dose)\n\nm <- as.numeric(«as.character(d$dose)¦d$dose»)"],
  ["leak", "a.py", `${SPLIT}\nscaler = StandardScaler().fit(«train¦X»)\nz = scaler.transform(test)`],
  ["leak", "a.py", `${SPLIT}\nscaler = StandardScaler()\nz = scaler.«transform¦fit_transform»(test)`],
  ["leak", "a.py", `«¦X, y = SMOTE(random_state=1).fit_resample(X, y)\n\n»${SPLIT}`],
  ["lostKey", "a.R", 'm <- left_join(d, d, by = «c("id", "visit")¦"id"»)'],
  ["lostKey", "a.py", 'm = d.merge(d, on=«["id", "visit"]¦"id"»)'],
  ["sides", "a.R", 't <- t.test(d$x, d$y«¦, alternative = "less"»)'],
  ["sides", "a.py", 't = stats.ttest_ind(d["a"], d["b"]«¦, alternative="less"»)'],
  ["reference", "a.R", 'd$arm <- relevel(d$arm, ref = "«placebo¦drug»")'],
  ["reference", "a.R", 'd$arm <- factor(d$arm, levels = c(«"a", "b"¦"b", "a"»))\n\nfit <- lm(y ~ arm, d)'],
  ["overwritten", "a.R", "fit <- lm(y ~ x, d)\n«¦fit <- lm(y ~ z, d)\n»\nsummary(fit)"],
  ["overwritten", "a.py", 'm = d["a"] + 1\n«¦m = d["b"] + 1\n»\nprint(m)'],
])("%s is a hazard in %s: %s", async (hazard, path, code) => expect(await hazardsIn(path, code)).toEqual([hazard]));

test.each([
  ["it was there before", "a.R", "d <- filter(d, x == NA, age > «18¦21»)"],
  ["the labels are made numeric", "a.R", "d$dose <- factor(d$dose)\n\nm <- «1¦as.numeric(as.character(d$dose))»"],
  ["only training rows are seen", "a.py", `${SPLIT}\n«¦scaler = StandardScaler().fit(train)»`],
  ["a join gains a key", "a.R", 'm <- left_join(d, d, by = «"id"¦c("id", "visit")»)'],
  [
    "the first level stays",
    "a.R",
    'd$arm <- factor(d$arm, levels = c("a", «"b", "c"¦"c", "b"»))\n\nfit <- lm(y ~ arm, d)',
  ],
  [
    "the codes pick a colour",
    "a.R",
    "g <- factor(d$g)\n\nplot(d$x«¦, col = as.numeric(g), bg = shades[as.integer(g)]»)",
  ],
  ["SQL reads the result", "a.R", 'a <- head(d)\n«¦sqldf::sqldf("select * from a")\na <- tail(d)\n»\nprint(a)'],
  [
    "DuckDB reads it",
    "a.py",
    'import duckdb\n\na = d.head()\n«¦duckdb.sql("from a").show()\na = d.tail()\n»\nprint(a)',
  ],
  ["the result is read first", "a.R", "fit <- lm(y ~ x, d)\n«¦print(fit)\nfit <- lm(y ~ z, d)\n»\nsummary(fit)"],
])("there is none where %s", async (_, path, code) => expect(await hazardsIn(path, code)).toEqual([]));

test("the codes of a factor that is made only for them are no slip", async () => {
  const { changes } = await reviewOfMarked({ "a.R": "site <- «d$site¦as.numeric(factor(d$site))»" });
  expect(changes[0].facts.filter(({ kind }) => kind === "hazard")).toEqual([]);
});
