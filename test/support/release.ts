import { execFileSync } from "node:child_process";
import { cpSync, existsSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { packagePath } from "../../src/package-files.js";
import { gitIn } from "./github/git.js";
import { runProgram } from "./process.js";
import { temporaryFolder, temporaryRepository } from "./repository.js";

/** Copies what a clone of the project would hold: nothing installed and nothing built. */
export function copyProject(folder) {
  const files = gitIn(packagePath(), "ls-files", "-z", "--cached", "--others", "--exclude-standard").split("\0");
  for (const file of files.filter((file) => file && existsSync(packagePath(file))))
    cpSync(packagePath(file), join(folder, file));
}

/** The project in a repository of its own, where `release` runs the release command. */
export function projectToRelease() {
  const repository = temporaryRepository();
  const { dir, git } = repository;
  // To compress the runtimes would take most of the time.
  const settings = { "user.name": "Test", "user.email": "test@example.org", "core.compression": "0" };
  for (const [name, value] of Object.entries(settings)) git("config", name, value);
  copyProject(dir);
  const head = repository.commit({});
  symlinkSync(packagePath("node_modules"), join(dir, "node_modules"));
  const env = { PATH: process.env.PATH, HOME: temporaryFolder() };
  const release = (...args) => runProgram(process.execPath, ["scripts/release.mjs", ...args], { cwd: dir, env });
  return { ...repository, head, release };
}

/** The files at a ref, as a runner gets them. */
export function downloaded(dir, ref) {
  const folder = temporaryFolder();
  execFileSync("sh", ["-c", 'git archive "$0" | tar -x -C "$1"', ref, folder], { cwd: dir });
  return folder;
}
