import { chmod, chown, mkdir, rename, stat, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { type Transient, transientIn } from "./transient.js";

export interface NewContent {
  path: string;
  content: string | Uint8Array;
}

/**
 * Replaces each file in one step, with its mode and owner kept, and only once all are written. Not `write-file-atomic`,
 * which takes a write that a full disk cut short for a whole one.
 */
export async function replaceFiles(files: NewContent[]): Promise<void> {
  const staged = new Map<string, Transient>();
  try {
    for (const { path, content } of files) {
      await mkdir(dirname(path), { recursive: true });
      const old = await stat(path).catch(() => undefined);
      const partial = transientIn(dirname(path));
      staged.set(path, partial);
      await writeFile(partial.path, content, { flag: "wx", mode: old?.mode, flush: true });
      if (!old) continue;
      // Only root may give a file away, and some file systems have neither owners nor modes.
      await chown(partial.path, old.uid, old.gid).catch(() => {});
      await chmod(partial.path, old.mode).catch(() => {});
    }
    for (const [path, partial] of staged) await rename(partial.path, path);
  } finally {
    for (const partial of staged.values()) partial.remove();
  }
}
