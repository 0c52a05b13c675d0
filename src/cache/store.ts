import { existsSync, mkdirSync, readFileSync, utimesSync } from "node:fs";
import { rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import envPaths from "env-paths";
import type { ZodType } from "zod";
import { replaceNow } from "../disk/transient.js";
import { digest } from "../text.js";
import { diskLimitsFrom } from "./limits.js";
import { keepUnder } from "./prune.js";

const FORMAT = "v2";
/** Its entries may hold credentials, so it is removed. */
const UNMASKED_FORMAT = "v1";

/** Results by content. Anything in it can be made again, so a damaged entry or a failed write is only a miss. */
export interface Cache {
  get<T>(kind: string, key: string, schema: ZodType<T>): Promise<T | undefined>;
  set(kind: string, key: string, value: unknown): Promise<void>;
}

export function defaultCacheRoot(): string {
  return envPaths("codegloss", { suffix: "" }).cache;
}

export interface CacheOptions {
  root: string;
  repository: string;
  readOnly?: boolean;
  /** For all repositories under `root`. */
  mostBytes?: number;
}

/** An entry is `[checksum, value]`, so that damage which leaves it well formed is noticed too. */
function sealed(json: string, key: string): string {
  return `["${digest(digest(key) + json)}",${json}]`;
}

function unsealed(entry: string, key: string): string {
  const json = entry.slice(entry.indexOf(",") + 1, -1);
  if (!entry.startsWith(`["${digest(digest(key) + json)}",`)) throw new Error("The entry is damaged.");
  return json;
}

function markUsed(path: string): void {
  try {
    utimesSync(path, new Date(), new Date());
  } catch {
    // Another user's entry can still be read.
  }
}

/** Its entries are many and small, so they are read and written without a trip to Node's threads for each call. */
export function openCache({
  root,
  repository,
  readOnly,
  mostBytes = diskLimitsFrom({}).cacheBytes,
}: CacheOptions): Cache {
  const results = join(root, "results", FORMAT);
  const pathOf = (kind: string, key: string): string => join(results, digest(repository), kind, `${digest(key)}.json`);
  let tidied: Promise<void> | undefined;
  async function write(path: string, content: string): Promise<void> {
    tidied ??= rm(join(root, "results", UNMASKED_FORMAT), { recursive: true, force: true }).catch(() => {});
    await tidied;
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    replaceNow(path, content);
    await keepUnder(results, mostBytes, Buffer.byteLength(content));
  }
  return {
    async get(kind, key, schema) {
      const path = pathOf(kind, key);
      if (!existsSync(path)) return undefined;
      try {
        const value = schema.parse(JSON.parse(unsealed(readFileSync(path, "utf8"), key)));
        if (!readOnly) markUsed(path);
        return value;
      } catch {
        return undefined;
      }
    },
    async set(kind, key, value) {
      if (!readOnly) await write(pathOf(kind, key), sealed(JSON.stringify(value), key)).catch(() => {});
    },
  };
}
