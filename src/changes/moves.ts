import { posix } from "node:path";
import type { Entry } from "../git/snapshot.js";
import type { ParsedFile } from "../languages/language.js";
import { groupBy, jaccard } from "../sets.js";
import type { FilePair } from "./files.js";

/** A file that has another path and the same bytes. */
export interface Move {
  from: string;
  to: string;
}

const RENAME_SIMILARITY = 0.4;

/** Pairs deleted and added files by their blobs, with no reading. Under another `roleOf`, the same bytes are news. */
export function identicalMoves(deleted: Entry[], added: Entry[], roleOf: (path: string) => string): Move[] {
  const moves: Move[] = [];
  const taken = new Set<Entry>();
  // Among equal files, such as empty ones, those of one name belong together.
  for (const nameOf of [posix.basename, posix.extname]) {
    const keyOf = ({ path, type, blob }: Entry): string => [type, blob, roleOf(path), nameOf(path)].join("\0");
    const free = groupBy(deleted.filter((entry) => !taken.has(entry)).reverse(), keyOf);
    for (const entry of added.filter((one) => one.blob && !taken.has(one))) {
      const origin = free.get(keyOf(entry))?.pop();
      if (!origin) continue;
      taken.add(origin).add(entry);
      moves.push({ from: origin.path, to: entry.path });
    }
  }
  return moves;
}

/** Git's own rename detection goes by lines, and misses a file that was also reformatted or is not yet tracked. */
export function pairRenames(pairs: FilePair[]): FilePair[] {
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
