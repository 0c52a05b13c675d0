import { expect, test } from "@jest/globals";
import { isTold } from "../../src/review/placement.js";
import { reviewOfMarked } from "./support.js";

// Edits that look like housekeeping, beside ones that are.

const ONE = "def f():\n    return 1";
const TWO = "def f():\n    return 2";
const textsOf = ({ changes }) => changes.filter(isTold).flatMap(({ facts }) => facts.map(({ text }) => text));

test.each([
  [
    "`f()` now comes from `new.py` instead of `old.py`",
    { "a.py": "from «old¦new» import f\n\nprint(f())", "old.py": ONE, "new.py": TWO },
  ],
  [
    "`f()` now comes from `lib/core.py` instead of `a.py`",
    {
      "a.py": `«${ONE}¦from lib import f»\n\nprint(f())`,
      "lib/__init__.py": "from .core import *",
      "lib/core.py": TWO,
    },
  ],
  [
    "`config` now comes from `prod/config.py` instead of `dev/config.py`",
    { "a.py": "from «dev¦prod» import config\n\nprint(config.N)", "dev/config.py": "N = 1", "prod/config.py": "N = 2" },
  ],
  [
    "`N` now comes from `config.py:MOST` instead of `config.py:N`",
    { "a.py": "from config import «¦MOST as »N\n\nprint(N)", "config.py": "N = 1\nMOST = 2" },
  ],
  ["`f()` now comes from `lab.v2.f` instead of `lab.v1.f`", { "a.py": "from lab.«v1¦v2» import f\n\nprint(f())" }],
  [
    "`sum()` now comes from `numpy` instead of `builtins`",
    { "a.py": "«¦from numpy import *\n\n»print(sum([[1], [2]]))" },
  ],
  [
    "`sqrt()` now comes from `math` instead of `numpy`",
    { "a.py": "«from math import sqrt\n¦»from numpy import *«¦\nfrom math import sqrt»\n\nprint(sqrt([4]))" },
  ],
  [
    "`json` now comes from `orjson` instead of `ujson`",
    { "a.py": "try:\n    import «ujson¦orjson» as json\nexcept ImportError:\n    import json\n\nprint(json.dumps(1))" },
  ],
])("%s", async (fact, files) => {
  expect(textsOf(await reviewOfMarked(files))).toContain(fact);
});

test.each([
  ["a copy", { "a.py": "from «old¦new» import f\n\nprint(f())", "old.py": ONE, "new.py": ONE }],
  [
    "a module that passes the name on",
    { "a.py": "from lib«.core¦» import f\n\nprint(f())", "lib/__init__.py": "from .core import f", "lib/core.py": ONE },
  ],
  ["the top of a library that is not listed", { "a.py": "from lab«.io¦» import f\n\nprint(f())" }],
  ["a star import that is spelt out", { "a.py": "from numpy import «*¦sum»\n\nprint(sum([1]))" }],
])("an import from %s is housekeeping", async (_, files) => {
  expect(textsOf(await reviewOfMarked(files))).toEqual([]);
});

test("a function that moves as it changes is told once, where it changes", async () => {
  const body = (n) => `def f(x):\n    y = x.strip().lower()\n    return y.split(",")[${n}]`;
  const report = await reviewOfMarked({
    "a.py": 'from «old¦new» import f\n\nprint(f("a"))',
    "old.py": `A = 1«\n\n\n${body(0)}¦»`,
    "new.py": `B = 1«¦\n\n\n${body(1)}»`,
  });
  expect(report.changes.filter(isTold).map(({ path, name }) => [path, name])).toEqual([["new.py", "f"]]);
});

const SUBCLASS = "class A(Base):\n    def run(self):\n        return 1\n";

test.each([
  ["a private method that may override another", "a.py", `${SUBCLASS}«\n    def _check(self):\n        pass¦»`],
  ["a method of a subclass under a new name", "a.py", SUBCLASS.replace("run", "«predict¦forecast»")],
  [
    "a method that goes to another class",
    "a.py",
    "class A:\n    x = 1\n«\n    def g(self):\n        return 2\n¦»\n\nclass B:\n    y = 1«¦\n\n    def g(self):\n        return 2»",
  ],
  ["a package's hook", "R/a.R", "«.onLoad <- function(lib, name) options(digits = 3)\n¦»f <- function() 1"],
  ["an S3 method under a new name", "a.R", '«print.fit¦print_fit» <- function(x, ...) cat("Fit", x$name)'],
  ["a second definition under a new name", "a.R", 'f <- function() 1\n«f¦g» <- function() paste("a", 2)\nprint(f())'],
  ["a version that a call takes", "a.R", 'd <- pins::pin_read(board, "cohort", version = "«2023.1¦2024.1»")'],
  ["a version in an address", "a.py", 'RELEASE = "«37.1¦38.1»"\n\n\ndef url():\n    return f"genes/{RELEASE}"'],
  ["a script that is named like a test", "t_test.py", "from scipy import stats\n\nstats.ttest_1samp([1, 2], «0¦1»)"],
  [
    "a script with a function called test",
    "test_model.py",
    "import torch\n\n\ndef test(model):\n    return model.score(«1¦2»)",
  ],
  ["a model that labels a row of a comparison", "a.R", "«b <- lm(y ~ x, d)\n¦»anova(a, «b¦lm(y ~ x, d)»)"],
])("%s is told", async (_, path, code) => {
  expect((await reviewOfMarked({ [path]: code })).changes.filter(isTold)).not.toEqual([]);
});

