import { expect, test } from "@jest/globals";
import { documentOf } from "../../src/languages/document.js";
import { parseDocument } from "../../src/languages/units.js";
import { renderMarkdown } from "../../src/render/markdown.js";
import { notebook } from "../stages/support.js";
import { reviewOf, scriptedModel } from "../support/changes.js";

const chunk = (header, code) => `\`\`\`${header}\n${code}\n\`\`\`\n`;

async function unitsOf(path, text) {
  const units = (await parseDocument(documentOf(path, text))).flatMap((file) => file.units);
  return units
    .sort((a, b) => a.startLine - b.startLine)
    .map((unit) => `${unit.file.language.name} ${unit.name} ${unit.startLine}`);
}

test.each([
  [
    "engines in any case, with options",
    `# Title\n${chunk("{R setup, echo=FALSE}", "a <- 1")}${chunk(" {python}", "b = 2")}`,
    ["r a 3", "python b 6"],
  ],
  [
    "plain fences and other engines are prose",
    chunk("", "a <- 1") + chunk("r", "b <- 1") + chunk("{sql}", "select 1"),
    [],
  ],
  [
    "a chunk in a list or a quotation",
    "- x\n  ```{python}\n  if a:\n    b = 1\n  ```\n> ```{r}\n> c <- 1\n> ```",
    ["python b 3", "r c 7"],
  ],
  [
    "a longer fence holds a shorter one",
    `\`\`\`\`{verbatim}\n${chunk("{r}", "a <- 1")}\`\`\`\`\n${chunk("{r}", "b <- 1")}`,
    ["r b 7"],
  ],
  ["a chunk that is not closed", "```{r}\na <- 1\n```{r}\nb <- 1", ["r a 2", "r b 4"]],
  ["a reference to another chunk", chunk("{r}", "<<setup>>\na <- 1"), ["r a 3"]],
  ["a broken chunk costs only itself", chunk("{r}", "a <- (") + chunk("{r}", "b <- 1"), ["r b 5"]],
  ["Windows line ends", chunk("{r}", "a <- 1").replaceAll("\n", "\r\n"), ["r a 2"]],
])("R Markdown and Quarto: %s", async (_, text, expected) => {
  expect(await unitsOf("a.Rmd", text)).toEqual(expected);
  expect(await unitsOf("a.QMD", text)).toEqual(expected);
});

test.each([
  [
    "magics",
    notebook(["%matplotlib inline\n!ls\nlen?\na = !ls", "%%time\nb = f()", "%time c = f()", "pip install x\nd = f()"]),
    ["python a 4", "python b 8", "python c 11", "python d 15"],
  ],
  ["cells in other languages", notebook(["%%bash\nls -l", "md:a = 1", "%%R -i x\nb <- 1"]), ["r b 2"]],
  ["an R kernel", notebook(["a <- x\n!b", "c <- 1"], { language: "R" }), ["r a 1", "r c 5"]],
  ["no kernel chosen yet", notebook(["a = 1"], { language: "plaintext" }), ["python a 1"]],
  ["a command that goes on", notebook(["!pip install it's \\\n  x\npip install y==1\na = 1"]), ["python a 4"]],
  ["a block of only a magic", notebook(["if new:\n  %cd x\nelse:\n  a = !ls"]), ["python a 1"]],
  [
    "NaN in an output",
    notebook(["a = NaN"], { outputs: [7, 8] })
      .replace("7", "NaN")
      .replace("8", "-Infinity"),
    ["python a 1"],
  ],
  ["an indented first line", notebook(["  a = 1\nb = 2"]), ["python a 1"]],
  ["an operator at the start of a line", notebook(['a = ("%d"\n  % 1\n  != b)']), ["python a 1"]],
])("Jupyter: %s", async (_, text, expected) => {
  expect(await unitsOf("a.ipynb", text)).toEqual(expected);
});

test("a chunk's change is told inline, and changed prose is no change", async () => {
  const text = (prose, n) => `${prose}\n${chunk("{r}", "a <- f(1)")}${chunk("{python}", `a = f(${n})`)}`;
  const { changes } = await reviewOf({ "a.qmd": text("One", 1) }, { "a.qmd": text("One\nTwo", 2) });
  expect(changes).toMatchObject([{ id: "a.qmd::block a~2", language: "python", startLine: 7, placement: "inline" }]);
});

test("a notebook's change is told by cell in the summary, and its outputs reach nothing", async () => {
  const text = (n, output) => notebook(["md:Intro", "a = f(1)", `b = g(a, ${n})`], { outputs: [{ text: output }] });
  const model = scriptedModel(["It now passes 3."]);
  const report = await reviewOf({ "a.ipynb": text(2, "secret") }, { "a.ipynb": text(3, "secret too") }, { model });
  expect(report.changes).toMatchObject([
    { name: "b", cell: 3, placement: "summary", explanation: { text: "It now passes 3." } },
  ]);
  expect(renderMarkdown(report)).toContain("`a.ipynb`, cell 3");
  expect(JSON.stringify([report, model.prompts])).not.toContain("secret");
  expect((await reviewOf({ "a.ipynb": text(2, "x") }, { "a.ipynb": text(2, "y".repeat(2e6)) })).changes).toEqual([]);
});

const good = "total <- sum(values, na.rm = TRUE)";
const bad = good.slice(0, -1);

test.each([
  [
    "newly broken",
    "{r}",
    good,
    bad,
    [{ reason: "syntax error near line 2, in the chunk that starts at line 1", broken: true }],
  ],
  [
    "edited and still broken",
    "{r}",
    bad,
    `${bad}, x`,
    [{ reason: expect.stringMatching(/did not parse before either/), broken: true }],
  ],
  ["broken but left alone", "{r}", bad, bad, []],
  ["mended", "{r}", bad, good, [{ reason: expect.stringMatching(/nothing to compare with/) }]],
  ["broken but never run", "{r eval=FALSE}", good, bad, [{ reason: expect.stringMatching(/^syntax error/) }]],
])("beside a chunk that is %s, the others are reviewed", async (_, header, before, after, skipped) => {
  const text = (code, n) => ({ "a.Rmd": chunk(header, code) + chunk("{r}", `other <- f(${n})`) });
  const report = await reviewOf(text(before, 1), text(after, 2));
  expect(report.skipped).toEqual(skipped.map((entry) => ({ path: "a.Rmd", chunk: true, ...entry })));
  expect(report.changes.map(({ name, status }) => `${status} ${name}`)).toEqual(["modified other"]);
});
