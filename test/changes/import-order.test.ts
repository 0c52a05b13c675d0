import { expect, test } from "@jest/globals";
import { reviewOfMarked } from "./support.js";

const swapped = (first, second) => `«${first}\n${second}¦${second}\n${first}»`;

test.each([
  ["a.py", `import os\n${swapped('os.environ["A"] = "1"', "import torch")}\n\ntorch.f(1)`],
  ["a.py", `import sys\n${swapped('sys.path.append("..")', "import mine")}\n\nmine.f(1)`],
  ["a.py", `${swapped("from a import *", "from b import *")}\n\ng(1)`],
  ["a.R", `${swapped('options(java.parameters = "-Xmx4g")', "library(xlsx)")}\n\nread.xlsx(p)`],
  ["a.R", `${swapped("library(foo)", "library(bar)")}\n\nbaz(1)`],
  ["a.R", `${swapped("library(foo)", "library(dplyr)")}\n\nselect(d, x)`],
])("an import that passes what may bear on it is told (%#)", async (path, text) => {
  expect((await reviewOfMarked({ [path]: text })).gist).toMatch(/moves `.+` to (before|after) `.+`/);
});

test.each([
  ["a.py", `${swapped("import os", "import torch")}\n\ntorch.f(os.sep)`],
  ["a.py", `${swapped("print(1)", "import os")}\n\nprint(os.sep)`],
  ["a.R", `${swapped("library(tidyr)", "library(dplyr)")}\n\nselect(d, x)`],
])("any other that moves is housekeeping (%#)", async (path, text) => {
  expect((await reviewOfMarked({ [path]: text })).gist).toMatch(/^Nothing to explain/);
});
