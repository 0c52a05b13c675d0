import { CsvError, type Options, parse } from "csv-parse/sync";
import { groupBy } from "../../sets.js";
import { type Cell, type Column, cellOf, emptyColumns, put, type Reader, UnreadableTable } from "./table.js";

// CSV and its kin, as people save them: with any of four delimiters, decimal commas, title rows and mixed line ends.

/** Of two that fit alike, the first is taken: a comma may be a decimal one. */
const DELIMITERS = ["\t", ";", ",", "|"];
const QUOTE = 0x22;
const SAMPLE = { bytes: 500_000, records: 60 };
const READING: Options = {
  bom: true,
  record_delimiter: ["\r\n", "\n", "\r"],
  relax_column_count: true,
  relax_quotes: true,
  skip_empty_lines: true,
};

interface Layout {
  delimiter: string;
  names: string[];
  /** The records before the first row. */
  skipped: number;
}

const filled = (record: string[]): number => record.filter((field) => field.trim() !== "").length;

function sampleBy(
  content: Buffer,
  delimiter: string,
): { delimiter: string; records: string[][]; width: number; fit: number } {
  const options = { ...READING, delimiter, to: SAMPLE.records, skip_records_with_error: true };
  const records: string[][] = parse(content.subarray(0, SAMPLE.bytes), options);
  // Of two widths that are as common, the later is the table's.
  const [[width, same] = [1, []]] = [...groupBy(records.toReversed(), ({ length }) => length)].sort(
    ([, a], [, b]) => b.length - a.length,
  );
  return { delimiter, records, width, fit: width > 1 && same.length * 3 >= records.length ? same.length : 0 };
}

/** A record must never pass for the names of the columns, which are posted. */
function isHeader(first: string[], rest: string[][], hasDecimalCommas: boolean): boolean {
  const isYear = (field: string): boolean => /^(19|20)\d\d$/.test(field.trim());
  const isNumber = (field: string): boolean => typeof cellOf(field, hasDecimalCommas) === "number";
  // pandas numbers the columns of an array.
  if (first.length > 1 && first.every((field, at) => field === (first[0] ? `${at}` : at ? `${at - 1}` : "")))
    return true;
  const areYears = first.filter(isYear).length > 1;
  return first.every(
    (field, at) =>
      field.trim() === "" ||
      !(
        (isNumber(field) && !(areYears && isYear(field))) ||
        /\w@\w+\.\w/.test(field) ||
        (rest.some((record) => record[at] === field) && !rest.some((record) => isNumber(record[at] ?? "")))
      ),
  );
}

function layoutOf(content: Buffer, usual: string): Layout {
  const samples = DELIMITERS.map((delimiter) => sampleBy(content, delimiter));
  const best = samples.reduce((a, b) => (b.fit > a.fit ? b : a));
  const { delimiter, records, width } = best.fit > 0 ? best : (samples[DELIMITERS.indexOf(usual)] ?? best);
  // `write.table` gives the row names no heading.
  const lacksOneName = (record: string[]): boolean =>
    record.length === width - 1 && (width > 2 || (content[0] === QUOTE && record === records[0]));
  // A spreadsheet pads a title with empty cells.
  const isTitle = (record: string[]): boolean =>
    filled(record) === 0 || (filled(record) === 1 && record[0]?.trim() !== "" && record.length > 1);
  const isOfTable = (record: string[]): boolean =>
    width === 1 ||
    (!isTitle(record) && (record.length >= width || (lacksOneName(record) && !record[0]?.startsWith("#"))));
  const start = Math.max(0, records.findIndex(isOfTable));
  const [first = [], ...rest] = records.slice(start);
  if (!isHeader(first, rest, delimiter !== ",")) {
    return { delimiter, skipped: start, names: Array.from({ length: width }, (_, at) => `column ${at + 1}`) };
  }
  const names = first.map((name) => name.trim());
  return { delimiter, skipped: start + 1, names: names.length < width ? ["", ...names] : names };
}

function eachRow(
  content: Buffer,
  { delimiter, names, skipped }: Layout,
  take: (record: string[], row: number) => void,
): number {
  let [seen, rows] = [0, 0];
  let notes: string[][] = [];
  const visit = (record: string[]): null => {
    if (seen++ < skipped || (names.length > 1 && !record[0]?.trim() && filled(record) === 0)) return null;
    if (record.length > names.length && filled(record.slice(names.length)) > 0)
      throw new UnreadableTable(
        `row ${rows + 1} has ${record.length} fields, and the table has ${names.length} columns`,
      );
    // A lone text is a row only if rows follow it. At the end, it is a note.
    if (record.length === 1 && names.length > 1 && typeof cellOf(record[0] ?? "") === "string") notes.push(record);
    else {
      for (const one of [...notes, record]) take(one, rows++);
      if (notes.length > 0) notes = [];
    }
    return null;
  };
  try {
    parse(content, { ...READING, delimiter, on_record: visit });
  } catch (error) {
    throw error instanceof CsvError ? new UnreadableTable("a quote in it is never closed") : error;
  }
  return rows;
}

function mostRowsIn(content: Buffer): number {
  let ends = 1;
  for (let at = 0; at < content.length; at++)
    if (content[at] === 10 || (content[at] === 13 && content[at + 1] !== 10)) ends++;
  return ends;
}

function opened(saved: Buffer, usual: string): { content: Buffer; layout: Layout } {
  // Excel's "Unicode text".
  const content = saved[0] === 0xff && saved[1] === 0xfe ? Buffer.from(saved.toString("utf16le")) : saved;
  if (content.includes(0)) throw new UnreadableTable("it is not text in UTF-8");
  if (/^<{7} /m.test(content.toString("latin1", 0, SAMPLE.bytes)))
    throw new UnreadableTable("it has merge conflict markers");
  return { content, layout: layoutOf(content, usual) };
}

/** `usual` is the delimiter that the file's name suggests. */
export function delimited(usual: string): Reader {
  return {
    async columnsIn(saved) {
      const { content, layout } = opened(saved, usual);
      const columns = emptyColumns(layout.names, mostRowsIn(content) - layout.skipped);
      const hasCommas = layout.delimiter !== ",";
      const rows = eachRow(content, layout, (record, row) => {
        for (let at = 0; at < columns.length; at++)
          put(columns[at] as Column, row, cellOf(record[at] ?? "", hasCommas));
      });
      return {
        rows,
        hasHeader: layout.names[0] !== "column 1",
        // A line may end in a delimiter.
        columns: columns
          .slice(0, columns.findLastIndex(({ kinds }, at) => layout.names[at] || kinds.some(Boolean)) + 1)
          .map(({ name, kinds, values }) => ({
            name,
            kinds: kinds.subarray(0, rows),
            values: values.subarray(0, rows),
          })),
      };
    },
    async rowsIn(saved, indices) {
      const { content, layout } = opened(saved, usual);
      const [wanted, found] = [new Set(indices), new Map<number, Cell[]>()];
      eachRow(content, layout, (record, row) => {
        if (wanted.has(row))
          found.set(
            row,
            layout.names.map((_, at) => cellOf(record[at] ?? "", layout.delimiter !== ",")),
          );
      });
      return found;
    },
  };
}
