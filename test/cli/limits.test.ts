import { truncateSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { r } from "../../src/languages/r/index.js";
import { copyTree } from "../../src/sandbox/tree.js";
import { codegloss } from "../support/cli.js";
import { temporaryFolder, temporaryRepository } from "../support/repository.js";

const HEAP = { NODE_OPTIONS: "--max-old-space-size=150" };
/** Each is mostly a hole, which takes no room on the disk. */
const SIZES = { "huge.R": 1e9, "huge.ipynb": 1e9, DESCRIPTION: 1e9, NAMESPACE: 1e9, "requirements.txt": 1e9 };

const { dir, commit, write } = temporaryRepository();
commit({});
write({
  ...Object.fromEntries(Object.keys(SIZES).map((path) => [path, ""])),
  "deep.py": `x = ${"[".repeat(20_000)}${"]".repeat(20_000)}\n`,
  "R/fine.R": "fine <- function(x) x\n",
});
for (const [path, size] of Object.entries(SIZES)) truncateSync(join(dir, path), size);

test.each([
  ["review", "changes"],
  ["explain .", "units"],
  ["docs", "checked"],
  ["segment .", "files"],
])("under a small heap, %s names the files past a limit and goes on with the rest", async (command, field) => {
  const report = JSON.parse((await codegloss([...command.split(" "), "--format", "json"], dir, HEAP)).stdout);
  expect(Object.fromEntries(report.skipped.map(({ path, reason }) => [path, reason]))).toEqual({
    "huge.R": "larger than the limit of 1 MB",
    "huge.ipynb": "larger than the limit of 30 MB",
    // Stages need no tree.
    ...(field !== "files" && { "deep.py": "nested more than 1000 levels deep" }),
  });
  expect(JSON.stringify(report[field])).toMatch(/R\/fine\.R|^1$/);
});

test.each([
  [20_001, 1],
  [3, 70e6],
])("a tree of %i files of %i bytes is refused before any is read", async (length, size) => {
  const entries = Array.from({ length }, (_, index) => ({ path: `${index}.R`, type: "file", size }));
  const snapshot: any = { entries: new Map(entries.map((entry) => [entry.path, entry])) };
  await expect(copyTree(snapshot, temporaryFolder(), [r], [])).rejects.toThrow("more than 200 MB or 20,000 files");
});
