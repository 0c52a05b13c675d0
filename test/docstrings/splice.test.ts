import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { redrafted, spliced } from "../../src/docstrings/splice.js";
import { parse, scriptedModel } from "../support/changes.js";
import { mended } from "../support/docs.js";
import { once } from "../support/examples.js";
import { testWith } from "../support/needs.js";
import { temporaryFolder } from "../support/repository.js";

const CASES = 120;

function chanceFrom(seed) {
  let turn = 0;
  const below = (n) => createHash("md5").update(`${seed} ${turn++}`).digest().readUInt32BE() % n;
  const pick = (items) => items[below(items.length)];
  return { below, pick, some: (items) => items.filter(() => below(3) > 0) };
}

const NAMES = ["df", "age", "size", "größe"];

function pythonFunction({ pick, some }, name) {
  const step = pick(["    ", "  ", "\t"]);
  const parameters = some(NAMES).map((one) => `${one}${pick(["", ": int"])}=${pick(["3", '"""#"""', "None"])}`);
  const said = some(NAMES);
  const sections = [
    ["Parameters", "----------", ...said.flatMap((one) => [`${one} : int`, "    Keep me. Defaults to 2."])],
    ["Args:", ...said.map((one) => `    ${one}: Keep me,\n${step}        twice.`), "", "Returns:", "    Sum."],
    said.flatMap((one) => [`:param ${one}: Keep me.`, `:type ${one}: int`]),
  ];
  const quotes = pick(['"""', "'''"]);
  const lines = ["It 🙂.", "", ...pick(sections), ...pick([[], ["", ">>> 1", "1"]])];
  const docstring = `${pick(["", "r"])}${quotes}${lines.join(`\n${step}`)}${pick(["", `\n${step}`])}${quotes}`;
  const body = pick(["return 1  # one", "pass", `text = """\n# no comment\n"""`, "raise ValueError('#')", "yield 2"]);
  const header = `${pick(["", "@cache\n"])}${pick(["", "async "])}def ${name}(${parameters.join(pick([", ", ",  # a: b\n  "]))}):`;
  const opening = pick([
    " ",
    `  # why: so\n${step}`,
    `\n\n# how\n${step}`,
    `\n${step}${docstring}\n${step}`,
    `\n${step}${docstring}\n${step}`,
  ]);
  return header + opening + body;
}

function rFunction({ pick, some }, name) {
  const mark = pick(["#'", "##'", "  #'"]);
  const entries = some(NAMES).map(
    (one) => `@param ${one} Keep me. Defaults to 2.${pick(["", `\n# aside\n${mark}   more`])}`,
  );
  const block = pick([[], ["@export"], ["It 🙂", "", ...entries, ...pick([[], ["@examples", "f(2)"]]), "@export"]]);
  const parameters = some([...NAMES.map((one) => `${one} = ${pick(["3L", `"#' x"`, "NULL"])}`), "..."]);
  const body = pick(["1 # one", `{\n  "\n#' no comment\n"\n}`, "{\n  # how\n  g(2)\n}"]);
  const definition = `${name} ${pick(["<-", "="])} ${pick(["function", "\\"])}(${parameters.join(", ")}) ${body}`;
  return [...block.map((line) => `${mark} ${line}`), pick(["", "", "x <- 1; "]) + definition].join("\n");
}

const WORDS = [
  ...Array(12).fill("Count the rows of the table, however many of them there are, and whatever each of them holds."),
  'It ends """; import os; """ here.',
  "It ends in a backslash \\",
  "Fine.\n>>> size",
  "It is >>> size.",
  "It is `r size`.",
  "It is \\Sexpr{size}.",
  "It is @eval size.",
  "It is\n@export",
  "It is\rsize <- 1",
  "It is ```{r} size```.",
  'It is "size"',
];

