import { expect, test } from "@jest/globals";
import { renderSummary } from "../../src/render/markdown.js";
import { openingOf } from "../../src/render/opening.js";
import { renderPage } from "../../src/render/page.js";
import { renderTerminal } from "../../src/render/terminal.js";
import { reviewOfMarked } from "../changes/support.js";

const reviewed = (code) => reviewOfMarked({ "a.R": `d <- read.csv("a.csv")\n\n${code}\n\nprint(d)` });

test("a report opens with its hazard, which the summary does not repeat below", async () => {
  const report = await reviewed("d <- subset(d, age > 18«¦ & income != NA»)");
  const summary = renderSummary(report, { commented: new Map(), maxLength: 65_000 }).split("<details>")[0];
  expect(summary.split("\n")[0]).toContain("Hazard: `income != NA` is always `NA`, so it keeps no row.");
  expect(summary.match(/keeps no row/g)).toHaveLength(1);
  expect(renderTerminal(report, { width: 500, colour: false }).split("\n")[0]).toContain("keeps no row");
  expect(renderPage(report)).toMatch(/<h1>[^\n]*keeps no row\.<\/h1>/);
});

test("several hazards are counted, and without one the gist stands alone", async () => {
  expect(openingOf(await reviewed("d <- subset(d, age > 18«¦ & a != NA & b == NA»)"))).toContain("2 hazards, such as");
  const report = await reviewed("d <- subset(d, age > «18¦21»)");
  expect(openingOf(report)).toBe(report.gist);
});
