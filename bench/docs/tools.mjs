// What the benchmarks of documentation share. pydoclint, its Python and Rscript are the PATH's.
import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const here = (path) => fileURLToPath(new URL(path, import.meta.url));
export const CLI = here("../../dist/src/cli/main.js");
export const isR = (dir) => existsSync(join(dir, "DESCRIPTION"));
export const run = (program, args, cwd) => spawnSync(program, args, { cwd, encoding: "utf8", maxBuffer: 2 ** 28 });
export const git = (dir, ...args) =>
  execFileSync("git", ["-c", "user.name=bench", "-c", "user.email=bench@example.org", ...args], {
    cwd: dir,
    encoding: "utf8",
  });

export function docs(dir, ...flags) {
  return JSON.parse(run(process.execPath, [CLI, "docs", "--format", "json", ...flags], dir).stdout);
}

/** Lends a copy of a checkout, as a repository with one commit. */
export function withCopy(source, work) {
  const dir = mkdtempSync(join(tmpdir(), "codegloss-bench-"));
  try {
    execFileSync("sh", ["-c", 'tar -C "$0" --exclude=.git -cf - . | tar -C "$1" -xf -', source, dir]);
    git(dir, "init", "--quiet");
    commitAll(dir);
    return work(dir);
  } finally {
    rmSync(dir, { recursive: true });
  }
}

export function commitAll(dir) {
  git(dir, "add", "--all");
  git(dir, "commit", "--quiet", "--allow-empty", "--message", "State");
}

/** Type hints are not what is compared here. */
const NO_TYPES = ["--check-return-types", "False", "--check-yield-types", "False", "--check-class-attributes", "False"];

/** Each violation, without its line. */
export function pydoclint(dir, style, ...flags) {
  const args = [
    "--quiet",
    "--style",
    style,
    "--exclude",
    "test|/\\.",
    "--show-filenames-in-every-violation-message",
    "True",
  ];
  const { stdout, stderr } = run(
    "pydoclint",
    [...args, "--allow-init-docstring", "True", ...NO_TYPES, ...flags, "."],
    dir,
  );
  return [...(stdout + stderr).matchAll(/^(\S+?):\d+: (DOC\d+): (.*)/gm)].map(([, path, code, text]) => ({
    path,
    code,
    name: /(?:Function|Method|Class) `(.*?)`/.exec(text)?.[1],
    text,
  }));
}

/** Regenerates the help pages. Returns roxygen2's complaints, and the pages that `tools::checkDocFiles` faults. */
export function checkDocFiles(dir) {
  const script = `roxygen2::roxygenise(roclets = "rd"); found <- tools::checkDocFiles(dir = "."); cat(paste("PAGE", names(found)), sep = "\n")`;
  const { status, stdout, stderr } = run("Rscript", ["-e", script], dir);
  if (status !== 0) throw new Error(stderr);
  const pages = [...stdout.matchAll(/^PAGE (\S+?)(\.Rd)?$/gm)].map(([, page]) => page);
  return { pages, complaints: stderr.split("\n").filter((line) => /^[✖x!] /.test(line)) };
}
