import { lstat, readdir, readFile, realpath } from "node:fs/promises";
import { dirname, join, relative, sep } from "node:path";
import { git, gitOrNull } from "./run.js";
import { commitSnapshot, type Entry, readBlobs, records, type Snapshot } from "./snapshot.js";

/** Not `diff-index`, which also lists files that were only touched. */
const DIFFERING = ["diff", "--name-only", "-z", "--no-renames", "--no-relative", "--ignore-submodules"];

/** Tracked files and untracked ones that are not ignored. `also` are read from disk whatever git thinks of them. */
export async function workingTreeSnapshot(repo: string, also: string[] = []): Promise<Snapshot> {
  const head = await gitOrNull(repo, ["rev-parse", "--verify", "--quiet", "HEAD"]);
  const committed = head ? (await commitSnapshot(repo, head)).entries : new Map<string, Entry>();
  const listings = await Promise.all([
    git(repo, head ? [...DIFFERING, head, "--"] : ["ls-files", "-z"]),
    git(repo, ["ls-files", "-z", "--others", "--exclude-standard"]),
  ]);
  return overlay(repo, committed, [...listings.flatMap(records), ...also]);
}

/** These files and folders under `root`, which need not be in a repository. */
export async function folderSnapshot(root: string, paths: string[]): Promise<Snapshot> {
  const found = await Promise.all(
    paths.map((path) => readdir(join(root, path), { recursive: true, withFileTypes: true }).catch(() => [])),
  );
  const inside = found.flat().map((item) => pathFrom(root, join(item.parentPath, item.name)));
  return overlay(root, new Map(), [...paths, ...inside.sort()]);
}

/** A path as git writes it. */
export function pathFrom(root: string, path: string): string {
  return relative(root, path).split(sep).join("/");
}

async function overlay(dir: string, entries: Map<string, Entry>, paths: string[]): Promise<Snapshot> {
  const root = await realpath(dir);
  for (const path of paths) {
    const full = join(root, path);
    const stats = await lstat(full).catch(() => undefined);
    const behindLink = stats && (await realpath(dirname(full))) !== dirname(full);
    if (stats?.isSymbolicLink() || behindLink) entries.set(path, { path, type: "symlink", size: 0 });
    else if (stats?.isFile()) entries.set(path, { path, type: "file", size: stats.size });
    else if (entries.get(path)?.type !== "submodule") entries.delete(path);
  }
  async function read(wanted: Entry[]): Promise<(Buffer | Error)[]> {
    const blobs = await readBlobs(
      dir,
      wanted.filter((entry) => entry.blob),
    );
    const contents: (Buffer | Error)[] = [];
    for (const { path, blob } of wanted) {
      if (blob) contents.push(...blobs.splice(0, 1));
      else contents.push(await readFile(join(root, path)).catch((error) => new Error(error.code)));
    }
    return contents;
  }
  return { entries, read };
}
