import { isClose, type Tolerance } from "../compare/numbers.js";
import { type ColumnPair, isCounter, isIndex, matchRows, type RowMatch } from "./match.js";
import { type Column, NUMBER, type Table } from "./table.js";

export interface Movement {
  pair: ColumnPair;
  cells: number;
  signs: number;
  /** The median change of its numbers, relative to the old ones. */
  share: number | undefined;
}

/** All that differs between two versions of a table. It is not yet fit to post. */
export interface TableDiff extends RowMatch {
  added: number;
  removed: number;
  /** The rows after in which a cell changed. */
  changed: number[];
  isReordered: boolean;
  index: "lost its index" | "gained an index" | undefined;
  columns: { added: string[]; removed: string[]; renamed: [string, string][] };
  movements: Movement[];
  /** The largest difference that the tolerance let pass. */
  noise: number;
}

const SAMPLED = 1000;

function scaleOf({ kinds, values }: Column): number {
  const sizes = values
    .slice(0, SAMPLED)
    .filter((value, row) => kinds[row] === NUMBER && Number.isFinite(value))
    .map(Math.abs);
  return sizes.sort()[Math.floor(sizes.length * 0.9)] ?? 0;
}

const isCopy = (a: Column, b: Column): boolean =>
  a.values.length === b.values.length && a.values.length > 0 && a.values.every((value, row) => value === b.values[row]);

function columnsOf(before: Table, after: Table): Pick<TableDiff, "columns" | "index"> & { pairs: ColumnPair[] } {
  const [olds, news] = [before, after].map(({ columns }) => new Map(columns.map((one) => [one.name, one]))) as [
    Map<string, Column>,
    Map<string, Column>,
  ];
  const pairs = after.columns.flatMap((column): ColumnPair[] => {
    const old = olds.get(column.name);
    return old ? [[old, column]] : [];
  });
  let gone = before.columns.filter(({ name }) => !news.has(name));
  let come = after.columns.filter(({ name }) => !olds.has(name));
  const renamed: [string, string][] = [];
  for (const column of come.slice(0, 50)) {
    const old = gone.find((one) => isCopy(one, column));
    if (!old) continue;
    renamed.push([old.name, column.name]);
    pairs.push([old, column]);
    [gone, come] = [gone.filter((one) => one !== old), come.filter((one) => one !== column)];
  }
  const named = (columns: Column[]): string[] => columns.filter((one) => !isIndex(one)).map(({ name }) => name);
  return {
    // An index differs whenever rows are counted anew, which is no change to them.
    pairs: pairs.filter((pair) => pairs.length === 1 || !(pair.some(isCounter) && pair.every(isIndex))),
    columns: { added: named(come), removed: named(gone), renamed },
    index: gone.some(isIndex) ? "lost its index" : come.some(isIndex) ? "gained an index" : undefined,
  };
}

export function diffTables(before: Table, after: Table, tolerance: Tolerance): TableDiff {
  const { pairs, columns, index } = columnsOf(before, after);
  const scales = new Map(pairs.map((pair) => [pair, scaleOf(pair[0])]));
  const isAlike = (pair: ColumnPair, old: number, row: number): boolean => {
    const [a, b] = [pair[0].values[old] as number, pair[1].values[row] as number];
    const kind = pair[0].kinds[old];
    return kind === pair[1].kinds[row] && (a === b || (kind === NUMBER && isClose(a, b, tolerance, scales.get(pair))));
  };
  const match = matchRows(before, after, pairs, isAlike);
  const isChanged = new Uint8Array(after.rows);
  const shares = new Float64Array(after.rows);
  let noise = 0;
  const movements = pairs.flatMap((pair): Movement[] => {
    let [cells, signs, sized] = [0, 0, 0];
    for (let row = 0; row < after.rows; row++) {
      const old = match.former[row] as number;
      if (old < 0) continue;
      const [a, b] = [pair[0].values[old] as number, pair[1].values[row] as number];
      if (isAlike(pair, old, row)) {
        if (a !== b) noise = Math.max(noise, Math.abs(a - b));
        continue;
      }
      cells++;
      isChanged[row] = 1;
      if (pair[0].kinds[old] !== NUMBER || pair[1].kinds[row] !== NUMBER) continue;
      if (a * b < 0) signs++;
      if (a !== 0 && Number.isFinite(a - b)) shares[sized++] = Math.abs((b - a) / a);
    }
    const share = sized > 0 ? shares.subarray(0, sized).sort()[sized >> 1] : undefined;
    return cells > 0 ? [{ pair, cells, signs, share }] : [];
  });
  const kept = match.former.filter((old) => old >= 0);
  const places = pairs.map(([old]) => before.columns.indexOf(old));
  const changed: number[] = [];
  for (let row = isChanged.indexOf(1); row >= 0; row = isChanged.indexOf(1, row + 1)) changed.push(row);
  return {
    ...match,
    added: after.rows - kept.length,
    removed: before.rows - kept.length,
    changed,
    isReordered: [kept, places].some((order) => order.some((old, at) => old < (order[at - 1] ?? -1))),
    index,
    columns,
    movements,
    noise,
  };
}
