import { namesIn } from "../../languages/examples.js";
import { assignedName, isLiteral, nodesOf, parametersOf, type Syntax, wordsOf } from "../../languages/syntax.js";
import { editedPaths } from "../places.js";
import { constantsFor } from "../scripts.js";
import type { Subject } from "../subject.js";

export interface Constants {
  numbers: number[];
  strings: string[];
}

/** What the code itself says about the inputs that would show a change. */
export interface Clues {
  /** In the changed statements, and the conditions round them. */
  near: Constants;
  far: Constants;
  /** The names that those statements read, and those that these are made from. */
  read: ReadonlySet<string>;
  /** All the names, keywords and constants in them. */
  words: string[];
}

export function numberAt(node: Syntax): number | undefined {
  if (!isLiteral(node)) return undefined;
  const digits = node.type === "operator" ? node.children[0] : node;
  const value = digits?.type === "number" ? Number(digits.value.replace(/L$/, "")) : Number.NaN;
  return Number.isFinite(value) ? (node.value === "-" ? -value : value) : undefined;
}

export function constantsIn(roots: Syntax[]): Constants {
  const outsideErrors = (node: Syntax): Syntax[] =>
    /^(raise|annotation)$/.test(node.type) ? [] : isLiteral(node) ? [node] : node.children.flatMap(outsideErrors);
  const literals = roots.flatMap(outsideErrors);
  return {
    numbers: [...new Set(literals.flatMap((node) => numberAt(node) ?? []))],
    strings: [
      ...new Set(literals.flatMap(({ type, value }) => (type === "string" && value.length <= 30 ? [value] : []))),
    ],
  };
}

/** A statement without the statements inside it. */
function headOf(statement: Syntax): Syntax[] {
  return statement.children.some(({ type }) => type === "block")
    ? statement.children.filter(({ type }) => type !== "block" && !type.endsWith("_clause"))
    : [statement];
}

export function cluesOf(subject: Subject): Clues {
  const units = [subject.unit, ...(subject.before ? [subject.before] : [])];
  const paths = [...editedPaths(subject, "after"), ...editedPaths(subject, "before")];
  const edited = paths.flatMap((path) => (path.length > 1 ? path.slice(0, 1) : []));
  const around = paths.flatMap((path) =>
    path.flatMap((node, index) =>
      path[index + 1]?.type === "block" || node.type === "elif_clause" ? headOf(node) : [],
    ),
  );
  const changed = subject.before ? [...edited, ...around] : [subject.unit.syntax];
  const parameters = paths.flat().filter(({ type }) => type === "parameter");
  const read = new Set([...parameters.map(({ value }) => value), ...changed.flatMap(namesIn)]);
  const assignments = units.flatMap(({ syntax }) => nodesOf(syntax)).filter(({ type }) => type === "assign");
  const sourcesOf = (name: string): Syntax[] => assignments.filter((node) => assignedName(node) === name);
  const words = [...changed, ...[...read].flatMap(sourcesOf)].flatMap((node) => [...wordsOf(node)]);
  for (const name of read) for (const source of sourcesOf(name).flatMap(namesIn)) read.add(source);
  const defaults = units
    .flatMap(({ syntax }) => parametersOf(syntax))
    .flatMap((item) => (read.has(item.name) && item.default) || []);
  const outer = units.flatMap(({ file }) => constantsFor(changed, file));
  return {
    near: constantsIn([...changed, ...defaults, ...outer]),
    far: constantsIn(units.map(({ syntax }) => syntax)),
    read,
    words: [...new Set(words)],
  };
}

/** Each number, with its neighbours on both sides. */
export function boundariesOf(numbers: number[]): number[] {
  const step = (n: number): number => (Number.isInteger(n) ? 1 : 10 ** -(String(n).split(".")[1]?.length ?? 1));
  return [...new Set([...numbers, ...numbers.flatMap((n) => [n - step(n), n + step(n)].map(rounded))])];
}

export function rounded(n: number): number {
  return Number(n.toPrecision(12));
}
