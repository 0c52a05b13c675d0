import type { ParsedFile } from "../../languages/language.js";
import type { Span } from "../../languages/parser.js";
import type { Role } from "../catalogue/traits.js";
import type { Origin } from "../rules.js";
import type { Call, Node } from "../tree.js";
import type { Cell } from "./cells.js";
import type { Loss, Making, Source } from "./values.js";

// What one pass over a program finds. Breakage, hazards, what lies downstream and the guide are queries on it.

/** A point in a file's code. */
export interface Spot<At extends Span = Span> {
  file: ParsedFile;
  node: At;
}

/** A model or a test, a plot, or a target or an output of an app. */
export interface Result extends Spot<Call> {
  kind: "model" | "figure" | "output";
  /** What the call gives, and what stands for the result with all that is later added to it. */
  value: Cell;
  cell: Cell;
  /** The variable that holds it. */
  name: string | undefined;
  /** That of a model which is fitted in place. */
  fallbackName?: string;
  isInFunction: boolean;
  /** The call of the function that made it and handed it back. */
  via?: Spot<Call>;
}

/** A file or an address that code reads or writes. */
export interface Access extends Spot<Call> {
  effect: "read" | "write" | "figure";
  /** As the code spells it, with `UNKNOWN` for each part that only a run would show. */
  text: string;
  cell: Cell;
  /** The path of the script on whose behalf it happens. */
  script: string;
  /** It writes a table without a row of column names. */
  isHeadless: boolean;
  /** Running the file does it, where another access lies in a function that the file only defines. */
  runs: boolean;
  /** It runs where it stands, and not whenever a pipeline tool sees fit. */
  isInOrder: boolean;
}

/** A name where it is given a value, or read. `scope` is the path of functions around it, and empty at the top. */
export interface Mention extends Spot {
  name: string;
  scope: string;
}

/** A read that no assignment answers. */
export interface FreeRead extends Mention {
  origin: Origin | undefined;
  /** Without a value the code `fails`; or it `may` mean a column or never be evaluated; or that is `excused`. */
  ifAbsent: "fails" | "may mean else" | "excused";
  /** Earlier code may have defined names that it does not spell. */
  mayBeHidden: boolean;
  /** It is called, or it must be data, so that a function of its name will not do. */
  as: "function" | "data" | "value";
  cell: Cell;
}

export interface ColumnUse extends Spot {
  name: string;
  /** The code made it, or dropped it. With neither, it is taken to come with the table, from its `sources`. */
  making: Making | undefined;
  loss: Loss | undefined;
  sources: Source[] | undefined;
  /** Without the column, it surely `fails`; or it `goes on` with nothing; or it `may` mean something else. */
  ifAbsent: "fails" | "goes on" | "may mean else";
  /** It is written as a bare name, which could be a variable from another script. */
  isBare: boolean;
  /** The table is known to have it. */
  isKnown: boolean;
  role: Role | undefined;
  /** The variable that the table first came in by. */
  input: string | undefined;
}

/** An import of a name from one of the repository's own modules, or of a module that it may not have. */
export interface ImportUse extends Spot {
  module: string;
  name: string | undefined;
  isSure: boolean;
}

/** A key of a parameter file, or of a document's header, where the code picks it out. */
export interface SettingUse extends Spot {
  /** The file's path as the code spells it. */
  text: string;
  key: string[];
  cell: Cell;
}

export interface Split extends Spot<Call> {
  /** The data that goes in, as it is there and as it was first made. */
  inputs: Cell[];
  origins: Cell[];
  training: Cell;
  test: Cell;
}

/** A scaler, a selector or a resampler that learns from some data. */
export interface Preparation extends Spot<Call> {
  name: string;
  data: Cell;
  /** The variable's value that the data is taken from. */
  origin: Cell;
  learnt: Cell;
}

export interface Findings {
  /** The cells that each piece of code stands for, by `keyOf` its span. A function has them once for each call. */
  sites: Map<ParsedFile, Map<number, Cell[]>>;
  /** For each function that is not followed into, the cell that stands for all of it. */
  wholes: (Spot & { cell: Cell })[];
  results: Result[];
  accesses: Access[];
  definitions: Mention[];
  /** Where a variable's value is changed in part. */
  updates: Mention[];
  /** The files that are run by their paths, as the code spells them. */
  runs: (Spot & { text: string; isSure: boolean })[];
  freeReads: FreeRead[];
  columns: ColumnUse[];
  /** Every column that the code makes, with the name that it had if it is renamed. */
  makings: (Making & { name: string })[];
  imports: ImportUse[];
  settings: SettingUse[];
  splits: Split[];
  preparations: Preparation[];
  /** The calls that turn a factor into its codes. */
  codes: Spot<Call>[];
  /** The assignments whose result the next one to that name replaced before anything read it. */
  overwritten: (Spot<Node> & { name: string; by: Spot })[];
  /** The files that ran, the entry first. */
  files: Set<ParsedFile>;
}

export function noFindings(): Findings {
  return {
    sites: new Map(),
    wholes: [],
    results: [],
    accesses: [],
    definitions: [],
    updates: [],
    runs: [],
    freeReads: [],
    columns: [],
    makings: [],
    imports: [],
    settings: [],
    splits: [],
    preparations: [],
    codes: [],
    overwritten: [],
    files: new Set(),
  };
}

/** A file holds at most a megabyte of code, and masks can make that a little longer. */
export function keyOf({ start, end }: Span): number {
  return start * 2 ** 24 + end;
}
