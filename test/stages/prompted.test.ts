import { expect, test } from "@jest/globals";
import { byRanges, lineByLine } from "../../src/stages/prompted.js";
import { segment } from "../../src/stages/segmenter.js";
import { scriptedModel } from "../support/changes.js";
import { outline, spelt } from "./support.js";

const SCRIPT = 'library(lme4)\n\nd <- read.csv("d.csv")\nm <- lm(y ~ x, d)\nplot(m)\n';
const run = async (segmenter, text = SCRIPT) => (await segment(await outline("a.R", text), segmenter)).segments;

test("line by line, each line is shown with its neighbours, and the most similar shot last", async () => {
  const model = scriptedModel(["library", "load", "analysis", "analysis"]);
  expect(spelt(await run(lineByLine(model, { context: 1, shots: 2 })))).toEqual([
    "1-1 library",
    "3-3 load",
    "4-5 analysis",
  ]);
  const prompt = model.prompts[1].at(-1).content;
  expect(prompt.match(/^Stage: /gm)).toHaveLength(2);
  expect(prompt).toMatch(/^Code:\nlibrary\(lme4\)\nd <- read.csv\("d.csv"\)\nm <- lm\(y ~ x, d\)\n\nLine: /);
  expect(prompt).toContain('Stage: load\n\nLine: d <- read.csv("d.csv")\nWhich stage');
});

test("line by line, a statement is asked about once, by its two ends, and a loop's header not at all", async () => {
  const model = scriptedModel(["wrangling", "saving"]);
  const text = "# write each\nfor (d in all) {\n  d %>%\n    filter(ok) %>%\n    write_csv(path)\n}\n";
  expect(spelt(await run(lineByLine(model, { context: 0, shots: 0 }), text))).toEqual(["1-6 saving"]);
  expect(model.prompts).toHaveLength(2);
  expect(model.prompts[1].at(-1).content).toContain("Line: d %>% ... write_csv(path)\n");
});

test("a line that is like no shot is shown shots of different stages", async () => {
  const model = scriptedModel(["wrangling"]);
  await run(lineByLine(model, { context: 0, shots: 4 }), "zzz <- qqq\n");
  expect(new Set(model.prompts[0].at(-1).content.match(/^Stage: .*/gm)).size).toBe(4);
});

test.each([
  ["wrangling", "wrangling"],
  ['Stage: "Wrangling".\nIt adds', "wrangling"],
  ["It does not load", "saving"],
])("the model is held to the choices only if its free answer is none of them: %j", async (free, stage) => {
  const answer = async (_messages, _tokens, choices) => ({ text: choices ? "saving" : free, cutOff: false });
  const segmenter = lineByLine({ ...scriptedModel([]), answer }, { context: 0, shots: 0 });
  expect(spelt(await run(segmenter, "x <- 1\n"))).toEqual([`1-1 ${stage}`]);
});

test("by ranges, the opening statement is quoted, and no range is given as an example to copy", async () => {
  const model = scriptedModel(["library", "2", "load", "Line 3", "analysis", "none"]);
  expect(spelt(await run(byRanges(model)))).toEqual(["1-1 library", "3-3 load", "4-5 analysis"]);
  expect(model.prompts[2].at(-1).content).toContain('Line: d <- read.csv("d.csv")\nWhich stage');
  expect(JSON.stringify(model.prompts)).not.toMatch(/\d-\d/);
});

test("by ranges, a loop is asked about by its body", async () => {
  const model = scriptedModel(["saving", "none"]);
  expect(spelt(await run(byRanges(model), "for (d in all) {\n  write(d)\n}\n"))).toEqual(["1-3 saving"]);
  expect(model.prompts[0].at(-1).content).toContain("Line: write(d)\nWhich stage");
});

test("by ranges, a range cannot end inside a statement", async () => {
  const text = "d %>%\n  filter(ok) %>%\n  count()\nplot(d)\n";
  await expect(run(byRanges(scriptedModel(["wrangling", "2:"])), text)).rejects.toThrow(/did not keep to the answers/);
});

test.each([
  ["line by line", (model) => lineByLine(model, { context: 0, shots: 0 })],
  ["by ranges", byRanges],
])("%s, comment is not offered for code", async (_, method) => {
  await expect(run(method(scriptedModel(["comment"])), "####\nx <- 1\n")).rejects.toThrow(
    /did not keep to the answers/,
  );
});

test("by ranges, a long file is asked about page by page", async () => {
  const model = scriptedModel(["load", "21", "analysis", "none", "saving", "none"]);
  expect(spelt(await run(byRanges(model), "x\n\n".repeat(60)))).toEqual([
    "1-39 load",
    "41-99 analysis",
    "101-119 saving",
  ]);
});

test("an answer that was not offered is an error", async () => {
  await expect(run(byRanges(scriptedModel(["load", "9:"])))).rejects.toThrow(/did not keep to the answers/);
});
