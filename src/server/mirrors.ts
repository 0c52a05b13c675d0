import { readdir, rm, stat, utimes } from "node:fs/promises";
import { join } from "node:path";
import type { Logger } from "pino";
import { gitOrNull } from "../git/run.js";

export interface Mirrors {
  /** Keeps a mirror until the returned function is called, which then brings the folder under its cap. */
  use(path: string): () => Promise<void>;
  bytes(): number;
}

/** Removes the mirrors that were used longest ago. One is only a copy, so the next job fetches it again. */
export function cappedMirrors(folder: string, capBytes: number, log: Logger): Mirrors {
  const inUse: string[] = [];
  const sizes = new Map<string, number>();
  const bytes = (): number => [...sizes.values()].reduce((sum, size) => sum + size, 0);
  let trimming = Promise.resolve();

  async function trim(used: string): Promise<void> {
    await utimes(used, new Date(), new Date()).catch(() => {});
    sizes.delete(used);
    const names = await readdir(folder).catch(() => []);
    const paths = names.filter((name) => name.endsWith(".git")).map((name) => join(folder, name));
    for (const path of paths) if (!sizes.has(path)) sizes.set(path, await sizeOf(path));
    if (bytes() <= capBytes) return;

    const dated = await Promise.all(paths.map(async (path) => ({ path, time: (await stat(path)).mtimeMs })));
    for (const { path } of dated.sort((a, b) => a.time - b.time)) {
      if (bytes() <= capBytes || inUse.includes(path)) continue;
      await rm(path, { recursive: true, force: true });
      sizes.delete(path);
      log.info({ mirror: path }, "Removed a mirror to stay under CODEGLOSS_MIRRORS_MB.");
    }
  }

  return {
    bytes,
    use(path) {
      inUse.push(path);
      return () => {
        inUse.splice(inUse.indexOf(path), 1);
        trimming = trimming
          .then(() => trim(path))
          .catch((error) => log.warn(`No mirror was removed: ${error.message}`));
        return trimming;
      };
    },
  };
}

async function sizeOf(mirror: string): Promise<number> {
  const counts = (await gitOrNull(mirror, ["--git-dir=.", "count-objects", "--verbose"])) ?? "";
  return [...counts.matchAll(/^size[\w-]*: (\d+)/gm)].reduce((sum, [, kibibytes]) => sum + 1024 * Number(kibibytes), 0);
}
