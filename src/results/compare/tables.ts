import { without } from "../../sets.js";
import { shorten } from "../../text.js";
import { type Difference, FEWEST_ROWS, type Note, type ResultValue, resultValue } from "../result.js";
import { diffTables, type Movement, type TableDiff } from "../tables/diff.js";
import { isIndex } from "../tables/match.js";
import { type Cell, type Table, TEXT } from "../tables/table.js";
import { isSpelt, namesAStatistic } from "../vocabulary.js";
import { distance, isClose } from "./numbers.js";
import { coarseValue, type Rules } from "./rules.js";

const MOST = { columns: 20, rows: 10, nameLength: 60 };
const SMALL = { rows: 40, columns: 15 };
const SIZE = /^(n|nobs|count|n[_ .](obs|rows))$/i;
const AVERAGE = /(^|[^a-z])(mean|median|sd|std|avg|average|prop|proportion|share|rate)($|[^a-z])/i;
/** A column that holds whatever its row is named for. */
const ANY_VALUE = /^(|values?|scores?|results?|x|0|\.?estimate)$/i;

const titled = (name: string): string => shorten(name, MOST.nameLength) || "(row names)";

/** Gives a column its name, or its place where the name may be a record. */
function namerFor(tables: Table[], { show, isPrivate }: Rules): (name: string) => string {
  return (name) => {
    if (show === "values" || /^column \d+$/.test(name) || !isPrivate(name)) return titled(name);
    const places = tables.map(({ columns }) => columns.findIndex((column) => column.name === name));
    return `column ${(places.findLast((at) => at >= 0) ?? 0) + 1}`;
  };
}

/**
 * The cells of a small table of statistics, such as a row for each term or for each score. A table of records may have
 * a column or a row that is called like a statistic, so most of them must be.
 */
async function statisticsIn(table: Table | undefined, rules: Rules): Promise<Map<string, ResultValue>> {
  const found = new Map<string, ResultValue>();
  if (!table || table.rows > SMALL.rows || table.columns.length > SMALL.columns) return found;
  const columns = table.columns.map((column, at) => ({ ...column, at })).filter((column) => !isIndex(column));
  const labelling = columns.filter(({ kinds }) => kinds.includes(TEXT));
  const numeric = without(columns, labelling);
  const rows = [...(await table.rowsAt([...Array(table.rows).keys()])).values()].map((cells) => ({
    cells,
    label: labelling.map(({ at }) => cells[at] ?? "").join(", "),
  }));
  const isStatistic = (name: string): boolean => namesAStatistic(name) || AVERAGE.test(name);
  const areMost = (names: string[]): boolean => names.filter(isStatistic).length > names.length / 2;
  const isByRow =
    numeric.length === 1 && ANY_VALUE.test(numeric[0]?.name ?? "") && areMost(rows.map(({ label }) => label));
  // Rows that nothing tells apart could be anyone's.
  if (new Set(rows.map(({ label }) => label)).size < rows.length) return found;
  if (!isByRow && !areMost(numeric.map(({ name }) => name))) return found;

  const sizeAt = numeric.find(({ name }) => SIZE.test(name))?.at ?? -1;
  for (const { cells, label } of rows) {
    const size = cells[sizeAt];
    if (!isSpelt(label, rules.vocabulary) || (typeof size === "number" && size < FEWEST_ROWS)) continue;
    for (const { name, at } of numeric) {
      const [cell, what] = [cells[at], isByRow ? label : name];
      if (typeof cell !== "number" || !isStatistic(what) || (rules.show !== "values" && rules.isPrivate(name)))
        continue;
      // The mean of a group is posted only beside the group's size.
      const isSafe = namesAStatistic(what) || ((size !== undefined || isByRow || !label) && !rules.isRecord(`${cell}`));
      const value = resultValue(isByRow ? "" : label, what, cell);
      if (isSafe) found.set(value.name, value);
    }
  }
  return found;
}

async function statisticsOf(before: Table | undefined, after: Table | undefined, rules: Rules): Promise<ResultValue[]> {
  const [olds, news] = [await statisticsIn(before, rules), await statisticsIn(after, rules)];
  const values = [...new Map([...news, ...olds])].map(([name, value]) => ({
    ...value,
    before: olds.get(name)?.before ?? null,
    after: news.get(name)?.before ?? null,
  }));
  return values
    .filter(({ before: a, after: b }) => a === null || b === null || !isClose(a, b, rules.tolerance))
    .map((value) =>
      rules.isCoarse && AVERAGE.test(value.name) && !namesAStatistic(value.name) ? coarseValue(value) : value,
    );
}

function movedNote({ pair, cells, signs, share }: Movement, nameOf: (name: string) => string): Note {
  const note = { type: "moved", column: nameOf(pair[1].name), cells, signs } as const;
  if (!share) return note;
  return cells >= FEWEST_ROWS
    ? { ...note, share: Number(share.toPrecision(2)) }
    : { ...note, share: 10 ** Math.ceil(Math.log10(share)), isBound: true };
}

