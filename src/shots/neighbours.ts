import type { Entry } from "../git/snapshot.js";
import type { Search } from "../sources/search.js";
import { indexedWords } from "../sources/words.js";

/** Past this much code in one language, parsing all of it would be most of a review's own time. */
const WHOLE_POOL = { bytes: 1_000_000, files: 1000 };
/** For each unit, beside its own file. A word with more holders says little of any. */
const MOST = { bytes: 20_000, candidates: 20, holders: 500 };

export function isLargePool(files: Entry[]): boolean {
  return files.length > WHOLE_POOL.files || files.reduce((sum, { size }) => sum + size, 0) > WHOLE_POOL.bytes;
}

/** The unit's own file, and those whose words are most like the code's, found without parsing any. */
export function neighboursOf(code: string[], home: string, among: Map<string, Entry>, search: Search): Entry[] {
  const scores = new Map<Entry, number>();
  for (const word of new Set(indexedWords(code.join("\n")))) {
    const holders = search.holders(word);
    if (holders.length > MOST.holders) continue;
    const rarity = Math.log(search.entries.size / holders.length);
    for (const entry of holders) scores.set(entry, (scores.get(entry) ?? 0) + rarity);
  }
  const ranked = [...scores.keys()]
    .filter(({ path, size }) => size <= MOST.bytes && path !== home && among.has(path))
    // A long file has many words by chance, and costs more to parse.
    .map((entry) => ({ entry, worth: (scores.get(entry) ?? 0) / Math.sqrt(entry.size + 2000) }))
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
