// A table in little memory: nine bytes for each cell. A text is kept as its hash, which is all that comparing needs.

export const MISSING = 0;
export const NUMBER = 1;
export const TEXT = 2;

export type Cell = string | number | null;

export interface Column {
  name: string;
  kinds: Uint8Array;
  values: Float64Array;
}

export interface Table {
  rows: number;
  columns: Column[];
  /** Its first line was taken for the names of its columns. */
  hasHeader?: boolean;
  /** Reads the file again, for what these rows hold. */
  rowsAt(indices: number[]): Promise<Map<number, Cell[]>>;
}

/** A format of file. Both throw an `UnreadableTable`. */
export interface Reader {
  columnsIn(content: Buffer): Promise<Omit<Table, "rowsAt">>;
  rowsIn(content: Buffer, indices: number[]): Promise<Map<number, Cell[]>>;
}

export const TABLE_LIMITS = { bytes: 250_000_000, cells: 25_000_000, rows: 5_000_000 };

/** Its message says why, and holds nothing of the table. */
export class UnreadableTable extends Error {}

export function emptyColumns(names: string[], rows: number): Column[] {
  if (rows > TABLE_LIMITS.rows || rows * names.length > TABLE_LIMITS.cells) {
    throw new UnreadableTable(
      `it is past the limit of ${TABLE_LIMITS.rows / 1e6} million rows or ${TABLE_LIMITS.cells / 1e6} million cells`,
    );
  }
  const seen = new Map<string, number>();
  return names.map((name) => {
    const times = (seen.get(name) ?? 0) + 1;
    seen.set(name, times);
    return {
      name: times > 1 ? `${name} (${times})` : name,
      kinds: new Uint8Array(rows),
      values: new Float64Array(rows),
    };
  });
}

export function put({ kinds, values }: Column, row: number, cell: Cell): void {
  if (cell === null) return;
  kinds[row] = typeof cell === "number" ? NUMBER : TEXT;
  // Adding zero turns -0 into 0.
  values[row] = typeof cell === "number" ? cell + 0 : hashOf(cell);
}

export function tableOf(names: string[], rows: Cell[][]): Table {
  const columns = emptyColumns(names, rows.length);
  for (const [row, cells] of rows.entries())
    for (const [at, column] of columns.entries()) put(column, row, cells[at] ?? null);
  return { rows: rows.length, columns, rowsAt: async (wanted) => new Map(wanted.map((row) => [row, rows[row] ?? []])) };
}

const joined = (high: number, low: number): number => (high >>> 11) * 2 ** 32 + (low >>> 0);

function hashOf(text: string): number {
  let [high, low] = [0x811c9dc5, 0x9e3779b9];
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    high = Math.imul(high ^ code, 0x01000193);
    low = Math.imul(low ^ code, 0x85ebca6b);
    low ^= low >>> 15;
  }
  return joined(high, low);
}

const pair = new Float64Array(2);
const words = new Uint32Array(pair.buffer);

/** Folds a column into a hash for each row. A fraction counts with its first seven digits, so that noise does not. */
export function hashesWith(hashes: Float64Array, { kinds, values }: Column): Float64Array {
  return hashes.map((hash, row) => {
    const value = values[row] as number;
    pair[0] = hash;
    pair[1] = Number.isInteger(value) ? value : Math.fround(value);
    let [high, low] = [0x811c9dc5 ^ (kinds[row] as number), 0x9e3779b9];
    for (let at = 0; at < 4; at++) {
      high = Math.imul(high ^ (words[at] as number), 0xcc9e2d51);
      high ^= high >>> 16;
      low = Math.imul(low ^ (words[at] as number) ^ high, 0x85ebca6b);
      low ^= low >>> 13;
    }
    return joined(high, low);
  });
}

const NOT_THERE = /^(|NA|NaN|nan|N\/A|#N\/A|NULL|null|None|<NA>)$/;
/** Not with a leading zero or more digits than a double holds, since such a one is a code. */
const PLAIN = /^[+-]?(?!0\d|\d{16,}$)(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?$/;
const WITH_COMMA = /^[+-]?(\d+|\d{1,3}([.\s]\d{3})+),\d+([eE][+-]?\d+)?$/;
const IN_THOUSANDS = /^[+-]?[1-9]\d{0,2}([,\s]\d{3})+(\.\d+)?$/;

/** Where a comma may be a decimal one, `1,234` is read so. */
export function cellOf(written: string, hasDecimalCommas = false): Cell {
  if (PLAIN.test(written)) return Number(written);
  const text = written.trim().replace(/^−/, "-");
  if (PLAIN.test(text)) return Number(text);
  if (hasDecimalCommas && WITH_COMMA.test(text)) return Number(text.replace(/[.\s]/g, "").replace(",", "."));
  if (IN_THOUSANDS.test(text)) return Number(text.replace(/[,\s]/g, ""));
  return NOT_THERE.test(text) ? null : text;
}
