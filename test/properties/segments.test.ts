import { expect, test } from "@jest/globals";
import fc from "fast-check";
import { decide } from "../../src/stages/decide.js";
import { segment } from "../../src/stages/segmenter.js";
import { STAGES } from "../../src/stages/stage.js";
import { wordsOfPieces } from "../../src/stages/words.js";
import { notebook, outline } from "../stages/support.js";
import { layouts, PROGRAMS, written } from "./programs.js";

const INSERTS = ["", "", "(", '"', "\n# codegloss: load\n", " # codegloss: saving\n", "\n%time ", "\n\u00A0\n", "\f"];

/** Most parse. Some have a stray mark, or an override, in any place. */
const codeOf = (programs) =>
  fc.tuple(programs, layouts, fc.nat(), fc.constantFrom(...INSERTS)).map(([program, layout, place, insert]) => {
    const text = written(program, layout);
    const at = place % (text.length + 1);
    return text.slice(0, at) + insert + text.slice(at);
  });

const [r, python] = PROGRAMS.map(({ programs }) => codeOf(programs));
const FILES = {
  "a.R": r,
  "a.py": python,
  "a.Rmd": fc.tuple(r, python).map(([a, b]) => `Prose\n\`\`\`{r}\n${a}\n\`\`\`\nMore\n\`\`\`{python}\n${b}\n\`\`\``),
  "a.ipynb": fc.tuple(r, python).map(([a, b]) => notebook([b, "md:Prose", `%%R\n${a}`])),
};

/** Any answer that an encoder could give. */
const segmenterOf = (numbers) => ({
  digest: "",
  close: async () => {},
  label: async (found) =>
    decide(
      found,
      wordsOfPieces(found).map((_, piece) =>
        STAGES.map((_, stage) => Number(stage === numbers[piece % numbers.length] % STAGES.length)),
      ),
    ),
});

test.each(Object.keys(FILES))("segments cover each non-blank line of %s once, in order", async (path) => {
  await fc.assert(
    fc.asyncProperty(FILES[path], layouts, async (text: string, answers) => {
      const found = await outline(path, text);
      const { segments } = await segment(found, segmenterOf(answers));
      const filled = found.source.lines.flatMap((line, index) => (line.trim() ? [index + 1] : []));
      const covered = segments.flatMap(({ startLine, endLine }) =>
        filled.filter((line) => startLine <= line && line <= endLine),
      );
      expect(covered).toEqual(filled);
      expect(filled).toEqual(expect.arrayContaining(segments.flatMap((part) => [part.startLine, part.endLine])));
    }),
    { seed: 1, numRuns: 80 },
  );
});
