import type { Project } from "../program/project.js";
import type { ShowingRules, TestingRules } from "./example-writing.js";
import type { ParsedFile, Unit } from "./language.js";
import type { Span } from "./parser.js";
import { oneLine } from "./source.js";
import { nodesOf, type Syntax } from "./syntax.js";

/** How a language's code is called, run and tested. Its other half is the program in `harness/`. */
export interface ExampleRules {
  runtime: RuntimeRules;
  mining: MiningRules;
  values: ValueRules;
  instruments: InstrumentRules;
  testing: TestingRules;
  showing: ShowingRules;
  /** `paths` are all of the project's. */
  homeOf(file: ParsedFile, paths: ReadonlySet<string>): Home;
  /** What brings this name of a module, or the package that holds it for a null one, into an example. */
  importFor(name: string | null, path: string, paths: ReadonlySet<string>): string | undefined;
  /** The names by which code can come to run this function: its own, its class's or its generic's. */
  entriesOf(unit: Unit): string[];
  /** What a script takes from those that run it. `own` are the scripts that it runs, and itself. */
  lentTo(file: ParsedFile, own: ParsedFile[], project: Project): Lent;
  /** A top-level statement that does nothing when the file is loaded and not run. */
  isDormant(statement: Syntax): boolean;
  /** Calls that only make a value, at no cost. */
  cheapCalls: RegExp;
  /** What code that a model wrote may not name. */
  forbidden: RegExp;
}

export interface Lent {
  /** Lines that bring in the packages which it uses and leaves to them. */
  imports: string[];
  /** Others that define what it calls. */
  scripts: ParsedFile[];
}

export interface RuntimeRules {
  /** The flag that names the interpreter, and the programs that are looked for without it. */
  flag: string;
  programs: string[];
  /** Which of the operator's settings are meant for this language. */
  chosenIn(settings: { python?: string; rscript?: string; rLibraries: string[] }): {
    named: string | undefined;
    libraries: string[];
  };
  /** Arguments that make it print `program`, `prefix` and `library` lines, and run none of the project's code. */
  probe: string[];
  /** The folders of a library that hold packages, where it has levels for platform and version. */
  packageFolders(library: string): Promise<string[]>;
  /** The packages that codegloss itself can use, each with a call that fails without it. */
  helpers: { name: string; call: string; use: string }[];
  /** Files outside its prefix that it needs. */
  systemFiles: string[];
  variables(libraries: string[]): Record<string, string>;
  command(harness: string): string[];
  /** One line that the harness reads. */
  encode(message: unknown): string;
  /** Whether the file is needed to load or test code, and so is no data. */
  isCode(path: string): boolean;
  /** Whether loading a package would load this file as data. It may hold records, whatever its extension. */
  isPackageData(path: string, paths: ReadonlySet<string>): boolean;
  /** What the harness is told of the files whose code it will load. */
  job(files: string[], paths: ReadonlySet<string>, tests: string[]): Record<string, unknown>;
}

export interface Home {
  /** Files with the same key run in one process. */
  key: string;
  /** It is loaded by its package's own means, where any other file is loaded by its path. */
  packaged: boolean;
}

/** A statement of a test or of documentation, or one that stands for a loop's variable or a fixture. */
export interface Line {
  text: string;
  reads: string[];
  binds: string[];
  updates: string[];
  isImport?: boolean;
  origin?: { node: Syntax; file: ParsedFile };
}

/** Statements, with what is set before they run. */
export interface Body {
  given: Line[];
  statements: Syntax[];
}

export interface MiningRules {
  /** The names of fenced code blocks in Markdown. */
  fences: RegExp;
  /** The examples in a source file's documentation, or in a page of it, each as code. */
  documented(path: string, text: string): string[];
  /** A code block of a README without its prompts and output. */
  withoutPrompts(block: string): string;
  /** A test file, rewritten so that what its tests share has plain names. */
  plainTests(text: string): string;
  /** The files whose definitions a test file can use without importing them. */
  helpersOf(path: string, paths: ReadonlySet<string>): string[];
  /** Empty for a statement that imports nothing. */
  importsIn(statement: Syntax, file: ParsedFile, paths: ReadonlySet<string>): Line[];
  /** For a test, a loop or another statement that holds statements: each way in which they run. */
  bodiesOf(statement: Syntax, file: ParsedFile, earlier: Line[]): Body[] | undefined;
  /** For an assertion, the expressions that it looks at. */
  assertedIn(statement: Syntax, file: ParsedFile): (Syntax | string)[] | undefined;
  /** Whether `parent` goes on with the value of `node`, as a method call or a pipe does. */
  continues(parent: Syntax, node: Syntax): boolean;
  /** A pipeline's source, then that with each further step, up to the whole. Anything else is its own only start. */
  startsOf(node: Syntax): Syntax[];
  /** Whether this call gets its first argument from a pipe. */
  isPiped(call: Syntax, parent: Syntax | undefined): boolean;
  /** Code that makes a value which a call can change in place, and that therefore needs a name. */
  mutable: RegExp;
}

