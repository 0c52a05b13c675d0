import { parquetMetadata, parquetRead, parquetSchema } from "hyparquet";
import { compressors } from "hyparquet-compressors";
import { type Cell, emptyColumns, put, type Table, UnreadableTable } from "./table.js";

function cellFrom(value: unknown): Cell {
  if (value === null || value === undefined || Number.isNaN(value)) return null;
  if (typeof value === "bigint") return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
  if (typeof value === "number" || typeof value === "string") return value;
  return JSON.stringify(value, (_, inner) => (typeof inner === "bigint" ? String(inner) : inner));
}

export async function readParquet(content: Buffer): Promise<Table> {
  const slice = (start: number, end = content.length): ArrayBuffer =>
    new Uint8Array(content.subarray(start, end)).buffer;
  const file = { byteLength: content.length, slice };
  try {
    const metadata = parquetMetadata(slice(0));
    const names = parquetSchema(metadata).children.map(({ element }) => element.name);
    const rows = Number(metadata.num_rows);
    // One column at a time, since each is first read as objects.
    async function eachCell(take: (column: number, row: number, value: unknown) => void): Promise<void> {
      for (const [at, name] of names.entries()) {
        await parquetRead({
          file,
          metadata,
          compressors,
          columns: [name],
          onChunk({ columnData, rowStart }) {
            for (let row = 0; row < columnData.length; row++) take(at, rowStart + row, columnData[row]);
          },
        });
      }
    }
    const columns = emptyColumns(names, rows);
    await eachCell((at, row, value) => columns[at] && put(columns[at], row, cellFrom(value)));
    return {
      rows,
      columns,
      async rowsAt(indices) {
        const found = new Map(indices.map((row): [number, Cell[]] => [row, []]));
        await eachCell((_, row, value) => found.get(row)?.push(cellFrom(value)));
        return found;
      },
    };
  } catch (error) {
    throw error instanceof UnreadableTable ? error : new UnreadableTable("it is not a Parquet file that can be read");
  }
}
