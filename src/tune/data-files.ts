import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { z } from "zod";
import { replaceFiles } from "../disk/replace.js";
import type { TrainingRecord } from "./records.js";

export const DATA_FILES = { records: "train.jsonl", heldOut: "held-out.jsonl", summary: "data.json" } as const;

const heldOutSchema = z.object({
  version: z.literal(1),
  id: z.string(),
  messages: z.array(z.object({ role: z.enum(["system", "user", "assistant"]), content: z.string() })),
});

const summarySchema = z.object({
  version: z.literal(1),
  commit: z.string(),
  /** All that were found, with those that were dropped. */
  functions: z.int(),
  dropped: z.record(z.enum(["empty", "oversized", "outlier", "duplicate"]), z.int()),
  /** Those whose project loaded in the sandbox. */
  runnable: z.int(),
  heldOut: z.int(),
  /** `byName` are those that only the syntax trees gave. */
  edges: z.object({ traced: z.int(), byName: z.int() }),
  records: z.object({ code: z.int(), pair: z.int(), calls: z.int() }),
  warnings: z.array(z.string()),
});

/** A function whose calls the model never sees, and the prompt that it is scored with. */
export type HeldOut = z.infer<typeof heldOutSchema>;
export type DataSummary = z.infer<typeof summarySchema>;

export interface Data {
  records: TrainingRecord[];
  heldOut: HeldOut[];
  summary: DataSummary;
}

export async function writeData(folder: string, data: Data): Promise<void> {
  const lines = (rows: unknown[]): string => rows.map((row) => `${JSON.stringify(row)}\n`).join("");
  await replaceFiles([
    { path: join(folder, DATA_FILES.records), content: lines(data.records) },
    { path: join(folder, DATA_FILES.heldOut), content: lines(data.heldOut) },
    { path: join(folder, DATA_FILES.summary), content: `${JSON.stringify(data.summary, null, 2)}\n` },
  ]);
}

/** Undefined unless all of it is there. The records are left for the trainer to read. */
export async function readData(folder: string): Promise<Omit<Data, "records"> | undefined> {
  const rowsOf = async (name: string): Promise<unknown[]> =>
    (await readFile(join(folder, name), "utf8")).split("\n").flatMap((line) => (line ? [JSON.parse(line)] : []));
  try {
    const summary = summarySchema.parse(JSON.parse(await readFile(join(folder, DATA_FILES.summary), "utf8")));
    const { code, pair, calls } = summary.records;
    const heldOut = z
      .array(heldOutSchema)
      .length(summary.heldOut)
      .parse(await rowsOf(DATA_FILES.heldOut));
    return (await rowsOf(DATA_FILES.records)).length === code + pair + calls ? { summary, heldOut } : undefined;
  } catch {
    return undefined;
  }
}