/** What the harnesses tell values apart by. */
export const KINDS = [
  "none",
  "flag",
  "number",
  "string",
  "strings",
  "date",
  "time",
  "duration",
  "factor",
  "array",
  "sequence",
  "iterator",
  "mapping",
  "table",
  "function",
  "object",
] as const;
export type Kind = (typeof KINDS)[number];
/** What can be made up. The harnesses take a matrix for an array. */
export type Sample = Kind | "matrix";

/** Null is a missing value. */
export type Cell = number | string | boolean | null;

export interface Column {
  name: string;
  type: "plain" | "date" | "factor";
  cells: Cell[];
  /** Of a factor, where they are not just its sorted values. */
  levels?: string[];
}

/** The tables of one library. */
export interface TableRules {
  write(columns: Column[]): string;
  /** Other tables, from one that stands for `§`. */
  reshapings: string[];
  /** One with `#` rows, all in one group. */
  resizing: string;
}

export interface ValueRules {
  literal(cell: Cell): string;
  /** The absence of a value, as opposed to a missing one. */
  nothing: string;
  /** A missing value among numbers. */
  missingNumber: string;
  sequence(items: string[]): string;
  /** The items of a sequence that is written out. */
  itemsOf(node: Syntax): Syntax[] | undefined;
  /** The kind of table that this code works on. */
  tablesFor(units: Unit[]): TableRules;
  /** The names in code that makes factors, and in code that treats one otherwise than the text or numbers it shows. */
  factors: Record<"madeBy" | "mattersTo" | "convertedBy", RegExp>;
  assignment(name: string, value: string): string;
  keyword(name: string, value: string): string;
  /** `given` is the arguments, as code. */
  call(name: string, given: string): string;
  construction(owner: string, given: string): string;
  method(object: string, method: Unit, given: string): string;
  mapping(entries: [key: string, value: string][]): string;
  /** The imports that these values need, by the name that they are used under. */
  imports: Record<string, string>;
  /** Other values of each kind, from one that stands for `§`. */
  reshapings: Partial<Record<Kind, string[]>>;
  /** Words of changed code, each with the reshapings that are likely to show such a change. */
  aims: [word: RegExp, reshaping: RegExp][];
  /** Words that count a value's items. */
  counts: RegExp;
  /** A value with `#` items, from one that stands for `§`. */
  resizings: Partial<Record<Kind, string>>;
  samples: Partial<Record<Sample, string[]>>;
  /** What a type annotation, or a call that a value is passed to or that is made on it, says that it is. */
  hints: [pattern: RegExp, kind: Sample][];
}

/** Text to put round a span. */
export interface Wrap extends Span {
  before: string;
  after: string;
  /** The span's own text is left out. */
  replaces?: true;
}

export interface InstrumentRules {
  /** Whether the node can run, or not, apart from its neighbours. */
  isPlace(node: Syntax, parent: Syntax): boolean;
  /** Has the harness note that the place ran. */
  mark(place: Syntax, id: number): Wrap | undefined;
  /** The code that gives this node's value, if a call can stand round it. `above` starts with its parent. */
  probed(node: Syntax, above: Syntax[]): Span | undefined;
  probe(span: Span, id: number): Wrap;
  /** Has the function return nothing whenever the harness asks for this id. */
  breaker(unit: Unit, id: number): Wrap | undefined;
  /** Has a read of a file give the table that the example has set, if it has set one. */
  standIn(read: Span): Wrap;
  setStandIn(table: string): string;
}

export function textAt(file: ParsedFile, { start, end }: Span): string {
  return file.source.text.slice(start, end);
}

/** A node's code, with the indentation of its first line taken off the others. */
export function dedented(file: ParsedFile, span: Span): string {
  const { text } = file.source;
  const indent = text.slice(text.lastIndexOf("\n", span.start - 1) + 1, span.start).match(/^[ \t]*/)?.[0] ?? "";
  return textAt(file, span).replaceAll(`\n${indent}`, "\n");
}

/** An expression as it can stand by itself, on one line where that keeps its meaning. */
export function expressionAt(file: ParsedFile, node: Syntax): string {
  if (!textAt(file, node).includes("\n")) return textAt(file, node);
  const needsLines = nodesOf(node).some(
    (part) => /^(block|\w*string|bytes)$/.test(part.type) && /\n/.test(textAt(file, part)),
  );
  return needsLines
    ? `(${dedented(file, node)})`
    : oneLine(file.source, node).replace(/(?<=[)\]\w]) \.(?=\w+\()/g, ".");
}

/** Each name that stands for a value, and not for a member. */
export function variablesIn(node: Syntax, into: Syntax[] = []): Syntax[] {
  if (node.type === "name") into.push(node);
  if (node.type === "member" && node.value.startsWith("::")) return into;
  for (const child of node.type === "member" ? node.children.slice(0, 1) : node.children) variablesIn(child, into);
  return into;
}

export function namesIn(node: Syntax): string[] {
  return [...new Set(variablesIn(node).map((name) => name.value))];
}

/** Calls `visit` for each node with its ancestors, the nearest first. */
export function walk(node: Syntax, visit: (node: Syntax, above: Syntax[]) => void, above: Syntax[] = []): void {
  visit(node, above);
  const path = [node, ...above];
  for (const child of node.children) walk(child, visit, path);
}
