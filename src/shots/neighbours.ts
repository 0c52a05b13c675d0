import type { Entry } from "../git/snapshot.js";
import type { Search } from "../sources/search.js";
import { indexedWords } from "../sources/word-index.js";

/** Past this much code in one language, parsing all of it would be most of a review's own time. */
const WHOLE_POOL = { bytes: 1_000_000, files: 1000 };
/** For each unit, beside its own file. */
const MOST = { bytes: 20_000, candidates: 20 };

export function isLargePool(files: Entry[]): boolean {
  return files.length > WHOLE_POOL.files || files.reduce((sum, { size }) => sum + size, 0) > WHOLE_POOL.bytes;
}

/** The unit's own file, and those whose words are most like the code's, found without parsing any. */
export function neighboursOf(code: string[], home: string, among: Map<string, Entry>, search: Search): Entry[] {
  const scores = new Map<string, number>();
  for (const word of new Set(indexedWords(code.join("\n")))) {
    const holders = search.holders(word);
    const rarity = Math.log(search.contents.size / holders.length);
    for (const path of holders) scores.set(path, (scores.get(path) ?? 0) + rarity);
  }
  const ranked = [...scores]
    .flatMap(([path, score]) => {
      const entry = among.get(path);
      // A long file has many words by chance, and costs more to parse.
      return entry && path !== home && entry.size <= MOST.bytes
        ? { entry, worth: score / Math.sqrt(entry.size + 2000) }
        : [];
    })
    .sort((a, b) => b.worth - a.worth || (a.entry.path < b.entry.path ? -1 : 1));
  const own = among.get(home);
  const found = own ? [own] : [];
  let room = MOST.bytes;
  for (const { entry } of ranked.slice(0, MOST.candidates)) {
    if (entry.size > room) continue;
    found.push(entry);
    room -= entry.size;
  }
  return found;
}
