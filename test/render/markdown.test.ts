import { expect, test } from "@jest/globals";
import { renderComment } from "../../src/render/comment.js";
import { renderSummary } from "../../src/render/markdown.js";
import { renderTerminal } from "../../src/render/terminal.js";
import { changeGroupsOf } from "../../src/review/report.js";
import { change, reportOf } from "../forges/reports.js";
import { reviewOf, scriptedModel } from "../support/changes.js";

const links = (side, path, line) => `https://forge.test/${side}/${path}#L${line}`;
const summaryOf = (report, options = {}) =>
  renderSummary(report, { commented: new Map(), maxLength: 65_000, ...options });

test("a comment has the explanation, the facts, the other places and its sources", async () => {
  const shot = "#' Orders the given values.\nordered <- function(x) sort(x)\n";
  const text = (line) => `${shot}f <- function(x) {\n${line}  x[1]\n}\ng <- function(x) {\n${line}  x[2]\n}\n`;
  const model = scriptedModel(["It now sorts `x` first."]);
  const report = await reviewOf({ "a.R": text("") }, { "a.R": text("  x <- sort(x)\n") }, { model });
  expect(renderComment(changeGroupsOf(report, "inline")[0], links).split("\n\n")).toEqual([
    "**`f()`** and 1 more",
    "Now sets `x` to `sort(x)`.",
    "*It now sorts `x` first.*",
    "The same edit is in `g()`.",
    "<details><summary>Sources</summary>",
    "The text in italics is the model's own words, written by `scripted`, and can be wrong. The most similar documented code is [`ordered`](https://forge.test/base/a.R#L2) (in common: `sort`, `sorting` and `x`).",
    "</details>",
  ]);
});

test("the summary opens with what breaks, and folds what was left out", async () => {
  const report = await reviewOf(
    { "a.py": "def f(x, k): pass\ndef g(): f(1, k=2)\ndef h(): return 'a'", "b.R": "x <- 1" },
    { "a.py": 'def f(x): pass\ndef g(): f(1, k=2)\ndef h(): return "a"', "b.R": "x <- (" },
  );
  expect(summaryOf(report).split("\n\n")).toEqual([
    "**codegloss** · `b.R` does not parse. `f()` no longer takes `k`, which breaks code.",
    "**What this breaks**",
    "- `b.R` does not parse: syntax error near line 1\n- The change to `f()` breaks `g()` in `a.py`, which still passes `k` (line 2)",
    "<details><summary>Each change</summary>",
    "| Changed | In | What |\n|---|---|---|\n| `f()` | `a.py` | No longer takes `k`. |",
    "</details>",
    "- 1 function changed in 1 file. 1 file skipped.",
    "<details><summary>Left out</summary>",
    "- Only formatting, comments or documentation: `h()`",
    "</details>",
  ]);
});

test("an explanation is in the summary exactly when it has no comment", async () => {
  const report = await reviewOf(
    { "a.R": "f <- function() 1" },
    { "a.R": "f <- function() 2" },
    { model: scriptedModel(["It now gives 2."]) },
  );
  expect(summaryOf(report)).toContain("It now gives 2.");
  const commented = summaryOf(report, { commented: new Map([["a.R::f", "https://forge.test/c/1"]]) });
  expect(commented).toContain("[`f()`](https://forge.test/c/1)");
  expect(commented).not.toContain("It now gives 2.");
});

test("a summary that is too long drops its last rows, and says so", async () => {
  const text = (operator) =>
    Array.from({ length: 100 }, (_, i) => `f${i} <- function(x) x ${operator} ${i}\n`).join("");
  const summary = summaryOf(await reviewOf({ "a.R": text("+") }, { "a.R": text("-") }), { maxLength: 2000 });
  expect(summary.length).toBeLessThanOrEqual(2000);
  const [, left] = summary.match(/(\d+) more changes did not fit/);
  expect(summary.match(/^\| `f/gm).length + Number(left)).toBe(100);
});

const reportWith = (changes, fields?) => reportOf({ pull: { baseWhenOpened: "base", head: "head" } }, changes, fields);

test("a summary that cannot hold even one row says how to get the review", () => {
  const summary = summaryOf(reportWith([change(0, { name: "f".repeat(70_000) })]));
  expect(summary).toMatch(/^\*\*codegloss\*\* · Some code changes.*too long.*`codegloss review` prints it\.$/s);
});

test("what keeps several findings from being mended is said once", () => {
  const obstacles = { f: "its words need a model", g: "its words need a model", h: "it is past docs.maxUnits" };
  const findings = Object.entries(obstacles).map(([name, obstacle]) => ({
    path: "a.R",
    line: 1,
    name,
    text: "Stale",
    obstacle,
  }));
  const report = reportWith([change(0)], { docs: { findings, files: [], words: {} } });
  for (const text of [summaryOf(report), renderTerminal(report, { colour: false, width: 200 })]) {
    expect(text.match(/.*need a model.*/g)).toEqual([expect.stringContaining("`f()` and `g()` is left as it is")]);
    expect(text).toMatch(/`h\(\)`.*Left as it is: it is past/);
  }
});

test("the libraries of a file's several blocks of imports make one list", () => {
  const usages = [
    ["has", "dplyr", "readr"],
    ["lost", "plyr"],
    ["has", "readr"],
    ["has", "sf"],
  ];
  const chore = { placement: "housekeeping", chore: "imports" };
  const changes = usages.map(([how, ...names], unit) =>
    change(unit, { ...chore, facts: [{ type: "usage", role: "library", change: how, names }] }),
  );
  expect(summaryOf(reportWith(changes))).toContain("in `a.R`. Uses `dplyr`, `readr` and `sf`. No longer uses `plyr`");
});
