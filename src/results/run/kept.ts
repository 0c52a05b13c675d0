import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import { z } from "zod";
import { buildDigest } from "../../cache/build.js";
import type { Cache } from "../../cache/store.js";
import type { Snapshot } from "../../git/snapshot.js";
import { packagePath } from "../../package-files.js";
import { digest } from "../../text.js";
import { filesUnder, writeUnder } from "./copy.js";
import { commandsFor, type RunOptions, runAnalysis } from "./index.js";
import { type Run, runSchema } from "./records.js";
import type { Machine } from "./shell.js";

// Runs are cached by all that they depend on, so that a later push runs only its head.

const keptSchema = z.object({
  version: z.literal(1),
  run: runSchema,
  files: z.record(z.string().regex(/^\w+$/), z.string()),
});
const MOST_BYTES = 50_000_000;
const DAY = 24 * 3600;
/** Data that is newer than the clock could be filtered out. */
const CLOCK_KEPT_DAYS = 7;

/** Undefined for a working tree with edits. */
function contentKeyOf({ entries }: Snapshot): string | undefined {
  const all = [...entries.values()];
  return all.every(({ blob }) => blob) ? digest(all.map(({ path, blob }) => `${blob} ${path}`).join("\0")) : undefined;
}

/** Noon today, or the moment that this base was run at a few days ago. */
export async function momentFor(base: Snapshot, cache: Cache): Promise<number> {
  const today = Math.floor(Date.now() / 1000 / DAY) * DAY + DAY / 2;
  const key = contentKeyOf(base) ?? "";
  const earlier = await cache.get(
    "moments",
    key,
    z
      .number()
      .max(today)
      .min(today - CLOCK_KEPT_DAYS * DAY),
  );
  if (earlier === undefined) await cache.set("moments", key, today);
  return earlier ?? today;
}

/** Installing a package touches the folder that holds it. */
function stateOf({ interpreters }: Machine): unknown {
  const touchedAt = (path: string): number | undefined => statSync(path, { throwIfNoEntry: false })?.mtimeMs;
  const packageFolders = (path: string): string[] =>
    /\/lib$/.test(path) && touchedAt(path)
      ? readdirSync(path).flatMap((name) => (/^python/.test(name) ? join(path, name, "site-packages") : []))
      : [];
  return [...interpreters.values()].map((one) =>
    "program" in one
      ? [one.program, one.version, [...one.files, ...one.files.flatMap(packageFolders)].map(touchedAt)]
      : null,
  );
}

/** `attempt` tells a second run of the same code from the first. */
export async function keptRun(snapshot: Snapshot, options: RunOptions, cache: Cache, attempt = 1): Promise<Run> {
  const { machine, steps, folder } = options;
  const content = contentKeyOf(snapshot);
  // The operator's data may change unseen, and must not be copied.
  if (!content || machine.data.length > 0) return runAnalysis(snapshot, options);
  const harness = [...filesUnder(packagePath("harness", "analysis"))]
    .map(([path, { size }]) => `${path} ${size}`)
    .sort();
  const key = JSON.stringify([
    buildDigest(),
    harness,
    content,
    commandsFor(steps, snapshot),
    machine.moment,
    machine.locale,
    stateOf(machine),
    attempt,
  ]);
  const store = join(folder, "store");
  const kept = await cache.get("runs", key, keptSchema);
  try {
    if (kept?.run.observations.every((one) => one.kind !== "file" || one.digest in kept.files)) {
      for (const [name, packed] of Object.entries(kept.files))
        writeUnder(store, name, gunzipSync(Buffer.from(packed, "base64"), { maxOutputLength: MOST_BYTES }), 0o600);
      return kept.run;
    }
  } catch {
    // A damaged entry is a miss.
  }
  const run = await runAnalysis(snapshot, options);
  const written = run.observations.filter((one) => one.kind === "file");
  if (run.failures.every(({ limit }) => !limit) && written.reduce((sum, { size }) => sum + size, 0) <= MOST_BYTES) {
    const files = written.map((one) => [
      one.digest,
      gzipSync(readFileSync(join(store, one.digest)), { level: 1 }).toString("base64"),
    ]);
    await cache.set("runs", key, { version: 1, run, files: Object.fromEntries(files) });
  }
  return run;
}
