import { expect, test } from "@jest/globals";
import { breakagesOf } from "../../src/render/breakages.js";
import { scriptedModel } from "../support/changes.js";
import { reviewOf, reviewOfMarked } from "./support.js";

/** In the first file, `«old|new»` marks the edit. */
async function breakages(files, added = {}) {
  const [path] = Object.keys(files);
  const side = (kept) => ({ [path]: files[path].replace(/«([^«»]*)\|([^«»|]*)»/g, kept) });
  return breakagesOf(await reviewOf({ ...files, ...side("$1") }, { ...side("$2"), ...added }));
}

const notebook = (...cells) => JSON.stringify({ cells: cells.map((source) => ({ cell_type: "code", source })) });
const chunk = (text, options = "") => `\`\`\`{r${options}}\n${text}\n\`\`\`\n`;
const LOST = "`k` is no longer defined, but is still read";

test.each([
  ["an R variable", { "a.R": "«k <- 1|»\nprint(k)\nk$a" }, `${LOST} (\`a.R\`, lines 2 and 3)`],
  ["a renamed variable", { "a.R": "«k|j» <- read.csv(f)\nk %>% count(a)" }, `${LOST} (\`a.R\`, line 2)`],
  ["a model's data", { "a.R": "«k <- 1|»\nlm(y ~ x, data = k)" }, `${LOST} (\`a.R\`, line 2)`],
  ["a local variable", { "a.R": "f <- function() {\n«k <- 1|»\nk + 1\n}" }, `${LOST} (\`a.R\`, line 3)`],
  ["a sourced variable", { "a.R": "j <- 2\n«k <- 1|»", "b.R": "source('a.R')\nk + 1" }, `${LOST} (\`b.R\`, line 2)`],
  ["a Python import", { "a.py": "«import k|»\ndef f():\n return k.a" }, `${LOST} (\`a.py\`, line 3)`],
  ["a sum's first value", { "a.py": "«k = 0|»\nfor x in y:\n k += x" }, `${LOST} (\`a.py\`, line 3)`],
  ["an imported constant", { "a.py": "j = 2\n«k = 1|»", "b.py": "from a import k" }, `${LOST} (\`b.py\`, line 1)`],
  ["a notebook's variable", { "a.ipynb": notebook("j = 2\n«k = 1|»", "j", "k") }, `${LOST} (\`a.ipynb\`, cell 3)`],
  [
    "a definition moved down",
    { "a.py": "«k = f(1)|»\nprint(k)\n«|k = f(1)»" },
    "`k` is now read before it is defined (`a.py`, line 2)",
  ],
])("losing %s is a breakage", async (_, files, expected) => {
  expect(await breakages(files)).toEqual([expected]);
});

test.each([
  ["may be a column in a verb", { "a.R": "«k <- 1|»\nd %>% filter(x > k)" }],
  ["may be a column in aes()", { "a.R": "«k <- 1|»\nggplot(d, aes(k))" }],
  ["may be a column in a formula", { "a.R": "«k <- 1|»\nlm(y ~ k, d)" }],
  ["may be a column of a data.table", { "a.R": "d <- fread(f)\n«k <- 1|»\nd[k > 1]" }],
  ["may be a column under the keyword `data`", { "a.R": "«k <- 1|»\nd %>% nest(data = c(k))" }],
  ["may be a package's data", { "R/a.R": "«k <- 1|»\nf <- function() k", "R/sysdata.rda": "" }],
  ["may be loaded", { "a.R": "«k <- 1|load('a.rda')»\nprint(k)" }],
  ["may be attached", { "a.R": "attach(d)\n«k <- 1|»\nprint(k)" }],
  ["is assigned by a string", { "a.R": "«k <- 1|assign('k', 1)»\nprint(k)" }],
  ["is a data set", { "a.R": "«k <- 1|data(k)»\nprint(k)" }],
  ["may come from a new package", { "a.R": "«k <- 1|library(surveys)»\nprint(k)" }],
  ["is R's own", { "a.R": "«pi <- 3|»\nprint(pi)" }],
  ["is set by a function", { "a.R": "«k <- 1|»\nf <- function() k <<- 2\nf()\nprint(k)" }],
  ["is sourced", { "a.R": "source('b.R')\n«k <- 1|»\nprint(k)", "b.R": "k <- 1" }],
  ["is set by the script that runs it", { "a.R": "«k <- 1|»\nprint(k)", "b.R": "k <- 1\nsource('a.R')" }],
  ["was undefined before", { "a.R": "print(k)\n«k <- 1|»\nk + 1" }],
  ["is read in a chunk that does not run", { "a.Rmd": chunk("j <- 1\n«k <- 1|»") + chunk("k", " eval=FALSE") }],
  ["may be set in a chunk that does not parse", { "a.Rmd": chunk("j <- 1\n«k <- 1|»") + chunk("k <- (") + chunk("k") }],
  ["may come from a star import", { "a.py": "from lib import *\n«k = 1|»\nprint(k)" }],
  ["is Python's own", { "a.py": "«max = 1|»\nprint(max)" }],
  ["is bound by a comprehension", { "a.py": "«k = 1|»\nprint([k for k in y])" }],
  ["is bound by with", { "a.py": "«k = 1|»\nwith f() as k:\n print(k)" }],
  ["is only an attribute or a keyword", { "a.py": "«k = 1|»\nf(d.k, k=2)" }],
  ["may come from a magic", { "a.ipynb": notebook("%run other.py\nj = 1\n«k = 1|»", "k") }],
])("a name that %s is not lost", async (_, files) => {
  expect(await breakages(files)).toEqual([]);
});

