import { z } from "zod";
import type { Cache } from "../cache/store.js";
import type { Entry, Snapshot } from "../git/snapshot.js";
import { onlyDeclares } from "../languages/blocks.js";
import { documentOf, holdsCode } from "../languages/document.js";
import { languageOf } from "../languages/index.js";
import type { Language, ParsedFile, Unit } from "../languages/language.js";
import { codeOf, hashOf, parseDocument } from "../languages/units.js";
import { packageVersion, readTemplate } from "../package-files.js";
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
  hash: z.string(),
  summary: z.string(),
  code: z.array(z.string()),
  features: featuresSchema,
});

/** A documented unit, reduced to what ranking and prompting need. */
export type Shot = z.infer<typeof documentedSchema> & { path: string; starter: boolean };

export type Query = Pick<Shot, "features" | "code" | "hash">;

const LEAST_WORDS = 3;
const MOST_LINES = 30;

/** The documented code of one language, apart from tests and code that is not the team's own. */
export async function poolOf(
  snapshot: Snapshot,
  language: Language,
  options: { classifier: Classifier; cache: Cache; progress?: Progress },
): Promise<Shot[]> {
  const { classifier, cache, progress } = options;
  const entries = [...snapshot.entries.values()].filter(
    ({ path }) =>
      (languageOf(path) ?? language) === language &&
      holdsCode(path) &&
      !classifier.silenced(path) &&
      !classifier.isTest(path),
  );
  const keyOf = (entry: Entry): string => `${packageVersion} ${language.name} ${entry.type} ${entry.blob}`;
  const found = new Map<Entry, z.infer<typeof documentedSchema>[]>();
  for (const entry of entries) {
    const cached = entry.blob && (await cache.get("shots", keyOf(entry), z.array(documentedSchema)));
    if (cached) found.set(entry, cached);
  }
  const missing = entries.filter((entry) => !found.has(entry));
  let done = 0;
  for await (const reading of readSources(snapshot, missing)) {
    const entry = missing[done++];
    if (!entry) continue;
    progress?.({ task: `Reading documented ${language.title}`, done, total: missing.length });
    if (!("files" in reading)) continue;
    found.set(entry, reading.files.filter((file) => file.language === language).flatMap(documentedIn));
    if (entry.blob) await cache.set("shots", keyOf(entry), found.get(entry));
  }
  return entries.flatMap(
    (entry) => found.get(entry)?.map((shot) => ({ ...shot, path: entry.path, starter: false })) ?? [],
  );
}

export async function starterPool(language: Language): Promise<Shot[]> {
  const path = `starter/${language.starterFile}`;
  const files = await parseDocument(documentOf(path, readTemplate(path)));
  return files.flatMap(documentedIn).map((shot) => ({ ...shot, path, starter: true }));
}

function documentedIn(file: ParsedFile): z.infer<typeof documentedSchema>[] {
  return file.units.flatMap((unit) => {
    const summary = summaryOf(unit);
    if (unit.form === "class" || onlyDeclares(unit) || summary.split(" ").length < LEAST_WORDS) return [];
    const { name, form, startLine, endLine } = unit;
    return { name, isBlock: form === "statements", startLine, endLine, summary, ...queryOf(unit) };
  });
}

export function queryOf(unit: Unit): Query {
  const lines = codeOf(unit).slice(0, MOST_LINES);
  return { hash: hashOf(unit), code: lines.map((line) => shorten(line, 160)), features: featuresOf(unit) };
}

function summaryOf(unit: Unit): string {
  return shorten(sentencesOf(unit.file.language.summarise(unit.documentation)).slice(0, 2).join(" "), 240);
}
