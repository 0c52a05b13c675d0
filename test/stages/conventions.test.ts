import { expect, test } from "@jest/globals";
import { decide } from "../../src/stages/decide.js";
import { segment } from "../../src/stages/segmenter.js";
import { STAGES } from "../../src/stages/stage.js";
import { wordsOfPieces } from "../../src/stages/words.js";
import { notebook, outline, spelt } from "./support.js";

const CUES = { comment: "REMARK", analysis: "lm", visualization: "plot", saving: "save" };

/** Scores each piece by a cue in its first line, so that only the conventions are under test. */
const byCue = {
  digest: "",
  close: async () => {},
  label: async (found) =>
    decide(
      found,
      found.pieces.map(({ lines }) => {
        const text = found.source.lines[lines[0] - 1];
        const stage = Object.keys(CUES).find((name) => text.includes(CUES[name])) ?? "wrangling";
        return STAGES.map((name) => Number(name === stage));
      }),
    ),
};

const segmented = async (path, text) => segment(await outline(path, text), byCue);

test.each([
  [
    "a statement's lines share a stage",
    "a.R",
    "plot(x,\n  # REMARK\n  lm(y))\nx",
    ["1-3 visualization", "4-4 wrangling"],
  ],
  ["neighbours merge across blank lines", "a.R", "\nlm(a)\n\n\nlm(b)\n\n", ["2-5 analysis"]],
  [
    "a describing comment takes the code's stage",
    "a.R",
    "x\n# REMARK\n# words\n\nlm(a)\n# words",
    ["1-1 wrangling", "2-2 comment", "3-5 analysis", "6-6 comment"],
  ],
  [
    "a frame takes its body's main stage",
    "a.R",
    "for (i in x) {\n  lm(a)\n  lm(b)\n  save(a)\n}",
    ["1-3 analysis", "4-4 saving", "5-5 analysis"],
  ],
  [
    "so does a docstring",
    "a.py",
    'def f():\n    """One.\n\n    Two."""\n    for i in x:\n        plot(i)',
    ["1-6 visualization"],
  ],
  [
    "a long statement outweighs a small function in it",
    "a.R",
    "plot(a,\n b,\n function(x) {\n  x\n})",
    ["1-3 visualization", "4-4 wrangling", "5-5 visualization"],
  ],
  ["statements on one line share a stage", "a.R", "lm(a); plot(\nb)", ["1-2 analysis"]],
  ["a statement is never a comment", "a.R", "REMARK <- 1", ["1-1 library"]],
  [
    "code that does not parse goes by line",
    "a.R",
    "lm(a,\nplot(b\n# REMARK",
    ["1-1 analysis", "2-2 visualization", "3-3 comment"],
  ],
  [
    "so does code nested past the limit",
    "a.R",
    `lm(a)\nx <- ${"(".repeat(1100)}1${")".repeat(1100)}`,
    ["1-1 analysis", "2-2 wrangling"],
  ],
  [
    "prose is in no segment",
    "a.Rmd",
    "```{r}\nlm(a)\n```\nplot\n```{python}\nlm(b)\n```",
    ["2-2 analysis", "6-6 analysis"],
  ],
  ["an empty file has none", "a.py", " \n", []],
  [
    "an override holds to the next blank line",
    "a.R",
    "# codegloss: analysis\nx\nf <- function() {\n\n  y\n}\n\nz",
    ["1-6 analysis", "8-8 wrangling"],
  ],
  [
    "one after code holds for that statement",
    "a.py",
    "a\nf(1,  #Codegloss: Visualisation\n  2)\nb",
    ["1-1 wrangling", "2-3 visualization", "4-4 wrangling"],
  ],
  [
    "one in a body ends with the body",
    "a.R",
    "if (a) {\n  x\n  y\n  # codegloss: load\n  z\n}\nw",
    ["1-3 wrangling", "4-5 load", "6-7 wrangling"],
  ],
  ["the next one ends it", "a.R", "# codegloss: load\nx\n# codegloss: saving\ny", ["1-2 load", "3-4 saving"]],
  ["one in a string is none", "a.R", 'x <- "# codegloss: load"', ["1-1 wrangling"]],
])("%s", async (_, path, text, expected) => {
  const { segments, problems } = await segmented(path, text);
  expect([spelt(segments), problems]).toEqual([expected, []]);
});

test("an override that names no stage is reported and changes nothing", async () => {
  const { segments, problems } = await segmented("a.R", "x\nlm(a) # codegloss: modelling");
  expect(spelt(segments)).toEqual(["1-1 wrangling", "2-2 analysis"]);
  expect(problems).toEqual([expect.stringMatching(/^line 2: `modelling` is not a stage\. The stages are library, /)]);
});

test("the encoder is told where a variable came from, where it goes, and what a statement stands in", async () => {
  const text =
    'n <- 5\nm <- lm(y ~ poly(x, n))\n\npng("m.png")\nshow_it <- function() {\n  plot(m) # why\n}\ndev.off()\nx';
  const words = wordsOfPieces(await outline("a.R", text));
  expect(words.map((piece) => piece.map((part) => part.join(" ")))).toEqual([
    ["¶ ; n =", "", "lm( poly( plot("],
    ["; m = lm( y ~ poly( x n", "", "plot("],
    ['¶ ; png( " .png', "", ""],
    ["{ show_it = function(", "dev.off(", ""],
    ["; plot( m", "lm( dev.off( show_it", ""],
    ["}", "dev.off( show_it", ""],
    ["; dev.off(", "dev.off(", ""],
    ["; x", "", ""],
  ]);
});

test("a shell command in a notebook is library, though it reaches the parser as a comment", async () => {
  const { segments } = await segmented("a.ipynb", notebook(["!pip install REMARK", "# REMARK", "# !!! REMARK"]));
  expect(segments.map(({ stage }) => stage)).toEqual(["library", "comment", "comment"]);
});