test.each([
  ["a.R", "x <- d %>% select(a)« %>%|»\n  filter(a > 1)", "The pipeline is cut: a pipe is missing before `filter()`"],
  ["a.R", "x <- d %>% select(a)« %>%|»\n  tidy_up()", "The pipeline is cut: a pipe is missing before `tidy_up()`"],
  [
    "a.R",
    "x <- d %>% select(a)\n«|  left_join(e, by = 'a')»",
    "The pipeline is cut: a pipe is missing before `left_join()`",
  ],
  ["a.R", "x <- d %>% select(a)\n«|  group_by(a)»", "The pipeline is cut: a pipe is missing before `group_by()`"],
  ["a.R", "ggplot(d)« +|»\n  geom_point()", "The plot is cut short: no `+` ends the line before `geom_point()`"],
  ["a.py", "x = d.dropna()« \\|»\n«.|»groupby('a')", "The method chain is cut before `groupby()`"],
  [
    "a.py",
    "x = d.dropna()« \\|»\n«|x».query('a > 1')",
    "The method chain is cut, and nothing keeps the result of `query()`",
  ],
  ["a.py", "p = ggplot(d)« \\|»\n+ geom_point()", "The plot is cut short: no `+` joins it to `geom_point()`"],
])("%s: %j is cut", async (path, text, expected) => {
  expect(await breakages({ [path]: text })).toEqual([`${expected} (\`${path}\`, line 2)`]);
});

test.each([
  ["a.R", "x <- d %>% select(a)\n«|filter(x, a > 1)»"],
  ["a.R", "x <- d %>% select(a)\n«|count(survey, a)»"],
  ["a.R", "ggplot(d)\n«|theme_set(theme_bw())»"],
  ["a.R", "f <- function() {\n n <- 1\n «|theme(size = n)»\n}"],
  ["a.R", "x <- d %>% select(a)\n  filter(a > «1|2»)"],
  ["a.py", "x = d.dropna()« \\|»\n«|x = x».query('a > 1')"],
])("%s: %j is not newly cut", async (path, text) => {
  expect(await breakages({ [path]: text })).toEqual([]);
});

const RENAMED = "Column `a` is used after it is renamed to `b`";
const R = "d <- read_csv(f)";
const PY = "d = pd.read_csv(f)";

