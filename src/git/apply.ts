import { lstat } from "node:fs/promises";
import { join } from "node:path";
import { type FilePatch, joinPatches } from "./patch.js";
import { git } from "./run.js";
import { commitSnapshot } from "./snapshot.js";

/** The user's own config could have git mend white space, or refuse it. */
export const APPLY = ["apply", "--whitespace=nowarn", "--no-ignore-whitespace"];

/** Applies all or none. `commit` is what the patches were made against, or null for the working tree itself. */
export async function applyToWorkingTree(repo: string, commit: string | null, patches: FilePatch[]): Promise<void> {
  const committed = commit && (await commitSnapshot(repo, commit)).entries;
  for (const { path } of patches) {
    const exists = await existsWithoutLinks(repo, path);
    if (!committed) continue;
    const blob = exists ? await git(repo, ["hash-object", "--", path]) : undefined;
    if (blob !== committed.get(path)?.blob) {
      throw new Error(`${path} in the working tree is not as in ${commit.slice(0, 7)}, which was reviewed`);
    }
  }
  await git(repo, APPLY, { input: joinPatches(patches) });
}

async function existsWithoutLinks(repo: string, path: string): Promise<boolean> {
  const parts = path.split("/");
  for (let depth = 1; depth <= parts.length; depth++) {
    const start = parts.slice(0, depth).join("/");
    const stats = await lstat(join(repo, start)).catch(() => null);
    if (!stats) return false;
    if (stats.isSymbolicLink()) throw new Error(`${start} is a symbolic link`);
    // Git would find this out only while writing, with other files already changed.
    if (depth < parts.length && !stats.isDirectory()) throw new Error(`${start} is not a folder`);
  }
  return true;
}
