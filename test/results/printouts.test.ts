import { expect } from "@jest/globals";
import { ranOn, survey, testWithR } from "../support/results.js";

const test = testWithR();
const ran = (code) => ranOn({ "d.csv": survey(), "main.R": `d <- read.csv("d.csv")\n${code}\n` });

test("a summary that shows another model is told by the estimates that differ", async () => {
  const report = await ran("a <- lm(mood ~ sleep, d)\nb <- lm(mood ~ sleep + happy, d)\nfit <- «a¦b»\nsummary(fit)");
  const estimateOf = (name) => report.value(name, "sleep: estimate")[1];
  expect(report.changed).toEqual(["summary(fit): changed"]);
  expect(report.value("summary(fit)", "sleep: estimate")).toEqual([estimateOf("a"), estimateOf("b")]);
  expect(report.gist).toMatch(/`summary\(fit\)`.*because of the edit at `main.R:4`/);
});

test("the summary of a model that changed does not repeat its estimates", async () => {
  const report = await ran("fit <- lm(mood ~ sleep«¦ + happy», d)\nsummary(fit)");
  expect(report.items.filter(({ kind }) => kind === "model").map(({ name }) => name)).toEqual(["fit"]);
});

test("a script that is only wrapped in main() has the same results", async () => {
  const report = await ran(
    '«¦main <- function() {\n»fit <- lm(mood ~ sleep, d)\nprint(summary(fit))\nwrite.csv(coef(fit), "o.csv")«¦\n}\nmain()»',
  );
  expect(report.results.verdict).toBe("same");
  expect(report.changed).toEqual([]);
});
