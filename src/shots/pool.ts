import { z } from "zod";
import { buildDigest } from "../cache/build.js";
import type { Cache } from "../cache/store.js";
import type { Entry, Snapshot } from "../git/snapshot.js";
import { onlyDeclares } from "../languages/blocks.js";
import { documentOf, holdsCode } from "../languages/document.js";
import { fileLineOf } from "../languages/files.js";
import { languageOf } from "../languages/index.js";
import type { Language, ParsedFile, Unit } from "../languages/language.js";
import { codeOf, hashOf, parseDocument } from "../languages/units.js";
import { readTemplate } from "../package-files.js";
import type { Progress } from "../progress.js";
import type { Classifier } from "../sources/classify.js";
import { readSources } from "../sources/read.js";
import { sentencesOf, shorten } from "../text.js";
import { featuresOf, featuresSchema } from "./features.js";

const documentedSchema = z.object({
  name: z.string(),
  isBlock: z.boolean(),
  startLine: z.int(),
  endLine: z.int(),
  fileLine: z.int().optional(),
  hash: z.string(),
  summary: z.string(),
  code: z.array(z.string()),
  features: featuresSchema,
});

const fileSchema = z.array(documentedSchema);
type Documented = z.infer<typeof documentedSchema>;

/** A documented unit, reduced to what ranking and prompting need. */
export type Shot = Documented & { path: string; starter: boolean };

export type Query = Pick<Shot, "features" | "code" | "hash">;

const LEAST_WORDS = 3;
const MOST_LINES = 30;

export interface PoolOptions {
  cache: Cache;
  progress?: Progress;
}

/** The files that may hold a language's shots: not tests, and not code that is not the team's own. */
export function poolFiles(snapshot: Snapshot, language: Language, classifier: Classifier): Entry[] {
  return [...snapshot.entries.values()].filter(
    ({ path }) =>
      (languageOf(path) ?? language) === language &&
      holdsCode(path) &&
      !classifier.silenced(path) &&
      !classifier.isTest(path),
  );
}

/** Gives the documented code in some of the snapshot's files, and reads each once. One may be `parsed` already. */
export function poolReader(
  snapshot: Snapshot,
  language: Language,
  { cache, progress }: PoolOptions,
): (entries: Entry[], parsed?: ParsedFile) => Promise<Shot[]> {
  const found = new Map<Entry, Shot[]>();
  const keyOf = (entry: Entry): string => `${buildDigest()} ${language.name} ${entry.type} ${entry.blob}`;
  const note = (entry: Entry, documented: Documented[]): void => {
    found.set(
      entry,
      documented.map((shot) => ({ ...shot, path: entry.path, starter: false })),
    );
  };
  const keep = async (entry: Entry, files: ParsedFile[]): Promise<void> => {
    const documented = files.filter((file) => file.language === language).flatMap(documentedIn);
    note(entry, documented);
    if (entry.blob) await cache.set("pool", keyOf(entry), documented);
  };

  return async (entries, parsed) => {
    for (const entry of entries.filter((entry) => !found.has(entry))) {
      const cached = entry.blob && (await cache.get("pool", keyOf(entry), fileSchema));
      if (cached) note(entry, cached);
      else if (entry.path === parsed?.path) await keep(entry, [parsed]);
    }
    const missing = entries.filter((entry) => !found.has(entry));
    let done = 0;
    for await (const reading of readSources(snapshot, missing)) {
      const entry = missing[done++];
      if (!entry) continue;
      progress?.({ task: `Reading documented ${language.title}`, done, total: missing.length });
      if ("files" in reading) await keep(entry, reading.files);
      else note(entry, []);
    }
    return entries.flatMap((entry) => found.get(entry) ?? []);
  };
}

export async function starterPool(language: Language): Promise<Shot[]> {
  const path = `starter/${language.starterFile}`;
  const files = await parseDocument(documentOf(path, readTemplate(path)));
  return files.flatMap(documentedIn).map((shot) => ({ ...shot, path, starter: true }));
}

function documentedIn(file: ParsedFile): Documented[] {
  return file.units.flatMap((unit) => {
    const summary = summaryOf(unit);
    if (unit.form === "class" || onlyDeclares(unit) || summary.split(" ").length < LEAST_WORDS) return [];
    const { name, form, startLine, endLine } = unit;
    return { name, isBlock: form === "statements", startLine, endLine, summary, ...fileLineOf(unit), ...queryOf(unit) };
  });
}

export function queryOf(unit: Unit): Query {
  const lines = codeOf(unit).slice(0, MOST_LINES);
  return { hash: hashOf(unit), code: lines.map((line) => shorten(line, 160)), features: featuresOf(unit) };
}

function summaryOf(unit: Unit): string {
  return shorten(sentencesOf(unit.file.language.summarise(unit.documentation)).slice(0, 2).join(" "), 240);
}
