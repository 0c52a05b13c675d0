import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir, readdir, rename, rm, stat } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { lock } from "proper-lockfile";
import { transientIn } from "../../disk/transient.js";
import type { Progress } from "../../progress.js";
import { ModelUnavailable } from "../model.js";
import type { ModelSettings } from "../settings.js";
import type { EmbeddedSpec } from "../spec.js";
import { convert } from "./convert.js";
import { type Converted, FORMAT, MANIFEST_FILE, readConverted } from "./converted.js";
import { folderSource } from "./folder.js";
import { hubSource, pinOf } from "./hub.js";
import { UnusableModel } from "./source.js";

/** A killed run's lock lapses after this long. A live run renews its own. */
const LOCK_MILLISECONDS = 15_000;

/** Without a folder's parents, since it is posted. */
export function nameOf(spec: EmbeddedSpec): string {
  return spec.kind === "hub" ? spec.repository : basename(spec.path);
}

/** Where the converted model is, or will be. In the cache, the parent folder holds nothing but its versions. */
export async function placeOf(spec: EmbeddedSpec, settings: ModelSettings): Promise<string> {
  const root = join(settings.modelsDir, `v${FORMAT}`);
  if (spec.kind === "hub") return join(root, spec.repository.replace("/", "--"), pinOf(spec.repository).revision);
  if (existsSync(join(spec.path, MANIFEST_FILE))) return spec.path;
  if (!existsSync(join(spec.path, "config.json"))) throw new UnusableModel("it is not a folder with a config.json");
  const files = (await readdir(spec.path)).filter((file) => /\.(json|jinja|safetensors)$/.test(file)).sort();
  const stats = await Promise.all(files.map((file) => stat(join(spec.path, file))));
  const state = stats.map(({ size, mtimeMs }, at) => [files[at], size, mtimeMs]);
  return join(root, `${nameOf(spec)}-${fingerprint(spec.path)}`, fingerprint(state));
}

function fingerprint(value: unknown): string {
  return createHash("sha256").update(JSON.stringify(value)).digest("hex").slice(0, 12);
}

/** Converts the model unless that has been done. Only then is the hub asked for anything. */
export async function ensureConverted(
  spec: EmbeddedSpec,
  settings: ModelSettings,
  progress?: Progress,
): Promise<Converted> {
  const place = await placeOf(spec, settings);
  const ready = await readConverted(place);
  if (ready) return ready;
  assertObtainable(spec, place, settings);

  const onWait = (done: number): void =>
    progress?.({ task: `Waiting for another run to convert ${nameOf(spec)}`, done, total: 1 });
  await publish(place, onWait, async (staging) => {
    if (spec.kind === "folder") return convert(nameOf(spec), folderSource(spec.path), staging, progress);
    const source = hubSource(spec.repository, settings);
    await convert(nameOf(spec), source, staging, progress).finally(source.close);
  });
  const converted = await readConverted(place);
  if (!converted) throw new ModelUnavailable(`${nameOf(spec)} left the cache while it was opened. Try again.`);
  return converted;
}

/** For a model that `place` does not hold yet. */
export function assertObtainable(spec: EmbeddedSpec, place: string, settings: ModelSettings): void {
  if (spec.kind === "folder" && place === spec.path) {
    throw new UnusableModel("it is incomplete, or was converted by another version of codegloss");
  }
  if (spec.kind === "hub" && settings.hubOffline) {
    throw new ModelUnavailable(
      `${spec.repository} is not in the cache. Unset HF_HUB_OFFLINE, or use embedded:./FOLDER.`,
    );
  }
}

/** The rename makes the folder appear whole or not at all. The lock only saves a second run the same download. */
async function publish(
  place: string,
  onWait: (done: number) => void,
  fill: (staging: string) => Promise<void>,
): Promise<void> {
  const versions = dirname(place);
  await mkdir(versions, { recursive: true });
  const release = await acquire(versions, onWait);
  const staging = transientIn(versions);
  try {
    if (await readConverted(place)) return;
    // What is here is a killed run's, or an outdated or damaged version.
    for (const entry of await readdir(versions)) await rm(join(versions, entry), { recursive: true, force: true });
    await mkdir(staging.path);
    await fill(staging.path);
    await rename(staging.path, place);
  } finally {
    staging.remove();
    await release().catch(() => {});
  }
}

async function acquire(folder: string, onWait: (done: number) => void): Promise<() => Promise<void>> {
  for (let tries = 0; ; tries++) {
    try {
      // By default, a lock that lapsed while the machine slept ends the process.
      const release = await lock(folder, { stale: LOCK_MILLISECONDS, onCompromised: () => {} });
      if (tries > 0) onWait(1);
      return release;
    } catch (error) {
      if ((error as { code?: string }).code !== "ELOCKED") throw error;
      onWait(0);
      await sleep(250);
    }
  }
}
