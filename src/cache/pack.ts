import { z } from "zod";
import { buildDigest } from "./build.js";
import type { Cache } from "./store.js";

/** Many small results in one entry of the cache, since opening a file for each would cost more than making it. */
export interface Pack {
  keys(): string[];
  get(key: string): string | undefined;
  set(key: string, value: string): void;
  save(): Promise<void>;
}

/** Each key is followed by its value, the last used first. */
const storedSchema = z.array(z.string());

/** In characters, beside what this run used: room for the files of other branches. */
const MOST_UNUSED = 4_000_000;
/** Writing a large pack again costs more than making a few of its results again. */
const WORTH_SAVING = 0.02;

/** A pack belongs to one build. Without a cache, it lasts for this run. */
export async function openPack(cache: Cache | undefined, kind: string): Promise<Pack> {
  const stored = (await cache?.get(kind, buildDigest(), storedSchema)) ?? [];
  const unused = new Map<string, string>();
  const used = new Map<string, string>();
  let [size, added] = [0, 0];
  for (let at = 0; at + 1 < stored.length; at += 2) {
    const [key = "", value = ""] = stored.slice(at, at + 2);
    unused.set(key, value);
    size += key.length + value.length;
  }
  function use(key: string, value: string | undefined): string | undefined {
    if (value !== undefined) used.set(key, value);
    unused.delete(key);
    return value;
  }
  return {
    keys: () => [...used.keys(), ...unused.keys()],
    get: (key) => used.get(key) ?? use(key, unused.get(key)),
    set(key, value) {
      use(key, value);
      added += key.length + value.length;
    },
    async save() {
      if (added <= size * WORTH_SAVING) return;
      [size, added] = [size + added, 0];
      let room = MOST_UNUSED;
      const kept = [...unused].filter(([key, value]) => {
        room -= key.length + value.length;
        return room >= 0;
      });
      await cache?.set(kind, buildDigest(), [...used, ...kept].flat());
    },
  };
}
