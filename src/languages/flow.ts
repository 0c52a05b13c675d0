import type { Effect } from "./effects.js";
import type { ParsedChunk, ParsedFile, Unit } from "./language.js";
import { childrenOfType, nodesOf, type Syntax } from "./syntax.js";
import type { Table, Tables } from "./tables.js";

/** How values move through a language's code. */
export interface FlowRules {
  /** Whether scripts commonly read variables that other scripts left behind. */
  sharesWorkspace: boolean;
  stepsIn(file: ParsedFile, chunk: ParsedChunk): Step[];
  /** The string that an expression makes, with `UNKNOWN` for each part that only a run would show. */
  textOf(node: Syntax, variable: (name: string) => string): string;
  /** Where a module that `importer` names may lie, the likeliest first. */
  filesOf(module: string, importer: string): string[];
  /** A file that takes this name from `path` has all the words of one of these lists. */
  mentionsOf(path: string, name: string): string[][];
  /** The folder whose files share one set of names with this one, without importing each other. */
  namespaceOf(path: string, repository: Repository): string | undefined;
  /** Whether the name could mean something in `file` with no definition there, given how the file was `before`. */
  isSupplied(name: string, file: ParsedFile, before: ParsedFile): boolean;
  cutsIn(file: ParsedFile, before: ParsedFile | undefined): Cut[];
  /** Reports the columns that a statement uses, and gives the variables whose columns are known after it. */
  tablesAfter(statement: Syntax, tables: Tables): [name: string, table: Table][];
  /** Whether the unit is one that a package offers to code outside the repository. */
  isOffered(unit: Unit, repository: Repository): Promise<boolean>;
  /** Whether the package now takes a name that `before` defined from another package, or from its data. */
  isPassedOn(name: string, before: ParsedFile, repository: Repository): Promise<boolean>;
  /** The packages from which the file's own package takes every name. */
  importedWhole(file: ParsedFile, repository: Repository): Promise<string[]>;
  /** The parameters of `before` that a call can no longer name. */
  refusedParameters(before: Unit, after: Unit): string[];
}

export interface Repository {
  has(path: string): boolean;
  read(path: string): Promise<string | undefined>;
}

/** A simple statement, or the head of one that has bodies. */
export interface Step {
  node: Syntax;
  reads: Read[];
  /** The names that it gives a new value. */
  binds: string[];
  /** The names that it changes in part, or only perhaps. */
  updates: string[];
  /** Those of both that belong to the code round its function. */
  escapes: string[];
  /** What it assigns to a plain name. */
  value?: Syntax;
  actions: Action[];
  calls: Call[];
  imports: Origin[];
  /** A file whose every name it takes in: a path to run, or a module. */
  include?: { path: Syntax } | { module: string };
  /** It may define names that it does not spell. */
  opaque?: boolean;
  returns?: boolean;
  /** One body of a `choice` always runs; those of a `branch` may all be passed over. */
  control?: "always" | "branch" | "choice" | "loop";
  bodies: Step[][];
  routines: Routine[];
}

export interface Read {
  name: string;
  node: Syntax;
  /** It fails without a variable of that name, where another may mean a column or never be evaluated. */
  sure: boolean;
  /** In a closure, which may run after later statements. */
  deferred?: boolean;
}

export interface Action {
  effect: Effect;
  call: Syntax;
  path?: Syntax;
  /** It only opens the file, which gets what later steps send to the names that this one binds. */
  opens?: boolean;
  /** It writes a table without a row of column names. */
  headless?: boolean;
}

export interface Call {
  /** As written, with any module before it. */
  name: string;
  node: Syntax;
  arguments: Argument[];
}

export interface Argument {
  keyword: string;
  value: Syntax | undefined;
}

/** A name in another module. */
export interface Origin {
  module: string;
  name: string;
  /** How this file spells it. */
  written: string;
  node: Syntax;
}

/** A function's code. */
export interface Routine {
  /** Each binds one name, and has the default as its value. */
  parameters: Step[];
  body: Step[];
}

/** Two statements that were meant to be one. */
export interface Cut {
  first: Syntax;
  /** The call that now stands without what came before it. */
  orphan: Syntax;
  name: string;
  /** What is wrong, as Markdown that goes before the call's name. */
  problem: string;
}

export const UNKNOWN = "*";

/** State that no variable holds, such as the current figure, goes by a name that no variable can have. */
export function ambient(name: string): string {
  return `\n${name}`;
}

export function isAmbient(name: string): boolean {
  return name.startsWith("\n");
}

export function stepAt(node: Syntax, fields: Partial<Step> = {}): Step {
  // Every field is spelt, so that all steps have one shape, which the engine reads several times faster.
  const step: Step = {
    node,
    reads: [],
    binds: [],
    updates: [],
    escapes: [],
    value: undefined,
    actions: [],
    calls: [],
    imports: [],
    include: undefined,
    opaque: undefined,
    returns: undefined,
    control: undefined,
    bodies: [],
    routines: [],
  };
  return Object.assign(step, fields);
}

/** The steps and those in their bodies, in reading order, without those of functions. */
export function flatten(steps: Step[], into: Step[] = []): Step[] {
  for (const step of steps) {
    into.push(step);
    for (const body of step.bodies) flatten(body, into);
  }
  return into;
}

export function argumentsOf(call: Syntax): Argument[] {
  return childrenOfType(call, "argument").map(({ value, children }) => ({ keyword: value, value: children[0] }));
}

/** The argument with one of these keywords, or else the one at this position among those that have none. */
export function argument(given: Argument[], keywords: string, position = -1): Syntax | undefined {
  const names = keywords.split(" ");
  const named = given.find(({ keyword }) => keyword && names.includes(keyword));
  return (named ?? given.filter(({ keyword }) => !keyword)[position])?.value;
}

export function words(text: string): ReadonlySet<string> {
  return new Set(text.trim().split(/\s+/));
}

/** Remembers an answer for each file, so that asking at every node stays linear. */
export function oncePerFile<T>(compute: (file: ParsedFile) => T): (file: ParsedFile) => T {
  const known = new WeakMap<ParsedFile, T>();
  return (file) => {
    if (!known.has(file)) known.set(file, compute(file));
    return known.get(file) as T;
  };
}

/** Every node of the chunks that run. */
export const runningNodes = oncePerFile((file) => {
  const nodes: Syntax[] = [];
  for (const statement of file.chunks.flatMap((chunk) => (chunk.runs ? chunk.statements : [])))
    nodesOf(statement, nodes);
  return nodes;
});
