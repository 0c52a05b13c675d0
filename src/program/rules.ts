import type { ParsedFile, Unit } from "../languages/language.js";
import type { Syntax } from "../languages/syntax.js";
import type { Formal } from "./binder.js";
import type { CallRules } from "./calls.js";
import type { Project } from "./project.js";
import type { Call, Lambda, Node } from "./tree.js";

// What the analysis of a program asks of a language.

/** Where a name comes from that the file itself has not defined. */
export type Origin =
  /** The `unlisted` packages, which the catalogue does not know, may mask it. */
  | { from: "library"; library: string; isAttached: boolean; unlisted: string[] }
  /** Another file, whose names this one shares without running it. */
  | { from: "sibling"; path: string }
  /** The language, a tool that runs the file, or the package's data. */
  | { from: "outside" }
  | { from: "unknown"; unlisted: string[] };

export interface LoweringOptions {
  /** The offset at which the code runs, if that is not its own. */
  at?: number;
  /** Says which of the repository's own functions to bind calls to, by giving their formals. */
  formalsOf?(callee: Node): Formal[] | undefined;
}

/** One file's names, given the project around it. */
export interface Names {
  /** Lowers a top-level statement, or the code of a unit. */
  lower(code: Syntax, options?: LoweringOptions): Node;
  /** The library's or the module's function that a name stands for once all has run, or `own` for the repository's. */
  meaningOf(name: string): { library: string; name: string; isSure: boolean } | "own" | undefined;
  /** Undefined if nothing can supply the name at this offset. */
  originOf(name: string, at: number, isCalled: boolean): Origin | undefined;
}

/** Two statements that were meant to be one. */
export interface Cut {
  first: Syntax;
  /** The call that now stands without what came before it. */
  orphan: Syntax;
  name: string;
  what: "pipeline" | "plot" | "layer" | "chain" | "result";
}

export interface ProgramRules extends CallRules {
  /** Scripts commonly read variables that other scripts left behind. */
  sharesWorkspace: boolean;
  /** Two variables can hold one object, and see each other's changes to it. */
  sharesObjects: boolean;
  /** Files that tell what names mean, and that a search of the code passes over. */
  projectFiles?: RegExp;
  namesIn(file: ParsedFile, project: Project): Names;
  /** The formals that a call of this function or method binds to. Undefined if a decorator may change them. */
  formalsOf(definition: Lambda, isMethod: boolean): Formal[] | undefined;
  /** Whether a call that passes nothing for this parameter surely fails. */
  needs(definition: Lambda, parameter: string): boolean;
  /** True only when this call, in this unit, surely means that function. */
  means(call: Pick<Call, "callee" | "name" | "arguments">, caller: Unit, target: Unit): boolean;
  /** Where a module that `importer` names may lie, the likeliest first. */
  filesOf(module: string, importer: string): string[];
  /** A file that runs or imports the one at `path` has all the words of one of these lists. */
  mentionsOf(path: string): string[][];
  /** Whether the file at `other` sees this one's names with no import. */
  lendsNames(path: string, other: string): boolean;
  /** The files that define a top-level name which the one at `path` sees with no import. The last one counts. */
  siblingsWith(name: string, path: string, project: Project): string[];
  /** Whether the file at `other` may import this one by a name that `filesOf` resolves, going by its text. */
  mayImport(path: string, other: string, project: Project): boolean;
  /** Code outside the repository, or elsewhere in the package, can read the file's variables. */
  isInPackage(path: string, project: Project): boolean;
  cutsIn(file: ParsedFile, before: ParsedFile | undefined): Cut[];
  /** Whether a package offers this top-level name, or this method, to code outside the repository. */
  isOffered(name: string, file: ParsedFile, project: Project): boolean;
}
