import { expect, test } from "@jest/globals";
import { reviewOf } from "./support.js";

/** What changing `18` to `21` in the first file may affect. */
async function affected(files, edit = (text) => text.replace("18", "21")) {
  const [path] = Object.keys(files);
  const { changes } = await reviewOf(files, { [path]: edit(files[path]) });
  return changes.flatMap((change) => change.affects);
}

const R = "d <- filter(raw, age > 18)\n";
const PY = "d = raw[raw.age > 18]\n";

test.each([
  [
    "a model and its saved plot",
    `${R}fit <- lm(y ~ x, d)\np <- ggplot(tidy(fit))\nggsave("fig/a.png", p)`,
    ["fit", "fig/a.png"],
  ],
  ["nothing after a reassignment", `${R}d <- other\nfit <- lm(y ~ x, d)`, []],
  ["past a reassignment that may not run", `${R}if (z) d <- other\nfit <- lm(y ~ x, d)`, ["fit"]],
  ["nothing after both branches reassign", `${R}if (z) d <- a else d <- b\nfit <- lm(y ~ x, d)`, []],
  ["past a change to one column", `${R}d$z <- 1\nfit <- lm(y ~ x, d)`, ["fit"]],
  [
    "a column that a pattern keeps",
    'd$x1 <- d$x1 * 18\nd <- select(d, starts_with("x"))\nfit <- lm(x2 ~ x1, d)',
    ["fit"],
  ],
  ["a variable that assign() may make", "for (g in gs) assign(g, head(d, 18))\nfit <- lm(y ~ x, wave1)", ["fit"]],
  ["nothing that ran earlier", `fit <- lm(y ~ x, d)\n${R}`, []],
  ["the next round of a loop", "for (i in 1:3) {\n fit <- lm(y ~ x, d)\n d <- head(d, 18)\n}", ["fit"]],
  ["the last plot only", `${R}ggplot(d)\nggsave("a.png")\nggplot(raw)\nggsave("b.png")`, ["a.png"]],
  ["the open device only", `${R}png("a.png")\nplot(d)\ndev.off()\npng("b.png")\nplot(raw)\ndev.off()`, ["a.png"]],
  ["a plot with no name", `${R}hist(d$age)`, ["hist(d$age)"]],
  ["a path made of constants", `out <- "res"\n${R}write.csv(d, file.path(out, paste0("a", ".csv")))`, ["res/a.csv"]],
  ["a path that is partly known", `${R}for (g in gs) saveRDS(d, paste0("res/", g, ".rds"))`, ["res/*.rds"]],
  ["no path that is unknown", `${R}saveRDS(d, target)`, []],
  ["the callers of a function", "f <- function(x) x[x > 18]\nfit <- lm(f(y) ~ 1)\nother <- lm(y ~ 1)", ["fit"]],
  ["a model that a function returns", `run <- function(x) lm(y ~ 1, x)\n${R}a <- run(d)\nb <- run(raw)`, ["a"]],
  [
    "a path handed to a function",
    `put <- function(x, to) saveRDS(x, to)\n${R}put(d, "a.rds")\nput(raw, "b.rds")`,
    ["a.rds"],
  ],
  ["what follows a seed", "set.seed(18)\ns <- sample(x)\nfit <- lm(s ~ 1)\nother <- lm(x ~ 1)", ["fit"]],
  ["no function that shares a variable's name", "c <- 18\nfit <- lm(c(1, 2) ~ 1)", []],
])("R reaches %s", async (_, text, expected) => {
  expect(await affected({ "a.R": text })).toEqual(expected);
});

test.each([
  [
    "a model and its saved plot",
    `${PY}fit = smf.ols("y ~ x", d).fit()\nplt.plot(fit.resid)\nplt.savefig("fig/a.png")`,
    ["fit", "fig/a.png"],
  ],
  ["a model that is fitted in place", `${PY}model = Ridge()\nmodel.fit(d, y)`, ["model"]],
  ["nothing after a reassignment", `${PY}d = other\nd.to_csv("a.csv")`, []],
  ["past a reassignment that may not run", `${PY}if z:\n d = other\nd.to_csv("a.csv")`, ["a.csv"]],
  [
    "the current figure only",
    `${PY}plt.plot(d)\nplt.savefig("a.png")\nplt.figure()\nplt.plot(raw)\nplt.savefig("b.png")`,
    ["a.png"],
  ],
  ["a figure drawn on axes", `${PY}fig, ax = plt.subplots()\nax.hist(d)\nfig.savefig("a.png")`, ["a.png"]],
  ["an open file", `${PY}with open("a.json", "w") as f:\n json.dump(d, f)`, ["a.json"]],
  ["a path made of constants", `OUT = Path("res")\n${PY}d.to_csv(OUT / f"{'a'}.csv")`, ["res/a.csv"]],
  ["a list that it is added to", `${PY}rows.append(d)\npd.concat(rows).to_csv("a.csv")`, ["a.csv"]],
  [
    "what main() makes",
    "def f(x):\n return x[x > 18]\ndef main():\n d = f(raw)\n fit = ols(d).fit()\n d.to_csv('a.csv')\n raw.to_csv('b.csv')\nmain()",
    ["fit", "a.csv"],
  ],
  ["a function that reads a constant", "AGE = 18\ndef f(x):\n return x[x > AGE]\nf(raw).to_csv('a.csv')", ["a.csv"]],
  ["no function whose parameter hides it", "age = 18\ndef f(age):\n return age\nf(1).to_csv('a.csv')", []],
])("Python reaches %s", async (_, text, expected) => {
  expect(await affected({ "a.py": text })).toEqual(expected);
});

