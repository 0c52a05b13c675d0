import { readText, type Snapshot } from "../../git/snapshot.js";
import { isJupyter } from "../../languages/document.js";
import type { Repository } from "../../languages/flow.js";
import type { ParsedFile } from "../../languages/language.js";
import { LIMITS } from "../../limits.js";
import { groupBy } from "../../sets.js";
import type { Classifier } from "../../sources/classify.js";
import { readSources } from "../../sources/read.js";
import { type Search, searchOf } from "../../sources/search.js";

/** The code of a snapshot, searched as text and parsed only on demand. */
export interface Project extends Repository {
  isTest(path: string): boolean;
  pathsNamed(basename: string): string[];
  filesAt(path: string): Promise<ParsedFile[]>;
  /** The files that have all of these words, outside comment lines. */
  mentioning(words: string[], where?: (path: string) => boolean): Promise<ParsedFile[]>;
  /** The files that have this text, even as a part of a word. It takes a pass over all of them. */
  containing(text: string, where: (path: string) => boolean): Promise<ParsedFile[]>;
  /** Whether a file with this word may have been passed over: it does not parse, or too many were parsed. */
  mayHide(word: string): Promise<boolean>;
  /** The same project, which parses at most so many more characters. */
  sparing(characters: number): Project;
}

const MOST = { parsedFiles: 300, parsedCharacters: 3_000_000 };

/** `parsed` are the files that the change touches. They are used as they are, and cost nothing against the limits. */
export function projectOf(snapshot: Snapshot, classifier: Classifier, parsed: ParsedFile[]): Project {
  const files = new Map<string, ParsedFile[]>(groupBy(parsed, (file) => file.path));
  const spent = { files: 0, characters: 0 };
  const basenames = groupBy(snapshot.entries.keys(), (path) => path.slice(path.lastIndexOf("/") + 1));
  const texts = new Map<string, string | undefined>();
  const search = (): Promise<Search> => searchOf(snapshot, classifier);

  async function parse(path: string, mostCharacters: number): Promise<ParsedFile[]> {
    const known = files.get(path);
    if (known) return known;
    const [entry, content] = [snapshot.entries.get(path), (await search()).contents.get(path)];
    if (!entry || !content || spent.files >= MOST.parsedFiles) return [];
    // Most of a notebook's bytes are outputs, which are not parsed.
    if (spent.characters + (isJupyter(path) ? 1 : content.length) > mostCharacters) return [];
    const found: ParsedFile[] = [];
    for await (const reading of readSources({ ...snapshot, read: async () => [content] }, [entry])) {
      if ("files" in reading) found.push(...reading.files);
    }
    spent.files++;
    spent.characters += found[0]?.source.text.length ?? 0;
    files.set(path, found);
    return found;
  }

  function within(mostCharacters: number): Project {
    const filesAt = (path: string): Promise<ParsedFile[]> => parse(path, mostCharacters);
    const filesIn = async (paths: string[]): Promise<ParsedFile[]> => {
      const found: ParsedFile[] = [];
      for (const path of paths) found.push(...(await filesAt(path)));
      return found;
    };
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
      mentioning: async (words, where = () => true) => filesIn((await search()).mentioning(words).filter(where)),
      async containing(text, where) {
        const { contents } = await search();
        return filesIn([...contents.keys()].filter((path) => where(path) && contents.get(path)?.includes(text)).sort());
      },
      async mayHide(word) {
        for (const path of (await search()).mentioning([word])) if ((await filesAt(path)).length === 0) return true;
        return false;
      },
      sparing: (characters) => within(Math.min(mostCharacters, spent.characters + characters)),
    };
  }
  return within(MOST.parsedCharacters);
}
