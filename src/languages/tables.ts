import type { ParsedFile } from "./language.js";
import type { Syntax } from "./syntax.js";

/** What is known of a data frame's columns. An empty object knows nothing. */
export interface Table {
  gone?: ReadonlyMap<string, Loss>;
  /** It has no columns but these. */
  only?: { columns: ReadonlySet<string>; node: Syntax };
  /** Its grouping or index columns, which outlast a selection. */
  keys?: string[];
  /** It is surely a data frame, and one that matches column names in full. */
  strict?: boolean;
  /** It comes from outside the code that was read, and not from an unknown function in it. */
  unseen?: boolean;
}

export interface Loss {
  node: Syntax;
  renamedTo?: string;
}

export interface Tables {
  file: ParsedFile;
  get(name: string): Table;
  /** Whether a bare name could mean something other than a column. */
  mayBeVariable(name: string): boolean;
  use(table: Table, column: string, node: Syntax): void;
  /** The name that the column got here before the change, if nothing gets that name now. */
  formerName(from: string, to: string): string | undefined;
}

/** Each step copies the list, so a longer one is forgotten. */
const MOST_COLUMNS = 200;

export function withColumns(table: Table, columns: string[]): Table {
  const gone = new Map([...(table.gone ?? [])].filter(([column]) => !columns.includes(column)));
  const only =
    table.only && table.only.columns.size < MOST_COLUMNS
      ? { ...table.only, columns: new Set([...table.only.columns, ...columns]) }
      : undefined;
  return { ...table, gone, only };
}

function withLosses(table: Table, losses: [string, Loss][]): Table {
  return { ...table, gone: new Map([...(table.gone ?? []), ...losses].slice(-MOST_COLUMNS)) };
}

export function withoutColumns(table: Table, columns: string[], node: Syntax): Table {
  return withLosses(
    table,
    columns.map((column) => [column, { node }]),
  );
}

export function withRenamed(table: Table, pairs: [from: string, to: string][], node: Syntax, tables: Tables): Table {
  const losses = pairs.flatMap(([from, to]) =>
    [from, tables.formerName(from, to) ?? from].map((old): [string, Loss] => [old, { node, renamedTo: to }]),
  );
  return withColumns(
    withLosses(table, losses),
    pairs.map(([, to]) => to),
  );
}

export function withOnly(table: Table, columns: string[], node: Syntax): Table {
  return withColumns({ ...table, only: { columns: new Set(), node } }, columns);
}
