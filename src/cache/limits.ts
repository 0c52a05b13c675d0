import { z } from "zod";
import { UsageError } from "../errors.js";

export interface DiskLimits {
  /** For the answers and results of all repositories. */
  cacheBytes: number;
  mirrorBytes: number;
}

const megabytes = z.coerce.number().min(0).max(1e9);

export function diskLimitsFrom(env: Record<string, string | undefined>): DiskLimits {
  const bytesOf = (name: string, fallback: number): number => {
    const { data } = megabytes.safeParse(env[name]?.trim() || fallback);
    if (data === undefined) throw new UsageError(`${name} must be a number from 0 to 1000000000.`);
    return data * 1e6;
  };
  return { cacheBytes: bytesOf("CODEGLOSS_CACHE_MB", 1000), mirrorBytes: bytesOf("CODEGLOSS_MIRRORS_MB", 20_000) };
}
