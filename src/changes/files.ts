import type { Entry, Snapshot } from "../git/snapshot.js";
import { languages } from "../languages/index.js";
import type { ParsedFile } from "../languages/language.js";
import { LIMITS } from "../limits.js";
import { jaccard } from "../sets.js";
import type { Classifier } from "../sources/classify.js";
import { isOfInterest, type Reading, readSources, type Skipped } from "../sources/read.js";
import { count } from "../text.js";
import { setAsideUnparsed } from "./unparsed.js";

/** One side is absent for a file that was added or deleted. The paths differ for one that was renamed. */
export interface FilePair {
  before?: ParsedFile;
  after?: ParsedFile;
}

export interface ChangedFiles {
  pairs: FilePair[];
  skipped: Skipped[];
  warnings: string[];
}

const RENAME_SIMILARITY = 0.4;
/** Many small files cost more than their bytes, since each deleted one is compared with each added one. */
const MOST_FILES = 4000;

export async function changedFiles(base: Snapshot, head: Snapshot, classifier: Classifier): Promise<ChangedFiles> {
  const result: ChangedFiles = { pairs: [], skipped: [], warnings: [] };
  const changed = [...new Map([...base.entries, ...head.entries]).values()]
    .filter((entry) => isOfInterest(entry) && differs(base.entries.get(entry.path), head.entries.get(entry.path)))
    .map((entry) => entry.path)
    .sort()
    .sort((a, b) => Number(classifier.isTest(a)) - Number(classifier.isTest(b)));
  const paths = changed.filter((path) => {
    const reason = classifier.silenced(path);
    if (reason) result.skipped.push({ path, reason });
    return !reason;
  });

  const [readOld, readNew] = [readerOf(base, paths), readerOf(head, paths)];
  let size = 0;
  for (const [index, path] of paths.entries()) {
    const past = limitPassed(size, index);
    if (past) {
      result.skipped.push({ path, reason: past });
      continue;
    }
    const [before, after] = [await readOld(path), await readNew(path)];
    size += Math.max(sizeOf(before), sizeOf(after));
    if (after && "skipped" in after) {
      const brokenBefore = before && "skipped" in before && before.skipped.broken && after.skipped.broken;
      result.skipped.push(
        brokenBefore ? { path, reason: `${after.skipped.reason}; it did not parse before either` } : after.skipped,
      );
    } else if (before && "skipped" in before) {
      const reason = after ? `nothing to compare with; before the change: ` : "deleted; it was: ";
      result.skipped.push({ path, reason: reason + before.skipped.reason });
    } else {
      for (const language of languages) {
        const [old, current] = [before, after].map((side) => side?.files.find((file) => file.language === language));
        if (old || current) result.pairs.push({ before: old, after: current });
      }
      if (after?.warning) result.warnings.push(after.warning);
    }
  }
  const pairs = pairRenames(result.pairs);
  const unparsed = pairs.flatMap(({ before, after }) => setAsideUnparsed(before, after));
  return { ...result, pairs, skipped: [...result.skipped, ...unparsed] };
}

function limitPassed(bytes: number, filesTaken: number): string {
  if (filesTaken >= MOST_FILES) return `past the limit of ${count(MOST_FILES, "changed file")}`;
  return bytes >= LIMITS.changedBytes ? `past the limit of ${LIMITS.changedBytes / 1e6} MB of changed code` : "";
}

function differs(before: Entry | undefined, after: Entry | undefined): boolean {
  return !before || !after || before.blob !== after.blob || before.type !== after.type;
}

/** Parses no file before it is asked for. The paths must be asked for in their order. */
function readerOf(snapshot: Snapshot, paths: string[]): (path: string) => Promise<Reading | undefined> {
  const entries = paths.flatMap((path) => snapshot.entries.get(path) ?? []);
  const readings = readSources(snapshot, entries);
  return async (path) => (snapshot.entries.has(path) ? (await readings.next()).value : undefined);
}

/** Of its code alone, since a notebook's outputs cost nothing once it is read. */
function sizeOf(reading: Reading | undefined): number {
  return reading && "files" in reading ? (reading.files[0]?.source.text.length ?? 0) : 0;
}

/** Git's own rename detection goes by lines, and misses a file that was also reformatted or is not yet tracked. */
function pairRenames(pairs: FilePair[]): FilePair[] {
  const outline = (file: ParsedFile): { file: ParsedFile; parts: Set<string> } => ({
    file,
    parts: new Set(file.units.flatMap((unit) => [unit.name, unit.syntax.shape])),
  });
  const deleted = pairs.flatMap(({ before, after }) => (before && !after ? [outline(before)] : []));
  const added = pairs.flatMap(({ before, after }) => (after && !before ? [outline(after)] : []));
  const candidates = deleted
    .flatMap((old) =>
      added
        .filter(({ file }) => file.language === old.file.language)
        .map(({ file, parts }) => ({ before: old.file, after: file, score: jaccard(old.parts, parts) }))
        .filter(({ score }) => score >= RENAME_SIMILARITY),
    )
    .sort((a, b) => b.score - a.score);
  const paired = new Set<ParsedFile | undefined>();
  const renames: FilePair[] = [];
  for (const { before, after } of candidates) {
    if (paired.has(before) || paired.has(after)) continue;
    paired.add(before).add(after);
    renames.push({ before, after });
  }
  return [...pairs.filter(({ before, after }) => !paired.has(before) && !paired.has(after)), ...renames];
}
