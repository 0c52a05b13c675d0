import { posix } from "node:path";
import { openPack, type Pack } from "../cache/pack.js";
import type { Cache } from "../cache/store.js";
import { type Entry, readTexts, type Snapshot } from "../git/snapshot.js";
import { isJupyter } from "../languages/document.js";
import { languages } from "../languages/index.js";
import type { ParsedFile } from "../languages/language.js";
import { startParser } from "../languages/parser.js";
import { LIMITS } from "../limits.js";
import { groupBy } from "../sets.js";
import type { Classifier } from "../sources/classify.js";
import { filesIn } from "../sources/read.js";
import { searchOf } from "../sources/search.js";
import type { Project } from "./project.js";
import { decodeSummaries, encodeSummaries, type Summary, summaryOf } from "./summary.js";

/** What is kept of each blob from one run to the next. */
export interface Packs {
  words: Pack;
  summaries: Pack;
  save(): Promise<void>;
}

export async function openPacks(cache: Cache | undefined): Promise<Packs> {
  const [words, summaries] = await Promise.all([openPack(cache, "words"), openPack(cache, "summaries")]);
  return { words, summaries, save: () => words.save().then(summaries.save) };
}

/** It bears on what a name means in other files. */
export function isAboutNames(path: string): boolean {
  return languages.some(({ program }) => program.projectFiles?.test(path));
}

/** For one query. */
const MOST = { parsedFiles: 300, parsedCharacters: 3_000_000 };

/** A file that is the same in base and head is parsed once. */
const parsedBlobs = new WeakMap<Buffer, ParsedFile[]>();

/** `parsed` are the files that the change touches. They are used as they are, and cost nothing against the limits. */
export async function openProject(
  snapshot: Snapshot,
  classifier: Classifier,
  parsed: ParsedFile[],
  packs?: Packs,
): Promise<Project> {
  const search = await searchOf(snapshot, classifier, packs?.words);
  const { entries, contentOf } = search;
  const others = [...snapshot.entries.values()].filter(
    ({ path, size }) => size <= LIMITS.fileBytes && !entries.has(path) && isAboutNames(path),
  );
  const texts = await readTexts(
    snapshot,
    others.map(({ path }) => path),
  );
  await startParser();

  const touched = groupBy(parsed, (file) => file.path);
  const files = new Map(touched);
  const summaries = new Map<string, Summary[]>();
  const basenames = groupBy(snapshot.entries.keys(), posix.basename);
  const folders = groupBy(snapshot.entries.keys(), posix.dirname);

  function parse(path: string): ParsedFile[] {
    const known = files.get(path);
    const content = known ? undefined : contentOf(path);
    if (!content) return known ?? [];
    const shared = parsedBlobs.get(content);
    const found = shared?.[0]?.path === path ? shared : filesIn(path, content);
    parsedBlobs.set(content, found);
    files.set(path, found);
    return found;
  }

  function summarise(path: string): Summary[] {
    const known = summaries.get(path);
    if (known) return known;
    // A file's name says how it is read. A touched one may have been read with more masks, or fewer chunks.
    const blob = touched.has(path) ? undefined : snapshot.entries.get(path)?.blob;
    const key = blob && `${blob} ${posix.basename(path)}`;
    const text = key && packs?.summaries.get(key);
    const kept = text ? decodeSummaries(text, path) : undefined;
    const found = kept ?? parse(path).map(summaryOf);
    if (key && !kept) packs?.summaries.set(key, encodeSummaries(found));
    summaries.set(path, found);
    return found;
  }

  const textOf = (path: string): string | undefined => texts.get(path) ?? contentOf(path)?.toString();
  function scan(kind: string, paths: string[], find: (text: string) => string[]): string[][] {
    const keyOf = (path: string): string | undefined => entries.get(path)?.blob?.concat(" /", kind);
    const keptAt = (path: string): string | undefined => packs?.summaries.get(keyOf(path) ?? "");
    search.load(paths.filter((path) => keptAt(path) === undefined));
    return paths.map((path) => {
      const [key, kept] = [keyOf(path), keptAt(path)];
      if (kept !== undefined) return kept ? kept.split("\n") : [];
      const found = find(textOf(path) ?? "");
      if (key) packs?.summaries.set(key, found.join("\n"));
      return found;
    });
  }

  const has = (path: string): boolean => snapshot.entries.has(path);
  const sizeOfFile = ({ path, size, absent }: Entry): number => (absent ? (contentOf(path)?.length ?? 0) : size);
  function within(spent: { paths: Set<string>; characters: number }, mostCharacters: number): Project {
    function ask<T>(path: string, read: (path: string) => T[], sizeOf: (found: T) => number): T[] {
      if (touched.has(path) || spent.paths.has(path)) return read(path);
      const entry = entries.get(path);
      if (!entry || spent.paths.size >= MOST.parsedFiles) return [];
      // Most of a notebook's bytes are outputs, which are not parsed.
      if (spent.characters + (isJupyter(path) ? 1 : sizeOfFile(entry)) > mostCharacters) return [];
      const found = read(path);
      spent.paths.add(path);
      spent.characters += found[0] ? sizeOf(found[0]) : 0;
      return found;
    }
    return {
      has,
      isTest: classifier.isTest,
      pathsNamed: (basename) => basenames.get(basename) ?? [],
      pathsIn: (folder) => folders.get(folder) ?? [],
      textOf,
      scan,
      filesAt: (path) => ask(path, parse, ({ source }) => source.text.length),
      summariesAt: (path) => ask(path, summarise, ({ characters }) => characters),
      mentioning: search.mentioning,
      mayMention: search.mayMention,
      containing: search.containing,
      naming: search.naming,
      anew,
      sparing: (characters) => within(spent, Math.min(mostCharacters, spent.characters + characters)),
    };
  }
  function anew(characters = MOST.parsedCharacters): Project {
    return within({ paths: new Set(), characters: 0 }, characters);
  }
  return anew();
}
