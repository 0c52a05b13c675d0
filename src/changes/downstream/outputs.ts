import type { Entry, Snapshot } from "../../git/snapshot.js";
import type { Location } from "../../program/paths.js";
import { readTable } from "../../results/tables/read.js";
import { UnreadableTable } from "../../results/tables/table.js";
import type { Fact, Size } from "../facts/fact.js";

export interface Output {
  location: Location;
  /** It has no row of column names. */
  isHeadless: boolean;
}

const MOST_BYTES = 20_000_000;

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
  if (!entry || !(content instanceof Buffer)) return undefined;
  try {
    const { rows, columns, hasHeader } = await readTable(entry.path, async () => content);
    return { rows: rows + Number(isHeadless && hasHeader === true), columns: columns.length };
  } catch (error) {
    if (error instanceof UnreadableTable) return undefined;
    throw error;
  }
}
