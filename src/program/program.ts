import type { Interlude, ParsedChunk, ParsedFile, Unit } from "../languages/language.js";
import type { Project } from "./project.js";
import type { LoweringOptions, Names } from "./rules.js";
import type { Node } from "./tree.js";

/** What a file does at its top level, in the order in which it runs. */
export type Piece = { file: ParsedFile; chunk: ParsedChunk; statements: Node[] } | Interlude;

/**
 * Remembers an answer for each file of each snapshot, since the same file means something else among other files.
 * It is a query of its own, so that the answer does not depend on who asked first.
 */
function oncePerProgram<T>(compute: (file: ParsedFile, project: Project) => T): typeof compute {
  const known = new WeakMap<Project["has"], WeakMap<ParsedFile, T>>();
  return (file, project) => {
    const files = known.get(project.has) ?? new WeakMap<ParsedFile, T>();
    if (!files.has(file)) known.set(project.has, files.set(file, compute(file, project.anew())));
    return files.get(file) as T;
  };
}

export const namesOf = oncePerProgram((file, project): Names => {
  if (!file.host) return file.language.program.namesIn(file, project);
  // Code in the prose has offsets of its own, and is taken to see all that the chunks attach.
  const { lower, meaningOf, originOf } = namesOf(file.host, project);
  const at = Number.POSITIVE_INFINITY;
  return {
    meaningOf,
    lower: (code, options) => lower(code, { ...options, at }),
    originOf: (name, _, isCalled) => originOf(name, at, isCalled),
  };
});

export const scriptOf = oncePerProgram((file, project): Piece[] => {
  const code = [file, file.inline].flatMap((home) =>
    (home?.chunks ?? []).flatMap((chunk) => {
      if (!home || !chunk.runs) return [];
      const statements = chunk.statements.map((statement) => namesOf(home, project).lower(statement));
      return (chunk.runsAt ?? [chunk.startLine]).map((line) => ({ line, file: home, chunk, statements }));
    }),
  );
  return [...file.interludes, ...code].sort((a, b) => a.line - b.line);
});

/** The top-level statements that run, without those in the prose. */
export function statementsIn(file: ParsedFile, project: Project): Node[] {
  return [
    ...new Set(
      scriptOf(file, project).flatMap((piece) =>
        "statements" in piece && piece.file === file ? piece.statements : [],
      ),
    ),
  ];
}

/** A function, a class without its methods, or a block. */
export function treeOf(
  { file, syntax }: Pick<Unit, "file" | "syntax">,
  project: Project,
  options?: LoweringOptions,
): Node {
  return namesOf(file, project).lower(syntax, options);
}
