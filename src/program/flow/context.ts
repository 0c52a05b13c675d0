import type { ParsedFile } from "../../languages/language.js";
import type { Span } from "../../languages/parser.js";
import type { Role } from "../catalogue/traits.js";
import type { Project } from "../project.js";
import type { Call } from "../tree.js";
import { type Cell, cellOf } from "./cells.js";
import { type Access, type Findings, keyOf, type Result, type Spot } from "./findings.js";
import type { Frame } from "./frames.js";
import type { Closure, Value } from "./values.js";

export interface FlowOptions {
  /** Whether to leave a call into this other file unfollowed, after so many steps in other files. */
  stopsAt?(file: ParsedFile, borrowed: number): boolean;
  /** Whether to read one of the repository's modules for a name that is taken from it, or for one that is `called`. */
  enters?(path: string, isCalled: boolean): boolean;
  /** Whether to follow a function that nothing calls, by itself. */
  inspects?(closure: Closure, findings: Findings): boolean;
  /** Calls from such a function are followed too. */
  followsInspected?(): boolean;
}

/** The state of one pass. */
export interface Pass extends Findings {
  entry: ParsedFile;
  project: Project;
  options: FlowOptions;
  /** The top level of each module that has run. */
  modules: Map<string, Frame>;
  closures: Closure[];
  /** Links that can be made only when all has run. */
  atEnd: (() => void)[];
  steps: number;
  /** Those of the steps that were not in the entry's own file. */
  borrowed: number;
  /** State that no variable holds. */
  seed?: Cell;
  style?: Cell;
  settingsOfSession?: Cell;
  canvas: { cell: Cell };
  lastPlot?: Result;
  device?: Access;
  sink?: Access;
  inputs: Map<string, Cell>;
  /** Any of these columns may be a key of a table that comes from outside. */
  groupedBy: Set<string>;
}

/** Where in the program a piece of code is being followed. */
export interface Context {
  pass: Pass;
  file: ParsedFile;
  frame: Frame;
  /** What decides whether this code runs. */
  guard: Cell | undefined;
  /** The nearest piece of code that has a cell of its own. */
  own: Cell;
  /** The table whose columns are in reach, and whether a bare name can mean one. */
  mask: Value | undefined;
  isMasked: boolean;
  /** What the argument that it stands in decides. */
  role: Role | undefined;
  /** If this code is reached, its names are evaluated as they stand. */
  isSure: boolean;
  /** A failure here is caught or expected. */
  isCaught: boolean;
  /** The names that a condition around it may have checked, and those that an earlier round of a loop may have set. */
  tested: readonly string[];
  carried: readonly string[];
  /** What takes the value fails on a function; or also on nothing at all; or on what arithmetic makes of nothing. */
  needs: "data" | "rows" | "operand" | undefined;
  /** The call whose arguments are being followed. */
  call: Spot<Call> | undefined;
  /** The calls that led here. */
  stack: readonly { closure: Closure; caller: Frame }[];
  files: readonly ParsedFile[];
  loops: number;
  /** It is in a function that is only inspected, or in a step that a pipeline tool runs. */
  isInspected: boolean;
  isDeferred: boolean;
  /** Its module is imported, and not run as a script. */
  isImported: boolean;
}

/** Past this many pieces of code, calls are no longer followed into their functions, nor loops twice. */
export const MOST_STEPS = 100_000;

/** A new cell for a piece of code. An edit starts from the nearest such piece around it. */
export function siteOf(node: Span, { pass, file, guard, frame }: Context): Cell {
  const cell = cellOf(guard, frame.left);
  const sites = pass.sites.get(file) ?? new Map<number, Cell[]>();
  const known = sites.get(keyOf(node));
  if (known) known.push(cell);
  else pass.sites.set(file, sites.set(keyOf(node), [cell]));
  pass.steps++;
  if (file !== pass.entry) pass.borrowed++;
  return cell;
}

/** The context with another nearest cell. It is spelt out: one is made at each step, and a spread costs far more. */
export function ownedBy(own: Cell, context: Context, needs: Context["needs"] = undefined): Context {
  return {
    pass: context.pass,
    file: context.file,
    frame: context.frame,
    guard: context.guard,
    own,
    mask: context.mask,
    isMasked: context.isMasked,
    role: context.role,
    isSure: context.isSure,
    isCaught: context.isCaught,
    tested: context.tested,
    carried: context.carried,
    needs,
    call: context.call,
    stack: context.stack,
    files: context.files,
    loops: context.loops,
    isInspected: context.isInspected,
    isDeferred: context.isDeferred,
    isImported: context.isImported,
  };
}

export function atSite(node: Span, context: Context): Context {
  return ownedBy(siteOf(node, context), context);
}

export function isSureOf(name: string, { isSure, isCaught, tested }: Context): boolean {
  return isSure && !isCaught && !tested.includes(name);
}

export function hidesNames({ frame }: Context): boolean {
  for (let at: Frame | undefined = frame; at; at = at.parent) if (at.hidesNames) return true;
  return false;
}