test.each([
  ["a.R", `${R}«| %>% rename(b = a)»\nd %>% filter(a > 1)`, RENAMED],
  ["a.R", `${R}«| %>% rename(b = a)»\nleft_join(e, d, by = c(id = "a"))`, RENAMED],
  ["a.R", `${R}«| %>% rename(b = a)»\nggplot(d, aes(a)) + geom_bar()`, RENAMED],
  ["a.R", `${R}«|; names(d)[names(d) == "a"] <- "b"»\nfilter(d, a > 1)`, RENAMED],
  ["a.R", `${R}«| %>% select(-a)»\nlm(y ~ log(a), data = d)`, "Column `a` is used after `select()` drops it"],
  ["a.R", `${R}«| %>% select(-a)»\nselect(d, all_of("a"))`, "Column `a` is used after `select()` drops it"],
  ["a.R", `${R} %>% select(«a, |»y)\nd[, "a"]`, "Column `a` is used after `select()` drops it"],
  ["a.R", `${R} %>% summarise(«a|m» = mean(x))\narrange(d, a)`, "Column `a` is used after `summarise()` drops it"],
  ["a.R", `${R} %>% rename(«a|b» = q)\nlm(y ~ a, data = d)`, RENAMED],
  ["a.R", "f <- function(d) d %>% select(«a, |»y) %>%\n filter(a > 1)", "Column `a` is used after `select()` drops it"],
  ["a.py", `${PY}.rename(columns={"q": "«a|b»"})\nd["a"]`, RENAMED],
  ["a.py", `${PY}«|.rename(columns={"a": "b"})»\nd["a"].mean()`, RENAMED],
  ["a.py", `${PY}«|; d.rename(columns={"a": "b"}, inplace=True)»\nd.groupby("a")`, RENAMED],
  ["a.py", `${PY}«|.drop(columns=["a"])»\nsmf.ols("y ~ a", data=d)`, "Column `a` is used after `drop()` drops it"],
  ["a.py", `${PY}[[«"a", |»"y"]]\nd.merge(e, on="a")`, "Column `a` is used after it is dropped"],
])("%s: %j uses a lost column", async (path, text, expected) => {
  expect(await breakages({ [path]: text })).toEqual([`${expected} (\`${path}\`, line 2)`]);
});

test.each([
  ["it is made again", "a.R", `${R}«| %>% rename(b = a)»\nd$a <- 1\nd$a`],
  ["a join may bring it back", "a.R", `${R}«| %>% select(-a)»\nd %>% left_join(e) %>% filter(a > 1)`],
  ["it is another table's", "a.R", `${R}«| %>% select(-a)»\ne %>% filter(a > 1)`],
  ["a variable has its name", "a.R", `a <- 1\n${R} %>% select(«a, |»y)\nfilter(d, y > a)`],
  ["grouping keeps it", "a.R", `${R} %>% group_by(a) %>% select(«a, |»y)\nd$a`],
  ["`$` matches a part of its new name", "a.R", "d <- read.csv(f)«| %>% rename(ab = a)»\nd$a"],
  ["a layer has its own data", "a.R", `${R}«| %>% select(-a)»\nggplot(d, aes(a)) + geom_bar(data = e)`],
  ["an unknown function may group by it", "a.R", `${R} %>% cross(a)«| %>% summarise(m = 1)»\nd$a`],
  ["it may be another script's variable", "a.R", `${R} %>% select(y)\n«|filter(d, y > cutoff)»`],
  ["its old name is made another way", "a.R", `${R} %>% «rename(a = q)|mutate(a = 1) %>% rename(b = q)»\nd$a`],
  [
    "grouping outlasts subset()",
    "a.R",
    `${R} %>% group_by(a) %>% subset(select = c(a, y))«| %>% summarise(m = 1)»\nd$a`,
  ],
  ["`any_of()` allows for that", "a.R", `${R}«| %>% select(-a)»\nselect(d, any_of("a"))`],
  ["a pattern has its name", "a.R", `${R}«| %>% select(-a)»\nselect(d, -matches("a"))`],
  ["a pattern keeps it", "a.R", `${R}«| %>% select(starts_with("a"))»\nd[, "age"]`],
  [
    "it has the name of a usual keyword",
    "a.R",
    'd <- data.frame(«y|path» = f, seed = 1)\nd[, c("seed", «"y"|"path"»)]',
  ],
  ["the rows' names give it", "a.R", `${R}«| %>% select(-a)»\nas_tibble(d, rownames = "a") %>% filter(a > 1)`],
  ["a model in a verb has its own table", "a.R", `${R}«| %>% select(-a)»\nmutate(d, p = predict(lm(y ~ a, data = e)))`],
  ["a dictionary is spread into a verb", "a.py", `${PY}«|.drop(columns="a")»\nd.assign(**{"a": 1})["a"]`],
  ["it was lost before", "a.R", `${R} %>% select(-a)\nd$a + «1|2»`],
  ["the result is not kept", "a.py", `${PY}\n«|d.drop(columns="a")»\nd["a"]`],
  ["a row is dropped", "a.py", `${PY}«|.drop("a")»\nd["a"]`],
  ["a test guards it", "a.py", `${PY}«|.drop(columns="a")»\nif "a" in d:\n d["a"]`],
  ["a function may add it", "a.py", `${PY}«|.drop(columns="a")»\nenrich(d)\nd["a"]`],
  ["two columns swap", "a.py", `${PY}«|.rename(columns={"a": "b", "b": "a"})»\nd["a"]`],
])("a column is not lost when %s", async (_, path, text) => {
  expect(await breakages({ [path]: text })).toEqual([]);
});

