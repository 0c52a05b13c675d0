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

test("by ranges, a statement that a range cuts in two takes its main stage", async () => {
  const model = scriptedModel(["1-1 comment", "2-2 load", "3-4 wrangling"]);
  const text = "####\nd %>%\n  filter(ok) %>%\n  count()\n";
  expect(spelt(await run(byRanges(model), text))).toEqual(["1-1 comment", "2-4 wrangling"]);
});

test.each([
  ["line by line", (model) => lineByLine(model, { context: 0, shots: 0 }), ["comment", "comment"]],
  ["by ranges", byRanges, ["1-2 comment"]],
])("%s, comment is not offered for code", async (_, method, answers) => {
  await expect(run(method(scriptedModel(answers)), "####\nx <- 1\n")).rejects.toThrow(/did not keep to the answers/);
});

test("by ranges, a long file is asked about page by page", async () => {
  const model = scriptedModel(["1-20 load", "21-50 analysis", "1-10 saving"]);
  expect(spelt(await run(byRanges(model), "x\n\n".repeat(60)))).toEqual([
    "1-39 load",
    "41-99 analysis",
    "101-119 saving",
  ]);
});

test("an answer that was not offered is an error", async () => {
  await expect(run(byRanges(scriptedModel(["1-9 load"])))).rejects.toThrow(/did not keep to the answers/);
});
