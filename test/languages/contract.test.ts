import { describe, expect, test } from "@jest/globals";
import { ParseFailure } from "../../src/languages/parser.js";
import { codeOf } from "../../src/languages/units.js";
import { starterPool } from "../../src/shots/pool.js";
import { parse } from "../support/changes.js";

const SAMPLES = [
  {
    path: "a.R",
    text: `library(stats)

#' Doubles a number, é😀.
#' @param x A number.
twice <- function(x) {
  inner <- function(y) y
  inner(x) * 2
}

# Fit the main model
fit <- lm(y ~ x, d)
print(fit)
`,
    deep: `x <- ${"f(".repeat(600)}1${")".repeat(600)}`,
    broken: "a <- 1\nb <- (2 +\n",
  },
  {
    path: "a.py",
    text: `import stats



def twice(x):
    """Doubles a number, é😀."""
    def inner(y): return y
    return inner(x) * 2

# Fit the main model
fit = stats.lm(y, x)
print(fit)
`,
    deep: `x = ${"f(".repeat(600)}1${")".repeat(600)}`,
    broken: "a = 1\nb = (2 +\n",
  },
];

const outline = (file) =>
  file.units.map((unit) => [unit.id, unit.form, unit.startLine, unit.endLine, unit.syntax.shape]);

describe.each(SAMPLES)("$path", ({ path, text, deep, broken }) => {
  test("has functions and blocks, and a nested function belongs to the outer one", async () => {
    const { units } = await parse(path, text);
    expect(units.slice(1).map((unit) => [unit.name, unit.form, unit.startLine, unit.endLine])).toEqual([
      ["twice", "function", 5, 8],
      ["fit", "statements", 11, 12],
    ]);
  });

  test("gives functions and blocks their documentation, and keeps it out of their code", async () => {
    const { units, language } = await parse(path, text);
    expect(units.map((unit) => language.summarise(unit.documentation))).toEqual([
      "",
      "Doubles a number, é😀.",
      "Fit the main model",
    ]);
    expect(units.flatMap(codeOf).join("\n")).not.toMatch(/Doubles|main model/);
  });

  test.each([
    ["CRLF", (source) => source.replaceAll("\n", "\r\n")],
    ["tabs", (source) => source.replace(/^ +/gm, "\t")],
    ["no final newline", (source) => source.trimEnd()],
  ])("reads the same with %s", async (_, resave) => {
    expect(outline(await parse(path, resave(text)))).toEqual(outline(await parse(path, text)));
  });

  test("keeps ids when lines shift", async () => {
    const ids = async (source) => (await parse(path, source)).units.map((unit) => unit.id);
    expect(await ids(`\n\n\n${text}`)).toEqual(await ids(text));
  });

  test("takes many statements on one line, under a long comment", async () => {
    const { units } = await parse(path, `${"#\n".repeat(20_000)}${"a;".repeat(5000)}a`);
    expect(units.map((unit) => unit.syntax.children.length)).toEqual([5001]);
  });

  test("has no unit in an empty file", async () => {
    expect((await parse(path, "# nothing\n")).units).toEqual([]);
  });

  test("names the line of a syntax error, and the limit on nesting", async () => {
    expect((await parse(path, broken)).chunks).toMatchObject([{ errorLine: 2, statements: [] }]);
    await expect(parse(path, deep)).rejects.toThrow(new ParseFailure("nested more than 1000 levels deep"));
  });

  test("has a starter pool of ten", async () => {
    expect(await starterPool((await parse(path, "")).language)).toHaveLength(10);
  });
});
