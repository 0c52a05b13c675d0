import type { ParsedFile, Unit } from "./language.js";
import { nodesOf, type Syntax } from "./syntax.js";

/** Remembers an answer for each file, so that asking at every node stays linear. */
export function oncePerFile<T>(compute: (file: ParsedFile) => T): (file: ParsedFile) => T {
  const known = new WeakMap<ParsedFile, T>();
  return (file) => {
    if (!known.has(file)) known.set(file, compute(file));
    return known.get(file) as T;
  };
}

/** The top-level statements of the chunks that run. */
export const statementsOf = oncePerFile((file) => file.chunks.flatMap((chunk) => (chunk.runs ? chunk.statements : [])));

function allNodes(statements: Syntax[]): Syntax[] {
  const nodes: Syntax[] = [];
  for (const statement of statements) nodesOf(statement, nodes);
  return nodes;
}

export const runningNodes = oncePerFile((file) => allNodes(statementsOf(file)));

export const nodesOfFile = oncePerFile((file) =>
  file.chunks.every(({ runs }) => runs)
    ? runningNodes(file)
    : allNodes(file.chunks.flatMap(({ statements }) => statements)),
);

/** Where a unit of a Jupyter notebook starts in the JSON. Elsewhere its `startLine` is the file's own. */
export function fileLineOf({ chunk, startLine }: Unit): { fileLine?: number } {
  const fileLine = chunk.fileLines?.[startLine - chunk.startLine];
  return fileLine ? { fileLine } : {};
}
