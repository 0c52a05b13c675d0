import { mkdir, readFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import envPaths from "env-paths";
import type { ZodType } from "zod";
import { replaceFiles } from "../disk/replace.js";
import { digest } from "../text.js";

const FORMAT = "v1";

/** Results by content. Anything in it can be made again, so a damaged entry or a failed write is only a miss. */
export interface Cache {
  get<T>(kind: string, key: string, schema: ZodType<T>): Promise<T | undefined>;
  set(kind: string, key: string, value: unknown): Promise<void>;
}

export function defaultCacheRoot(): string {
  return envPaths("codegloss", { suffix: "" }).cache;
}

export function openCache(options: { root: string; repository: string; readOnly?: boolean }): Cache {
  const folder = join(options.root, "results", FORMAT, digest(options.repository));
  const pathOf = (kind: string, key: string): string => join(folder, kind, `${digest(key)}.json`);
  return {
    async get(kind, key, schema) {
      try {
        return schema.parse(JSON.parse(await readFile(pathOf(kind, key), "utf8")));
      } catch {
        return undefined;
      }
    },
    async set(kind, key, value) {
      if (options.readOnly) return;
      const path = pathOf(kind, key);
      await mkdir(dirname(path), { recursive: true, mode: 0o700 })
        .then(() => replaceFiles([{ path, content: JSON.stringify(value) }], { flush: false }))
        .catch(() => {});
    },
  };
}
