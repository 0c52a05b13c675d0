import { describe, expect, test } from "@jest/globals";
import { readSources } from "../../src/sources/read.js";
import { outlineFrom } from "../../src/stages/outline.js";
import { withOverrides } from "../../src/stages/overrides.js";
import { notebook } from "../stages/support.js";
import { snapshotOf } from "./support.js";

const R = "# Sizes the plots\n# codegloss: analysis\ngröße <- function(d) {\n    nrow(d) + 1\n}\n";
const PYTHON = "# Sizes the plots\n# codegloss: analysis\ndef größe(d):\n    return len(d) + 1\n";
const asMarkdown = (code) => `# Title\n\n\`\`\`{r sizes, eval=FALSE}\n${code}\`\`\`\n`;

const KINDS = [
  { path: "a.R", code: R, save: (code) => code },
  { path: "a.py", code: PYTHON, save: (code) => code },
  { path: "a.Rmd", code: R, save: asMarkdown },
  { path: "a.qmd", code: PYTHON, save: (code) => `\`\`\`{python}\n#| eval: false\n\n${code}\`\`\`\n` },
  { path: "a.ipynb", code: PYTHON, save: (code) => `${notebook([code])}\n` },
];

async function read(path, content) {
  const snapshot = snapshotOf({ [path]: content });
  const { value } = await readSources(snapshot, [...snapshot.entries.values()]).next();
  if (value.skipped) return { reason: value.skipped.reason };
  const [{ source, chunks, units, language }] = value.files;
  const outline = outlineFrom(source, chunks);
  const stages = new Map(outline.pieces.flatMap(({ lines }) => lines.map((line) => [line, "load" as const])));
  return {
    warning: value.warning,
    overrides: withOverrides(outline, stages),
    units: units.map(({ name, lines, syntax, chunk, documentation }) => {
      return [name, lines, syntax.shape, chunk.runs, language.summarise(documentation)];
    }),
  };
}

describe.each(KINDS)("$path", ({ path, code, save }) => {
  const clean = save(code);

  test.each([
    ["CRLF", save(code.replaceAll("\n", "\r\n")).replace(/\r?\n/g, "\r\n")],
    ["CR alone", save(code.replaceAll("\n", "\r")).replaceAll("\n", "\r")],
    ["a byte-order mark", `\uFEFF${clean}`],
    ["tabs", save(code.replaceAll("    ", "\t")).replace("{r ", "{r\t")],
    ["trailing spaces", save(code.replaceAll("\n", " \t\n")).replaceAll("\n", " \n")],
    ["no final newline", clean.trimEnd()],
    ["capitals", clean.replace(/codegloss: analysis|\{\w+|"python"|: false/g, (text) => text.toUpperCase())],
    ["no-break spaces outside code", clean.replace(/(?<=codegloss:|\{r|eval:) /g, "\u00A0")],
  ])("reads the same with %s", async (_, content) => {
    const expected = await read(path, clean);
    expect(expected.units).toMatchObject([{ 0: "größe", 4: "Sizes the plots" }]);
    expect(await read(path.toUpperCase(), content)).toEqual(expected);
  });

  test("in Latin-1 it is read with a warning, and in UTF-16 it is refused by name", async () => {
    expect(await read(path, Buffer.from(clean, "latin1"))).toMatchObject({
      units: [{ 0: "gr\uFFFD\uFFFDe" }],
      warning: expect.stringContaining(`${path} is not valid UTF-8`),
    });
    expect((await read(path, Buffer.from(`\uFEFF${clean}`, "utf16le"))).reason).toContain("UTF-16");
  });
});

test.each([
  ["a.R", "x <- 1\ny\u00A0<- 2", "a no-break space, U+00A0"],
  ["a.py", "if a:\n\u00A0\u00A0b", "a no-break space, U+00A0"],
  ["a.R", "x <- 1\n\uFEFFy <- 2", "an invisible character, U+FEFF"],
  ["a.py", "x = 1\ny = “a”", "a curly quote, U+201C"],
  ["a.R", "x <- 1\ny <- 2 – x", "a dash that is no minus sign, U+2013"],
])("%s: the error in %j names the character", async (path, text, cause) => {
  expect((await read(path, text)).reason).toBe(`syntax error near line 2 (which has ${cause})`);
});
