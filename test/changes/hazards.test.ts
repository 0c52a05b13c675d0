import { describe, expect, test } from "@jest/globals";
import { reviewOf } from "./support.js";

/** `project` is in both commits. */
async function hazards(path, before, after, project = {}) {
  const { changes } = await reviewOf(
    { "README.md": "", ...project, ...(before && { [path]: before }) },
    { [path]: after },
  );
  return changes.flatMap((change) => change.facts.filter((fact) => fact.kind === "hazard").map((fact) => fact.text));
}

const NUMPY = "import numpy as np\n";
const SPLIT = "from sklearn.model_selection import train_test_split\n";

describe("an absolute path", () => {
  test.each([
    ["a.R", 'd <- read.csv("a.csv")', 'd <- read.csv("/data/a.csv")', "/data/a.csv"],
    ["a.R", "x <- 1", 'setwd("C:\\\\Users\\\\ann")\nx <- 1', "C:\\Users\\ann"],
    ["a.py", 'root = "data"', 'root = Path("/Users/ann/study")', "/Users/ann/study"],
    ["a.py", "", 'def f(n): return pd.read_csv(f"~/study/{n}.csv")', "~/study/"],
  ])("is flagged in %s: %j to %j", async (path, before, after, found) => {
    expect(await hazards(path, before, after)).toEqual([
      `Absolute path \`${found}\`, which other machines may not have`,
    ]);
  });

  test.each([
    ["was there", "a.R", 'd <- read.csv("/data/a.csv")', 'd <- read.csv("/data/a.csv", sep = ";")'],
    ["replaces another", "a.R", 'd <- read.csv("/data/a.csv")', 'd <- read.csv("/data/b.csv")'],
    ["is the end of a path", "a.R", "", 'd <- read.csv(paste0(root, "/data/a.csv"))'],
    ["is a pattern", "a.R", "", 'p <- sub("/home/ann/", "", p)'],
    ["is a route", "a.py", "", 'r = client.get("/users/1")'],
    ["is on every system", "a.py", "", 'f = open("/dev/null", "w")'],
    ["is in a chunk that never runs", "a.Rmd", "", '```{r, eval=FALSE}\nsetwd("/home/ann/x")\n```\n'],
  ])("is not flagged if it %s", async (_, path, before, after) => {
    expect(await hazards(path, before, after)).toEqual([]);
  });
});

describe("unseeded randomness", () => {
  test.each([
    ["a new draw", "a.R", "x <- 1", "x <- 1\ny <- rnorm(5)\nz <- runif(5)", "rnorm()"],
    ["a removed seed", "a.R", "set.seed(1)\ny <- sample(5)", "y <- sample(5)", "sample()"],
    ["a seed set too late", "a.R", "", "y <- rnorm(5)\nset.seed(1)", "rnorm()"],
    ["a new draw", "a.py", NUMPY, `${NUMPY}y = np.random.normal(size=5)`, "normal()"],
    ["a generator with no seed", "a.py", "", `${NUMPY}g = np.random.default_rng()`, "default_rng()"],
    [
      "a removed seed",
      "a.py",
      `${SPLIT}s = train_test_split(d, random_state=1)`,
      `${SPLIT}s = train_test_split(d)`,
      "train_test_split()",
    ],
  ])("is flagged for %s in %s", async (_, path, before, after, call) => {
    expect(await hazards(path, before, after)).toEqual([expect.stringContaining(`Unseeded randomness: \`${call}\``)]);
  });

  test.each([
    ["it was there", "a.R", "y <- rnorm(5)", "y <- rnorm(6)\nz <- runif(2)", {}],
    ["a seed comes first", "a.R", "set.seed(1)", "set.seed(1)\ny <- rnorm(5)", {}],
    ["it is in a function", "a.R", "", "f <- function(n) rnorm(n)", {}],
    ["sourced code seeds", "a.R", "", 'source("s.R")\ny <- rnorm(5)', { "s.R": "set.seed(1)" }],
    ["sourced code is unknown", "a.R", "", "source(setup)\ny <- rnorm(5)", {}],
    ["a script that runs it seeds", "a.R", "", "y <- rnorm(5)", { "all.R": 'set.seed(1)\nsource("a.R")' }],
    ["a seed comes first", "a.py", "", `${NUMPY}np.random.seed(0)\ny = np.random.rand(5)`, {}],
    ["it is in a function", "a.py", "", `${NUMPY}def f(): return np.random.rand(5)`, {}],
    ["the call has a seed", "a.py", "", `${NUMPY}g = np.random.default_rng(1)\ny = g.normal()`, {}],
    ["nothing is shuffled", "a.py", "", `${SPLIT}s = train_test_split(d, shuffle=False)`, {}],
    ["an import seeds", "a.py", "", `${NUMPY}import s\ny = np.random.rand(5)`, { "s.py": `${NUMPY}np.random.seed(0)` }],
  ])("is not flagged if %s in %s", async (_, path, before, after, project) => {
    expect(await hazards(path, before, after, project)).toEqual([]);
  });
});

