import { mkdir, readdir, rm, stat, utimes, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { holdsTransients, transientIn } from "../disk/transient.js";
import { messageOf } from "../errors.js";
import type { Note } from "../forges/forge.js";
import { gitOrNull } from "../git/run.js";

export interface Mirrors {
  /** Brings the folder under its cap, after a job that used this mirror. */
  trim(used: string): Promise<void>;
  bytes(): number;
}

/** Keeps any process from removing the mirror while `work` runs. */
export async function usingMirror<T>(mirror: string, work: () => Promise<T>): Promise<T> {
  await mkdir(mirror, { recursive: true, mode: 0o700 });
  const mark = transientIn(mirror);
  await writeFile(mark.path, "");
  return work().finally(mark.remove);
}

/** Removes the mirrors that were used longest ago. One is only a copy, so the next job fetches it again. */
export function cappedMirrors(folder: string, capBytes: number, note: Note): Mirrors {
  const sizes = new Map<string, number>();
  const bytes = (): number => [...sizes.values()].reduce((sum, size) => sum + size, 0);
  let trimming = Promise.resolve();

  async function trim(used: string): Promise<void> {
    await utimes(used, new Date(), new Date()).catch(() => {});
    const names = await readdir(folder).catch(() => []);
    const paths = names.filter((name) => name.endsWith(".git")).map((name) => join(folder, name));
    for (const path of sizes.keys()) if (path === used || !paths.includes(path)) sizes.delete(path);
    for (const path of paths) if (!sizes.has(path)) sizes.set(path, await sizeOf(path));
    if (bytes() <= capBytes) return;

    const dated = await Promise.all(paths.map(async (path) => ({ path, time: (await stat(path)).mtimeMs })));
    for (const { path } of dated.sort((a, b) => a.time - b.time)) {
      if (bytes() <= capBytes || holdsTransients(path)) continue;
      await rm(path, { recursive: true, force: true });
      sizes.delete(path);
      note(`Removed the mirror ${path} to stay under CODEGLOSS_MIRRORS_MB.`);
    }
  }

  return {
    bytes,
    trim(used) {
      trimming = trimming.then(() => trim(used)).catch((error) => note(`No mirror was removed: ${messageOf(error)}`));
      return trimming;
    },
  };
}

async function sizeOf(mirror: string): Promise<number> {
  const counts = (await gitOrNull(mirror, ["--git-dir=.", "count-objects", "--verbose"])) ?? "";
  return [...counts.matchAll(/^size[\w-]*: (\d+)/gm)].reduce((sum, [, kibibytes]) => sum + 1024 * Number(kibibytes), 0);
}
