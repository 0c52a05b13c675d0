import { posix } from "node:path";
import type { Wrap } from "../languages/examples.js";
import { oncePerFile, statementsOf } from "../languages/files.js";
import type { ParsedFile } from "../languages/language.js";
import { deedsOf, freeNamesIn, lineOf, pathsRunBy } from "../languages/lines.js";
import { calleeName, nodesOf, type Syntax } from "../languages/syntax.js";
import { wrapped } from "./places.js";
import type { Side } from "./subject.js";

/** A script, taken apart so that its functions can be called without running its analysis. */
export interface Script {
  /** Imports, definitions and constants, in order. */
  kept: Syntax[];
  constants: Syntax[];
  /** The names that only running the analysis would set. */
  results: ReadonlySet<string>;
  /** Loading the whole file would do no more than loading `kept`. */
  isLibrary: boolean;
  /** It loads data, fits a model or saves a result. */
  analyses: boolean;
}

const MOST_SCRIPTS = 20;

export const scriptOf = oncePerFile((file): Script => {
  const { isDeclaration, definitionsIn, examples } = file.language;
  const statements = statementsOf(file).filter((statement) => !examples.isDormant(statement));
  const defines = (statement: Syntax): boolean =>
    isDeclaration(statement) ||
    statement.type === "definition" ||
    definitionsIn(statement, file.source).some(({ whole }) => whole === statement);
  const isCheap = (statement: Syntax): boolean =>
    statement.type === "assign" &&
    nodesOf(statement).every((node) => node.type !== "call" || examples.cheapCalls.test(calleeName(node) ?? ""));

  const others = statements.filter((statement) => !defines(statement));
  const lines = new Map(others.map((statement) => [statement, lineOf(statement, file)]));
  const results = new Set<string>();
  const dropped = new Set<Syntax>();
  for (let size = -1; size !== dropped.size; ) {
    size = dropped.size;
    for (const [statement, { reads, binds, updates }] of lines) {
      if (isCheap(statement) && ![...reads, ...binds].some((name) => results.has(name))) continue;
      dropped.add(statement);
      for (const name of [...binds, ...updates]) results.add(name);
    }
  }
  const deeds = [...dropped].flatMap((statement) => deedsOf(statement, file));
  return {
    kept: statements.filter((statement) => !dropped.has(statement)),
    constants: others.filter((statement) => !dropped.has(statement)),
    results,
    isLibrary: dropped.size === 0 && file.chunks.every(({ form }) => form === "script"),
    analyses: deeds.some(({ call }) => !/^(open|read_text)$/.test(calleeName(call) ?? "")),
  };
});

/** Where the harness finds the file's code. A notebook's is written beside it. */
export function loadPathOf({ path, chunks, language }: ParsedFile): string {
  return chunks[0]?.form === "script" ? path : `${path}.${language.name}`;
}

/** The file as the sandbox gets it. A package's module is left whole unless it holds an analysis. */
export function loadable(file: ParsedFile, wraps: Wrap[], paths: ReadonlySet<string>): string {
  const { kept, isLibrary, analyses } = scriptOf(file);
  const isWhole = isLibrary || (file.language.examples.homeOf(file, paths).packaged && !analyses);
  if (isWhole) return wrapped(file, { start: 0, end: file.source.text.length }, wraps);
  return `${kept.map((statement) => wrapped(file, statement, wraps)).join("\n")}\n`;
}

/**
 * The scripts that a file needs run, in order and with itself last, and those that it only imports. `lent` are the
 * imports that it leaves to the scripts which run it.
 */
export async function scriptsBehind(
  file: ParsedFile,
  side: Side,
): Promise<{ run: ParsedFile[]; imported: ParsedFile[]; lent: string[] }> {
  const { language } = file;
  const found = { run: [] as ParsedFile[], imported: [] as ParsedFile[] };
  const seen = new Set<string>();
  async function visit(current: ParsedFile, how: keyof typeof found): Promise<void> {
    if (seen.has(current.path) || seen.size >= MOST_SCRIPTS) return;
    seen.add(current.path);
    const named = statementsOf(current).flatMap((statement) => pathsRunBy(statement, current));
    const sourced = named.flatMap((path) =>
      side.project.pathsNamed(posix.basename(path)).toSorted(nearestTo(path, current.path)).slice(0, 1),
    );
    const imported = [...current.imports.values()].flatMap(({ module, member }) =>
      [module, `${module}.${member}`].flatMap(
        (name) => language.program.filesOf(name, current.path).find(side.project.has) ?? [],
      ),
    );
    for (const [paths, kind] of [
      [sourced, how],
      [imported, "imported"],
    ] as const) {
      for (const path of paths) {
        const other = side.project.filesAt(path).find((parsed) => parsed.language === language);
        if (other) await visit(other, kind);
      }
    }
    found[how].push(current);
  }
  await visit(file, "run");
  const own = found.run.splice(0);
  const { scripts, imports } = language.examples.lentTo(file, own, side.project);
  for (const script of scripts) await visit(script, "run");
  return { run: [...found.run, ...own], imported: found.imported, lent: imports };
}

/** A script's path is relative to wherever it was run from, so the longest common ending decides. */
function nearestTo(written: string, from: string): (a: string, b: string) => number {
  const score = (path: string): number =>
    Number(path === posix.join(posix.dirname(from), written)) + Number(`/${written}`.endsWith(`/${path}`));
  return (a, b) => score(b) - score(a);
}

/** The constants that this code reads, and those that they read, as the script has set them by `position`. */
export function constantsFor(code: Syntax[], file: ParsedFile, position = Number.POSITIVE_INFINITY): Syntax[] {
  const needed = new Set(code.flatMap(freeNamesIn));
  const found: Syntax[] = [];
  for (const statement of scriptOf(file).constants.toReversed()) {
    const { reads, binds, updates } = lineOf(statement, file);
    if (statement.start >= position || ![...binds, ...updates].some((name) => needed.has(name))) continue;
    for (const name of binds) needed.delete(name);
    for (const name of reads) needed.add(name);
    found.unshift(statement);
  }
  return found;
}
