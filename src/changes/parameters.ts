import { posix } from "node:path";
import { parse as parseToml } from "smol-toml";
import { parse as parseYaml } from "yaml";
import { isCredential, MASK, suspicionOf } from "../credentials/names.js";
import { credentialsInText, maskedAt } from "../credentials/text.js";
import { readText } from "../git/snapshot.js";
import { languages } from "../languages/index.js";
import type { Language, ParsedFile, Unit } from "../languages/language.js";
import { sourceOf } from "../languages/source.js";
import { syntax } from "../languages/syntax.js";
import { groupBy } from "../sets.js";
import type { Fact } from "./facts/fact.js";
import { contrast } from "./facts/quote.js";
import type { ChangedLines } from "./lines.js";
import type { Match } from "./match.js";
import type { Scene } from "./scene.js";

// The settings in a YAML, TOML or JSON file, or in a document's header. Each top-level key is a unit.

/** Both versions of such a file. A header has the lines of its document, with those outside `params` blank. */
export interface Settings {
  path: string;
  texts: [before: string, after: string];
  language?: Language;
}

export interface SettingChange {
  match: Match;
  facts: Fact[];
  changedLines: ChangedLines;
}

/** A file with more is data, whose values must not be quoted. */
const MOST = { bytes: 100_000, values: 1000 };
const NAMED_SO = /param|config|setting|option|hyper|(^|[^a-z])(conf|cfg)([^a-z]|$)/i;
const OF_A_TOOL =
  /(^|\/)(pyproject\.toml|environment[^/]*\.ya?ml|package(-lock)?\.json|[jt]sconfig[^/]*\.json|_(config|pkgdown|quarto|targets)\.ya?ml)$|(^|\/)\.[^/]+\//;

/** The changed files of parameters that code reads, or that say by their names what they are. */
export async function settingsIn(
  paths: string[],
  { snapshots, head }: Pick<Scene, "snapshots" | "head">,
): Promise<Settings[]> {
  const found: Settings[] = [];
  for (const path of paths.filter(
    (one) => /\.(ya?ml|toml|json)$/i.test(one) && !OF_A_TOOL.test(one) && !head.isTest(one),
  )) {
    const isSmall = Object.values(snapshots).every(
      ({ entries }) => (entries.get(path)?.size ?? MOST.bytes) < MOST.bytes && !entries.get(path)?.absent,
    );
    const readers = isSmall ? head.naming(posix.basename(path)).filter((other) => !head.isTest(other)) : [];
    // JSON holds records as often as settings.
    if (!isSmall || !(NAMED_SO.test(path) || (readers.length > 0 && !/\.json$/i.test(path)))) continue;
    const [before, after] = [await readText(snapshots.base, path), await readText(snapshots.head, path)];
    if (before !== undefined && after !== undefined)
      found.push({ path, texts: [before, after], language: readers.flatMap(head.filesAt)[0]?.language });
  }
  return found;
}

const isMapping = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value) && !(value instanceof Date);

/** Each value as text, by its key. Undefined if the text is no mapping of settings. */
function valuesIn(path: string, text: string): Map<string, string> | undefined {
  const values = new Map<string, string>();
  function visit(value: unknown, key: string[]): void {
    if (values.size > MOST.values) return;
    if (isMapping(value)) for (const [name, inner] of Object.entries(value)) visit(inner, [...key, name]);
    else values.set(JSON.stringify(key), JSON.stringify(value) ?? "null");
  }
  try {
    const root: unknown = /\.toml$/i.test(path) ? parseToml(text) : parseYaml(text, { logLevel: "error" });
    if (!isMapping(root) && root !== null) return undefined;
    visit(root ?? {}, []);
  } catch {
    return undefined;
  }
  return values.size > MOST.values ? undefined : values;
}

