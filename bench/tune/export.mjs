// Times `tune --export` on one copy of a package and on ten, each a package of its own whose functions all differ.
// Usage: node bench/tune/export.mjs CHECKOUT_NAMED_AS_ITS_PACKAGE [FLAG_OF_TUNE...]
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, join } from "node:path";
import { packagePath } from "../../dist/src/package-files.js";
import { measure } from "../measure.mjs";

const [checkout, ...flags] = process.argv.slice(2);
const git = (repo, ...args) =>
  execFileSync("git", ["-C", repo, "-c", "user.name=b", "-c", "user.email=b@b.invalid", ...args]).toString();
const paths = git(checkout, "ls-files", "*.py", "*.R", "*.rda", "DESCRIPTION", "NAMESPACE").trim().split("\n");

function repositoryOf(copies) {
  const repo = mkdtempSync(join(tmpdir(), "codegloss-export-"));
  for (let copy = 0; copy < copies; copy++) {
    const renamed = (text) => text.replace(new RegExp(`\\b${basename(checkout)}\\b`, "g"), `$&${copy}`);
    const marked = (text) =>
      text
        .replace(/^( *)def (?!test)/gm, `$1@(lambda same, copy=${copy}: same)\n$&`)
        .replace(/^[\w.]+ <- function\([^{]*\) \{\n/gm, `$&  ${copy}\n`);
    for (const path of paths) {
      const [bytes, target] = [readFileSync(join(checkout, path)), join(repo, `copy${copy}`, renamed(path))];
      mkdirSync(dirname(target), { recursive: true });
      writeFileSync(target, path.endsWith(".rda") ? bytes : marked(renamed(bytes.toString())));
    }
  }
  for (const args of [
    ["init", "-q"],
    ["add", "-A"],
    ["commit", "-qm", "Copies"],
  ])
    git(repo, ...args);
  return repo;
}

for (const copies of [1, 10]) {
  const repo = repositoryOf(copies);
  const args = ["tune", "--export", "out", "--cache-dir", "cache", "--format", "json", ...flags];
  const run = await measure(process.execPath, [packagePath("dist/src/cli/main.js"), ...args], { cwd: repo });
  if (run.status !== 0) throw new Error(run.stderr);
  const { functions, edges, records } = JSON.parse(run.stdout).data;
  console.log(JSON.stringify({ copies, seconds: run.seconds, megabytes: run.megabytes, functions, edges, records }));
  rmSync(repo, { recursive: true });
}
