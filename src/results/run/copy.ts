import { createHash } from "node:crypto";
import { constants, lstatSync, mkdirSync, readdirSync, symlinkSync, utimesSync, writeFileSync } from "node:fs";
import { type FileHandle, open } from "node:fs/promises";
import { dirname, join, posix } from "node:path";
import { noScratch } from "../../disk/scratch.js";
import type { Entry, Snapshot } from "../../git/snapshot.js";
import { holdsCode } from "../../languages/document.js";
import { ANALYSIS_LIMITS, CannotRun } from "../../sandbox/limits.js";
import { UNSAFE } from "../../sandbox/tree.js";

// The writable copy that an analysis runs in, and reading back what it left there, none of which is trusted.

const BATCH_BYTES = 64_000_000;
/** Code is newer than data, so that `make` builds all that the code makes, and downloads nothing anew. */
const WRITTEN_AT = { data: 1e9, code: 1e9 + 60 };

function* batchesOf(entries: Entry[]): Generator<Entry[]> {
  let [batch, bytes]: [Entry[], number] = [[], 0];
  for (const entry of entries) {
    batch.push(entry);
    bytes += entry.size;
    if (bytes < BATCH_BYTES) continue;
    yield batch;
    [batch, bytes] = [[], 0];
  }
  yield batch;
}

export function writeUnder(folder: string, path: string, content: string | Buffer, mode = 0o755): void {
  try {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content, { mode });
  } catch (error) {
    throw new CannotRun(noScratch(error).message);
  }
}

/** Every committed file, with `replaced` in place of some. A link is kept only if it stays inside. */
export async function copyAll(
  snapshot: Snapshot,
  folder: string,
  replaced: ReadonlyMap<string, Buffer>,
): Promise<void> {
  const entries = [...snapshot.entries.values()].filter(({ path }) => !UNSAFE.test(path));
  const { treeBytes, treeFiles } = ANALYSIS_LIMITS;
  if (entries.length > treeFiles || entries.reduce((sum, { size }) => sum + size, 0) > treeBytes)
    throw new CannotRun(
      `The repository has more than ${treeBytes / 1e9} GB or ${treeFiles.toLocaleString("en")} files.`,
    );
  // `here()` looks for it.
  mkdirSync(join(folder, ".git"), { recursive: true });
  for (const batch of batchesOf(entries.filter(({ type }) => type === "file"))) {
    for (const [at, content] of (await snapshot.read(batch, "once")).entries()) {
      const { path } = batch[at] as Entry;
      if (content instanceof Error) continue;
      writeUnder(folder, path, replaced.get(path) ?? content);
      const time = holdsCode(path) ? WRITTEN_AT.code : WRITTEN_AT.data;
      utimesSync(join(folder, path), time, time);
    }
  }
  const links = entries.filter(({ type, blob }) => type === "symlink" && blob);
  const isBehindLink = (path: string): boolean => links.some((link) => path.startsWith(`${link.path}/`));
  for (const [at, content] of (await snapshot.read(links, "once")).entries()) {
    const [{ path }, written] = [links[at] as Entry, String(content)];
    const target = posix.join(posix.dirname(path), written);
    const isThere =
      !posix.isAbsolute(written) && !UNSAFE.test(target) && lstatSync(join(folder, target), { throwIfNoEntry: false });
    if (
      !isThere ||
      isThere.isSymbolicLink() ||
      isBehindLink(path) ||
      isBehindLink(target) ||
      lstatSync(join(folder, path), { throwIfNoEntry: false })
    )
      continue;
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    symlinkSync(posix.relative(posix.dirname(path), target), join(folder, path));
  }
}

/** The regular files under a folder. A `stamp` differs after any write. Links are not followed. */
export function filesUnder(
  folder: string,
  inside = "",
  into = new Map<string, { size: number; stamp: string }>(),
): typeof into {
  try {
    if (!lstatSync(join(folder, inside)).isDirectory()) return into;
    for (const item of readdirSync(join(folder, inside), { withFileTypes: true })) {
      const path = posix.join(inside, item.name);
      const stats = item.isFile() ? lstatSync(join(folder, path), { throwIfNoEntry: false }) : undefined;
      if (stats) into.set(path, { size: stats.size, stamp: `${stats.ino} ${stats.size} ${stats.mtimeMs}` });
      else if (item.isDirectory()) filesUnder(folder, path, into);
    }
  } catch {
    // The analysis has closed it, or is removing it.
  }
  return into;
}

const openLeft = (path: string): Promise<FileHandle | undefined> =>
  open(path, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK).catch(() => undefined);

/** Of all that these files hold, however much that is. */
export async function digestOf(paths: string[]): Promise<Buffer> {
  const hash = createHash("sha1");
  for (const path of paths) {
    const file = await openLeft(path);
    try {
      if (file && (await file.stat()).isFile())
        for await (const part of file.createReadStream({ autoClose: false })) hash.update(part);
    } finally {
      await file?.close();
    }
  }
  return hash.digest();
}

/** At most so many bytes of a regular file, and none of anything else. */
export async function readLeft(path: string, mostBytes: number): Promise<Buffer> {
  const file = await openLeft(path);
  try {
    const stats = await file?.stat();
    const content = Buffer.alloc(stats?.isFile() ? Math.min(stats.size, mostBytes) : 0);
    if (content.length > 0) await file?.read(content, 0, content.length, 0);
    return content;
  } finally {
    await file?.close();
  }
}