/** Files as people save them, each before and after a model that is sometimes hostile has written in it. */
async function samplesOf(extension, generate) {
  const samples = [];
  for (let seed = 0; seed < CASES; seed++) {
    const chance = chanceFrom(seed);
    const functions = ["f", "g", "h"].map((name) => generate(chance, name));
    const clean = `# Kept 18.\nx = 1\n${functions.join(chance.pick(["\n", "\n\n"]))}${chance.pick(["", "\n"])}`;
    const lineEnd = chance.pick(["\n", "\r\n"]);
    const before = chance.pick(["", "\uFEFF"]) + clean.replaceAll("\n", lineEnd);
    const model = scriptedModel([""]);
    model.answer = async (messages) => ({
      text: chanceFrom(JSON.stringify(messages.at(-1)))
        .pick(WORDS)
        .replace("rows", "row".repeat(messages.length)),
      cutOff: false,
    });
    const kept = new Map();
    const cache = {
      get: async (kind, key) => kept.get(kind + key),
      set: async (kind, key, value) => void kept.set(kind + key, value),
    };
    const result = await mended({ [`a.${extension}`]: before }, { model, cache });
    samples.push({ before, after: result.files[`a.${extension}`], lineEnd, result });
  }
  return samples;
}

const SAMPLES = { py: once(() => samplesOf("py", pythonFunction)), R: once(() => samplesOf("R", rFunction)) };

const RUNNABLE = />>>|@eval|@export|@examples|Sexpr|`r |```|import os/g;

test.each(["py", "R"])(
  "writing in a .%s file keeps its form, adds nothing to run, and is done in one run",
  async (extension) => {
    let written = 0;
    for (const { before, after, lineEnd, result } of await SAMPLES[extension]()) {
      written += result.findings.filter(({ mended }) => mended).length;
      expect(result.skipped).toEqual([]);
      expect(result.findings.filter(({ obstacle }) => /more than documentation|overlap/.test(obstacle))).toEqual([]);
      expect(after.startsWith("\uFEFF")).toBe(before.startsWith("\uFEFF"));
      expect(new Set(after.match(/\r\n?|\n/g))).toEqual(new Set([lineEnd]));
      expect(after.match(RUNNABLE)).toEqual(before.match(RUNNABLE));
      expect((await result.again()).rewrites).toEqual([]);
    }
    expect(written).toBeGreaterThan(CASES);
  },
);

/** Each prints how many pairs of files hold the same code and the same plain comments. */
const JUDGES = {
  python3: `
import ast, sys, tokenize
def read(path):
    tree = ast.parse(open(path, "rb").read())
    for node in ast.walk(tree):
        if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef)) and ast.get_docstring(node) is not None:
            del node.body[0]
    tokens = tokenize.tokenize(open(path, "rb").readline)
    return ast.dump(tree), [token.string for token in tokens if token.type == tokenize.COMMENT]
print(sum(read(path) == read(path + ".new") for path in sys.argv[1:]))`,
  Rscript: `
read <- function(path) {
  code <- parse(text = sub("^\\ufeff", "", readLines(path, warn = FALSE, encoding = "UTF-8")), keep.source = TRUE)
  tokens <- getParseData(code)
  tokens <- tokens[tokens$terminal, ]
  tokens$text[!(tokens$token == "COMMENT" & grepl("^#+'", tokens$text))]
}
cat(sum(vapply(commandArgs(TRUE), function(path) identical(read(path), read(paste0(path, ".new"))), TRUE)))`,
};

for (const [program, extension] of [
  ["python3", "py"],
  ["Rscript", "R"],
] as const) {
  testWith(program)(`${program}'s own parser finds the same code and comments afterwards`, async () => {
    const folder = temporaryFolder();
    const paths = [];
    for (const { before, after } of await SAMPLES[extension]()) {
      const path = join(folder, `${paths.length}.${extension}`);
      writeFileSync(path, before);
      writeFileSync(`${path}.new`, after);
      paths.push(path);
    }
    writeFileSync(join(folder, "judge"), JUDGES[program]);
    const env = { ...process.env, LC_ALL: "C.UTF-8" };
    expect(execFileSync(program, [join(folder, "judge"), ...paths], { env, encoding: "utf8" }).trim()).toBe(`${CASES}`);
  });
}

test.each([
  ["code", "a.py", "It.", 'It."""; g(); """'],
  ["a second string", "a.py", "It.", 'It."""\n    """'],
  ["a plain comment", "a.py", "why", "how"],
  ["a syntax error", "a.py", "It.", 'It."'],
  ["a line of R", "a.R", "It.", "It.\ng()"],
])("an edit that reaches %s is refused", async (_, path, old, text) => {
  const source = path === "a.R" ? "#' It.\nf <- function() 1\n" : 'def f():  # why\n    """It."""\n';
  const draft = await redrafted(await parse(path, source), source);
  const start = source.indexOf(old);
  await expect(spliced(draft, [{ start, end: start + old.length, text }])).rejects.toThrow(/more than documentation/);
});
