// Compares what codegloss reads and finds in each file with what R's parse() and Python's ast do.
// Usage: node bench/real/files-parse.mjs OUT_DIR CLONE_OR_FOLDER...
import { isUtf8 } from "node:buffer";
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { languageOf } from "../../dist/src/languages/index.js";
import { ParseFailure } from "../../dist/src/languages/parser.js";
import { parseDocument } from "../../dist/src/languages/units.js";
import { groupBy } from "../../dist/src/sets.js";
import { openDocument } from "../../dist/src/sources/read.js";
import { corpusAt, journalAt, sum } from "./files-corpus.mjs";

const [out, ...places] = process.argv.slice(2);
const ORACLES = { python: ["python3", "../functions.py"], r: ["Rscript", "../functions.R"] };
const BATCH = 200;

/** A script as its author's R read it, which on Windows was as Latin-1. Python reads the bytes by its own rules. */
function asSaved(language, content) {
  if (language === "python") return content;
  return new TextDecoder(isUtf8(content) ? "utf-8" : "latin1").decode(content).replace(/\r\n?/g, "\n");
}

/** A script whole, or each chunk of a notebook, with the functions that we found in it or our reason not to. */
async function partsOf({ path }, content) {
  const script = languageOf(path)?.name;
  const whole = script && { language: script, code: asSaved(script, content) };
  try {
    const opened = openDocument(path, content);
    if (opened.skipped) return [{ ...whole, refused: opened.skipped.reason }];
    return (await parseDocument(opened.document)).flatMap(({ chunks, units, source, language }) =>
      chunks.map((chunk) => ({
        language: language.name,
        code: source.lines.slice(chunk.startLine - 1, chunk.endLine).join("\n"),
        ...whole,
        refused: chunk.errorLine && `syntax error near line ${chunk.errorLine}`,
        ours: units.filter((unit) => unit.chunk === chunk && unit.form === "function").map((unit) => unit.name),
      })),
    );
  } catch (error) {
    return [error instanceof ParseFailure ? { ...whole, refused: error.message } : { crash: error.stack }];
  }
}

/** Gives each part that the language's own parser accepts the names of its functions, as `theirs`. */
function askOracles(parts) {
  for (const [language, [program, script]] of Object.entries(ORACLES)) {
    const own = parts.filter((part) => part.language === language);
    if (own.length === 0) continue;
    const folder = mkdtempSync(join(tmpdir(), "codegloss-bench-"));
    for (const [index, { code }] of own.entries()) writeFileSync(join(folder, String(index)), code);
    const output = execFileSync(program, [fileURLToPath(new URL(script, import.meta.url)), folder, "--names"], {
      env: { ...process.env, LC_ALL: "C.UTF-8" },
      maxBuffer: 2 ** 30,
    });
    const rows = output.toString().match(/^\d+(\t.*)?$/gm) ?? [];
    for (const [index, found] of groupBy(rows, (row) => Number.parseInt(row, 10))) {
      own[index].theirs = found.slice(1).map((row) => row.split("\t")[1]);
    }
    rmSync(folder, { recursive: true });
  }
}

/** A name that is there twice has to be matched twice. */
function unmatched(names, others) {
  const left = [...others];
  return names.filter((name) => !left.includes(name) || !left.splice(left.indexOf(name), 1));
}

function verdictOn(parts) {
  const valid = parts.filter((part) => part.theirs);
  const read = valid.filter((part) => !part.refused);
  const reasons = valid.flatMap((part) => part.refused || []);
  return {
    crash: parts.find((part) => part.crash)?.crash,
    parts: parts.length,
    valid: valid.length,
    refused: reasons.filter((reason) => !/limit|more than/.test(reason)),
    pastLimit: reasons.filter((reason) => /limit|more than/.test(reason)),
    invalid: parts.filter((part) => !part.theirs).map((part) => part.refused || "accepted"),
    functions: sum(valid, (part) => part.theirs.length),
    missed: valid.flatMap((part) => unmatched(part.theirs, part.ours ?? [])),
    extra: read.flatMap((part) => unmatched(part.ours, part.theirs)),
  };
}

mkdirSync(out, { recursive: true });
for (const place of places) {
  const { snapshot, entries } = await corpusAt(place);
  const { rows, lacks, add } = journalAt(join(out, "parse.jsonl"), place);
  for (const left = entries.filter(lacks); left.length > 0; ) {
    const batch = left.splice(0, BATCH);
    const contents = await snapshot.read(batch);
    const files = [];
    for (const [index, entry] of batch.entries()) files.push(await partsOf(entry, contents[index]));
    askOracles(files.flat());
    for (const [index, { path }] of batch.entries()) add({ path, ...verdictOn(files[index]) });
  }
  console.log(place, {
    files: rows.length,
    scriptsAndChunks: sum(rows, (row) => row.parts),
    valid: sum(rows, (row) => row.valid),
    validButRefused: sum(rows, (row) => row.refused.length),
    validButPastALimit: sum(rows, (row) => row.pastLimit.length),
    invalidButAccepted: sum(rows, (row) => row.invalid.filter((reason) => reason === "accepted").length),
    crashes: sum(rows, (row) => row.crash !== undefined),
    functions: sum(rows, (row) => row.functions),
    missed: sum(rows, (row) => row.missed.length),
    extra: sum(rows, (row) => row.extra.length),
  });
}
