import { parse } from "yaml";
import type { z } from "zod";
import { messageOf, UsageError } from "../errors.js";
import { commitSnapshot, readText, type Snapshot } from "../git/snapshot.js";
import { type Config, configSchema, defaultConfig } from "./schema.js";

export const CONFIG_FILE = ".codegloss.yml";
const MOST_BYTES = 64_000;
/** As in `shots.weights.value`. An alias can make a table hold itself. */
const DEEPEST_KEY = 3;

/** Its message holds nothing of the operator's, so it may be posted. */
export class BadConfig extends UsageError {}

export function parseConfig(text: string): Config {
  let data: unknown;
  try {
    // Text pasted from a web page has no-break spaces, which YAML would read as part of a key or a pattern.
    data = parse(text.replace(/\r\n?/g, "\n").replace(/\p{Zs}/gu, " "), { logLevel: "error" });
  } catch (error) {
    throw new BadConfig(`${CONFIG_FILE} is not valid YAML: ${messageOf(error).split("\n")[0]?.replace(/:$/, ".")}`);
  }
  const result = configSchema.safeParse(withoutEmptyKeys(data ?? {}));
  if (result.success) return result.data;
  const problems = result.error.issues.flatMap((issue) => problemsIn(issue));
  throw new BadConfig(`${CONFIG_FILE}: ${problems.slice(0, 3).join("; ")}. The keys are in docs/configuration.md.`);
}

/** Where a key takes `true` or a table, zod says only "Invalid input". The cause is in the table's own issues. */
function problemsIn(issue: z.core.$ZodIssue, above: PropertyKey[] = []): string[] {
  const path = [...above, ...issue.path];
  const inner = issue.code === "invalid_union" ? (issue.errors.at(-1) ?? []) : [];
  const causes = inner.filter((cause) => cause.path.length > 0 || cause.code !== "invalid_type");
  if (causes.length > 0) return causes.flatMap((cause) => problemsIn(cause, path));
  return [[path.join("."), issue.message].filter(Boolean).join(": ")];
}

/** A key whose entries are all commented out reads as null, and means the default. */
function withoutEmptyKeys(data: unknown, depth = 1): unknown {
  if (typeof data !== "object" || data === null || Array.isArray(data) || depth > DEEPEST_KEY) return data;
  return Object.fromEntries(
    Object.entries(data).flatMap(([key, value]) => (value === null ? [] : [[key, withoutEmptyKeys(value, depth + 1)]])),
  );
}

export async function loadConfig(snapshot: Snapshot): Promise<Config> {
  const entry = snapshot.entries.get(CONFIG_FILE);
  if (!entry) {
    const misnamed = [...snapshot.entries.keys()].find((path) => /^\.codegloss\.ya?ml$/i.test(path));
    if (misnamed) throw new BadConfig(`${misnamed} is not read. Rename it to ${CONFIG_FILE}.`);
    return defaultConfig;
  }
  const text = entry.size <= MOST_BYTES ? await readText(snapshot, CONFIG_FILE) : undefined;
  if (text === undefined || text.includes("\0")) {
    throw new BadConfig(`${CONFIG_FILE} must be a regular UTF-8 file of at most ${MOST_BYTES / 1000} kB.`);
  }
  return parseConfig(text);
}

export async function loadConfigAt(repo: string, commit: string): Promise<Config> {
  return loadConfig(await commitSnapshot(repo, commit));
}