/** For `results.show: values`: the first rows that changed, came or went. */
async function cellsOf(before: Table, after: Table, diff: TableDiff): Promise<Pick<Difference, "values" | "notes">> {
  const changed = diff.changed.slice(0, MOST.rows);
  const kept = new Set(diff.removed > 0 ? diff.former : []);
  const firstOf = (rows: number, wanted: (row: number) => boolean): number[] => {
    const found: number[] = [];
    for (let row = 0; row < rows && found.length < MOST.rows / 2; row++) if (wanted(row)) found.push(row);
    return found;
  };
  const [gone, come] = [
    firstOf(diff.removed && before.rows, (row) => !kept.has(row)),
    firstOf(after.rows, (row) => diff.former[row] === -1),
  ];
  const olds = await before.rowsAt([...changed.map((row) => diff.former[row] as number), ...gone]);
  const news = await after.rowsAt([...changed, ...come]);
  const textOf = (cells: Cell[] | undefined): string =>
    shorten(cells?.map((cell) => cell ?? "NA").join(", ") ?? "", 160);
  const [values, notes]: [ResultValue[], Note[]] = [[], []];
  for (const row of changed) {
    const [old = [], current = []] = [olds.get(diff.former[row] as number), news.get(row)];
    const label = diff.key.map(([, column]) => current[after.columns.indexOf(column)]).join(", ") || `row ${row + 1}`;
    for (const { pair } of diff.movements.slice(0, MOST.columns)) {
      const [a = null, b = null] = [old[before.columns.indexOf(pair[0])], current[after.columns.indexOf(pair[1])]];
      if (a === b) continue;
      if (typeof a !== "string" && typeof b !== "string")
        values.push(resultValue(shorten(label, MOST.nameLength), titled(pair[1].name), a, b));
      else notes.push({ type: "line", before: textOf([label, a]), after: textOf([label, b]) });
    }
  }
  for (const row of gone) notes.push({ type: "line", before: textOf(olds.get(row)), after: null });
  for (const row of come) notes.push({ type: "line", before: null, after: textOf(news.get(row)) });
  return { values, notes };
}

function signsAmong(values: ResultValue[]): Note[] {
  return values.flatMap(({ term, name, before, after }): Note[] =>
    term && !/intercept/i.test(term) && /: (estimate|coef\w*|beta)$/i.test(name) && (before ?? 0) * (after ?? 0) < 0
      ? [{ type: "sign", term }]
      : [],
  );
}

/** `isFew`: the table was made from under ten rows, so none of its cells is a statistic that may be posted. */
export async function compareTables(
  before: Table | undefined,
  after: Table | undefined,
  rules: Rules,
  isFew = false,
): Promise<Difference> {
  const size = [
    resultValue("", "rows", before?.rows, after?.rows),
    resultValue("", "columns", before?.columns.length, after?.columns.length),
  ];
  const statistics = (): Promise<ResultValue[]> => (isFew ? Promise.resolve([]) : statisticsOf(before, after, rules));
  if (!before || !after)
    return { status: after ? "added" : "removed", values: [...size, ...(await statistics())], notes: [] };

  const diff = diffTables(before, after, rules.tolerance);
  const { added, removed, changed, columns, movements } = diff;
  const hasOtherColumns = columns.added.length + columns.removed.length + columns.renamed.length > 0;
  if (added + removed + changed.length === 0 && !hasOtherColumns) {
    const notes: Note[] = [
      ...(diff.isReordered ? [{ type: "only", what: "reordered" } as const] : []),
      ...(diff.index ? [{ type: "only", what: diff.index } as const] : []),
      ...(diff.noise > 0 ? [{ type: "noise", most: Number(diff.noise.toPrecision(2)) } as const] : []),
    ];
    return { status: "same", values: size, notes };
  }
  const cells = rules.show === "values" ? await cellsOf(before, after, diff) : undefined;
  const known = await statistics();
  const values = [...known, ...(cells?.values.filter(({ name }) => !known.some((one) => one.name === name)) ?? [])];
  const nameOf = namerFor([before, after], rules);
  const some = (names: string[]): string[] => names.slice(0, MOST.columns).map(nameOf);
  const notes: Note[] = [
    ...signsAmong(values),
    { type: "rows", added, removed, changed: changed.length, key: diff.key.map(([, { name }]) => nameOf(name)) },
    ...movements
      .toSorted((a, b) => b.signs - a.signs || b.cells - a.cells)
      .slice(0, MOST.columns)
      .map((movement) => movedNote(movement, nameOf)),
    ...(cells?.notes ?? []),
  ];
  const renamed = columns.renamed.slice(0, MOST.columns).map(([a, b]): [string, string] => [nameOf(a), nameOf(b)]);
  // The only line of a file may be a record.
  if (hasOtherColumns && before.rows > 0 && after.rows > 0)
    notes.push({ type: "columns", added: some(columns.added), removed: some(columns.removed), renamed });
  const counts = [
    resultValue("", "rows added", 0, added),
    resultValue("", "rows removed", 0, removed),
    resultValue("", "rows changed", 0, changed.length),
    ...notes.flatMap((note) =>
      note.type === "moved"
        ? [
            resultValue(note.column, "rows changed", 0, note.cells),
            resultValue(note.column, "signs changed", 0, note.signs),
          ]
        : [],
    ),
  ].filter((value) => value.after);
  const isTelling = (value: ResultValue): number => Number(value.before !== null && value.after !== null);
  values.sort(
    (a, b) =>
      isTelling(b) - isTelling(a) || (a.term || b.term ? 0 : distance(b.before, b.after) - distance(a.before, a.after)),
  );
  return { status: "changed", values: [...size, ...counts, ...values], notes };
}