function shown(key: string[], value: string | undefined): string {
  if (value === undefined) return "";
  const data: unknown = JSON.parse(value);
  const items = [data].flat();
  if (items.some((item) => typeof item === "object" && item !== null)) return `a list of ${items.length}`;
  if (key.some((name) => items.some((item) => isCredential(suspicionOf(name), String(item))))) return MASK;
  const text = Array.isArray(data) ? `[${data.map((item) => JSON.stringify(item)).join(", ")}]` : value;
  return maskedAt(text, credentialsInText(text));
}

function lineOf(key: string[], lines: string[]): number | undefined {
  let at = 0;
  for (const name of key) {
    const spelt = new RegExp(`(^|[\\s"'{,.[])${name.replace(/\W/g, "\\$&")}["']?\\s*[:=.\\]]`);
    const found = lines.findIndex((line, index) => index >= at && !/^\s*#/.test(line) && spelt.test(line));
    if (found < 0) return undefined;
    at = found;
  }
  return at + 1;
}

/** Undefined if either version cannot be read as settings. */
export function settingChanges({
  path,
  texts,
  language = languages[0] as Language,
}: Settings): SettingChange[] | undefined {
  const [olds, news] = texts.map((text) => valuesIn(path, text));
  if (!olds || !news) return undefined;
  const files = texts.map((text): ParsedFile => {
    const source = sourceOf(maskedAt(text, credentialsInText(text)).split(/\r\n?|\n/));
    return { path, language, source, chunks: [], imports: new Map(), units: [], interludes: [], hasParameters: false };
  });
  const isHeader = !/\.(ya?ml|toml|json)$/i.test(path);
  const changed = [...new Set([...olds.keys(), ...news.keys()])]
    .filter((key) => olds.get(key) !== news.get(key))
    .map((key) => JSON.parse(key) as string[]);
  return [...groupBy(changed, (key) => key.slice(0, isHeader ? 2 : 1).join("$"))].map(([name, keys]) => {
    const sides = [olds, news].map((values, at) => {
      const file = files[at] as ParsedFile;
      const own = keys.filter((key) => values.has(JSON.stringify(key)));
      const lines = [...new Set(own.flatMap((key) => lineOf(key, file.source.lines) ?? []))].sort((a, b) => a - b);
      const [startLine = lineOf(keys[0]?.slice(0, 1) ?? [], file.source.lines) ?? 1] = lines;
      const endLine = lines.at(-1) ?? startLine;
      const said = own.map((key) =>
        syntax("string", { start: 0, end: 0 }, `${key.join(".")} ${shown(key, values.get(JSON.stringify(key)))}`),
      );
      const chunk = { language, form: "parameters", startLine, endLine, runs: true } as const;
      const unit: Unit = {
        id: `${path}::key ${name}`,
        file,
        chunk,
        name,
        variant: "",
        form: "statements",
        owner: undefined,
        startLine,
        endLine,
        lines,
        syntax: syntax("block", { start: 0, end: 0 }, "", said),
        documentation: "",
        isNamed: true,
      };
      return { unit, lines };
    }) as [{ unit: Unit; lines: number[] }, { unit: Unit; lines: number[] }];
    const facts = keys.map((key): Fact => {
      // In a header, a parameter may be a mapping with its `value` and a label.
      const subject = isHeader ? key.filter((part, at) => at < 2 || part !== "value").join("$") : key.join(".");
      const [before, after] = contrast([
        shown(key, olds.get(JSON.stringify(key))),
        shown(key, news.get(JSON.stringify(key))),
      ]);
      return {
        type: "transition",
        role: "setting",
        subject,
        before: { code: before || null },
        after: { code: after || null },
      };
    });
    const [{ unit: before, lines: base }, { unit: after, lines: head }] = sides;
    return {
      match: {
        id: after.id,
        status: "modified",
        before,
        after,
        unit: after,
        keys: isHeader ? keys.map((key) => key.slice(0, 2)) : keys,
      },
      facts,
      changedLines: { base, head },
    };
  });
}
