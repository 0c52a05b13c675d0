import { expect, test } from "@jest/globals";
import { renderFeeds } from "../../src/render/guide/diagram.js";
import { renderSegmentsMarkdown, renderSegmentsMermaid } from "../../src/render/stage-map.js";

const range = (length) => Array.from({ length }, (_, index) => index);
const diagramsIn = (text) => [...text.matchAll(/```mermaid\n(.*?)```/gs)].map(([, diagram]) => diagram);

function reportOf(files, segments): any {
  const stages = ["visualisation", "wrangling", "modelling"];
  const file = (index) => ({
    path: `analysis/script-${index}.R`,
    segments: range(segments).map((n) => ({ stage: stages[n % 3], startLine: 1e4 + 9 * n, endLine: 1e4 + 9 * n + 8 })),
  });
  return { files: range(files).map(file), skipped: [], warnings: [] };
}

test.each([
  [2, 2, false],
  [30, 30, false],
  [400, 150, true],
])("one diagram of %d files stays within Mermaid's limits", (files, fewestBoxes, isCut) => {
  const diagram = renderSegmentsMermaid(reportOf(files, 40));
  expect(diagram.match(/-->/g).length).toBeLessThanOrEqual(500);
  expect(diagram.length).toBeLessThanOrEqual(50_000);
  expect(diagram.match(/subgraph/g).length).toBeGreaterThanOrEqual(fewestBoxes);
  expect(diagram.includes("more files did not fit")).toBe(isCut);
});

test("no diagram in Markdown is longer than Forgejo draws, however its names swell when escaped", () => {
  const name = (n) => `${"(+)".repeat(14)}${n}`;
  const feeds = range(20).map((n) => ({ from: `${name(n)}.R`, to: `${name(n + 1)}.R`, through: [`${name(n)}.csv`] }));
  const diagrams = diagramsIn(renderFeeds(feeds) + renderSegmentsMarkdown(reportOf(1, 300)));
  expect(diagrams.map(({ length }) => length <= 5000)).toEqual([true, true]);
});