describe("a package", () => {
  const DESCRIPTION = "Package: study\nDescription: Not lme4.\nImports:\n    dplyr (>= 1.0),\n    tidyverse\n";
  const requirements = { "requirements.txt": "pandas>=2  # not seaborn\nscikit-learn\nPyMuPDF\n" };

  test.each([
    ["DESCRIPTION", DESCRIPTION, "a.R", "m <- lme4::lmer(y ~ x)", "lme4"],
    ["renv.lock", '{"Packages": {"dplyr": {}}}', "a.R", "library(dplyr)\nlibrary(lme4)", "lme4"],
    ["environment.yml", "dependencies:\n  - r-dplyr\n", "a.R", "library(lme4)", "lme4"],
    ["requirements.txt", requirements["requirements.txt"], "a.py", "import seaborn as sns", "seaborn"],
    ["pyproject.toml", '[project]\ndependencies = ["numpy>=1"]\n', "a.py", "import numpy, oddlib", "oddlib"],
    ["pyproject.toml", '[tool.poetry.dependencies]\nnumpy = "^1"\n', "a.py", "import numpy, yaml", "yaml"],
    [
      "environment.yml",
      "dependencies:\n  - numpy=1\n  - pip:\n    - tqdm\n",
      "a.py",
      "import tqdm, scipy.stats",
      "scipy",
    ],
    ["setup.cfg", "[options]\ninstall_requires =\n  numpy\n", "a.py", "import numpy, scipy", "scipy"],
    ["setup.py", 'setup(install_requires=["numpy"])', "a.py", "import numpy, scipy", "scipy"],
  ])("that %s lacks is flagged", async (manifest, text, path, after, name) => {
    expect(await hazards(path, "", after, { [manifest]: text })).toEqual([
      `Needs \`${name}\`, which is missing from \`${manifest}\``,
    ]);
  });

  test.each([
    ["nothing is declared", "a.R", "library(lme4)", {}],
    [
      "it is part of R, a bundle or the project",
      "a.R",
      "library(stats)\nlibrary(tidyr)\nlibrary(study)",
      { DESCRIPTION },
    ],
    ["it is optional", "a.R", 'if (requireNamespace("lme4")) lme4::lmer(f)', { DESCRIPTION }],
    ["another script needed it before", "a.R", "library(lme4)", { DESCRIPTION, "b.R": "library(lme4)" }],
    ["a maintainer's script needs it", "data-raw/a.R", "library(lme4)", { DESCRIPTION, NAMESPACE: "" }],
    ["a script installs it", "a.R", "library(lme4)", { DESCRIPTION, "install.R": 'install.packages("lme4")' }],
    ["the manifest is malformed", "a.R", "library(lme4)", { DESCRIPTION, "renv.lock": "{" }],
    ["the manifest only configures tools", "a.py", "import scipy", { "pyproject.toml": "[tool.black]\nx = 1\n" }],
    ["the manifest is another folder's", "a.py", "import scipy", { "web/requirements.txt": "flask" }],
    ["it is standard or local", "a.py", "import json, tqdm\nfrom . import x", { ...requirements, "lib/tqdm.py": "" }],
    ["its distribution has another name", "a.py", "import sklearn, fitz", requirements],
    ["a declared package brings it", "a.py", "import numpy", requirements],
    ["it is optional", "a.py", "try:\n  import tqdm\nexcept ImportError:\n  tqdm = None", requirements],
  ])("is not flagged if %s in %s", async (_, path, after, project) => {
    expect(await hazards(path, "", after, project)).toEqual([]);
  });
});
