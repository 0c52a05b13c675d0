import { gunzipSync } from "node:zlib";
import { TABLE_LIMITS, type Table, UnreadableTable } from "./table.js";

export const TOO_LARGE = `it is larger than the limit of ${TABLE_LIMITS.bytes / 1e6} MB`;

function unpacked(content: Buffer): Buffer {
  try {
    return gunzipSync(content, { maxOutputLength: TABLE_LIMITS.bytes });
  } catch (error) {
    throw new UnreadableTable(error instanceof RangeError ? TOO_LARGE : "it is not a whole gzip file");
  }
}

/** Throws an `UnreadableTable`. */
export async function readTable(path: string, content: Buffer): Promise<Table> {
  if (content.length > TABLE_LIMITS.bytes) throw new UnreadableTable(TOO_LARGE);
  if (content.toString("latin1", 0, 40).startsWith("version https://git-lfs.github.com/spec/"))
    throw new UnreadableTable("it is a Git LFS pointer");
  if (/\.parquet$/i.test(path)) return (await import("./parquet.js")).readParquet(content);
  const { readDelimited } = await import("./delimited.js");
  return readDelimited(/\.gz$/i.test(path) ? unpacked(content) : content, /\.tsv(\.gz)?$/i.test(path) ? "\t" : ",");
}
