import { mkdir, readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { lock } from "proper-lockfile";
import { digest } from "../text.js";

/** A killed run's lock lapses after this long. A live run renews its own, unless parsing keeps it busy. */
const LOCK_MILLISECONDS = 15_000;

/**
 * Lends the folder of the run that `key` describes. It outlasts a failure, so that the same run can go on, but not a
 * success or another run of the same `owner`.
 */
export async function inWorkspace<T>(
  root: string,
  { owner, key }: { owner: string; key: unknown },
  work: (folder: string) => Promise<T>,
): Promise<T> {
  const runs = join(root, "runs", digest(owner));
  const name = digest(JSON.stringify(key));
  await mkdir(runs, { recursive: true, mode: 0o700 });
  const retries = { retries: LOCK_MILLISECONDS / 1000 + 2, factor: 1, minTimeout: 1000 };
  const release = await lock(runs, { stale: LOCK_MILLISECONDS, retries, onCompromised: () => {} }).catch((error) => {
    throw error.code === "ELOCKED" ? new Error(`Another run is tuning "${owner}". Wait for it, or stop it.`) : error;
  });
  try {
    for (const other of await readdir(runs)) if (other !== name) await rm(join(runs, other), { recursive: true });
    const folder = join(runs, name);
    await mkdir(folder, { recursive: true });
    const result = await work(folder);
    await rm(folder, { recursive: true });
    return result;
  } finally {
    await release().catch(() => {});
  }
}
