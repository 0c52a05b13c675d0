import { posix } from "node:path";
import { differing, type Entry, type Snapshot } from "../git/snapshot.js";
import { isExportOf, isJupyter } from "../languages/document.js";
import { languages } from "../languages/index.js";
import type { ParsedFile } from "../languages/language.js";
import { LIMITS } from "../limits.js";
import { groupBy } from "../sets.js";
import type { Classifier } from "../sources/classify.js";
import { maskAcross, type Parsed, type Reading, readSources, type Skipped, withCode } from "../sources/read.js";
import { code, count } from "../text.js";
import { identicalMoves, type Move, pairRenames } from "./moves.js";
import type { Settings } from "./parameters.js";
import { setAsideUnparsed } from "./unparsed.js";
import { type OtherFile, otherFile, unreadEdits } from "./unread.js";

/** One side is absent for a file that was added or deleted. The paths differ for one that was renamed. */
export interface FilePair {
  before?: ParsedFile;
  after?: ParsedFile;
}

/** Each changed path is in one of these. */
export interface ChangedFiles {
  pairs: FilePair[];
  /** Those that are not among the pairs. */
  movedFiles: Move[];
  otherFiles: OtherFile[];
  /** The headers of documents whose `params` differ. */
  headers: Settings[];
  skipped: Skipped[];
  warnings: string[];
}

type Versions = [before: Parsed | undefined, after: Parsed | undefined];

/** Many small files cost more than their bytes, since each deleted one is compared with each added one. */
const MOST_FILES = 4000;
/** A few files that only moved are parsed, so that their functions can be named. More are told by path alone. */
const MOVES_BY_UNIT = { files: 20, bytes: 200_000 };

export async function changedFiles(base: Snapshot, head: Snapshot, classifier: Classifier): Promise<ChangedFiles> {
  const [olds, news] = [differing(base, head), differing(head, base)];
  const moves = identicalMoves(
    olds.filter(({ path }) => !head.entries.has(path)),
    news.filter(({ path }) => !base.entries.has(path)),
    (path) => `${classifier.silenced(path)} ${classifier.isTest(path)}`,
  );
  const moved = new Set(moves.flatMap(({ from, to }) => [from, to]));
  const arrived = news.filter(({ path }) => moved.has(path));
  const isFew =
    moves.length <= MOVES_BY_UNIT.files &&
    arrived.every(({ absent }) => !absent) &&
    arrived.reduce((sum, { size }) => sum + size, 0) <= MOVES_BY_UNIT.bytes;
  const edited = (entries: Entry[]): Entry[] => entries.filter(({ path }) => !moved.has(path));
  const sources = [...(await withCode(base, edited(olds))), ...(await withCode(head, edited(news)))];
  const codePaths = new Set(sources.map(({ path }) => path));

  const result: ChangedFiles = { pairs: [], movedFiles: [], otherFiles: [], headers: [], skipped: [], warnings: [] };
  const paths: string[] = [];
  for (const path of [...new Set(edited([...olds, ...news]).map((entry) => entry.path))].sort()) {
    const reason = classifier.silenced(path);
    if (!codePaths.has(path)) result.otherFiles.push(otherFile(path));
    else if (reason) result.skipped.push({ path, reason });
    else paths.push(path);
  }
  await readPairs(base, head, inReadingOrder(paths, base, head, classifier), result);
  result.skipped.push(...result.pairs.flatMap(({ before, after }) => setAsideUnparsed(before, after)));

  const told = isFew
    ? await withCode(
        head,
        arrived.filter(({ path }) => !classifier.silenced(path)),
      )
    : [];
  for (const move of moves) {
    const pairs = told.some(({ path }) => path === move.to) ? await movedPairs(move, base, head) : [];
    if (pairs.some(({ after }) => after?.units.length)) result.pairs.push(...pairs);
    else result.movedFiles.push(move);
  }
  return result;
}

/** Tests come last. A deleted and an added file of one name are read together, so that no limit falls between them. */
function inReadingOrder(paths: string[], base: Snapshot, head: Snapshot, classifier: Classifier): string[][] {
  const isOneSided = (path: string): boolean => base.entries.has(path) !== head.entries.has(path);
  const groups = [...groupBy(paths, (path) => (isOneSided(path) ? posix.basename(path) : `/${path}`)).values()];
  const isMove = ([a = "", b = "", ...more]: string[]): boolean =>
    b !== "" && more.length === 0 && base.entries.has(a) !== base.entries.has(b);
  return groups
    .flatMap((group) => (isMove(group) ? [group] : group.map((path) => [path])))
    .sort(([a = ""], [b = ""]) => Number(classifier.isTest(a)) - Number(classifier.isTest(b)) || (a < b ? -1 : 1));
}

