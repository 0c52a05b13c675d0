// Holds the review of each edit against what R and Python did with it, for this build and for another one.
// It writes the edits on which this build was wrong to OUT/misses-PART.txt. RSCRIPT and PYTHON name the interpreters.
// Usage: node bench/judge/score.mjs --out DIR --part dev|test --beside CHECKOUT [--language r|python]
import * as fs from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { documentOf } from "../../dist/src/languages/document.js";
import { fileOf, printedBy, run } from "./programs.mjs";
import { openReviewer } from "./reviews.mjs";
import { openWorker } from "./worker.mjs";

const text = { type: "string" };
const { values: flags } = parseArgs({ options: { out: text, part: text, beside: text, language: text } });
const out = resolve(flags.out);
const reviewers = {
  ours: await openReviewer(fileURLToPath(new URL("../..", import.meta.url))),
  beside: await openReviewer(resolve(flags.beside)),
};
const workers = new Map();

/** The messages of a name, a column or an argument that is not there. */
const LOST = new RegExp(
  [
    "object '.*' not found|could not find function|unused argument|is missing, with no default|undefined columns",
    "Columns? .* (doesn't|don't) exist|Column .* (is )?not found",
    "^NameError|^UnboundLocalError|^KeyError: .*['\"]|'DataFrame' object has no attribute|unexpected keyword argument",
    "missing \\d+ required|takes .* positional arguments? but",
  ].join("|"),
);

async function kept(name, compute) {
  const path = join(out, "kept", `${name}.json`);
  fs.mkdirSync(join(out, "kept"), { recursive: true });
  if (!fs.existsSync(path)) fs.writeFileSync(path, JSON.stringify(await compute()));
  return JSON.parse(fs.readFileSync(path, "utf8"));
}

/** A Jupyter notebook's lines are counted in another way, so the line is found by its text. */
function lineIn(code, { path, line }) {
  if (!path.endsWith(".ipynb")) return line;
  const { lines } = documentOf(path, fileOf({ path }, code));
  const earlier = lines.slice(0, line - 1).filter((one) => one === lines[line - 1]).length;
  return code.split("\n").flatMap((one, at) => (one === lines[line - 1] ? at + 1 : []))[earlier] ?? line;
}

/** Whether a run gets to one of the places that are said to fail. */
async function reaches(program, edit, places) {
  const { language } = program;
  if (!workers.has(language)) workers.set(language, openWorker(language, join(out, `probe-${language}-${flags.part}`)));
  const worker = workers.get(language);
  for (const path of new Set(places.map((place) => place.path))) {
    const isEdited = !(path in program.files) || path === program.path;
    const code = isEdited ? edit.code : program.files[path];
    const lines = places.filter((place) => place.path === path).map((place) => lineIn(code, place));
    const { code: probed } = await worker.ask("probe", {}, { code, lines });
    // What cannot be probed counts against the review.
    if (probed === undefined) return true;
    const files = { ...program.files, ...(!isEdited && { [path]: probed }) };
    if ("reached" in (await run(worker, { ...program, files }, isEdited ? probed : edit.code)).written) return true;
  }
  return false;
}

/** The models and the written files, and which of them differ. */
function outputsOf(base, head) {
  const named = ({ models, written }) =>
    new Map(Object.entries({ ...models, ...written }).map(([name, value]) => [name.replace("_renamed", ""), value]));
  const [before, after] = [named(base), named(head)];
  const all = [...before.keys()].filter((name) => after.has(name));
  return { all, differing: all.filter((name) => before.get(name) !== after.get(name)) };
}

const tallies = new Map();
const misses = [];

async function score(program, edit, at) {
  const { base, language } = program;
  const { head } = edit;
  const failure = head.failure?.message === undefined ? undefined : head.failure;
  const { all, differing } = outputsOf(base, head);
  const unnamed = (outcome) => printedBy(outcome).replaceAll("_renamed", "").replace(/\s+/g, " ");
  const differs = failure !== undefined || differing.length > 0 || unnamed(base) !== unnamed(head);
  // The statements that save the variables are the benchmark's own, and a failure in them is too easy to find.
  const ownLines = edit.code.length - (program.code.length - program.limit);
  const isOwnFailure = program.examples || failure?.line <= edit.code.slice(0, ownLines).split("\n").length;
  const reviews = {
    ours: await reviewers.ours(program, edit),
    beside: await kept(`${program.id}-${at}`, () => reviewers.beside(program, edit)),
  };
  for (const [build, review] of Object.entries(reviews)) {
    function tally(measure, isMet, detail = "") {
      for (const key of [`${measure}|${build}|${language}`, `${measure}|${build}|both`]) {
        const [met, n] = tallies.get(key) ?? [0, 0];
        tallies.set(key, [met + Number(isMet), n + 1]);
      }
      if (!isMet && build === "ours")
        misses.push([measure, program.id, at, program.source, edit.kind, detail, JSON.stringify(review.facts)]);
    }
    tally("edits", true);
    if (differs) tally("told, where a run differs", review.isTold, failure?.message);
    if (review.breaks.length > 0) {
      const probe = `${program.id}-${at}-${review.places.map(({ line }) => line).slice(0, 20)}`;
      const ran = failure || (await kept(probe, () => reaches(program, edit, review.places)));
      if (ran) tally("fails, where we say that it breaks", failure !== undefined);
    }
    if (failure && isOwnFailure && LOST.test(failure.message)) {
      const { breaks, risks } = review;
      tally("lost name, column or argument: breaks", breaks.length > 0, failure.message);
      tally("lost name, column or argument: breaks or may", breaks.length + risks.length > 0, failure.message);
    }
    if (!failure) {
      // A comment on the very statement that makes a model bears its name, and does not list it again.
      const isHeld = (name) => review.affects.includes(name) || review.changed.includes(name);
      for (const name of differing) tally("differing outputs held", isHeld(name), name);
      for (const name of all.filter((one) => !differing.includes(one)))
        tally("other outputs left out", !review.affects.includes(name), name);
    }
    if (edit.isRefactoring && !differs) tally("refactorings with no inline comment", !review.isInline);
  }
}

let programs = 0;
for (const name of fs.readdirSync(out).filter((one) => one.endsWith(".json"))) {
  const program = JSON.parse(fs.readFileSync(join(out, name), "utf8"));
  if (program.part !== flags.part || (flags.language ?? program.language) !== program.language) continue;
  programs += Number(program.edits.length > 0);
  for (const [at, edit] of program.edits.entries()) await score(program, edit, at);
}
for (const worker of workers.values()) worker.close();

const lines = misses.map((miss) => miss.join(" | ").replace(/\s+/g, " "));
fs.writeFileSync(join(out, `misses-${flags.part}.txt`), `${lines.sort().join("\n")}\n`);
const columns = ["ours|r", "ours|python", "ours|both", "beside|both"];
const share = ([met, n] = [0, 0]) => `${met} of ${n} (${((100 * met) / n).toFixed(1)}%)`;
console.log(`${programs} programs\n\n| | ${columns.map((column) => column.replace("|", ", ")).join(" | ")} |`);
for (const measure of [...new Set([...tallies.keys()].map((key) => key.split("|")[0]))].sort())
  console.log(`| ${measure} | ${columns.map((column) => share(tallies.get(`${measure}|${column}`))).join(" | ")} |`);
