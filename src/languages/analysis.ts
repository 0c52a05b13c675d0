import { oncePerFile } from "./flow.js";
import type { ParsedFile } from "./language.js";
import type { Span } from "./parser.js";
import { nodesOf, type Syntax } from "./syntax.js";

/** What a call does in an analysis. */
export type Topic = "filter" | "join" | "model" | "test" | "missing" | "grouping" | "split" | "seed" | "read" | "write";

const ROLES = [
  "rows",
  "how",
  "table",
  "keys",
  "formula",
  "family",
  "sample",
  "weights",
  "sides",
  "pairing",
  "correction",
  "variances",
  "level",
  "missing",
  "groups",
  "split",
  "seed",
  "path",
  "data",
] as const;

/** What an argument decides. `sample` is the data of a model, and `data` what any other call works on. */
export type Role = (typeof ROLES)[number];

export interface Formal {
  /** `...` takes the unnamed arguments that are left. */
  name: string;
  role?: Role;
  /** As code. */
  default?: string;
  positional: boolean;
}

export interface Signature {
  topic?: Topic;
  formals: Formal[];
}

/** A call, or an operator that works as one, such as `d[d$age > 18, ]`. */
export interface Call extends Signature {
  node: Syntax;
  /** As facts name it: `mean()`. */
  title: string;
  /** Its own code, without the object of a method. */
  span: Span;
  /** The code that names what is called. */
  callee: Syntax | undefined;
  given: Syntax[];
  /** A pipe supplies its first argument. */
  piped?: boolean;
  /** The type of a join, where the code settles it. */
  joins?: string;
  /** Other things are written the same way, so only its other version can confirm what it is. */
  unsure?: boolean;
}

/** A file in which a project declares the packages that it needs. */
export interface Manifest {
  path: string;
  packages: string[];
}

export interface PackageRules {
  manifests: RegExp;
  /** Empty if the file declares none. May throw if it is malformed. */
  declaredIn(path: string, text: string): string[];
  /** The packages without which this code of the file fails. */
  neededBy(root: Syntax, file: ParsedFile): string[];
  /** Whether the manifest is meant to list what the file needs. `paths` is the whole project. */
  governs(manifest: string, file: ParsedFile, paths: string[]): boolean;
  /** True only if neither the language, the project nor a declared package can supply it. */
  isMissing(name: string, declared: string[], file: ParsedFile, paths: string[]): boolean;
}

export interface RandomnessRules {
  /** Its result is random unless a seed is set before it or passed to it. */
  draws(call: Call, file: ParsedFile): boolean;
  /** The project's files that run when this one does, or undefined if it runs code that cannot be found. */
  runBy(file: ParsedFile, paths: string[]): string[] | undefined;
}

/** What a language's calls mean to an analysis. */
export interface AnalysisRules {
  /** Every call has an answer, with no formals if its function is unknown. */
  callAt(node: Syntax, parent: Syntax | undefined, file: ParsedFile): Call | undefined;
  /** Keywords that mean the same in any library. */
  keywords: ReadonlyMap<string, Role>;
  /** Functions whose first argument starts the path that they return. */
  pathBuilders: RegExp;
  randomness: RandomnessRules;
  packages: PackageRules;
}

/** Reads `x:data by:keys * all=FALSE`: each name with its role and its default. None after `*` or `...` is positional. */
export function formalsOf(text: string): Formal[] {
  const words = text.split(/\s+/).filter(Boolean);
  const last = words.findIndex((word) => word === "*" || word.startsWith("..."));
  return words.flatMap((word, index) => {
    const [, name, role, fallback] = word.match(/^([\w.]+)(?::(\w+))?(?:=(.+))?$/) ?? [];
    const positional = last < 0 || index <= last;
    return name ? [{ name, role: ROLES.find((known) => known === role), default: fallback, positional }] : [];
  });
}

/** From the names of functions, with spaces between, to their formals. */
export type CallTable = Partial<Record<Topic | "other", Record<string, string>>>;

export function signaturesOf(table: CallTable): Map<string, Signature> {
  return new Map(
    Object.entries(table).flatMap(([topic, rows]) =>
      Object.entries(rows).flatMap(([names, formals]) => {
        const signature = { topic: topic === "other" ? undefined : (topic as Topic), formals: formalsOf(formals) };
        return names.split(" ").map((name) => [name, signature] as const);
      }),
    ),
  );
}

export function keywordsOf(text: string): Map<string, Role> {
  return new Map(formalsOf(text).flatMap(({ name, role }) => (role ? [[name, role] as const] : [])));
}

export function keywordIn(given: Syntax[], name: string): Syntax | undefined {
  return given.find((argument) => argument.value === name)?.children[0];
}

export const nodesOfFile = oncePerFile((file) => {
  const nodes: Syntax[] = [];
  for (const statement of file.chunks.flatMap((chunk) => chunk.statements)) nodesOf(statement, nodes);
  return nodes;
});

export const functionsOfFile = oncePerFile(
  (file) => new Set(file.units.flatMap((unit) => (unit.form === "statements" ? [] : [unit.name]))),
);

/** A formula kept in a variable, as a call that takes only the formula. */
export function storedFormula(assignment: Syntax): Call | undefined {
  const [target, value] = [assignment.children[0], assignment.children.at(-1)];
  if (target?.type !== "name" || !value) return undefined;
  const formals = formalsOf("formula:formula");
  return { node: assignment, title: target.value, span: assignment, callee: undefined, given: [value], formals };
}
