import { appendFileSync, statSync } from "node:fs";
import { lstat, readdir, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";

/** A small file still takes a block. */
const BLOCK_BYTES = 4096;
/** What is left after pruning, so that it is not needed again at once. */
const LEFT_SHARE = 0.8;
/** A count of what was written since the folder was last measured: one byte for each block. */
const TALLY = "written";

/**
 * Notes that so many bytes were written under `folder`, and removes the entries that were used longest ago if it has
 * passed its cap. Measuring takes a pass over all of them, so it is done once for each tenth of the cap that is written.
 */
export async function keepUnder(folder: string, mostBytes: number, written: number): Promise<void> {
  const tally = join(folder, TALLY);
  appendFileSync(tally, ".".repeat(Math.ceil(written / BLOCK_BYTES)));
  if (statSync(tally).size * BLOCK_BYTES < mostBytes / 10) return;
  await writeFile(tally, "");

  const entries: { path: string; bytes: number; used: number }[] = [];
  for (const name of await readdir(folder, { recursive: true })) {
    const path = join(folder, name);
    const stats = name.endsWith(".json") ? await lstat(path).catch(() => undefined) : undefined;
    if (stats) entries.push({ path, bytes: Math.ceil(stats.size / BLOCK_BYTES) * BLOCK_BYTES, used: stats.mtimeMs });
  }
  let total = entries.reduce((sum, { bytes }) => sum + bytes, 0);
  if (total <= mostBytes * 0.9) return;
  for (const { path, bytes } of entries.sort((a, b) => a.used - b.used)) {
    if (total <= mostBytes * LEFT_SHARE) return;
    await rm(path, { force: true });
    total -= bytes;
  }
}