test.each([
  ["a version that is only shown", "a.py", 'VERSION = "«1.0¦1.1»"\n\nprint(f"Tool {VERSION}")'],
  ["a renamed class with its methods", "a.py", SUBCLASS.replace("A", "«Fit¦Model»")],
  ["a test beside the code", "clean_test.py", "import pandas\n\n\ndef test_clean(tmp_path):\n    assert clean(«1¦2»)"],
  ["a test of a framework's", "test_clean.py", "import numpy\nimport pytest\n\nCASES = [«1¦2»]"],
])("%s is not", async (_, path, code) => {
  const { changes } = await reviewOfMarked({ [path]: code });
  expect([changes.length > 0, changes.filter(isTold)]).toEqual([true, []]);
});

test.each([
  ["a.py", '"""Options: --n=<n> [default: «1¦2»]"""\nargs = docopt(__doc__)', "docstring for docopt"],
  ["a.R", "#* @«get¦post» /mean\nfunction(x) mean(x)", "annotations for plumber"],
])("%s: an edit to text that a library reads is named", async (path, code, part) => {
  const { skipped } = await reviewOfMarked({ [path]: code });
  expect(skipped).toEqual([{ path, reason: `the edit to its ${part} is not read`, chunk: true }]);
});

test.each([
  ["NAMESPACE", "Nothing to explain in the code that was read:"],
  ["src/fit.cpp", "Nothing to explain in the code that was read:"],
  ["NEWS.md", "Nothing to explain:"],
  [".gitignore", "Nothing to explain:"],
])("beside an edit to %s, the gist starts with %j", async (path, start) => {
  const { gist } = await reviewOfMarked({ "a.R": "x «=¦<-» 1", [path]: "«a¦b»" });
  expect(gist.slice(0, start.length)).toBe(start);
});

test.each([
  ["janitor", "a.py", 'import pandas as pd\n«import janitor\n¦»\nd = pd.read_csv("d.csv").clean_names()'],
  [
    "sklearn.experimental.enable_iterative_imputer",
    "a.py",
    "def f(x):\n    «from sklearn.experimental import enable_iterative_imputer\n    ¦»return impute.IterativeImputer()",
  ],
  ["xml.dom.minidom", "a.py", 'import xml«.dom.minidom¦»\n\nxml.dom.minidom.parse("a.xml")'],
  ["broom.mixed", "a.R", "«library(broom.mixed)\n¦»library(broom)\n\nprint(tidy(fit))"],
])("an import of %s is missed, though no name comes from it", async (module, path, code) => {
  const { gist } = await reviewOfMarked({ [path]: code });
  expect(gist).toContain(`no longer loads \`${module}\`, which the code may still need.`);
});

test.each([
  ["a.py", "«import hvplot.pandas\n¦»\nprint(d.plot())"],
  ["a.py", "import scipy«.stats¦»\n\nprint(scipy.stats.norm)"],
  ["a.R", "«library(broom.mixed)\n¦»\nprint(broom.mixed::tidy(fit))"],
])("%s: an import that nothing needs is housekeeping (%#)", async (path, code) => {
  expect((await reviewOfMarked({ [path]: code })).gist).toMatch(/^Nothing to explain/);
});

test.each([
  ["«import setup\n¦»", "np.random.seed(1)", "`a.py` no longer loads `setup.py`, which runs `np.random.seed(1)`."],
  ["«¦import setup\n»", "np.pi = 3", "`a.py` now loads `setup.py`, which runs `np.pi = 3`."],
  ["«import setup\n¦»", 'if __name__ == "__main__":\n    np.random.seed(1)', "Nothing to explain"],
  ["«import setup\n¦»", "def start():\n    np.random.seed(1)", "Nothing to explain"],
])("%j of a module with %j", async (line, code, gist) => {
  const files = { "a.py": `${line}import numpy as np\n\nnp.random.rand()`, "setup.py": `import numpy as np\n${code}` };
  expect((await reviewOfMarked(files)).gist).toContain(gist);
});

test("the gist on a new import is what it does to old code", async () => {
  const { gist } = await reviewOfMarked({ "a.py": "«¦from numpy import *\n\n»print(sum([[1], [2]]))" });
  expect(gist).toBe("In `a.py`, `sum()` now comes from `numpy` instead of `builtins`.");
});
