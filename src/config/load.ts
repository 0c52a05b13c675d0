import { parse } from "yaml";
import { messageOf, UsageError } from "../errors.js";
import { commitSnapshot, readText, type Snapshot } from "../git/snapshot.js";
import { type Config, configSchema, defaultConfig } from "./schema.js";

export const CONFIG_FILE = ".codegloss.yml";
const MOST_BYTES = 64_000;

/** Its message holds nothing of the operator's, so it may be posted. */
export class BadConfig extends UsageError {}

export function parseConfig(text: string): Config {
  let data: unknown;
  try {
    data = parse(text.replace(/\r\n?/g, "\n"), { logLevel: "error" });
  } catch (error) {
    throw new BadConfig(`${CONFIG_FILE} is not valid YAML: ${messageOf(error).split("\n")[0]?.replace(/:$/, ".")}`);
  }
  const result = configSchema.safeParse(withoutEmptyKeys(data ?? {}));
  if (result.success) return result.data;
  const problems = result.error.issues.map(({ path, message }) => [path.join("."), message].filter(Boolean).join(": "));
  throw new BadConfig(`${CONFIG_FILE}: ${problems.slice(0, 3).join("; ")}. The keys are in docs/configuration.md.`);
}

/** A key whose entries are all commented out reads as null, and means the default. */
function withoutEmptyKeys(data: unknown): unknown {
  if (typeof data !== "object" || data === null || Array.isArray(data)) return data;
  return Object.fromEntries(Object.entries(data).filter(([, value]) => value !== null));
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
