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

/** The code of a snapshot, searched as text and parsed only on demand. */
export interface Project {
  has(path: string): boolean;
  isTest(path: string): boolean;
  pathsNamed(basename: string): string[];
  /** The files that lie directly in a folder. */
  pathsIn(folder: string): string[];
  /** Of a file of code, or one of a language's `projectFiles`. */
  textOf(path: string): string | undefined;
  /** None if it does not parse, is generated, or lies past a limit. */
  filesAt(path: string): ParsedFile[];
  /** The paths that have all of these words, outside comment lines. */
  mentioning(words: string[]): string[];
  /** The paths that have this text, even as a part of a word. It takes a pass over all of them. */
  containing(text: string): string[];
  /** The same project, which parses at most so many more characters. */
  sparing(characters: number): Project;
}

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

/** For a file that is looked at by itself. */
export const NO_PROJECT: Project = {
  has: () => false,
  isTest: () => false,
  pathsNamed: () => [],
  pathsIn: () => [],
  textOf: () => undefined,
  filesAt: () => [],
  mentioning: () => [],
  containing: () => [],
  sparing: () => NO_PROJECT,
};

export function filesMentioning(words: string[], project: Project, where = (_: string) => true): ParsedFile[] {
  return project.mentioning(words).filter(where).flatMap(project.filesAt);
}

/** Whether a file with this word may have been passed over: it does not parse, or too many were parsed. */
export function mayHide(word: string, project: Project): boolean {
  return project.mentioning([word]).some((path) => project.filesAt(path).length === 0);
}

/** The file at a path that is in the language of another. */
export function fileLike(like: ParsedFile, path: string | undefined, project: Project): ParsedFile | undefined {
  return path ? project.filesAt(path).find(({ language }) => language === like.language) : undefined;
}

/** The path of the repository's own module that a file imports. */
export function modulePath(module: string, { language, path }: ParsedFile, project: Project): string | undefined {
  return language.program.filesOf(module, path).find(project.has);
}

/** What a name in a module is called if it is a module too. */
export function submoduleName(module: string, name: string): string {
  return `${module}${module.endsWith(".") ? "" : "."}${name}`;
}
