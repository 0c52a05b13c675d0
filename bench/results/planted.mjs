// Plants edits in small analyses, and scores what `review --results` finds and blames. See README.md.
// Usage: node bench/results/planted.mjs [--cli MAIN_JS] [--work DIR] [--python PATH] [--rscript PATH] [--only CASE]...
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { measure } from "../measure.mjs";
import { notebook, render } from "./marks.mjs";

/** How many pairs and refactorings each analysis gives. R starts faster, so it gives more. */
const ANALYSES = {
  birthweight: [22, 6],
  admissions: [20, 5],
  trial: [18, 5],
  survey: [16, 5],
  survival: [10, 3],
  reaction: [8, 3],
  wages: [5, 3],
  classifier: [5, 2],
};

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const { values: options } = parseArgs({
  options: {
    cli: { type: "string", default: here("../../dist/src/cli/main.js") },
    work: { type: "string", default: join(tmpdir(), "codegloss-planted") },
    python: { type: "string", default: process.env.PYTHON ?? "python3" },
    rscript: { type: "string", default: process.env.RSCRIPT ?? "Rscript" },
    only: { type: "string", multiple: true },
  },
});
const work = (...parts) => resolve(options.work, ...parts);
const hash = (value) => createHash("sha256").update(JSON.stringify(value)).digest("hex").slice(0, 16);
const shuffled = (values) => values.toSorted((a, b) => (hash(["seed 1", a]) < hash(["seed 1", b]) ? -1 : 1));

function save(path, text) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}

async function cached(path, make, { fresh } = {}) {
  if (fresh || !existsSync(path)) save(path, JSON.stringify(await make()));
  return JSON.parse(readFileSync(path, "utf8"));
}

/** The numbers that a plain run prints, and the files that it writes. A notebook's cells run as a script. */
function plainRun(files) {
  return cached(work("truth", `${hash(files)}.json`), () => {
    const cwd = work("plain");
    rmSync(cwd, { recursive: true, force: true });
    for (const [path, text] of Object.entries(files)) save(join(cwd, path), text);
    const run = (command, ...args) => execFileSync(command, args, { cwd, encoding: "utf8", stdio: "pipe" });
    const printed = Object.keys(files).map((path) => {
      if (/\.(py|ipynb)$/.test(path)) return run(options.python, path);
      if (/^[^/]+\.R$/.test(path)) return run(options.rscript, path);
      if (!path.endsWith(".Rmd")) return "";
      return run(options.rscript, "-e", `source(knitr::purl("${path}", tempfile(), quiet = TRUE), print.eval = TRUE)`);
    });
    const written = readdirSync(cwd, { recursive: true })
      .filter((path) => !(path in files) && path !== "Rplots.pdf" && statSync(join(cwd, path)).isFile())
      .map((path) => [path, hash(readFileSync(join(cwd, path), "base64"))]);
    return { numbers: printed.join("\n").match(/-?\b\d+(\.\d+)?(e[-+]?\d+)?/g), written: written.sort() };
  });
}

async function verify(source, label) {
  const [before, after] = [await plainRun(render(source).files), await plainRun(render(source, [label]).files)];
  if ((hash(before) !== hash(after)) !== label.startsWith("!")) throw new Error(`A plain run belies ${label}.`);
}

/** Pairs go round the changing edits, so that each is used about as often. Refactorings go round the sizes 1 to 3. */
function draw(source, pairs, refactorings) {
  const { places } = render(source);
  const labels = (sign) => [...new Set(places.map((place) => place.label))].filter((label) => label[0] === sign);
  const blocks = (label) => places.filter((place) => place.label === label).map((place) => place.block);
  const apart = ([a, b]) => !blocks(a).some((block) => blocks(b).includes(block));
  const inTurn = (lists, count) =>
    Array.from({ length: count }, (_, turn) => lists.flatMap((list) => list.slice(turn, turn + 1)))
      .flat()
      .slice(0, count);
  const harmless = labels("=");
  const subsets = [[]];
  for (const label of harmless) subsets.push(...subsets.map((set) => [...set, label]));
  const partners = shuffled(labels("!")).map((label) => shuffled(harmless.map((b) => [label, b]).filter(apart)));
  const sizes = [3, 2, 1].map((size) => shuffled(subsets.filter((set) => set.length === size)));
  return [...inTurn(partners, pairs), ...inTurn(sizes, refactorings)];
}

