import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { afterAll } from "@jest/globals";

const folders = [];
afterAll(() => {
  for (const folder of folders) rmSync(folder, { recursive: true, force: true });
});

/** An empty folder that is removed after the test file. */
export function temporaryFolder() {
  const folder = mkdtempSync(join(tmpdir(), "codegloss-test-"));
  folders.push(folder);
  return folder;
}

const SETTINGS = [
  ...["user.name=Test", "user.email=test@example.org", "commit.gpgsign=false", "core.autocrlf=false"],
  "maintenance.auto=false",
];

/**
 * A real git repository on branch `main`. In `write` and `commit`, null deletes a file.
 * Thousands are made, so git is started only to write objects.
 */
export function temporaryRepository() {
  const dir = temporaryFolder();
  const git = (...args) =>
    execFileSync("git", [...SETTINGS.flatMap((setting) => ["-c", setting]), ...args], {
      cwd: dir,
      encoding: "utf8",
      stdio: "pipe",
    }).trim();
  const write = (files) => {
    for (const [path, content] of Object.entries<any>(files)) {
      mkdirSync(dirname(join(dir, path)), { recursive: true });
      if (content === null) rmSync(join(dir, path));
      else writeFileSync(join(dir, path), content);
    }
  };
  const read = (path) => readFileSync(join(dir, ".git", path), "utf8").trim();
  const commit = (files, message = "Change") => {
    write(files);
    git("add", "--all");
    git("commit", "--quiet", "--allow-empty", "--message", message);
    const head = read("HEAD");
    return head.startsWith("ref: ") ? read(head.slice(5)) : head;
  };
  for (const folder of ["objects", "refs/heads"]) mkdirSync(join(dir, ".git", folder), { recursive: true });
  write({
    ".git/HEAD": "ref: refs/heads/main\n",
    ".git/config": "[core]\n\trepositoryformatversion = 0\n\tbare = false\n",
  });
  return { dir, git, write, commit };
}
