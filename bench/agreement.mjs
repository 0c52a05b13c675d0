// Compares the functions that codegloss calls changed with those that R's parse() and Python's ast call changed.
// Usage: node bench/agreement.mjs COMMITS CLONE...
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import { openCache } from "../dist/src/cache/store.js";
import { configSchema } from "../dist/src/config/schema.js";
import { completeReview } from "../dist/src/review/pipeline.js";
import { groupBy, without } from "../dist/src/sets.js";

const [commitCount, ...clones] = process.argv.slice(2);
const run = (program, ...args) => execFileSync(program, args, { maxBuffer: 2 ** 30 });
const linesOf = (output) => output.toString().split("\n").filter(Boolean);
const ORACLES = { py: ["python3", "functions.py"], r: ["Rscript", "functions.R"] };
const config = configSchema.parse({ shots: { k: 0 } });

function changedFiles(repo, commit) {
  const records = linesOf(run("git", "-C", repo, "diff-tree", "-r", "--no-renames", `${commit}^`, commit));
  return records.flatMap((record) => {
    const [, old, current, path, extension] = record.match(/^\S+ \S+ (\w+) (\w+) \w\t(.*\.(py|r))$/i) ?? [];
    return path ? [{ path, blobs: [old, current], extension: extension.toLowerCase() }] : [];
  });
}

/** From each blob to its rows of name, code as parsed, and code without layout. */
function parseAll(repo, files, folder) {
  const rows = [...groupBy(files, (file) => file.extension)].flatMap(([extension, group]) => {
    mkdirSync(join(folder, extension));
    for (const blob of new Set(group.flatMap((file) => file.blobs))) {
      if (/[^0]/.test(blob))
        writeFileSync(join(folder, extension, blob), run("git", "-C", repo, "cat-file", "blob", blob));
    }
    const [program, script] = ORACLES[extension];
    return linesOf(run(program, fileURLToPath(new URL(script, import.meta.url)), join(folder, extension)));
  });
  return groupBy(
    rows.map((row) => row.split("\t")),
    ([blob]) => blob,
  );
}

function expectedChanges(files, parsed, column) {
  return files.flatMap(({ path, blobs }) => {
    const [old, current] = blobs.map((blob) => groupBy(parsed.get(blob) ?? [], (row) => row[1]));
    const code = (rows = []) => JSON.stringify(rows.map((row) => row[column]).sort());
    const names = new Set([...old.keys(), ...current.keys()]);
    return [...names]
      .filter((name) => code(old.get(name)) !== code(current.get(name)))
      .map((name) => `${path} ${name}`);
  });
}

for (const repo of clones) {
  const folder = mkdtempSync(join(tmpdir(), "codegloss-bench-"));
  const cache = openCache({ root: folder, repository: repo });
  const commits = linesOf(
    run("git", "-C", repo, "rev-list", "--min-parents=1", "--max-parents=1", `-${commitCount}`, "HEAD"),
  );
  const filesOf = new Map(commits.map((commit) => [commit, changedFiles(repo, commit)]));
  const parsed = parseAll(repo, [...filesOf.values()].flat(), folder);
  const scores = ["as parsed", "layout aside"].map((oracle) => ({ oracle, both: 0, onlyOurs: 0, onlyTheirs: 0 }));
  let skippedFiles = 0;
  for (const [commit, files] of filesOf) {
    const report = await completeReview({ repo, base: `${commit}^`, head: commit, config, cache, openModel: null });
    const read = files.filter((file) => !report.skipped.some(({ path }) => path === file.path));
    skippedFiles += files.length - read.length;
    const ours = new Set(
      report.changes
        .filter((change) => change.kind === "function" && change.status !== "cosmetic")
        .flatMap((change) => [change, change.before ?? change].map(({ path, name }) => `${path} ${name}`)),
    );
    for (const [index, score] of scores.entries()) {
      const theirs = expectedChanges(read, parsed, index + 2);
      const [onlyOurs, onlyTheirs] = [without(ours, theirs), without(theirs, ours)];
      score.both += ours.size - onlyOurs.length;
      score.onlyOurs += onlyOurs.length;
      score.onlyTheirs += onlyTheirs.length;
      if (onlyOurs.length + onlyTheirs.length > 0)
        console.error(commit.slice(0, 8), score.oracle, { onlyOurs, onlyTheirs });
    }
  }
  for (const { oracle, both, onlyOurs, onlyTheirs } of scores) {
    const percent = (wrong) => ((100 * both) / (both + wrong)).toFixed(1);
    console.log(
      `${basename(repo)}, ${commits.length} commits, ${oracle}: ${both + onlyTheirs} changed functions, ` +
        `precision ${percent(onlyOurs)}, recall ${percent(onlyTheirs)}, ${skippedFiles} files skipped`,
    );
  }
  rmSync(folder, { recursive: true });
}
