import type { Pack } from "../cache/pack.js";
import type { Entry, Snapshot } from "../git/snapshot.js";
import { isSearched } from "../languages/document.js";
import { LIMITS } from "../limits.js";
import { groupBy, remembering } from "../sets.js";
import type { Classifier } from "./classify.js";
import { type Contents, contentsOf } from "./contents.js";
import { keep, keptFor, placesIn, type Segment, segmentOf, TEXTS_IN_A_SEGMENT } from "./word-index.js";
import { hashOfPart, hashOfWord, keysOf } from "./words.js";

type Where = (path: string) => boolean;

/** The team's own code in a snapshot, as text. It tells which files are worth parsing. Comment lines may be missed. */
export interface Search {
  entries: ReadonlyMap<string, Entry>;
  contentOf(path: string): Buffer | undefined;
  /** Reads these together, ahead of `contentOf`. */
  load(paths: string[]): void;
  /** The files that have the word, and by chance a few others. It reads none. */
  holders(word: string): Entry[];
  /** Whether it is among the holders of each word in the phrase. */
  mayMention(path: string, phrase: string): boolean;
  /** The paths that have each phrase, beginning and ending on whole words. Sorted. Only those `where` are read. */
  mentioning(phrases: string[], where?: Where): string[];
  /** The paths that have this text, even as a part of a word. Sorted. A short text takes a pass over all of them. */
  containing(text: string): string[];
  /** As `containing`, for the whole name of a file, which no letter or digit goes on from at either end. */
  naming(basename: string): string[];
}

const MOST_BYTES = 100_000_000;
const searches = new WeakMap<Snapshot, Promise<Search>>();

/** A snapshot is searched with the `pack` of its first caller, which holds the words of each blob. */
export function searchOf(snapshot: Snapshot, classifier: Classifier, pack?: Pack): Promise<Search> {
  const search = searches.get(snapshot) ?? open(snapshot, classifier, pack);
  searches.set(snapshot, search);
  return search;
}

/** Past the limit, the largest are left out. */
function searchedIn(snapshot: Snapshot, classifier: Classifier): Entry[] {
  const all = [...snapshot.entries.values()].filter(
    ({ path, type, size }) =>
      type === "file" && size <= LIMITS.notebookBytes && isSearched(path) && !classifier.silenced(path),
  );
  let over = all.reduce((sum, { size }) => sum + size, -MOST_BYTES);
  const left = new Set<Entry>();
  for (const entry of over > 0 ? all.toSorted((a, b) => a.size - b.size).reverse() : []) {
    if (over > 0) left.add(entry);
    over -= entry.size;
  }
  return all.filter((entry) => !left.has(entry));
}

/** A segment, and for each of its texts the snapshot's files that have it. */
type Placed = [Segment, Entry[][]];

function indexAnew(groups: Entry[][], contents: Contents, pack: Pack | undefined): Placed[] {
  const readable = groups.flatMap((files) => {
    const content = files[0] && contents.get(files[0]);
    return content ? { files, content, blob: files[0]?.blob } : [];
  });
  return [...groupBy(readable, ({ blob }) => blob !== undefined)].flatMap(([isStored, texts]) =>
    Array.from({ length: Math.ceil(texts.length / TEXTS_IN_A_SEGMENT) }, (_, at): Placed => {
      const own = texts.slice(at * TEXTS_IN_A_SEGMENT, (at + 1) * TEXTS_IN_A_SEGMENT);
      const segment = segmentOf(own);
      if (isStored && pack) keep(segment, pack);
      return [segment, own.map(({ files }) => files)];
    }),
  );
}

function inAll(sets: ReadonlySet<Entry>[], otherwise: Entry[]): Entry[] {
  const [rarest = otherwise] = sets.toSorted((a, b) => a.size - b.size);
  return [...rarest].filter((entry) => sets.every((set) => set.has(entry)));
}

async function open(snapshot: Snapshot, classifier: Classifier, pack: Pack | undefined): Promise<Search> {
  const all = searchedIn(snapshot, classifier);
  const entries = new Map(all.map((entry) => [entry.path, entry]));
  const unplaced = groupBy(all, ({ blob, path }) => blob ?? `/${path}`);
  const take = (blob: string): Entry[] => {
    const files = unplaced.get(blob) ?? [];
    unplaced.delete(blob);
    return files;
  };
  const segments = (pack ? keptFor(unplaced.keys(), pack) : []).map((one): Placed => [one, one.blobs.map(take)]);
  const contents = await contentsOf(snapshot, all, [...unplaced.values()].flat());
  // The other side of a change finds these in the pack. Without one, they wait until a word is looked for.
  let fresh = pack && indexAnew([...unplaced.values()], contents, pack);

  function withHash(hash: number): Entry[] {
    fresh ??= indexAnew([...unplaced.values()], contents, pack);
    const found: Entry[] = [];
    for (const [segment, files] of segments.concat(fresh))
      for (const place of placesIn(segment, hash)) for (const entry of files[place] ?? []) found.push(entry);
    return found;
  }
  const holders = (word: string): Entry[] => withHash(hashOfWord(word));
  const withWord = remembering((word) => new Set(holders(word)));
  const withPart = (part: string): Set<Entry> => new Set([...holders(part), ...withHash(hashOfPart(part))]);
  const withPhrase = remembering((phrase) => new Set(inAll(keysOf(phrase).map(withWord), all)));

  function having(texts: string[], among: Entry[]): string[] {
    contents.load(among);
    return among
      .flatMap((entry) => (texts.every((text) => contents.get(entry)?.includes(text)) ? entry.path : []))
      .sort();
  }
  const candidates = (phrases: string[]): Entry[] => inAll(phrases.map(withPhrase), all);
  const everywhere = remembering((key) => having(key.split("\0"), candidates(key.split("\0"))));
  const partsOf = (text: string): string[] => (text.includes("\\") ? [] : text.split(/[^A-Za-z\d]/));
  const withParts = (text: string, parts: string[]): string[] =>
    having([text], inAll(parts.filter(Boolean).map(withPart), all));
  // Its first and last letters may go on in the file, so only those between are sure to be in the index.
  const containing = remembering((text) => withParts(text, partsOf(text).slice(1, -1)));
  const naming = remembering((text) => withParts(text, partsOf(text)));

  return {
    entries,
    contentOf(path) {
      const entry = entries.get(path);
      return entry && contents.get(entry);
    },
    load: (paths) => contents.load(paths.flatMap((path) => entries.get(path) ?? [])),
    holders,
    mayMention: (path, phrase) => withPhrase(phrase).has(entries.get(path) as Entry),
    containing: (text) => [...containing(text)],
    naming: (basename) => [...naming(basename)],
    mentioning: (phrases, where) =>
      where
        ? having(
            phrases,
            candidates(phrases).filter(({ path }) => where(path)),
          )
        : everywhere(phrases.join("\0")),
  };
}
