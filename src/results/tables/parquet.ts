import { parquetMetadata, parquetRead, parquetSchema } from "hyparquet";
import { compressors } from "hyparquet-compressors";
import { type Cell, type Column, emptyColumns, put, type Reader, UnreadableTable } from "./table.js";

interface Opened {
  names: string[];
  rows: number;
  eachCell(take: (column: number, row: number, cell: Cell) => void): Promise<void>;
}

function cellFrom(value: unknown): Cell {
  if (value === null || value === undefined || Number.isNaN(value)) return null;
  if (typeof value === "bigint") return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
  if (typeof value === "number" || typeof value === "string") return value;
  return JSON.stringify(value, (_, inner) => (typeof inner === "bigint" ? String(inner) : inner));
}

async function withParquet<T>(content: Buffer, work: (opened: Opened) => Promise<T>): Promise<T> {
  const slice = (start: number, end = content.length): ArrayBuffer =>
    new Uint8Array(content.subarray(start, end)).buffer;
  const file = { byteLength: content.length, slice };
  try {
    const metadata = parquetMetadata(slice(0));
    const names = parquetSchema(metadata).children.map(({ element }) => element.name);
    return await work({
      names,
      rows: Number(metadata.num_rows),
      // One column at a time, since each is first read as objects.
      async eachCell(take) {
        for (const [at, name] of names.entries()) {
          await parquetRead({
            file,
            metadata,
            compressors,
            columns: [name],
            onChunk({ columnData, rowStart }) {
              for (let row = 0; row < columnData.length; row++) take(at, rowStart + row, cellFrom(columnData[row]));
            },
          });
        }
      },
    });
  } catch (error) {
    throw error instanceof UnreadableTable ? error : new UnreadableTable("it is not a Parquet file that can be read");
  }
}

export const parquet: Reader = {
  columnsIn: (content) =>
    withParquet(content, async ({ names, rows, eachCell }) => {
      const columns = emptyColumns(names, rows);
      await eachCell((at, row, cell) => put(columns[at] as Column, row, cell));
      return { rows, columns };
    }),
  rowsIn: (content, indices) =>
    withParquet(content, async ({ eachCell }) => {
      const found = new Map(indices.map((row): [number, Cell[]] => [row, []]));
      await eachCell((_, row, cell) => found.get(row)?.push(cell));
      return found;
    }),
};
