import { expect, jest, test } from "@jest/globals";
import { configSchema } from "../../src/config/schema.js";
import { renderMarkdown } from "../../src/render/markdown.js";
import { renderStageMap } from "../../src/render/stage-map.js";
import { chooseEncoder } from "../../src/stages/index.js";
import { settingsFor } from "../models/support.js";
import { sample } from "../stages/support.js";
import { reviewOf } from "../support/changes.js";

const before = sample("growth.R");
const after = before
  .replace('"Treatment"', '"Water"')
  .replace("width = 6", "width = 8")
  .replace("log(height)", "sqrt(height)");

async function staged(old, current, config = {}) {
  const openSegmenter = chooseEncoder(configSchema.parse(config), await settingsFor());
  return reviewOf(old, current, { config, openSegmenter });
}

test("the summary reads from wrangling to plots, and maps the script with its changes marked", async () => {
  const markdown = renderMarkdown(await staged({ "a.R": before }, { "a.R": after }));
  expect([...markdown.matchAll(/^\| `\w+` \((\w+) block\)/gm)].map(([, stage]) => stage)).toEqual([
    "wrangling",
    "saving",
    "visualization",
  ]);
  expect(markdown).toContain(
    's1 --> s2["wrangling<br>lines 14–21<br>changed"]:::changed\n  s2 --> s3["analysis<br>lines 23–30"]\n',
  );
});

test("a file that was only reformatted, and a test, are not given to the segmenter", async () => {
  const openSegmenter = () => Promise.reject(new Error("It was opened."));
  const [old, current] = [
    { "a.R": "x<-f(1)\n", "tests/test-a.R": "y <- f(1)\n" },
    { "a.R": "x <- f(1)\n", "tests/test-a.R": "y <- f(2)\n" },
  ];
  expect((await reviewOf(old, current, { openSegmenter })).changes.map(({ stage }) => stage)).toEqual([null, null]);
});

test("under the cap, a plot gives way", async () => {
  const { changes } = await staged({ "a.R": before }, { "a.R": after }, { maxComments: 2 });
  expect(changes.filter(({ placement }) => placement === "summary").map(({ stage }) => stage)).toEqual([
    "visualization",
  ]);
});

test("a report that is only rendered reads the same, and opens no segmenter for code that is no analysis", async () => {
  const sides = (path, text) => [{ [path]: text(1) }, { [path]: text(2) }];
  const library = sides("a.py", (n) => `def pad(text):\n    return text.ljust(${n})\n`);
  const analysis = sides("b.R", (n) => `fit <- function(d) lm(y ~ poly(x, ${n}), data = d)\n`);
  const both = library.map((files, at) => ({ ...files, ...analysis[at] }));
  const openSegmenter = jest.fn(chooseEncoder(configSchema.parse({}), await settingsFor()));

  const { changes } = await reviewOf(library[0], library[1], { openSegmenter, isRendered: true });
  expect([changes[0].stage, openSegmenter.mock.calls]).toEqual([null, []]);

  const rendered = await reviewOf(both[0], both[1], { openSegmenter, isRendered: true });
  const whole = await reviewOf(both[0], both[1], { openSegmenter });
  expect(whole.changes.map(({ stage }) => stage)).toEqual(["analysis", expect.any(String)]);
  expect(renderMarkdown({ ...whole, base: rendered.base, head: rendered.head })).toBe(renderMarkdown(rendered));
});

test("removed code has the stage that it had, an override holds, and a file of functions gets no map", async () => {
  const text = (n) => `# codegloss: saving\nf <- function(x) x + ${n}\n`;
  const report = await staged({ "a.R": `${text(1)}\ng <- function(d) lm(y ~ x, data = d)\n` }, { "a.R": text(2) });
  expect(Object.fromEntries(report.changes.map(({ name, stage }) => [name, stage]))).toEqual({
    f: "saving",
    g: "analysis",
  });
  expect(report.stageMaps).toEqual([]);
});

test("a repository cannot make a bot load its own encoder, and keeps its facts", async () => {
  const report = await staged({ "a.R": "x <- f(1)" }, { "a.R": "x <- f(2)" }, { stages: { encoder: "mine" } });
  expect(report.warnings).toEqual([expect.stringMatching(/^No stages: .*CODEGLOSS_ENCODER_ROOT/)]);
  expect(report.changes).toMatchObject([{ stage: null, facts: [expect.anything()] }]);
  for (const encoder of ["../mine", "/mine", "C:\\mine"])
    expect(configSchema.safeParse({ stages: { encoder } }).success).toBe(false);
});

test("a long script's map is cut down round its change", () => {
  const stages = ["wrangling", "analysis", "visualization"] as const;
  const segments = Array.from({ length: 90 }, (_, at) => ({
    startLine: at * 10 + 1,
    endLine: at * 10 + 9,
    stage: stages[at % 3],
  }));
  const map = renderStageMap({ path: "a.R", segments, changedLines: [435] });
  expect(map.match(/\["/g)).toHaveLength(9);
  expect(map.match(/\[".*:::changed/g)).toEqual(['["analysis<br>lines 431–439<br>changed"]:::changed']);
});

test("a script that only downloads with tt_load() is mapped", async () => {
  const text = (week) => `tt <- tidytuesdayR::tt_load(2021, week = ${week})\n`;
  expect((await staged({ "a.R": text(1) }, { "a.R": text(2) })).stageMaps).toMatchObject([{ path: "a.R" }]);
});
