import { lstat, readdir, readFile, realpath } from "node:fs/promises";
import { dirname, join, relative, sep } from "node:path";
import { systemCauseOf } from "../errors.js";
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
  const inside = (await Promise.all(paths.map((path) => filesUnder(join(root, path))))).flat();
  return overlay(root, new Map(), [...paths, ...inside.map((path) => pathFrom(root, path)).sort()]);
}

/** Node's own recursive listing gives nothing at all if one folder is closed to us. */
async function filesUnder(folder: string): Promise<string[]> {
  const items = await readdir(folder, { withFileTypes: true }).catch(() => []);
  const found = items
    .filter(({ name }) => name !== ".git")
    .map((item) => (item.isDirectory() ? filesUnder(join(folder, item.name)) : join(folder, item.name)));
  return (await Promise.all(found)).flat();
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
      if (blob) contents.push(blobs.shift() as Buffer | Error);
      else contents.push(await readFile(join(root, path)).catch((error) => new Error(systemCauseOf(error))));
    }
    return contents;
  }
  return { entries, read };
}