const notebook = (...cells) => JSON.stringify({ cells: cells.map((source) => ({ cell_type: "code", source })) });

test.each([
  ["a script that sources it", { "R/a.R": R, "b.R": 'source("R/a.R")\nfit <- lm(y ~ x, d)' }, ["fit"]],
  ["no script that only shares a name", { "a.R": R, "b.R": "fit <- lm(y ~ x, d)" }, []],
  ["no script that reassigns it", { "a.R": R, "b.R": 'source("a.R")\nd <- raw\nfit <- lm(y ~ x, d)' }, []],
  ["a script that it sources", { "a.R": `${R}source("b.R")`, "b.R": "fit <- lm(y ~ x, d)" }, ["fit"]],
  [
    "a script sourced after it",
    { "a.R": R, "b.R": "fit <- lm(y ~ x, d)", "run.R": 'source("a.R")\nsource("b.R")' },
    ["fit"],
  ],
  [
    "scripts that source each other",
    { "a.R": `source("b.R")\n${R}`, "b.R": 'source("a.R")\nfit <- lm(y ~ x, d)' },
    ["fit"],
  ],
  ["a sourced function", { "a.R": `source("b.R")\n${R}m <- run(d)`, "b.R": "run <- function(x) lm(y ~ 1, x)" }, ["m"]],
  [
    "a report's chunks that run",
    { "a.R": R, "b.Rmd": '```{r}\nsource("a.R")\nplot(d)\n```\n```{r eval=FALSE}\nm <- lm(d)\n```' },
    ["b.Rmd"],
  ],
  ["a name that is imported", { "a.py": PY, "b.py": "from a import d as e\ne.to_csv('e.csv')" }, ["e.csv"]],
  [
    "a module's function",
    { "lib/a.py": "def f(x):\n return x > 18", "b.py": "import lib.a as m\nm.f(1).to_csv('e.csv')" },
    ["e.csv"],
  ],
  ["no other module's name", { "a.py": PY, "b.py": "from data import d\nd.to_csv('e.csv')" }, []],
  ["a notebook that runs it", { "a.py": PY, "b.ipynb": notebook("%run a.py", "d.to_csv('e.csv')") }, ["e.csv"]],
  [
    "a reader in the other language",
    { "a.R": `${R}write_csv(d, "out/d.csv")`, "py/b.py": "m = ols(pd.read_csv('../out/d.csv')).fit()" },
    ["m", "out/d.csv"],
  ],
  [
    "no reader of a namesake",
    { "a.R": `${R}write_csv(d, "out/d.csv")`, "b.R": 'm <- lm(read_csv("raw/d.csv"))' },
    ["out/d.csv"],
  ],
  [
    "what a saved workspace is loaded for",
    { "a.R": `${R}save(d, file = "d.RData")`, "b.R": 'load("d.RData")\nm <- lm(y ~ x, d)' },
    ["m", "d.RData"],
  ],
  ["no test", { "a.py": PY, "test_a.py": "from a import d\nd.to_csv('e.csv')" }, []],
  [
    "an R package's exported callers",
    { "R/a.R": "h <- function(x) x > 18", "R/b.R": "g <- function(x) h(x)\n#' @export\nf <- function(x) g(x)" },
    ["f"],
  ],
  [
    "a Python package's public callers",
    { "p/a.py": "def _h(x):\n return x > 18", "p/b.py": "from .a import _h\ndef f(x):\n _h(x)" },
    ["f"],
  ],
])("across files, a change reaches %s", async (_, files, expected) => {
  expect(await affected(files)).toEqual(expected);
});

test.each([
  ["a step", { "a.R": `d <- raw\nd <- head(d, 18)\nfit <- lm(y ~ x, d)` }, ["fit"]],
  ["a Python step", { "a.py": "d = raw\nd = d.head(18)\nd.to_csv('a.csv')" }, ["a.csv"]],
  [
    "a step that another script relied on",
    { "a.R": "d <- raw\nd <- head(d, 18)", "b.R": 'source("a.R")\nm <- lm(d)' },
    ["m"],
  ],
  [
    "a file's writer",
    { "a.R": 'd <- raw\nsaveRDS(head(d, 18), "d.rds")', "b.R": 'm <- lm(readRDS("d.rds"))' },
    ["m", "d.rds"],
  ],
  ["a line that fed nothing", { "a.R": "d <- raw\nprint(head(d, 18))\nfit <- lm(y ~ x, d)" }, []],
])("removing %s reaches what it fed", async (_, files, expected) => {
  expect(await affected(files, (text) => text.replace(/\n.*18.*/, ""))).toEqual(expected);
});

test("a new script is not said to affect itself", async () => {
  const { changes } = await reviewOf({ "README.md": "" }, { "a.R": `${R}fit <- lm(y ~ x, d)\nsaveRDS(fit, "a.rds")` });
  expect(changes.flatMap((change) => change.affects)).toEqual([]);
});
