import { expect, test } from "@jest/globals";
import fc from "fast-check";
import { parse } from "../support/changes.js";
import { mended, PACKAGE } from "../support/docs.js";

const RUNS = { seed: 9, numRuns: Number(process.env.FUZZ_RUNS ?? 150) };

const SCRAPS = ["a", "b", "old", " ", ", ", "é", "🙂", "default", ...":()`*-.\t2'%{"];
const DEFAULTS = [" Defaults to 2.", " If 2 (the default), it is.", " `2` by default.", " (default: 'x')", " Mine."];
const ending = fc.oneof(
  fc.constant(""),
  fc.constantFrom(...DEFAULTS),
  fc.string({ unit: fc.constantFrom(...SCRAPS), maxLength: 4 }),
);

/** Lines of a format, whole and broken, at any depth. */
function linesOf(starts) {
  const group = fc.tuple(fc.constantFrom("", "", "", "    ", "  "), fc.constantFrom(...starts), ending);
  return fc
    .array(group, { maxLength: 9, size: "max" })
    .map((groups) => groups.flatMap((parts) => parts.join("").split("\n")));
}

const DOCSTRING = linesOf([
  ...["", "Words.", ">>> f(1)", "---", "None", "Note:", "Yields:", "Args:", "Args: b:", "ValueError"],
  ...["Parameters\n----------\na : int", "Returns\n-------\nint", "Raises\n------\nKeyError"],
  ...["Args:\n    old:", "Returns:\n    It", "Raises:\n    OSError:"],
  ...["a : int", "old, b : str", "    a:", "    b (int):", "    *rest:", "old", "a, a :"],
  ...[":param a:", ":param old:", ":param int b:", ":param:", ":type old: int"],
  ...[":returns:", ":rtype: str", ":raises OSError:"],
]);
const ROXYGEN = linesOf([
  ...["a", "b", "old", "a,old", "old, b", "old,old", "...", "", "\\dots", "`a`"].map((names) => `@param ${names}`),
  ...["@rdname f", "@name g", "@inheritParams f", "@inheritParams g", "@describeIn g"],
  ...["", "Title", "@export", "@noRd", "@examples", "@return", "@usage NULL", "@md", "@@", "@"],
]);

const python = fc
  .tuple(
    fc.subarray(["a", "b=3", "c: int = 4", "*rest"]),
    DOCSTRING,
    fc.constantFrom("pass", "return a", "yield a", "raise ValueError(a)"),
    fc.constantFrom("", "It.\n\n    ", "\n    "),
    fc.constantFrom("", "\n    "),
  )
  .map(([parameters, lines, body, opening, closing]) => ({
    "m.py": `def f(${parameters.join(", ")}) -> int:  # why\n    """${opening}${lines.join("\n    ")}${closing}"""\n    ${body}\n`,
  }));

const rFunction = (name) =>
  fc
    .tuple(
      ROXYGEN,
      fc.subarray(["a", "b = 3", "c = TRUE", "..."]),
      fc.constantFrom("#' ", "#'", "##' "),
      fc.constantFrom("", "\n", "# why\n"),
    )
    .map(
      ([lines, parameters, mark, gap]) =>
        `${lines.map((line) => `${mark}${line}\n`).join("")}${gap}${name} <- function(${parameters.join(", ")}) a\n`,
    );
const r = fc
  .tuple(rFunction("f"), rFunction("g"), fc.boolean())
  .map(([f, g, apart]) => ({ ...PACKAGE, ...(apart ? { "R/f.R": f, "R/g.R": g } : { "R/f.R": f + g }) }));

async function codeOf(files) {
  const sources = Object.entries<string>(files).filter(([path]) => path !== "DESCRIPTION");
  const parsed = await Promise.all(sources.map(([path, text]) => parse(path, text)));
  return [
    parsed.map(({ chunks }) => chunks.map(({ statements }) => statements.map(({ shape }) => shape))),
    sources.map(([, text]) => text.match(/# why/g)),
  ];
}

test.each([
  ["a docstring", python],
  ["roxygen", r],
])("however %s is broken, mending changes no code, and mending twice equals mending once", async (_, projects: any) => {
  let mends = 0;
  await fc.assert(
    fc.asyncProperty(projects, async (files) => {
      const result = await mended(files);
      mends += result.findings.filter((finding) => finding.mended).length;
      expect(await codeOf(result.files)).toEqual(await codeOf(files));
      expect((await result.again()).rewrites.map(({ after }) => String(after))).toEqual([]);
    }),
    RUNS,
  );
  expect(mends).toBeGreaterThan(RUNS.numRuns / 4);
});
