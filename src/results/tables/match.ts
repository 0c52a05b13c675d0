import { type Column, hashesWith, MISSING, NUMBER, type Table, TEXT } from "./table.js";

// Which row of one version is which of the other.

export type ColumnPair = [before: Column, after: Column];

export interface RowMatch {
  /** The columns that tell rows apart. With none, rows were matched by all that they hold. */
  key: ColumnPair[];
  /** For each row after, the row that it was before, or -1. */
  former: Int32Array;
}

type Hashes = [Float64Array, Float64Array];

const MOST_TRIED = 12;
/** A key may repeat in a few rows, which then pair in their order. */
const NEARLY_ALL = 0.98;

/** The numbers that pandas and R write before each row. */
export function isIndex({ name, kinds, values }: Column): boolean {
  return (
    /^(|unnamed: 0|x|\.\.\.1|index|__index_level_0__)$/i.test(name) &&
    (name.length !== 1 || values.every((value, row) => value === row + 1)) &&
    kinds.every((kind, row) => kind === NUMBER && Number.isInteger(values[row]))
  );
}

/** Such an index says only where a row stands. */
export function isCounter(column: Column): boolean {
  return isIndex(column) && column.values.every((value, row) => value - row === column.values[0]);
}

const isText = ({ kinds }: Column): boolean => kinds.includes(TEXT);
const mayBeKey = (column: Column): boolean =>
  isText(column) || (column.values.every(Number.isInteger) && column.kinds.some((kind) => kind !== MISSING));

/** The shares of the rows that have a hash of their own, and of the smaller side's hashes that the other has too. */
function qualityOf(hashes: Hashes): { distinct: number; shared: number } {
  const [olds, news] = hashes.map((side) => side.toSorted().filter((hash, at, all) => hash !== all[at - 1])) as Hashes;
  let shared = 0;
  for (let [a, b] = [0, 0]; a < olds.length && b < news.length; ) {
    const order = (olds[a] as number) - (news[b] as number);
    if (order === 0) shared++;
    if (order <= 0) a++;
    if (order >= 0) b++;
  }
  return {
    distinct: Math.min(olds.length / hashes[0].length, news.length / hashes[1].length),
    shared: shared / Math.min(olds.length, news.length),
  };
}

const extended = (hashes: Hashes, pair: ColumnPair): Hashes => [
  hashesWith(hashes[0], pair[0]),
  hashesWith(hashes[1], pair[1]),
];

/** Labels before whole numbers, and each from the left, as people write tables. */
function keyOf(pairs: ColumnPair[], blank: Hashes): { key: ColumnPair[]; hashes: Hashes } | undefined {
  const usable = pairs.filter((pair) => pair.every(mayBeKey)).slice(0, MOST_TRIED);
  const [first] = usable;
  const isId = (pair: ColumnPair): boolean => pair === first && pair === pairs[0];
  const ordered = usable.toSorted((a, b) => Number(isId(b) || isText(b[0])) - Number(isId(a) || isText(a[0])));
  const key: ColumnPair[] = [];
  let [hashes, best] = [blank, 0];
  for (const pair of ordered) {
    const tried = extended(hashes, pair);
    const { distinct, shared } = qualityOf(tried);
    if (distinct <= best || shared < 0.5) continue;
    key.push(pair);
    [hashes, best] = [tried, distinct];
    if (distinct === 1) break;
  }
  return best >= NEARLY_ALL && key.length < pairs.length ? { key, hashes } : undefined;
}

/** Equal hashes pair in their order. It leaves alone the rows that are paired already. */
function pairBy([olds, news]: Hashes, former: Int32Array): void {
  const taken = new Uint8Array(olds.length);
  for (const row of former) if (row >= 0) taken[row] = 1;
  const first = new Map<number, number>();
  const next = new Int32Array(olds.length);
  for (let row = olds.length - 1; row >= 0; row--) {
    if (taken[row]) continue;
    next[row] = first.get(olds[row] as number) ?? -1;
    first.set(olds[row] as number, row);
  }
  for (const [row, hash] of news.entries()) {
    const old = (former[row] as number) < 0 ? (first.get(hash) ?? -1) : -1;
    if (old < 0) continue;
    former[row] = old;
    first.set(hash, next[old] as number);
  }
}

export function matchRows(
  before: Table,
  after: Table,
  pairs: ColumnPair[],
  isClose: (pair: ColumnPair, old: number, row: number) => boolean,
): RowMatch {
  const former = new Int32Array(after.rows).fill(-1);
  const blank: Hashes = [new Float64Array(before.rows), new Float64Array(after.rows)];
  if (before.rows === 0 || after.rows === 0 || pairs.length === 0) return { key: [], former };
  pairBy(pairs.reduce(extended, blank), former);
  if (!former.includes(-1)) return { key: [], former };
  const found = keyOf(pairs, blank);
  if (found) pairBy(found.hashes, former);
  else if (before.rows === after.rows) {
    // With no key, a row that kept its place and some of its cells is taken for the same row.
    const taken = new Set(former);
    for (const [row, old] of former.entries())
      if (old < 0 && !taken.has(row) && (after.rows === 1 || pairs.some((pair) => isClose(pair, row, row))))
        former[row] = row;
  }
  return { key: found?.key ?? [], former };
}
