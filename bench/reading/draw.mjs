// Draws commits that change code outside tests, in an order that their hashes fix, and prints them as JSON.
// Usage: node bench/reading/draw.mjs CLONES OWNER/NAME:r|python:analysis|package:COUNT...
import { createHash } from "node:crypto";
import { join } from "node:path";
import { CODE, diffsOf, git, isTest } from "./diffs.mjs";

const MOST_LINES = 300;
const [clones, ...wanted] = process.argv.slice(2);
const rank = (commit) => createHash("sha256").update(commit).digest("hex");

/** Without comments, docstrings, prose and layout. It is rough, so that nothing of codegloss decides what is drawn. */
function codeIn(text, path) {
  const code = /md$/i.test(path) ? (text.match(/^```\{r[\s\S]*?^```/gm) ?? []).join("\n") : text;
  return code.replace(/"""[\s\S]*?"""|(^|\s)#.*|\s/g, "");
}

function isFit(repo, commit, language) {
  try {
    const diffs = diffsOf(repo, commit);
    const lines = diffs.flatMap(({ hunks }) => hunks.flatMap((hunk) => hunk.lines)).filter((one) => /^[+-]/.test(one));
    const isEdited = ({ path, before, after }) =>
      CODE[language].test(path) && !isTest(path) && codeIn(before, path) !== codeIn(after, path);
    return lines.length <= MOST_LINES && diffs.some(isEdited);
  } catch {
    // The clone lacks a file, or a notebook is not JSON.
    return false;
  }
}

const drawn = wanted.flatMap((one) => {
  const [repository, language, kind, count] = one.split(":");
  const repo = join(clones, repository.split("/")[1]);
  const all = git(repo, "rev-list", "--min-parents=1", "--max-parents=1", "HEAD").trim().split("\n");
  const fit = [];
  for (const commit of all.toSorted((a, b) => rank(a).localeCompare(rank(b))))
    if (fit.length < Number(count) && isFit(repo, commit, language)) fit.push(commit);
  return fit.map((commit) => ({ repository, commit: commit.slice(0, 10), language, kind }));
});
console.log(`[\n${drawn.map((one) => JSON.stringify(one)).join(",\n")}\n]`);
