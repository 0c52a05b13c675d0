import { gunzipSync } from "node:zlib";
import { TABLE_LIMITS, type Table, UnreadableTable } from "./table.js";

export type Load = () => Promise<Buffer>;

export const TOO_LARGE = `it is larger than the limit of ${TABLE_LIMITS.bytes / 1e6} MB`;

function unpacked(content: Buffer): Buffer {
  try {
    return gunzipSync(content, { maxOutputLength: TABLE_LIMITS.bytes });
  } catch (error) {
    throw new UnreadableTable(error instanceof RangeError ? TOO_LARGE : "it is not a whole gzip file");
  }
}

function checked(path: string, content: Buffer): Buffer {
  if (content.length > TABLE_LIMITS.bytes) throw new UnreadableTable(TOO_LARGE);
  if (content.toString("latin1", 0, 40).startsWith("version https://git-lfs.github.com/spec/"))
    throw new UnreadableTable("it is a Git LFS pointer");
  return /\.gz$/i.test(path) ? unpacked(content) : content;
}

/** The file is loaded anew when it is needed, so that two large ones are never in memory at once. */
export async function readTable(path: string, load: Load): Promise<Table> {
  const reader = /\.parquet$/i.test(path)
    ? (await import("./parquet.js")).parquet
    : (await import("./delimited.js")).delimited(/\.tsv(\.gz)?$/i.test(path) ? "\t" : ",");
  return {
    ...(await reader.columnsIn(checked(path, await load()))),
    rowsAt: async (indices) => reader.rowsIn(checked(path, await load()), indices),
  };
}
