import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "@jest/globals";
import { notebook, sample, spelt } from "../stages/support.js";
import { codegloss, codeglossJson } from "../support/in-process.js";
import { temporaryFolder } from "../support/repository.js";

const SHORT = 'library(dplyr)\nd <- read.csv("d.csv")\n';

function folderWith(files) {
  const dir = temporaryFolder();
  for (const [path, text] of Object.entries<any>(files)) {
    mkdirSync(dirname(join(dir, path)), { recursive: true });
    writeFileSync(join(dir, path), text);
  }
  return dir;
}

test("outside a repository, every file gets segments or a reason", async () => {
  const dir = folderWith({
    ".codegloss.yml": "ignore: [all/old]",
    "all/old/a.R": SHORT,
    "all/a.R": `\uFEFF${SHORT}`,
    "all/broken.r": `${SHORT}plot(d`,
    "all/cells.ipynb": notebook(["md:Title", "import pandas as pd", 'df = pd.read_csv("d.csv")']),
    "all/empty.py": "",
    "all/julia.ipynb": notebook(["x = 1"], { language: "julia" }),
    "all/notes.txt": "passed over",
    "all/renv/activate.R": "x",
    "all/torn.ipynb": '{"cells": [',
    "b.csv": "a,b",
  });
  const { version, files, skipped, warnings } = await codeglossJson(["segment", "all", "b.csv"], dir);
  expect([version, files.map(({ path, segments }) => [path, ...spelt(segments)])]).toEqual([
    1,
    [
      ["all/a.R", "1-1 library", "2-2 load"],
      ["all/broken.r", "1-1 library", "2-2 load", "3-3 visualization"],
      ["all/cells.ipynb", "1-1 library", "4-4 load"],
      ["all/empty.py"],
    ],
  ]);
  expect(files[2].segments.map(({ cell }) => cell)).toEqual([2, 3]);
  expect(skipped).toEqual([
    { path: "all/julia.ipynb", reason: "a notebook whose kernel is neither R nor Python" },
    { path: "all/torn.ipynb", reason: "not a readable notebook: it is not valid JSON" },
    { path: "b.csv", reason: "not R or Python" },
  ]);
  expect(warnings).toEqual(["`all/broken.r`, syntax error near line 3, so it is labelled line by line."]);
});

test("the terminal shows the code under its stages, in colour when asked, and obeys nothing in it", async () => {
  const dir = folderWith({ "a.R": `${SHORT}e <- read.csv("\x1b[2J.csv")` });
  expect((await codegloss(["segment", "a.R"], dir)).stdout).toBe(
    'a.R\nlibrary       1 │ library(dplyr)\nload          2 │ d <- read.csv("d.csv")\n              3 │ e <- read.csv("\uFFFD[2J.csv")\n',
  );
  expect((await codegloss(["segment", "a.R"], dir, { FORCE_COLOR: "1" })).stdout).toContain("\x1b[34mlibrary");
});

test("Mermaid shows a file's name as text", async () => {
  const name = 'a"]<b>.R';
  expect(
    (await codegloss(["segment", name, "--format", "mermaid"], folderWith({ [name]: SHORT }))).stdout.split("\n"),
  ).toEqual([
    "flowchart TD",
    '  subgraph f0["a#34;#93;#60;b#62;.R"]',
    "    direction TB",
    '    f0s0["library<br>line 1"]',
    '    f0s0 --> f0s1["load<br>line 2"]',
    "  end",
    "",
  ]);
});

test("explain gives each unit its stage, from what segment has found", async () => {
  const [dir, cache] = [folderWith({ "churn.py": sample("churn.py") }), temporaryFolder()];
  await codeglossJson(["segment", "churn.py", "--cache-dir", cache], dir);
  // No network loads on a device that is not there, so the stages can only come from the cache.
  const { units } = await codeglossJson(["explain", "churn.py", "--cache-dir", cache], dir, {
    CODEGLOSS_DEVICE: "cuda",
  });
  expect(units).toContainEqual(expect.objectContaining({ name: "tidy", stage: "wrangling" }));
});

test.each([
  [["missing.R"], 2, /There is no file or folder missing\.R/],
  [["a.R", "--repo", "a.R"], 2, /There is no folder a\.R\. Check --repo/],
  [["a.R", "--method", "lines"], 2, /needs a language model/],
  [["a.R", "--context", "many"], 2, /whole number/],
  [["a.R", "--encoder", "nowhere"], 1, /The segmenter "nowhere" does not load/],
])("segment %j fails with its cause", async (args, status, message) => {
  const { code, stderr } = await codegloss(["segment", ...args], folderWith({ "a.R": SHORT }));
  expect([code, stderr]).toEqual([status, expect.stringMatching(message)]);
});
