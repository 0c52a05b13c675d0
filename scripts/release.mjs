// Makes a release of HEAD, named for the version in package.json: a tag that holds the built Action, and a tarball.
// It pushes nothing, and leaves the branch, the index and the working tree as they are.
// Usage: npm run release -- [--only tag|tarball] [--out FOLDER]
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { makeTag, refuseToTag } from "./release/tag.mjs";
import { makeTarball } from "./release/tarball.mjs";

const repo = fileURLToPath(new URL("..", import.meta.url));
const work = mkdtempSync(join(tmpdir(), "codegloss-release-"));
const tree = join(work, "tree");

/** With an index of its own, which holds the release's files. */
const git = (...args) =>
  execFileSync("git", ["-c", "core.autocrlf=false", "--work-tree", tree, ...args], {
    cwd: repo,
    env: { ...process.env, GIT_INDEX_FILE: join(work, "index") },
    encoding: "utf8",
    stdio: "pipe",
    maxBuffer: Infinity,
  }).trim();

/** From the commit's own files, so that nothing stale or untracked can get in. */
function buildInTree(commit) {
  git("read-tree", commit);
  git("checkout-index", "--all");
  symlinkSync(join(repo, "node_modules"), join(tree, "node_modules"), "junction");
  const node = (...args) => execFileSync(process.execPath, args, { cwd: tree, stdio: ["ignore", 2, 2] });
  node("scripts/vendor-onnxruntime.mjs", "--all-platforms");
  node("node_modules/typescript/bin/tsc");
  node("scripts/bundle.mjs");
}

try {
  const { only, out } = parseArgs({
    options: { only: { type: "string" }, out: { type: "string", default: "." } },
  }).values;
  if (![undefined, "tag", "tarball"].includes(only)) throw new Error("--only takes tag or tarball.");
  mkdirSync(tree);
  const commit = git("rev-parse", "HEAD");
  const tag = `v${JSON.parse(git("show", `${commit}:package.json`)).version}`;
  if (only !== "tarball") refuseToTag(repo, tag);
  buildInTree(commit);
  if (only !== "tag") console.log(`tarball=${makeTarball(tree, resolve(out))}`);
  if (only !== "tarball") {
    makeTag(git, tree, { tag, commit });
    console.log(`tag=${tag}`);
  }
} catch (error) {
  console.error(`No release was made. ${error.message}`);
  process.exitCode = 1;
} finally {
  rmSync(work, { recursive: true, force: true });
}
