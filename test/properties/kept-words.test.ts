import { expect, test } from "@jest/globals";
import fc from "fast-check";
import { indented, mended, PACKAGE } from "../support/docs.js";

const RUNS = { seed: Number(process.env.SEED ?? 15), numRuns: Number(process.env.FUZZ_RUNS ?? 300) };

const CLOSINGS = [
  ["Never use this for children: it was validated in adults."],
  [">>> f(70)", "140"],
  ["References:", "Protocol : version 3, appendix B."],
  ["Note: the 30-day window is fixed.", "    It has been since 2019."],
  ["See the protocol", "for the rest"],
  ["Deprecated"],
  [".. warning::", "", "    Slow on 18 cores."],
  ["- first point", "- second point"],
  ["source: the registry"],
];
const closings = fc
  .array(fc.constantFrom(...CLOSINGS), { maxLength: 2 })
  .map((some) => some.flatMap((lines) => ["", ...lines]));

/** Each line is `[text, owner]`. Only an entry that a finding names may lose its lines, and a heading its last entry. */
const owned = (owner, lines) => lines.map((line) => [line, owner]);
const deeper = (lines) => lines.map((line) => line && `    ${line}`);
const wordsOn = (name, long) => [`About ${name}.`, ...(long ? [`More on ${name}.`] : [])];

const STYLES = {
  numpy: {
    heading: (title) => [title, "-".repeat(title.length)],
    entry: (name, words) => [`${name} : int`, ...deeper(words)],
    result: (words) => ["int", ...deeper(words)],
    raises: (name, words) => [name, ...deeper(words)],
  },
  google: {
    heading: (title) => [`${title === "Parameters" ? "Args" : title}:`],
    entry: (name, [first, ...rest]) => deeper([`${name}: ${first}`, ...deeper(rest)]),
    result: deeper,
    raises: (name, [first, ...rest]) => deeper([`${name}: ${first}`, ...deeper(rest)]),
  },
  sphinx: {
    heading: () => [],
    entry: (name, [first, ...rest]) => [`:param ${name}: ${first}`, ...deeper(rest), `:type ${name}: int`],
    result: ([first, ...rest]) => [`:returns: ${first}`, ...deeper(rest)],
    raises: (name, [first, ...rest]) => [`:raises ${name}: ${first}`, ...deeper(rest)],
  },
};
const NAMES = ["alpha", "beta", "gamma"];
const shared = {
  kept: fc.subarray(NAMES),
  long: fc.boolean(),
  hasBase: fc.boolean(),
  after: fc.tuple(closings, closings, closings),
};

const python = fc
  .record({
    ...shared,
    style: fc.constantFrom(...Object.keys(STYLES)),
    sections: fc.subarray(["Returns", "Raises"]),
    body: fc.constantFrom("pass", "return 1", "low, high = [1]"),
    isInside: fc.boolean(),
  })
  .map(({ kept, long, hasBase, after, style, sections, body, isInside }) => {
    const { heading, entry, result, raises } = STYLES[style];
    const closing = (at) => owned("", isInside && style === "google" ? deeper(after[at]) : after[at]);
    const lines = [
      ...owned("", ["Does it.", ""]),
      ...owned("heading", heading("Parameters")),
      ...NAMES.flatMap((name) => owned(`\`${name}\``, entry(name, wordsOn(name, long)))),
      ...closing(0),
      ...(sections.includes("Returns")
        ? [
            ["", ""],
            ...owned("return value", [...heading("Returns"), ...result(wordsOn("the sum", long))]),
            ...closing(1),
          ]
        : []),
      ...(sections.includes("Raises")
        ? [
            ["", ""],
            ...owned("`ValueError`", [...heading("Raises"), ...raises("ValueError", wordsOn("bad input", long))]),
            ...closing(2),
          ]
        : []),
    ];
    const file = (names, code) => ({
      "m.py": `def f(${names.join(", ")}):\n${indented(`"""${lines.map(([text]) => text).join("\n")}\n"""\n${code}`)}\n`,
    });
    return {
      lines,
      files: file(kept, body),
      base: hasBase ? file(NAMES, "if alpha is None:\n    raise ValueError\nreturn 1") : undefined,
    };
  });

const r = fc.record({ ...shared, isLast: fc.boolean() }).map(({ kept, long, hasBase, after, isLast }) => {
  const lines = [
    ...owned("", ["Does it", ...after[0], ""]),
    ...NAMES.flatMap((name, at) => [
      ...owned(`\`${name}\``, [`@param ${name} About ${name}.`, ...deeper(wordsOn(name, long).slice(1))]),
      ...owned("", at > 0 ? after[at] : []),
    ]),
    ...owned("", isLast ? [] : ["@return The sum.", "@examples", "f(1)"]),
  ];
  const file = (names) => ({
    ...PACKAGE,
    "R/f.R": `${lines.map(([text]) => `#' ${text}`.trimEnd()).join("\n")}\nf <- function(${names.join(", ")}) 1\n`,
  });
  return { lines, files: file(kept), base: hasBase ? file(NAMES) : undefined };
});

test.each([
  ["a docstring", python],
  ["a roxygen block", r],
])("in %s, every line outside the entries that a mend names survives, in order", async (_, documents: any) => {
  let removals = 0;
  await fc.assert(
    fc.asyncProperty(documents, async ({ lines, files, base }) => {
      const result = await mended(files, { base, model: null });
      const named = result.findings.flatMap(({ text, mended }) => (mended ? text : [])).join();
      const due = lines.filter(
        ([text, owner]) => text.trim() && owner !== "heading" && !(owner && named.includes(owner)),
      );
      const gone = lines.filter(
        ([text, owner]) => /About/.test(text) && owner.startsWith("`") && named.includes(owner),
      );
      const text = result.files["m.py"] ?? result.files["R/f.R"];
      let left = text.split("\n").map((line) => line.replace(/^\s*(#'|""")?/, "").trim());
      for (const [line] of due) {
        expect(left).toContain(line.trim());
        left = left.slice(left.indexOf(line.trim()) + 1);
      }
      for (const [line] of gone) expect(text).not.toContain(line.trim());
      removals += gone.length;
    }),
    RUNS,
  );
  expect(removals).toBeGreaterThan(RUNS.numRuns / 4);
});
