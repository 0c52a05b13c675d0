import { z } from "zod";
import { UsageError } from "../errors.js";
import type { Snapshot } from "../git/snapshot.js";
import { languages } from "../languages/index.js";
import type { Language, Unit } from "../languages/language.js";
import { ParseFailure } from "../languages/parser.js";
import { withChildren } from "../languages/syntax.js";
import { parseDocument } from "../languages/units.js";
import { shuffled } from "../random.js";
import { distinct } from "../sets.js";
import { bareFeatures } from "../shots/features.js";
import type { ShotOptions } from "../shots/index.js";
import { poolFiles, poolReader, queryOf, type Shot } from "../shots/pool.js";
import { classifierFor } from "../sources/classify.js";
import { digest } from "../text.js";

/** Code whose summaries are hidden and written again, and the pool that its shots come from. */
export interface Corpus {
  language: Language;
  items: Shot[];
  pool: Shot[];
}

export interface DataFile {
  name: string;
  text: string;
}

const rowSchema = z
  .object({
    code: z.string().regex(/\S/),
    explanation: z.string().optional(),
    comment: z.string().optional(),
  })
  .transform(({ code, explanation, comment }) => ({ code, summary: (explanation ?? comment ?? "").trim() }))
  .refine(({ summary }) => summary !== "");

/** Each documented unit is an item, and the others are its pool. Code that was copied counts once. */
export async function repositoryCorpora(snapshot: Snapshot, options: ShotOptions): Promise<Corpus[]> {
  const classifier = await classifierFor(snapshot, options.config);
  const corpora: Corpus[] = [];
  for (const language of languages) {
    const pool = await poolReader(snapshot, language, options)(poolFiles(snapshot, language, classifier));
    const items = distinct(pool, ({ hash }) => hash);
    if (items.length > 1) corpora.push({ language, items, pool });
  }
  return corpora;
}

/** Without a `pool`, the other rows of `data` are each row's. */
export async function dataCorpus(language: Language, data: DataFile, pool?: DataFile): Promise<Corpus> {
  const items = await rowsOf(data, language);
  return { language, items, pool: pool ? await rowsOf(pool, language) : items };
}

async function rowsOf({ name, text }: DataFile, language: Language): Promise<Shot[]> {
  const shots: Shot[] = [];
  for (const [index, line] of text.split("\n").entries()) {
    if (!line.trim()) continue;
    const startLine = index + 1;
    const { code, summary } = rowOf(line, `${name}, line ${startLine}`);
    const lines = code.trim().split(/\r\n?|\n/);
    const unit = await unitOf(lines, language);
    const query = unit ? queryOf(unit) : { hash: digest(code), code: lines, features: bareFeatures(code, language) };
    const place = { path: name, name: `line ${startLine}`, startLine, endLine: startLine };
    shots.push({ ...place, ...query, summary, isBlock: true, starter: false });
  }
  if (shots.length === 0) throw new UsageError(`${name} has no rows.`);
  return shots;
}

function rowOf(line: string, place: string): z.infer<typeof rowSchema> {
  try {
    return rowSchema.parse(JSON.parse(line));
  } catch {
    throw new UsageError(`${place}, is not a JSON object with "code", and an "explanation" or a "comment".`);
  }
}

/** The snippet as one unit. Undefined if it does not parse, as is common in code that was cut out of a file. */
async function unitOf(lines: string[], language: Language): Promise<Unit | undefined> {
  const chunk = { language, form: "script", startLine: 1, endLine: lines.length, runs: true } as const;
  try {
    const [file] = await parseDocument({ path: "", lines, chunks: [chunk] });
    const [first, ...others] = file?.units ?? [];
    if (!first || others.length === 0) return first;
    const statements = file?.chunks[0]?.statements ?? [];
    const all = lines.map((_, index) => index + 1);
    return { ...first, form: "statements", lines: all, syntax: withChildren(first.syntax, statements) };
  } catch (error) {
    if (error instanceof ParseFailure) return undefined;
    throw error;
  }
}

/** At most `limit` items in all, drawn at random but the same each time. A larger limit keeps a smaller one's. */
export function sampled(corpora: Corpus[], limit: number): Corpus[] {
  const all = corpora.flatMap(({ items }) => items);
  const kept = new Set([...shuffled(all.length, "sample")].slice(0, limit).map((place) => all[place]));
  return corpora.map((corpus) => ({ ...corpus, items: corpus.items.filter((item) => kept.has(item)) }));
}
