import { posix } from "node:path";
import { readTexts, type Snapshot } from "../git/snapshot.js";
import { loadGrammars } from "../languages/chunks.js";
import { holdsCode, isJupyter } from "../languages/document.js";
import { languageOf, languages } from "../languages/index.js";
import type { Language, ParsedFile } from "../languages/language.js";
import { LIMITS } from "../limits.js";
import { groupBy } from "../sets.js";
import type { Classifier } from "../sources/classify.js";
import { filesIn } from "../sources/read.js";
import { searchOf } from "../sources/search.js";
import type { Project } from "./project.js";

const MOST = { parsedFiles: 300, parsedCharacters: 3_000_000 };

function mayHold(path: string, content: Buffer, { name }: Language): boolean {
  return isJupyter(path) || !holdsCode(path) || content.includes(name);
}

/** A file that is the same in base and head is parsed once. */
const parsedBlobs = new WeakMap<Buffer, ParsedFile[]>();

/** `parsed` are the files that the change touches. They are used as they are, and cost nothing against the limits. */
export async function openProject(snapshot: Snapshot, classifier: Classifier, parsed: ParsedFile[]): Promise<Project> {
  const search = await searchOf(snapshot, classifier);
  const { contents } = search;
  const isAboutNames = (path: string): boolean => languages.some(({ program }) => program.projectFiles?.test(path));
  const others = [...snapshot.entries.values()].filter(
    ({ path, size }) => size <= LIMITS.fileBytes && !contents.has(path) && isAboutNames(path),
  );
  const texts = await readTexts(
    snapshot,
    others.map(({ path }) => path),
  );
  const isUsed = (language: Language): boolean =>
    [...contents].some(
      ([path, text]) => (languageOf(path) ?? (mayHold(path, text, language) && language)) === language,
    );
  await loadGrammars(languages.filter(isUsed));

  const files = groupBy(parsed, (file) => file.path);
  const spent = { files: 0, characters: 0 };
  const basenames = groupBy(snapshot.entries.keys(), posix.basename);
  const folders = groupBy(snapshot.entries.keys(), posix.dirname);

  function parse(path: string, mostCharacters: number): ParsedFile[] {
    const known = files.get(path);
    if (known) return known;
    const content = contents.get(path);
    if (!content || spent.files >= MOST.parsedFiles) return [];
    // Most of a notebook's bytes are outputs, which are not parsed.
    if (spent.characters + (isJupyter(path) ? 1 : content.length) > mostCharacters) return [];
    const shared = parsedBlobs.get(content);
    const found = shared?.[0]?.path === path ? shared : filesIn(path, content);
    parsedBlobs.set(content, found);
    spent.files++;
    spent.characters += found[0]?.source.text.length ?? 0;
    files.set(path, found);
    return found;
  }

  const has = (path: string): boolean => snapshot.entries.has(path);
  function within(mostCharacters: number): Project {
    return {
      has,
      isTest: classifier.isTest,
      pathsNamed: (basename) => basenames.get(basename) ?? [],
      pathsIn: (folder) => folders.get(folder) ?? [],
      textOf: (path) => texts.get(path) ?? contents.get(path)?.toString(),
      filesAt: (path) => parse(path, mostCharacters),
      mentioning: search.mentioning,
      containing: (text) => [...contents.keys()].filter((path) => contents.get(path)?.includes(text)).sort(),
      sparing: (characters) => within(Math.min(mostCharacters, spent.characters + characters)),
    };
  }
  return within(MOST.parsedCharacters);
}