/** Both versions of each file that can be read. `left` are those past a limit. */
async function readVersions(
  base: Snapshot,
  head: Snapshot,
  groups: string[][],
  skipped: Skipped[],
): Promise<{ versions: Versions[]; left: Skipped[] }> {
  const [readOld, readNew] = [readerOf(base, groups.flat()), readerOf(head, groups.flat())];
  const versions: Versions[] = [];
  const left: Skipped[] = [];
  let size = 0;
  for (const [index, group] of groups.entries()) {
    const reason = limitPassed(size, index);
    if (reason) left.push(...group.map((path) => ({ path, reason })));
    const sizes = [0];
    for (const path of reason ? [] : group) {
      const [before, after] = [await readOld(path), await readNew(path)];
      sizes.push(sizeOf(before), sizeOf(after));
      const unreadable = whyUnreadable(path, before, after);
      if (unreadable) skipped.push(unreadable);
      else versions.push([before, after] as Versions);
    }
    size += Math.max(...sizes);
  }
  await maskAcross(versions.flat().filter((version) => version !== undefined));
  return { versions, left };
}

async function readPairs(base: Snapshot, head: Snapshot, groups: string[][], result: ChangedFiles): Promise<void> {
  const { versions, left } = await readVersions(base, head, groups, result.skipped);
  const readings = new Map<ParsedFile | undefined, Parsed>();
  const notebooks = versions.flatMap((sides) =>
    sides.flatMap((side) => (side && isJupyter(side.path) ? side.path : [])),
  );
  const pairs = versions.flatMap(([old, current]) => {
    const { path, document } = (current ?? old) as Parsed;
    const original = notebooks.find((notebook) => isExportOf(notebook, document));
    if (original) result.skipped.push({ path, reason: `generated from ${code(original)}` });
    if (original) return [];
    for (const side of [old, current]) if (side) for (const file of side.files) readings.set(file, side);
    const only = old ?? current;
    if (old && current) result.skipped.push(...unreadEdits(old, current));
    else if (only?.files.length === 0) result.otherFiles.push(otherFile(only.path));
    const texts = [old, current].map((side) => side?.document.parameters?.join("\n") ?? "") as Settings["texts"];
    if (old && current && texts[0].trim() !== texts[1].trim())
      result.headers.push({ path: current.path, texts, language: current.files[0]?.language });
    if (current?.warning) result.warnings.push(current.warning);
    return byLanguage(old?.files, current?.files);
  });

  // A file that seems deleted may have become one that was not read, and one that seems new may come from one.
  const hides = (side: Snapshot): boolean => left.some(({ path }) => !side.entries.has(path));
  const [mayHaveMoved, mayHaveCome] = [hides(base), hides(head)];
  for (const pair of pairRenames(pairs)) {
    const { before, after } = pair;
    const { path } = (after ?? before) as ParsedFile;
    const [old, current] = [readings.get(before), readings.get(after)];
    if (old && current && old.path !== current.path) result.skipped.push(...unreadEdits(old, current));
    if ((mayHaveMoved && !head.entries.has(path)) || (mayHaveCome && !before && !base.entries.has(path))) {
      result.skipped.push({ path, reason: `it may be another version of a file that is ${left[0]?.reason}` });
    } else result.pairs.push(pair, ...inlineOf(pair));
  }
  for (const skipped of left) result.skipped.push(skipped);
}

function inlineOf({ before, after }: FilePair): FilePair[] {
  return before?.inline || after?.inline ? [{ before: before?.inline, after: after?.inline }] : [];
}

function byLanguage(olds: ParsedFile[] = [], news: ParsedFile[] = []): FilePair[] {
  return languages.flatMap((language) => {
    const [before, after] = [olds, news].map((files) => files.find((file) => file.language === language));
    return before || after ? [{ before, after }] : [];
  });
}

function whyUnreadable(path: string, before: Reading | undefined, after: Reading | undefined): Skipped | undefined {
  const old = before && "skipped" in before ? before.skipped : undefined;
  if (after && "skipped" in after) {
    const { reason, broken } = after.skipped;
    return broken && old?.broken ? { path, reason: `${reason}; it did not parse before either` } : after.skipped;
  }
  const lead = after ? "nothing to compare with; before the change: " : "deleted; it was: ";
  return old && { path, reason: lead + old.reason, ...(after && old.broken && { mended: true }) };
}

async function movedPairs({ from, to }: Move, base: Snapshot, head: Snapshot): Promise<FilePair[]> {
  const [before, after] = [await readerOf(base, [from])(from), await readerOf(head, [to])(to)];
  return before && "files" in before && after && "files" in after ? byLanguage(before.files, after.files) : [];
}

function limitPassed(bytes: number, filesTaken: number): string {
  if (filesTaken >= MOST_FILES) return `past the limit of ${count(MOST_FILES, "changed file")}`;
  return bytes >= LIMITS.changedBytes ? `past the limit of ${LIMITS.changedBytes / 1e6} MB of changed code` : "";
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