const PACKAGE = { "p/__init__.py": "" };

test.each([
  [{ "R/a.R": "g <- 1\n«#' @export\nf <- function(x) x|»" }, "Public `f()` is removed (`R/a.R`)"],
  [{ "R/a.R": "f <- function(x«, k|») x", NAMESPACE: "export(f)" }, "Public `f()` no longer accepts `k` (`R/a.R`)"],
  [
    { "p/a.py": "def «f|g»(x): return x", ...PACKAGE },
    "Public `f()` is renamed to `g`, and the old name is gone (`p/a.py`)",
  ],
  [{ "p/a.py": "def f(x«, k=1|»): pass", ...PACKAGE }, "Public `f()` no longer accepts `k` (`p/a.py`)"],
  [{ "p/a.py": "g = 1\n«class C:\n def m(self): pass|»", ...PACKAGE }, "Public class `C` is removed (`p/a.py`)"],
])("%j breaks a package's interface", async (files, expected) => {
  expect(await breakages(files)).toEqual([expected]);
});

test.each([
  ["is a script's", { "a.R": "g <- 1\n«f <- function(x) x|»" }, {}],
  ["is not exported", { "R/a.R": "g <- 1\n«f <- function(x) x|»" }, {}],
  [
    "is re-exported by R",
    { "R/a.R": "#' @export\n«f <- function(x) x|other::f»" },
    { NAMESPACE: "importFrom(other,f)" },
  ],
  ["is re-exported by Python", { "p/a.py": "«def f(x): pass|from other import f»", ...PACKAGE }, {}],
  [
    "moved and was rewritten",
    { "p/a.py": "g = 1\n«def f(x): pass|»", ...PACKAGE },
    { "p/b.py": "def f(y): return h(y, 2)" },
  ],
  ["is left out of __all__", { "p/a.py": "__all__ = ['g']\n«def f(x): pass|»", ...PACKAGE }, {}],
  ["still takes any keyword", { "p/a.py": "def f(x, «k=1|**kw»): pass", ...PACKAGE }, {}],
])("a function that %s breaks no interface", async (_, files, added) => {
  expect(await breakages(files, added)).toEqual([]);
});

test("a removed function that is still called is listed once", async () => {
  expect(await breakages({ "a.py": "«def f(): pass|»\nx = f()" })).toEqual([
    "Removing `f()` breaks the `x` block in `a.py`, which still calls it (line 2)",
  ]);
});

test("the cause of a breakage is a caller, and the changed code that fails is broken and not explained", async () => {
  const { changes } = await reviewOf(
    { "a.R": `${R}\nm <- filter(d, a > 1)` },
    { "a.R": `${R} %>% rename(b = a)\nm <- filter(d, a > 2)` },
    { model: scriptedModel(["It reads a table."]) },
  );
  const [cause, user] = ["d", "m"].map((name) => changes.find((change) => change.name === name));
  expect([cause.facts[0].kind, user.facts[0].kind, user.explanation]).toEqual(["caller", "broken", null]);
});

test("a deleted variable is missed even though a package is newly attached", async () => {
  const { changes } = await reviewOfMarked({ "a.R": "«¦library(ourlab)\n\n»«rows <- 1:3\n\n¦»print(sum(rows))" });
  expect(changes.flatMap(({ facts }) => facts)).toContainEqual(expect.objectContaining({ kind: "risk" }));
});

test("a dropped import is missed where it only opens a `with` that catches errors", async () => {
  const code = "«from contextlib import suppress\n¦»def f(d):\n    with suppress(KeyError):\n        return d[1]";
  expect((await reviewOfMarked({ "a.py": code })).gist).toMatch(/breaks: `suppress`/);
});
