import type { Entry, Snapshot } from "../../git/snapshot.js";
import type { Location } from "../../program/paths.js";
import type { Fact, Size } from "../facts/fact.js";

export interface Output {
  location: Location;
  /** It has no row of column names. */
  isHeadless: boolean;
}

const MOST_BYTES = 20_000_000;
const DELIMITERS = [",", "\t", ";", "|"];

export function isTable(path: string): boolean {
  return /\.[ct]sv$/i.test(path);
}

export function isUnchanged(path: string, base: Snapshot, head: Snapshot): boolean {
  const blob = base.entries.get(path)?.blob;
  return blob !== undefined && blob === head.entries.get(path)?.blob;
}

/** What became of a committed table that the change feeds. It tells the table's size, and never a value in it. */
export async function outputFact(
  { location, isHeadless }: Output,
  base: Snapshot,
  head: Snapshot,
): Promise<Fact | undefined> {
  const path = location.name;
  const [before, after] = [base.entries.get(path), head.entries.get(path)];
  if (isUnchanged(path, base, head)) return location.guessed ? undefined : { type: "output", path, state: "stale" };
  const [old, current] = [await sizeOf(base, before, isHeadless), await sizeOf(head, after, isHeadless)];
  return { type: "output", path, state: before ? "changed" : "new", before: old, after: current };
}

async function sizeOf(snapshot: Snapshot, entry: Entry | undefined, isHeadless: boolean): Promise<Size | undefined> {
  const [content] =
    entry?.type === "file" && !entry.absent && entry.size <= MOST_BYTES ? await snapshot.read([entry]) : [];
  if (!(content instanceof Buffer) || content.includes(0)) return undefined;
  const opening = content.toString("utf8", 0, 100_000).split(/[\r\n]/, 1)[0] ?? "";
  if (opening.startsWith("version https://git-lfs.github.com/spec/")) return undefined;
  const bare = opening.replace(/"[^"]*"/g, "");
  const usual = entry?.path.toLowerCase().endsWith(".tsv") ? "\t" : ",";
  const delimiter = [usual, ...DELIMITERS].find((candidate) => bare.includes(candidate)) ?? usual;
  let [records, columns] = [0, 0];
  const tally = (record: string[]): null => {
    records++;
    columns = Math.max(columns, record.length);
    return null;
  };
  const { parse } = await import("csv-parse/sync");
  try {
    parse(content, {
      delimiter,
      bom: true,
      relax_column_count: true,
      relax_quotes: true,
      skip_empty_lines: true,
      on_record: tally,
    });
  } catch {
    return undefined;
  }
  return { rows: Math.max(0, records - (isHeadless ? 0 : 1)), columns };
}
