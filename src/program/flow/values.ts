import type { ParsedFile } from "../../languages/language.js";
import type { Lambda, Variable } from "../tree.js";
import { type Cell, cellOf, cellOfAll } from "./cells.js";
import type { Access, Split, Spot } from "./findings.js";
import type { Frame } from "./frames.js";

/** What is known of a value without running the code. */
export interface Value {
  /** It stands for all of the value. */
  cell: Cell;
  /** The cell that it had when it was made. Two variables with the same one hold the same object. */
  identity?: Cell;
  isShared?: boolean;
  table?: Table;
  /** What it spells, if it is a string or a number. */
  text?: string;
  /** False if all of that text is known, so that a `*` in it is its own. */
  isVague?: boolean;
  items?: Value[];
  closure?: Closure;
  /** A name in one of the repository's modules, or with no name the module itself. */
  imported?: { path: string; name: string };
  /** The names in a formula or a plot's mapping, which wait for a table. */
  terms?: (Spot<Variable> & { isSure: boolean })[];
  /** The table that a plot draws on, and whether a layer brings its own. */
  plotted?: Value;
  bringsData?: boolean;
  /** The open file that it reads or writes, and the figure that it draws on. */
  stream?: Access;
  canvas?: { cell: Cell };
  /** A part of a parameter file. `code` stands for how the code got at it, without what the file says. */
  setting?: { text: string; key: string[]; code: Cell };
  split?: Split & { of: Value };
  isFactor?: boolean;
  /** It is what an app shows. */
  isOutput?: boolean;
  /** The name that it gives its column, in polars and Spark. */
  columnName?: string;
  making?: Making;
  /** It comes from outside the code that was read, by this name. */
  input?: string;
}

export interface Closure extends Spot<Lambda> {
  frame: Frame;
  name: string;
  /** Made when it is first handed to code that is not followed. */
  whole?: Cell;
  hasRun: boolean;
}

export interface Making extends Spot {
  renamedFrom?: string;
}

export interface Loss extends Spot {
  /** The function that dropped it. */
  by: string | undefined;
  renamedTo?: string;
  /** The step names the column, and does not only leave it out. */
  isNamed?: boolean;
}

/** A file that a table was read from, or the columns of one that is known whole. */
export type Source = { text: string; file: ParsedFile } | { columns: string[] };

/** A data frame, or anything else whose parts go by name. */
export interface Table {
  /** What decides which rows it has, and in what order. */
  rows: Cell;
  columns: ReadonlyMap<string, Value>;
  /** It stands for the columns that are not known by name. */
  rest: Cell;
  /** It has no other columns since this step. */
  closedBy?: Loss;
  gone: ReadonlyMap<string, Loss>;
  /** Its grouping or index columns, which outlast a selection. Undefined if they are not known. */
  keys?: string[];
  groups?: Cell;
  /** It is surely a data frame, and one that matches column names in full. */
  isStrict?: boolean;
  sources?: Source[];
  input?: string;
}

const NONE = new Map<string, never>();
/** Each step copies the columns, so those of a wider table are not told apart. */
const MOST_COLUMNS = 300;

export function tableOf({ table, cell, input }: Value): Table {
  return table ?? { rows: cell, columns: NONE, rest: cell, gone: NONE, input };
}

export function withColumns(table: Table, columns: [string, Value][]): Table {
  if (table.columns.size > MOST_COLUMNS) {
    const rest = cellOfAll([
      table.rest,
      ...[...table.columns.values(), ...columns.map(([, value]) => value)].map(({ cell }) => cell),
    ]);
    return { rows: table.rows, columns: NONE, rest, gone: NONE };
  }
  const names = columns.map(([name]) => name);
  const gone = names.some((name) => table.gone.has(name))
    ? new Map([...table.gone].filter(([name]) => !names.includes(name)))
    : table.gone;
  return { ...table, columns: new Map([...table.columns, ...columns]), gone };
}

export function withoutColumns(table: Table, losses: [string, Loss][]): Table {
  const columns = new Map(table.columns);
  for (const [name] of losses) columns.delete(name);
  return {
    ...table,
    columns,
    gone: new Map(
      [...table.gone, ...losses.map(([name, loss]): [string, Loss] => [name, { ...loss, isNamed: true }])].slice(
        -MOST_COLUMNS,
      ),
    ),
  };
}

/** Code that is not followed may have added columns. */
export function reopened(table: Table): Table {
  return { ...table, closedBy: undefined, gone: NONE, sources: undefined };
}

/** A value that depends on each of the table's columns. */
export function valueOfTable(table: Table, ...more: (Cell | undefined)[]): Value {
  const columns = [...table.columns.values()].map(({ cell }) => cell);
  return { cell: cellOfAll([table.rows, table.closedBy ? undefined : table.rest, ...columns, ...more]), table };
}

/** The same value, with all of it depending on one more cell. */
export function through(value: Value, cell: Cell): Value {
  // A spread that goes on to add keys is several times slower.
  const result = Object.assign({}, value);
  result.cell = cellOf(value.cell, cell);
  result.identity = value.identity ?? value.cell;
  if (value.table) result.table = { ...value.table, rows: cellOf(value.table.rows, cell) };
  if (value.items) result.items = value.items.map((item) => through(item, cell));
  if (value.setting) result.setting = { ...value.setting, code: cellOf(value.setting.code, cell) };
  return result;
}

/** What is either of two values. `whole` gives the cell of one that may be a function. */
export function either(a: Value, b: Value, whole: (value: Value) => Cell): Value {
  if (a === b) return a;
  const cell = cellOf(whole(a), whole(b));
  const common = {
    cell,
    isFactor: a.isFactor && b.isFactor,
    stream: a.stream ?? b.stream,
    canvas: a.canvas ?? b.canvas,
  };
  const same = {
    text: a.text === b.text ? a.text : undefined,
    making: a.making && b.making,
    identity: a.identity === b.identity ? a.identity : undefined,
  };
  if (!a.table && !b.table) return { ...common, ...same };
  const [one, other] = [tableOf(a), tableOf(b)];
  const join = (x: Cell, y: Cell): Cell => (x === y ? x : cellOf(x, y));
  const columns = new Map<string, Value>();
  for (const name of new Set([...one.columns.keys(), ...other.columns.keys()])) {
    const [x = { cell: one.rest }, y = { cell: other.rest }] = [one.columns.get(name), other.columns.get(name)];
    columns.set(name, x === y ? x : { ...either(x, y, whole), making: x.making ?? y.making });
  }
  const table: Table = {
    rows: join(one.rows, other.rows),
    columns,
    rest: join(one.rest, other.rest),
    closedBy: other.closedBy && one.closedBy,
    gone: new Map([...one.gone].filter(([name]) => other.gone.has(name))),
    keys: one.keys && other.keys && [...new Set([...one.keys, ...other.keys])],
    groups: one.groups && other.groups ? join(one.groups, other.groups) : (one.groups ?? other.groups),
    isStrict: one.isStrict && other.isStrict,
    sources: one.sources && other.sources && [...new Set([...one.sources, ...other.sources])],
    input: one.input ?? other.input,
  };
  return { ...common, ...same, table };
}
