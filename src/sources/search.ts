import type { Entry, Snapshot } from "../git/snapshot.js";
import { isSearched } from "../languages/document.js";
import { LIMITS } from "../limits.js";
import type { Classifier } from "./classify.js";
import { indexedWords, type WordIndex, wordIndexOf } from "./word-index.js";

/** The team's own code in a snapshot, as text. It tells which files are worth parsing. */
export interface Search {
  contents: ReadonlyMap<string, Buffer>;
  /** The paths that have the word outside comment lines, and by chance a few others. */
  holders(word: string): string[];
  /** The paths that have each phrase, beginning and ending on whole words. Sorted. */
  mentioning(phrases: string[]): string[];
}

const MOST_BYTES = 100_000_000;
const searches = new WeakMap<Snapshot, Promise<Search>>();

export function searchOf(snapshot: Snapshot, classifier: Classifier): Promise<Search> {
  const search = searches.get(snapshot) ?? open(snapshot, classifier);
  searches.set(snapshot, search);
  return search;
}

async function open(snapshot: Snapshot, classifier: Classifier): Promise<Search> {
  let bytes = 0;
  const fits = ({ size }: Entry): boolean => {
    bytes += size;
    return bytes <= MOST_BYTES;
  };
  const entries = [...snapshot.entries.values()]
    .filter(({ path, type, size }) => type === "file" && size <= LIMITS.notebookBytes && isSearched(path))
    .filter(({ path }) => !classifier.silenced(path))
    .sort((a, b) => a.size - b.size)
    .filter(fits);
  const read = await snapshot.read(entries);
  const contents = new Map<string, Buffer>();
  for (const [index, { path }] of entries.entries()) {
    const content = read[index];
    if (content instanceof Buffer) contents.set(path, content);
  }

  const paths = [...contents.keys()];
  let index: WordIndex | undefined;
  const holders = (word: string): string[] => {
    index ??= wordIndexOf([...contents.values()]);
    return index(word).map((place) => paths[place] ?? "");
  };
  const answers = new Map<string, string[]>();

  function find(phrases: string[]): string[] {
    const lists = phrases.flatMap(indexedWords).map(holders);
    const [rarest = paths, ...others] = lists.sort((a, b) => a.length - b.length);
    const sets = rarest.length > 0 ? others.map((list) => new Set(list)) : [];
    return rarest
      .filter((path) => sets.every((set) => set.has(path)))
      .filter((path) => phrases.every((phrase) => contents.get(path)?.includes(phrase)))
      .sort();
  }

  return {
    contents,
    holders,
    mentioning(phrases) {
      const key = phrases.join("\n");
      const found = answers.get(key) ?? find(phrases);
      answers.set(key, found);
      return found;
    },
  };
}
