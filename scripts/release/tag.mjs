import { execFileSync } from "node:child_process";
import { cpSync, readdirSync, statSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { RUNNABLE } from "../build/bundle.mjs";

/** GitHub refuses a push that holds a larger file. It warns from half of that. */
const LARGEST_FILE_MIB = 100;

/** Not the modules from tsc: they need an install, and a runner would unpack them for every job. */
const BUILT = [...RUNNABLE, "dist/node_modules", "dist/release.json", "vendor"];

/**
 * The packages that are read from disk as the bundle runs: for each, the folder whose code looks for it, and the files
 * that are needed besides its manifest and its licence.
 */
const CARRIED = {
  "tree-sitter-python": ["dist", /^[^/]+\.wasm$/],
  "@davisvaughan/tree-sitter-r": ["dist", /^[^/]+\.wasm$/],
  "@electric-sql/pglite": ["dist", /^dist\/([^/]+\.(wasm|data)|(fs\/)?[^/]+\.c?js)$/],
  "onnxruntime-common": ["vendor", /^dist\/cjs\/[^/]+\.js(on)?$/],
};

export function refuseToTag(repo, tag) {
  const git = (...args) => execFileSync("git", args, { cwd: repo, encoding: "utf8" }).trim();
  if (git("tag", "--list", tag)) throw new Error(`The tag ${tag} exists. Raise the version in package.json.`);
  if (git("status", "--porcelain", "--untracked-files=no"))
    throw new Error("Some changes are not committed, and would be left out. Commit or stash them.");
}

/** Tags a child of `commit` that is on no branch, and adds what was built in `tree`. */
export function makeTag(git, tree, { tag, commit }) {
  for (const [name, [user, needed]] of Object.entries(CARRIED)) {
    const source = join(tree, "node_modules", name);
    for (const file of filesIn(source)) {
      if (needed.test(file) || /^(package\.json|(licen[cs]e|notice)[^/]*)$/i.test(file))
        cpSync(join(source, file), join(tree, user, "node_modules", name, file));
    }
  }
  // By this file, action/bootstrap.mjs knows that there is nothing to install.
  writeFileSync(join(tree, "dist/release.json"), `${JSON.stringify({ tag, commit })}\n`);
  for (const folder of ["dist", "vendor"]) refuseLargeFiles(join(tree, folder));

  git("add", "--force", ...BUILT);
  const built = git("commit-tree", git("write-tree"), "-p", commit, "-m", `Build ${tag}`);
  git("tag", "--annotate", "--message", `codegloss ${tag}`, tag, built);
}

export function refuseLargeFiles(folder) {
  const large = filesIn(folder).find((file) => statSync(join(folder, file)).size > LARGEST_FILE_MIB * 2 ** 20);
  if (large) throw new Error(`${large} is over GitHub's ${LARGEST_FILE_MIB} MiB. Leave it out, or split it.`);
}

function filesIn(folder) {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => relative(folder, join(entry.parentPath, entry.name)).replaceAll("\\", "/"));
}
