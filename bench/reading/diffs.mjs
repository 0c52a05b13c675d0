// A commit's code as its reviewer would see it without codegloss. A notebook is shown as its code cells.
import { execFileSync } from "node:child_process";
import { structuredPatch } from "diff";

export const CODE = { r: /\.(r|rmd|qmd)$/i, python: /\.(py|ipynb)$/ };
export const isTest = (path) =>
  /(^|\/)(tests?|revdep)\/|(^|\/)(test_|conftest|setup\.py|_version|versioneer)/.test(path);

export function git(repo, ...args) {
  return execFileSync("git", ["-C", repo, ...args], { encoding: "utf8", maxBuffer: 2 ** 28, stdio: "pipe" });
}

function sourceOf(repo, revision, path) {
  if (!git(repo, "ls-tree", revision, "--", path)) return "";
  const text = git(repo, "show", `${revision}:${path}`).replaceAll("\r\n", "\n");
  if (!path.endsWith(".ipynb")) return text;
  const cells = JSON.parse(text).cells.filter((cell) => cell.cell_type === "code");
  return cells.map(({ source }) => `# %% cell\n${[source].flat().join("")}\n`).join("");
}

/** One for each changed file of R or Python, with both versions and the hunks between them. */
export function diffsOf(repo, commit) {
  const fields = git(repo, "diff", "-M", "--name-status", `${commit}^`, commit).trim().split("\n");
  return fields.flatMap((line) => {
    const [, from, path = from] = line.split("\t");
    if (!Object.values(CODE).some((pattern) => pattern.test(path))) return [];
    const [before, after] = [sourceOf(repo, `${commit}^`, from), sourceOf(repo, commit, path)];
    return {
      from,
      path,
      before,
      after,
      hunks: structuredPatch(from, path, before, after, "", "", { context: 6 }).hunks,
    };
  });
}

export function textOf(diffs) {
  return diffs
    .flatMap(({ from, path, hunks }) => [
      `--- ${from}\n+++ ${path}`,
      ...hunks.flatMap(({ newStart, lines }) => [`@@ line ${newStart}`, ...lines.map((line) => line.slice(0, 300))]),
    ])
    .join("\n");
}
