import { type Entry, readText, type Snapshot } from "../../git/snapshot.js";
import { holdsCode } from "../../languages/document.js";
import type { Repository } from "../../languages/flow.js";
import type { ParsedFile } from "../../languages/language.js";
import { LIMITS } from "../../limits.js";
import { groupBy } from "../../sets.js";
import type { Classifier } from "../../sources/classify.js";
import { readSources } from "../../sources/read.js";

/** The code of a snapshot, searched as text and parsed only on demand. */
export interface Project extends Repository {
  isTest(path: string): boolean;
  pathsNamed(basename: string): string[];
  filesAt(path: string): Promise<ParsedFile[]>;
  /** The files that have all of these words. */
  mentioning(words: string[], where?: (path: string) => boolean): Promise<ParsedFile[]>;
  /** Whether a file with this word may have been passed over: it does not parse, or too many were parsed. */
  mayHide(word: string): Promise<boolean>;
}

const MOST = { searchedBytes: 100_000_000, parsedFiles: 300, parsedCharacters: 3_000_000 };

/** `parsed` are the files that the change touches. They are used as they are, and cost nothing against the limits. */
export function projectOf(snapshot: Snapshot, classifier: Classifier, parsed: ParsedFile[]): Project {
  const files = new Map<string, ParsedFile[]>(groupBy(parsed, (file) => file.path));
  const spent = { files: 0, characters: 0 };
  const code = [...snapshot.entries.values()].filter(
    ({ path, type, size }) =>
      type === "file" && size <= LIMITS.notebookBytes && holdsCode(path) && !classifier.silenced(path),
  );
  const basenames = groupBy(snapshot.entries.keys(), (path) => path.slice(path.lastIndexOf("/") + 1));
  const holders = new Map<string, string[]>();
  const texts = new Map<string, string | undefined>();
  let contents: Map<string, Buffer> | undefined;

  async function load(): Promise<Map<string, Buffer>> {
    if (contents) return contents;
    let bytes = 0;
    const fits = ({ size }: Entry): boolean => {
      bytes += size;
      return bytes <= MOST.searchedBytes;
    };
    const entries = code.toSorted((a, b) => a.size - b.size).filter(fits);
    const read = await snapshot.read(entries);
    contents = new Map();
    for (const [index, { path }] of entries.entries()) {
      const content = read[index];
      if (content instanceof Buffer) contents.set(path, content);
    }
    return contents;
  }

  async function pathsWith([first = "", ...rest]: string[], where?: (path: string) => boolean): Promise<string[]> {
    const all = await load();
    const has = (path: string, word: string): boolean => all.get(path)?.includes(word) ?? false;
    if (where)
      return [...all.keys()].filter((path) => where(path) && [first, ...rest].every((word) => has(path, word))).sort();
    const paths = holders.get(first) ?? [...all.keys()].filter((path) => has(path, first)).sort();
    holders.set(first, paths);
    const key = [first, ...rest].join("\n");
    if (!holders.has(key))
      holders.set(
        key,
        paths.filter((path) => rest.every((word) => has(path, word))),
      );
    return holders.get(key) ?? [];
  }

  async function filesAt(path: string): Promise<ParsedFile[]> {
    const known = files.get(path);
    if (known) return known;
    const [entry, content] = [snapshot.entries.get(path), (await load()).get(path)];
    if (!entry || !content || spent.files >= MOST.parsedFiles || spent.characters >= MOST.parsedCharacters) return [];
    const found: ParsedFile[] = [];
    for await (const reading of readSources({ ...snapshot, read: async () => [content] }, [entry])) {
      if ("files" in reading) found.push(...reading.files);
    }
    spent.files++;
    spent.characters += found[0]?.source.text.length ?? 0;
    files.set(path, found);
    return found;
  }

  return {
    has: (path) => snapshot.entries.has(path),
    isTest: classifier.isTest,
    pathsNamed: (basename) => basenames.get(basename) ?? [],
    filesAt,
    async read(path) {
      if (!texts.has(path) && (snapshot.entries.get(path)?.size ?? 0) <= LIMITS.fileBytes) {
        texts.set(path, await readText(snapshot, path));
      }
      return texts.get(path);
    },
    async mentioning(words, where) {
      const found: ParsedFile[] = [];
      for (const path of await pathsWith(words, where)) found.push(...(await filesAt(path)));
      return found;
    },
    async mayHide(word) {
      for (const path of await pathsWith([word])) {
        const isUnread = (await filesAt(path)).length === 0;
        if (
          isUnread &&
          contents
            ?.get(path)
            ?.toString()
            .split(/[^\p{L}\d_]+/u)
            .includes(word.split(".")[0] ?? word)
        )
          return true;
      }
      return false;
    },
  };
}
