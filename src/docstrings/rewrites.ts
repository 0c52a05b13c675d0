import { lstat, readFile, realpath, rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { replaceFiles } from "../disk/replace.js";
import type { Entry, Snapshot } from "../git/snapshot.js";
import type { Rewrite } from "./report.js";

/** The snapshot as it would be with these files changed. */
export function withRewrites(snapshot: Snapshot, rewrites: Rewrite[]): Snapshot {
  const entries = new Map(snapshot.entries);
  const contents = new Map(rewrites.map(({ path, after }) => [path, after]));
  for (const [path, content] of contents) {
    if (content) entries.set(path, { path, type: "file", size: content.length });
    else entries.delete(path);
  }
  async function read(wanted: Entry[]): Promise<(Buffer | Error)[]> {
    const others = await snapshot.read(wanted.filter(({ path }) => !contents.has(path)));
    return wanted.map(({ path }) => contents.get(path) ?? others.shift() ?? new Error("it was deleted"));
  }
  return { entries, read };
}

async function nearestFolder(path: string): Promise<string> {
  const folder = dirname(path);
  return (await lstat(folder).catch(() => undefined)) ? folder : nearestFolder(folder);
}

/** Replaces the file in one step, and keeps its mode and owner. */
export async function applyRewrite(root: string, { path, before, after }: Rewrite): Promise<void> {
  const full = join(await realpath(root), path);
  const folder = await nearestFolder(full);
  const stats = await lstat(full).catch(() => undefined);
  if ((await realpath(folder)) !== folder || (stats && !stats.isFile())) throw new Error("it is not a regular file");
  // A model can take many minutes, and people go on working.
  const isAsRead = stats ? before?.equals(await readFile(full)) : !before;
  if (!isAsRead) throw new Error("it changed while codegloss was working");
  if (!after) return rm(full);
  await replaceFiles([{ path: full, content: after }]);
}
