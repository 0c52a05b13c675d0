import { lstat, readdir, readFile, realpath } from "node:fs/promises";
import { dirname, join, relative, sep } from "node:path";
import { systemCauseOf } from "../errors.js";
import { git, gitOrNull } from "./run.js";
import { commitSnapshot, type Entry, records, type Snapshot } from "./snapshot.js";

/** Not `diff`, which rewrites the index, nor `diff-index`, which also lists files that were only touched. */
const STATUS = ["status", "--porcelain", "-z", "--no-renames", "--ignore-submodules", "-uall"];
const NO_COMMIT: Snapshot = { entries: new Map(), read: async () => [] };

/** Tracked files and untracked ones that are not ignored. `also` are read from disk whatever git thinks of them. */
export async function workingTreeSnapshot(repo: string, also: string[] = []): Promise<Snapshot> {
  const head = await gitOrNull(repo, ["rev-parse", "--verify", "--quiet", "HEAD"]);
  const [committed, status] = await Promise.all([
    head ? commitSnapshot(repo, head) : NO_COMMIT,
    git(repo, STATUS, { env: { GIT_OPTIONAL_LOCKS: "0" } }),
  ]);
  const paths = [...records(status).map((record) => record.slice("XY ".length)), ...also];
  const snapshot = await overlay(repo, committed, paths);
  await recognise(
    repo,
    snapshot,
    paths.flatMap((path) => committed.entries.get(path) ?? []),
  );
  return snapshot;
}

/** Gives its blob to each file on disk that is one of `replaced`, moved or unchanged. */
async function recognise(repo: string, { entries }: Snapshot, replaced: Entry[]): Promise<void> {
  const gone = replaced.filter(({ path }) => !entries.has(path));
  const sizes = new Set(gone.map(({ size }) => size));
  const ownSizes = new Map(replaced.map(({ path, size }) => [path, size]));
  const candidates = [...entries.values()].filter(
    ({ path, type, size, blob }) =>
      !blob && type === "file" && (sizes.has(size) || ownSizes.get(path) === size) && !/^"|[\r\n]/.test(path),
  );
  if (candidates.length === 0) return;
  const input = candidates.map(({ path }) => `${path}\n`).join("");
  // A file that may not be read is named later, with that cause.
  const hashes = await git(repo, ["hash-object", "--no-filters", "--stdin-paths"], { input }).catch(() => "");
  const known = new Set(replaced.flatMap(({ blob, absent }) => (absent ? [] : blob)));
  for (const [index, blob] of hashes.split("\n").entries()) {
    if (known.has(blob)) Object.assign(candidates[index] ?? {}, { blob });
  }
}

/** These files and folders under `root`, which need not be in a repository. */
export async function folderSnapshot(root: string, paths: string[]): Promise<Snapshot> {
  const inside = (await Promise.all(paths.map((path) => filesUnder(join(root, path))))).flat();
  return overlay(root, NO_COMMIT, [...paths, ...inside.map((path) => pathFrom(root, path)).sort()]);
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

async function overlay(dir: string, committed: Snapshot, paths: string[]): Promise<Snapshot> {
  const entries = new Map(committed.entries);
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
    const blobs = await committed.read(wanted.filter((entry) => entry.blob));
    const contents: (Buffer | Error)[] = [];
    for (const { path, blob } of wanted) {
      if (blob) contents.push(blobs.shift() as Buffer | Error);
      else contents.push(await readFile(join(root, path)).catch((error) => new Error(systemCauseOf(error))));
    }
    return contents;
  }
  return { ...committed, entries, read };
}
