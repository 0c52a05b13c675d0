import type { Entry, Snapshot } from "../../git/snapshot.js";
import { code, count } from "../../text.js";
import type { Fact } from "../facts/fact.js";
import type { Location } from "./paths.js";

export interface Output {
  location: Location;
  /** It has no row of column names. */
  headless: boolean;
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
  { location, headless }: Output,
  base: Snapshot,
  head: Snapshot,
): Promise<Fact | undefined> {
  const path = location.name;
  const [before, after] = [base.entries.get(path), head.entries.get(path)];
  const fact = (text: string): Fact => ({ kind: "output", text: `Output ${code(path)} ${text}` });
  if (isUnchanged(path, base, head))
    return location.guessed ? undefined : fact("is committed and did not change, so it may be out of date");
  const [old, current] = [await sizeOf(base, before, headless), await sizeOf(head, after, headless)];
  if (!before) return fact(current ? `is new: ${current}` : "is new");
  if (!old || !current) return fact("changed too");
  return fact(old === current ? `changed too, and still has ${current}` : `changed too: ${old} → ${current}`);
}

async function sizeOf(snapshot: Snapshot, entry: Entry | undefined, headless: boolean): Promise<string | undefined> {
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
  return `${count(Math.max(0, records - (headless ? 0 : 1)), "row")} × ${count(columns, "column")}`;
}
