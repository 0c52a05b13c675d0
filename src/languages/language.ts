import type { ProgramRules } from "../program/rules.js";
import type { AnalysisRules } from "./analysis.js";
import type { DocRules } from "./docs.js";
import type { ExampleRules } from "./examples.js";
import type { PackageRules } from "./packages.js";
import type { RawNode } from "./parser.js";
import type { Quirks } from "./quirks.js";
import type { Source } from "./source.js";
import type { Syntax } from "./syntax.js";

export type LanguageName = "python" | "r";
export type UnitKind = "function" | "block";

/** Code that is parsed by itself: a whole script, a chunk of R Markdown or Quarto, or a cell of a notebook. */
export interface Chunk {
  language: Language;
  /** `inline` is code in a line of prose, and `parameters` is YAML, TOML or JSON that is read as assignments. */
  form: "script" | "chunk" | "cell" | "inline" | "parameters";
  startLine: number;
  endLine: number;
  /** Counted from 1 over all of the notebook's cells. */
  cell?: number;
  /** For each line of a cell, the line of the notebook's JSON that holds it. */
  fileLines?: number[];
  /** False for `eval = FALSE`. */
  runs: boolean;
  /** The lines at which other chunks run it, if it does not run just where it stands. */
  runsAt?: number[];
  /** A failure in it stops nothing, or it runs only on some condition. */
  isTolerant?: boolean;
  /** That condition, in R. */
  condition?: string;
}

/** What a document does to its session between the chunks of R and Python. */
export type Interlude = { line: number } & ({ defines: string } | { child: string } | { hidesNames: true });

/** A file's code, before it is parsed. Lines outside the chunks are blank. */
export interface Document {
  path: string;
  lines: string[];
  chunks: Chunk[];
  /** What can bear on the results and is in no chunk's code, in order. */
  unread?: Unread[];
  interludes?: Interlude[];
  /** The code in its prose, on the same lines. */
  inline?: Pick<Document, "lines" | "chunks">;
  /** The lines of its header that give `params`, with all others blank. */
  parameters?: string[];
}

/** A part of a file that is compared as text, so that a change to it can at least be named. */
export interface Unread {
  /** Such as "SQL". */
  what: string;
  text: string;
}

export interface ParsedChunk extends Chunk {
  /** Its top-level statements, in order. None if it does not parse. */
  statements: Syntax[];
  /** The line of its syntax error. */
  errorLine?: number;
}

/** A function, a method, a class without its methods, or a run of top-level statements. */
export interface Unit {
  id: string;
  file: ParsedFile;
  chunk: Chunk;
  name: string;
  /** What tells it from other definitions of the name: a dispatch decorator or a signature. */
  variant: string;
  /** The other names that its definition gives it. */
  aliases?: string[];
  form: "function" | "class" | "statements";
  /** The class of a method. */
  owner: string | undefined;
  startLine: number;
  endLine: number;
  /** The lines of its code, without a docstring or the units inside it. */
  lines: number[];
  /** Without the unit's own name, so that a renamed unit keeps its shape. */
  syntax: Syntax;
  /** Its docstring, or the comments above it, as written. */
  documentation: string;
  /** A target, an output or a rule: statements that have a name of their own. */
  isNamed?: boolean;
  /** The unit that it was cut out of for a review, or from which others were. */
  whole?: Unit;
}

/** One language's share of a file. A notebook that mixes R and Python has two, with the same source. */
export interface ParsedFile {
  path: string;
  language: Language;
  source: Source;
  chunks: ParsedChunk[];
  /** What each name that the file imports stands for. */
  imports: Map<string, Import>;
  units: Unit[];
  interludes: Interlude[];
  /** Its header gives `params`. */
  hasParameters: boolean;
  /** The code in a document's prose, as a file of its own, whose `host` is this one. */
  inline?: ParsedFile;
  host?: ParsedFile;
}

export interface Import {
  /** The name that it binds; empty if it binds none. */
  local: string;
  module: string;
  member?: string;
  /** The whole of a dotted module, of which the name is only the first part. */
  whole?: string;
}

/** A function or class that a statement defines. */
export interface Definition {
  name: string;
  variant?: string;
  aliases?: string[];
  owner?: string;
  form: "function" | "class";
  /** The part of the statement that belongs to it. */
  whole: Syntax;
  syntax: Syntax;
}

export interface Vocabulary {
  keywords: ReadonlySet<string>;
  /** From the name of a function, or the type of a node, to the entity that it shows. */
  dataStructures: ReadonlyMap<string, string>;
  algorithms: ReadonlyMap<string, string>;
  dataTypes: ReadonlyMap<string, string>;
}

export interface ImportRules {
  /** What this one node imports. */
  importsOf(node: Syntax): Import[];
  /** A top-level statement that only declares: imports, exported names, placeholders for documentation. */
  isDeclaration(statement: Syntax): boolean;
  /** The library that a module belongs to. */
  libraryOf(module: string): string;
  /** The function and library behind a name such as `np.mean` or `dplyr::filter`. */
  resolve(node: Syntax, file: ParsedFile): { name: string; library?: string } | undefined;
}

export interface CallRules {
  /** The name that callers write. */
  calledAs(unit: Unit): string;
  /** Whether the unit's bare name, written in this file, can mean it. */
  sees(file: ParsedFile, unit: Unit): boolean;
}

/** All that the rest of the product may ask about a language. */
export interface Language extends ImportRules, CallRules {
  name: LanguageName;
  title: string;
  extension: RegExp;
  /** Scripts that go by their whole name, and that the interpreter runs as it starts. */
  startupFiles?: RegExp;
  /** The programs that a `#!` line names. */
  interpreters: RegExp;
  grammar: string;
  quirks: Quirks;
  /** A pattern for a name, for code that is read without the grammar. */
  identifier: string;
  testFiles: string[];
  /** Names that a test runner collects, but that an analysis may have too, as `t_test.py` does. */
  likelyTests?: { files: string[]; isAnalysis(text: string): boolean };
  /** The comments or docstrings of a script that a library reads as it runs. */
  directivesIn(text: string): Unread | undefined;
  /** In `templates/starter`: documented code to show where a repository has none. */
  starterFile: string;
  vocabulary: Vocabulary;
  packages: PackageRules;
  program: ProgramRules;
  examples: ExampleRules;
  analysis: AnalysisRules;
  docs: DocRules;
  /** The file's top-level statements. */
  normalise(root: RawNode, text: string): Syntax[];
  definitionsIn(statement: Syntax, source: Source): Definition[];
  /** The targets, outputs or rules in a unit, which a review tells one by one. */
  partsIn(unit: Unit): { name: string; syntax: Syntax }[];
  /** The class that a call makes an object of. */
  classMadeBy(call: Syntax): string | undefined;
  /** The opening paragraph of some documentation, without its markup. */
  summarise(documentation: string): string;
  isPublic(unit: Unit): boolean;
  /** Code that never spells its name may call it: it is a hook, or a method that may be dispatched to. */
  isCalledUnnamed(unit: Unit): boolean;
  /** Whether the change of an annotation in this unit, from one text to another, changes what the code does. */
  readsAnnotation(unit: Unit, before: string | null, after: string | null): boolean;
}

export function kindOf(unit: Unit): UnitKind {
  return unit.form === "function" ? "function" : "block";
}

/** `{ sorting: "sort order" }` as a map from `sort` and `order` to `sorting`. */
export function lookup(groups: Record<string, string>): Map<string, string> {
  return new Map(
    Object.entries(groups).flatMap(([entity, names]) => names.split(" ").map((name) => [name, entity] as const)),
  );
}
