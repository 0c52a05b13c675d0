import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { parseArgs } from "node:util";
import { diffLines } from "diff";
import { sandboxSettingsOf, servicesFor } from "../../dist/src/api/options.js";
import { configSchema } from "../../dist/src/config/schema.js";
import { completeReview } from "../../dist/src/review/pipeline.js";

const TESTS_AND_PAGES = /(^|\/)tests?\/|\.(md|rst|rmd|rd)$/i;
const EXAMPLE_LINE = /^(\s*)(>>>|\.\.\.) .*|^(#')(?! *@).*/gm;

export const { commits } = JSON.parse(readFileSync(new URL("commits.json", import.meta.url), "utf8"));

export function flagsWith(options) {
  const text = { type: "string" };
  return parseArgs({ options: { repos: text, python: text, rscript: text, ...options } }).values;
}

export function settingsOf(flags) {
  return sandboxSettingsOf({ ...flags, examples: true });
}

export function rowsOf(file) {
  return readFileSync(file, "utf8")
    .split("\n")
    .filter(Boolean)
    .map((line) => JSON.parse(line));
}

/** Lends a repository that borrows the clone's objects, so that the benchmark writes nothing there. A written pair gets an empty one. */
export async function withCheckout(entry, flags, work) {
  const folder = mkdtempSync(join(tmpdir(), "codegloss-bench-"));
  const dir = join(folder, "repository");
  const run = (cwd, args, input) =>
    execFileSync("git", ["-c", "user.name=bench", "-c", "user.email=bench@example.org", ...args], {
      cwd,
      input,
      encoding: "utf8",
      maxBuffer: 1e9,
    });
  run(folder, ["init", "--quiet", dir]);
  const git = (args, input) => run(dir, args, input);
  if (entry.repository) {
    const source = run(join(flags.repos, basename(entry.repository)), ["rev-parse", "--absolute-git-dir"]).trim();
    writeFileSync(join(dir, ".git/objects/info/alternates"), `${join(source, "objects")}\n`);
  }
  await work({ dir, git, base: entry.commit && git(["rev-parse", `${entry.commit}^`]).trim() });
  rmSync(folder, { recursive: true });
}

/** A review with examples, an empty cache and no explanations. */
export function reviewed({ dir: repo, base }, head, flags, { tests = false, observe }) {
  const config = configSchema.parse({ maxExplanations: 0, shots: { k: 0 }, examples: { tests, maxUnits: 100 } });
  const { openModel } = servicesFor({ model: flags.model ?? "none" }, repo, config);
  const cache = { get: async () => undefined, set: async () => {} };
  return completeReview({ repo, base, head, config, openModel, cache, examples: settingsOf(flags), observe });
}

/** Checks the commit out and builds a Python package as its users would. Gives the variables that find it. */
export function installed({ dir, git }, { commit, language }, python) {
  git(["checkout", "--quiet", commit]);
  const target = join(dir, "../installed");
  const env = { ...process.env, LANG: "C.UTF-8", PYTHONPATH: target, SETUPTOOLS_SCM_PRETEND_VERSION: "0" };
  const install = ["-m", "pip", "install", "--no-deps", "--no-compile", "--target", target, dir];
  if (language === "python") execFileSync(python, install, { env, stdio: "pipe" });
  return env;
}

/** The commit with base's tests and pages, and without the doctest and roxygen lines that it added. */
export function withTestsHidden(git, base, head) {
  git(["read-tree", head]);
  for (const line of git(["diff-tree", "-r", "--no-renames", base, head]).trim().split("\n")) {
    const [, oldMode, mode, oldBlob, blob, status, path] = line.match(/^:(\d+) (\d+) (\w+) (\w+) (\w)\t(.*)$/);
    if (TESTS_AND_PAGES.test(path)) git(["update-index", "--index-info"], `${oldMode} ${oldBlob}\t${path}\n`);
    else if (status !== "D" && /\.(r|py)$/i.test(path)) {
      const before = status === "A" ? "" : git(["cat-file", "blob", oldBlob]);
      const text = diffLines(before, git(["cat-file", "blob", blob]))
        .map(({ added, removed, value }) => (removed ? "" : added ? value.replace(EXAMPLE_LINE, "$1$3") : value))
        .join("");
      git(["update-index", "--index-info"], `${mode} ${git(["hash-object", "-w", "--stdin"], text).trim()}\t${path}\n`);
    }
  }
  return git(["commit-tree", git(["write-tree", "--missing-ok"]).trim(), "-p", base, "-m", "Hide tests"]).trim();
}
