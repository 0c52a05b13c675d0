import type { Pack } from "../cache/pack.js";
import type { Entry, Snapshot } from "../git/snapshot.js";
import { isSearched } from "../languages/document.js";
import { LIMITS } from "../limits.js";
import type { Classifier } from "./classify.js";
import { indexedWords, type WordIndex, type Words, wordIndexOf, wordsIn } from "./word-index.js";

/** The team's own code in a snapshot, as text. It tells which files are worth parsing. */
export interface Search {
  contents: ReadonlyMap<string, Buffer>;
  /** The paths that have the word outside comment lines, and by chance a few others. */
  holders(word: string): string[];
  /** The paths that have each phrase, beginning and ending on whole words. Sorted. */
  mentioning(phrases: string[]): string[];
  /** The paths that have this text, even as a part of a word. Sorted. It takes a pass over all of them. */
  containing(text: string): string[];
}

const MOST_BYTES = 100_000_000;
const searches = new WeakMap<Snapshot, Promise<Search>>();

/** A snapshot is searched with the `pack` of its first caller, which holds the words of each blob. */
export function searchOf(snapshot: Snapshot, classifier: Classifier, pack?: Pack): Promise<Search> {
  const search = searches.get(snapshot) ?? open(snapshot, classifier, pack);
  searches.set(snapshot, search);
  return search;
}

function wordsOf(content: Buffer, blob: string | undefined, pack: Pack | undefined): Words {
  const kept = blob && pack?.get(blob);
  if (kept) return Buffer.from(kept, "base64");
  const words = wordsIn(content);
  if (blob && words.length > 0) pack?.set(blob, words.toString("base64"));
  return words;
}

async function open(snapshot: Snapshot, classifier: Classifier, pack: Pack | undefined): Promise<Search> {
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
    index ??= wordIndexOf(
      [...contents].map(([path, content]) => wordsOf(content, snapshot.entries.get(path)?.blob, pack)),
      [...contents.values()].reduce((sum, { length }) => sum + length, 0),
    );
    return index(word).map((place) => paths[place] ?? "");
  };
  const answers = new Map<string, string[]>();
  const passes = new Map<string, string[]>();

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
    containing(text) {
      const found = passes.get(text) ?? paths.filter((path) => contents.get(path)?.includes(text)).sort();
      passes.set(text, found);
      return [...found];
    },
    mentioning(phrases) {
      const key = phrases.join("\n");
      const found = answers.get(key) ?? find(phrases);
      answers.set(key, found);
      return found;
    },
  };
}
