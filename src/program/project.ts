import type { ParsedFile } from "../languages/language.js";
import type { Summary } from "./summary.js";

/**
 * The code of a snapshot, searched as text and parsed only on demand. What one query may ask for is limited. A file
 * counts against that limit whether or not it was parsed or cached before, so a query that starts `anew` gets the same
 * answers whatever ran ahead of it.
 */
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
  /** One for each of `filesAt`, and without a parse where they are cached. */
  summariesAt(path: string): Summary[];
  /** The paths that have all of these words, outside comment lines. */
  mentioning(words: string[], where?: (path: string) => boolean): string[];
  /** Going by the index of words alone, which errs towards yes. */
  mayMention(path: string, word: string): boolean;
  /** What a pass over the text of each of these files finds. It is cached by blob, under the `kind`. */
  scan(kind: string, paths: string[], find: (text: string) => string[]): string[][];
  /** The paths that have this text, even as a part of a word. It may take a pass over all of them. */
  containing(text: string): string[];
  /** The paths that have the whole name of a file. */
  naming(basename: string): string[];
  /** For another query, with a limit of its own, in characters. */
  anew(characters?: number): Project;
  /** For the same query, which may ask for at most so many more characters. */
  sparing(characters: number): Project;
}

/** For a file that is looked at by itself. */
export const NO_PROJECT: Project = {
  has: () => false,
  isTest: () => false,
  pathsNamed: () => [],
  pathsIn: () => [],
  textOf: () => undefined,
  filesAt: () => [],
  summariesAt: () => [],
  mentioning: () => [],
  mayMention: () => false,
  scan: (_, paths) => paths.map(() => []),
  containing: () => [],
  naming: () => [],
  anew: () => NO_PROJECT,
  sparing: () => NO_PROJECT,
};

export function filesMentioning(words: string[], project: Project, where?: (path: string) => boolean): ParsedFile[] {
  return project.mentioning(words, where).flatMap(project.filesAt);
}

/** Whether a file with this word may have been passed over: it does not parse, or too many were parsed. */
export function mayHide(word: string, project: Project): boolean {
  return project.mentioning([word]).some((path) => project.filesAt(path).length === 0);
}

/** The file at a path that is in the language of another. */
export function fileLike(like: ParsedFile, path: string | undefined, project: Project): ParsedFile | undefined {
  return path ? project.filesAt(path).find(({ language }) => language === like.language) : undefined;
}

const modulePaths = new WeakMap<Project["has"], Map<string, string | undefined>>();

/** The path of the repository's own module that a file imports. */
export function modulePath(
  module: string,
  { language, path }: Pick<ParsedFile, "language" | "path">,
  project: Project,
): string | undefined {
  const known = modulePaths.get(project.has) ?? new Map<string, string | undefined>();
  const key = `${language.name} ${module} ${path}`;
  if (!known.has(key))
    modulePaths.set(project.has, known.set(key, language.program.filesOf(module, path).find(project.has)));
  return known.get(key);
}

/** What a name in a module is called if it is a module too. */
export function submoduleName(module: string, name: string): string {
  return `${module}${module.endsWith(".") ? "" : "."}${name}`;
}