/** Fixed dates give every case of an analysis the same base commit. */
function makeRepository(repo, source, labels) {
  const date = "2024-01-01T00:00:00Z";
  const env = { ...process.env, GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date };
  const git = (...args) =>
    execFileSync("git", ["-C", repo, "-c", "user.name=b", "-c", "user.email=b@b.invalid", ...args], { env });
  rmSync(repo, { recursive: true, force: true });
  mkdirSync(repo, { recursive: true });
  git("init", "--quiet");
  for (const applied of [[], labels]) {
    for (const [path, text] of Object.entries(render(source, applied).files))
      save(join(repo, path), path.endsWith(".ipynb") ? notebook(text) : text);
    git("add", "--all");
    git("commit", "--quiet", "--message", "Change");
  }
}

async function review(analysis, id, source, labels) {
  const repo = options.only ? work("kept", id) : work("repository");
  makeRepository(repo, source, labels);
  const run = await measure("node", [
    ...[options.cli, "review", "--repo", repo, "--base", "HEAD~1", "--head", "HEAD", "--model", "none", "--results"],
    ...["--format", "json", "--cache-dir", work("cache", analysis)],
    ...["--python", options.python, "--rscript", options.rscript],
  ]);
  return run.status === 0 ? JSON.parse(run.stdout) : { error: run.stderr };
}

/** Whether a cause is the edit's data or parameter file, or a change whose lines hold the edit on either side. */
function holds(report, cause, source, labels, label) {
  const [base, head] = [[], labels].map((applied) => render(source, applied).places.filter((p) => p.label === label));
  const change = report.changes.find(({ id }) => id === cause);
  if (!change) return head.some(({ path }) => path === cause && /\.(csv|yml)$/.test(path));
  const within = (unit) => (place) =>
    unit?.path === place.path &&
    (place.path.endsWith(".ipynb")
      ? change.cell === place.cell
      : place.lines.some((line) => line >= unit.startLine && line <= unit.endLine));
  return (change.status !== "removed" && head.some(within(change))) || base.some(within(change.before));
}

function score(report, source, labels) {
  const verdict = report.results?.verdict ?? "no verdict";
  if (!labels[0].startsWith("!")) return { outcome: `refactorings: ${verdict}`, right: verdict === "same" };
  if (verdict !== "changed") return { outcome: `pairs: ${verdict}` };
  const { items } = report.results;
  const causes = [...new Set(items.flatMap((item) => item.causes ?? []))];
  if (!items.some((item) => item.status === "changed" && item.causes?.length)) return { outcome: "pairs: no cause" };
  const wrong = causes.filter((cause) => !holds(report, cause, source, labels, labels[0]));
  if (wrong.length) return { outcome: "pairs: wrong cause", wrong };
  const shared = causes.some((cause) => holds(report, cause, source, labels, labels[1]));
  return { outcome: "pairs: found and rightly blamed", right: true, shared };
}

const scores = [];
for (const [analysis, counts] of Object.entries(ANALYSES)) {
  const source = readFileSync(here(`planted/${analysis}.txt`), "utf8");
  const idOf = (labels) => [analysis, ...labels.map((label) => label.slice(1))].join("-");
  const cases = draw(source, ...counts).filter((labels) => options.only?.includes(idOf(labels)) ?? true);
  for (const label of new Set(cases.flat())) await verify(source, label);
  for (const labels of cases) {
    const id = idOf(labels);
    const path = work("reports", `${id}.${hash([resolve(options.cli), source])}.json`);
    const report = await cached(path, () => review(analysis, id, source, labels), { fresh: options.only });
    const result = score(report, source, labels);
    if (!result.right) console.log(`MISS ${id} (${labels.join(" ")}) ${result.outcome}`, ...(result.wrong ?? []));
    scores.push(result);
  }
}
for (const outcome of [...new Set(scores.map((result) => result.outcome))].sort()) {
  const count = (start) => scores.filter((result) => result.outcome.startsWith(start)).length;
  console.log(`${outcome}: ${count(outcome)} of ${count(outcome.split(":")[0])}`);
}
console.log(`Right causes that hold the harmless edit too: ${scores.filter((result) => result.shared).length}`);
