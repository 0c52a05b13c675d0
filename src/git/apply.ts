import { lstat, readFile } from "node:fs/promises";
import { join } from "node:path";
import { applyPatch } from "diff";
import { type NewContent, replaceFiles } from "../disk/replace.js";
import { type FilePatch, isCreation } from "./patch.js";
import { git } from "./run.js";
import { commitSnapshot } from "./snapshot.js";

/**
 * Applies all or none. `commit` is what the patches were made against, or null for the working tree itself.
 * Not `git apply`, which deletes a file before it writes the new one.
 */
export async function applyToWorkingTree(repo: string, commit: string | null, patches: FilePatch[]): Promise<void> {
  const committed = commit && (await commitSnapshot(repo, commit)).entries;
  const files: NewContent[] = [];
  for (const { path, patch } of patches) {
    const exists = await existsWithoutLinks(repo, path);
    if (committed) {
      const blob = exists ? await git(repo, ["hash-object", "--", path]) : undefined;
      if (blob !== committed.get(path)?.blob) {
        throw new Error(`${path} in the working tree is not as in ${commit.slice(0, 7)}, which was reviewed`);
      }
    }
    if (exists === isCreation(patch)) throw new Error(`${path} ${exists ? "already exists" : "is gone"}`);
    // A character for each byte, so that a file in any encoding keeps its own.
    const old = exists ? await readFile(join(repo, path), "latin1") : "";
    const text = applyPatch(old, Buffer.from(patch).toString("latin1"));
    if (text === false) throw new Error(`${path} changed while codegloss was working`);
    files.push({ path: join(repo, path), content: Buffer.from(text, "latin1") });
  }
  await replaceFiles(files);
}

async function existsWithoutLinks(repo: string, path: string): Promise<boolean> {
  const parts = path.split("/");
  for (let depth = 1; depth <= parts.length; depth++) {
    const start = parts.slice(0, depth).join("/");
    const stats = await lstat(join(repo, start)).catch(() => null);
    if (!stats) return false;
    if (stats.isSymbolicLink()) throw new Error(`${start} is a symbolic link`);
    if (depth < parts.length && !stats.isDirectory()) throw new Error(`${start} is not a folder`);
  }
  return true;
}
