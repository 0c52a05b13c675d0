import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { diffLines } from "diff";

const TESTS_AND_PAGES = /(^|\/)tests?\/|\.(md|rst|rmd|rd)$/i;
const EXAMPLE_LINE = /^(\s*)(>>>|\.\.\.) .*|^(#')(?! *@).*/gm;

/** A repository that borrows another's objects, so that the benchmark writes nothing there. */
export function borrow(source, folder) {
  const dir = join(folder, "repository");
  const run = (cwd, args, input) =>
    execFileSync("git", ["-c", "user.name=bench", "-c", "user.email=bench@example.org", ...args], {
      cwd,
      input,
      encoding: "utf8",
      maxBuffer: 1e9,
    });
  run(folder, ["init", "--quiet", dir]);
  const objects = join(run(source, ["rev-parse", "--absolute-git-dir"]).trim(), "objects");
  writeFileSync(join(dir, ".git/objects/info/alternates"), `${objects}\n`);
  return { dir, git: (args, input) => run(dir, args, input) };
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
