import { expect, test } from "@jest/globals";
import { renderSummary } from "../../src/render/markdown.js";
import { reviewOf } from "../support/changes.js";

const OUTPUT = { output_type: "stream", text: ['"source": ["d = d[d.age \\\\', "{\n"], source: ["not code"] };
const LINES = ["import pandas as pd\n", 'd = pd.read_csv("d.csv")\n', "\n", "\n", "def adults(d):\n"];

function notebook(age, shape, indent) {
  const cells = [
    { cell_type: "markdown", source: ["# Title\n", 'A "quote", and a \\'] },
    { cell_type: "code", source: [], outputs: [] },
    { cell_type: "code", outputs: [OUTPUT], source: shape([...LINES, `    return d[d.age >= ${age}]`]) },
  ];
  return JSON.stringify({ metadata: { source: "x" }, cells, nbformat: 4 }, null, indent);
}

test.each([
  ["a string for each line", (lines) => lines, 1, "\n"],
  ["one string", (lines) => lines.join(""), 2, "\n"],
  ["strings that are not lines", (lines) => [lines[0] + lines[1], "\n\n", "def adults", "(d):\n", lines[5]], 1, "\n"],
  ["CRLF", (lines) => lines, 1, "\r\n"],
  ["no line breaks", (lines) => lines, 0, "\n"],
])("a notebook's link goes to the line of the JSON that holds the unit: %s", async (_, shape, indent, ending) => {
  const [before, after] = [18, 21].map((age) => notebook(age, shape, indent).replaceAll("\n", ending));
  const report = await reviewOf({ "a.ipynb": before }, { "a.ipynb": after });
  const line = after.split("\n").findIndex((text) => text.includes("def adults")) + 1;
  const links = (side, path, at) => `https://forge.test/${side}/${path}#L${at}`;
  expect(renderSummary(report, { links, commented: new Map(), maxLength: 65_000 })).toContain(
    `(https://forge.test/head/a.ipynb#L${line})`,
  );
});
