import { expect } from "@jest/globals";
import { examplesOf, testIn, versions } from "../support/examples.js";

const HELPER = "keep <- function(d) {\n  d %>% filter(age >= «18¦21»)\n}\n";
const USE = 'kept <- keep(read.csv("visits.csv"))\n';
const FEWER = { before: "5 rows × 2 (id, age)", after: "2 rows × 2 (id, age)" };

const CALLERS = {
  "the script that sources it": { "analysis.R": `library(dplyr)\nlibrary(notinstalled)\nsource("R/keep.R")\n${USE}` },
  "tar_option_set()": {
    "_targets.R": 'wanted <- c("dplyr")\ntargets::tar_option_set(packages = wanted)\ntargets::tar_source()\n',
  },
  "a script further up, through its file of packages": {
    "main.R": 'source("packages.R")\nsource("load.R")\n',
    "packages.R": 'for (name in c("dplyr")) library(name, character.only = TRUE)\n',
    "load.R": 'source(file.path("R", "keep.R"))\n',
  },
  "a report that sources the whole folder": {
    "report.qmd": `\`\`\`{r}\nlibrary(tidyverse)\nlapply(list.files("R", full.names = TRUE), source)\n\`\`\`\n`,
  },
  "a Shiny app": { "global.R": "pacman::p_load(dplyr)\n" },
  "one of several scripts that source it": {
    "a.R": `library(dplyr)\nsource("R/keep.R")\n${USE}`,
    "b.R": 'library(notinstalled)\nsource("R/keep.R")\n',
  },
};

for (const [who, files] of Object.entries(CALLERS)) {
  testIn("R")(`a helper gets the packages of ${who}`, async () => {
    const { unit } = await examplesOf(...versions({ ...files, "R/keep.R": HELPER }));
    expect(unit("keep").examples[0]).toMatchObject(FEWER);
  });
}

testIn("R")("a helper gets the other helpers that it calls, and its test loads what it needs", async () => {
  const files = {
    "analysis.R": `library(dplyr)\nlibrary(lme4)\nsource("R/tidy.R")\nsource("R/keep.R")\n${USE}`,
    "R/tidy.R": "in_order <- function(d) arrange(d, age)\n",
    "R/keep.R": "keep <- function(d) {\n  in_order(d[d$age >= «18¦21», ])\n}\n",
  };
  const { unit, tests } = await examplesOf(...versions(files), { tests: true });
  expect(unit("keep").examples[0].after).toBe(FEWER.after);
  expect(tests[0].patch).toMatch(/R\/tidy\.R.*R\/keep\.R.*library\(dplyr\)/s);
  expect(tests[0].patch).not.toContain("lme4");
});

testIn("R")("a block gets the packages of the script that runs its file", async () => {
  const files = {
    "main.R": 'library(dplyr)\nsource("01_clean.R")\n',
    "01_clean.R": 'visits <- read.csv("visits.csv")\n\nkept <- visits %>% filter(age >= «18¦21»)\n',
  };
  const { changes } = await examplesOf(...versions(files));
  expect(changes[0].examples[0].after).toBe(FEWER.after);
});

testIn("Python")("a file that is run among another's names gets its imports", async () => {
  const files = {
    "main.py": 'from math import floor\n\nexec(open("helpers.py").read())\n',
    "helpers.py": "def whole(n):\n    return floor(n) + «1¦2»\n",
  };
  const { unit } = await examplesOf(...versions(files));
  expect(unit("whole").examples[0]).toMatchObject({ call: "whole(3)", before: "4", after: "5" });
});
