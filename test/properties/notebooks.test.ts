import { expect, test } from "@jest/globals";
import fc from "fast-check";
import { documentOf } from "../../src/languages/document.js";
import { readSources } from "../../src/sources/read.js";
import { snapshotOf } from "../sources/support.js";
import { notebook } from "../stages/support.js";
import { layouts, PROGRAMS, written } from "./programs.js";

const SEEDED = { seed: 1, numRuns: 150 };
const MARKS = [
  "```",
  "````",
  "```{r}",
  "```{python, eval=F}",
  "{",
  "}",
  "> ",
  "  ",
  "\t",
  "\n",
  "\n",
  "\n",
  "\r",
  "#|",
];
const CODE = [
  "%%R",
  "%%time",
  "%time ",
  "%a",
  "!",
  "?",
  "a = ",
  "f(",
  ")",
  "[[",
  "]",
  '"""',
  "'",
  "\\",
  "<<a>>",
  "if a:",
];
const soup = fc
  .array(fc.oneof({ arbitrary: fc.constantFrom(...MARKS, ...CODE), weight: 9 }, fc.string({ unit: "binary" })), {
    size: "medium",
  })
  .map((parts) => parts.join(""));

const cell = fc.record({
  cell_type: fc.constantFrom("code", "raw"),
  source: fc.oneof(soup, fc.array(soup, { maxLength: 2 })),
});
const FILES = {
  "a.R": soup,
  "a.py": soup,
  "a.Rmd": soup,
  "a.ipynb": fc.oneof(
    fc.json(),
    fc
      .record({ cells: fc.array(cell, { maxLength: 3 }), metadata: fc.oneof(fc.constant({}), fc.jsonValue()) })
      .map((data) => JSON.stringify(data)),
  ),
};

test.each(Object.keys(FILES))("any %s gives a reason, or chunks that are in order and inside it", async (path) => {
  await fc.assert(
    fc.asyncProperty(FILES[path], async (text) => {
      const snapshot = snapshotOf({ [path]: text });
      const { value } = await readSources(snapshot, [...snapshot.entries.values()]).next();
      if (value.skipped) return void expect(value.skipped.reason).toMatch(/^[a-z][^\n]+$/);
      for (const { chunks, source, units } of value.files) {
        const bounds = chunks.flatMap(({ startLine, errorLine = startLine, endLine }) => [
          startLine,
          errorLine,
          endLine,
        ]);
        const all = [1, ...bounds, source.lines.length];
        expect(all).toEqual(all.toSorted((a, b) => a - b));
        expect(
          units.filter((unit) => unit.startLine < unit.chunk.startLine || unit.endLine > unit.chunk.endLine),
        ).toEqual([]);
      }
    }),
    SEEDED,
  );
});

const codeOf = ({ programs }) =>
  fc.tuple(programs, layouts).map(([program, layout]) =>
    written(program, layout)
      .trimEnd()
      .split(/\r\n?|\n/),
  );
const codeIn = ({ lines, chunks }) => chunks.map(({ startLine, endLine }) => lines.slice(startLine - 1, endLine));

test("R Markdown gives back the code of each chunk, whatever its fence, header, margin and prose", () => {
  const chunk = fc.record({
    code: codeOf(PROGRAMS[0]),
    prose: fc.constantFrom("", "Some `r x` prose", "```\nplain <- 1\n```", "```{sql}\nselect 1\n```"),
    margin: fc.constantFrom("", "  ", "> ", "\t"),
    fence: fc.constantFrom("```", "````"),
    header: fc.constantFrom("{r}", " {R }  ", "{ r\tlabel}", "{r\u00A0a, fig.cap='}'}", "{r,echo=FALSE}"),
  });
  fc.assert(
    fc.property(fc.array(chunk, { maxLength: 3 }), fc.constantFrom("\n", "\r\n", "\r"), (chunks, end) => {
      const lines = chunks.flatMap(({ code, prose, margin, fence, header }) => [
        ...prose.split("\n"),
        ...[fence + header, ...code, fence].map((line) => margin + line),
      ]);
      expect(codeIn(documentOf("a.Rmd", lines.join(end)))).toEqual(chunks.map(({ code }) => code));
    }),
    { ...SEEDED, numRuns: 60 },
  );
});

test("a cell of plain Python is left as it is", () => {
  const trap = fc.constantFrom(
    'a = ("%s"\n%b)',
    'a = """\nwhy?\n!no\nx = %d\n"""',
    "a = 1 \\\n%b",
    "ls = cd\nls if a else b",
  );
  fc.assert(
    fc.property(codeOf(PROGRAMS[1]), trap, (code, more) => {
      const lines = [...code, ...more.split("\n")];
      expect(codeIn(documentOf("a.ipynb", notebook([lines.join("\n")])))).toEqual([lines]);
    }),
    { ...SEEDED, numRuns: 60 },
  );
});
