import type { z } from "zod";

/** A model as its publisher lays it out: a hub repository or a local folder. */
export interface Source {
  /** What is done to the weights, for the progress bar. */
  verb: "Downloading" | "Converting";
  /** Undefined where there is no such file. */
  text(file: string): Promise<string | undefined>;
  bytes(file: string): AsyncIterable<Uint8Array>;
}

/** The model's files are at fault. The message completes "NAME cannot be used: …". */
export class UnusableModel extends Error {}

export function parseJson<T>(file: string, text: string | undefined, schema: z.ZodType<T>): T {
  if (text === undefined) throw new UnusableModel(`it has no ${file}`);
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch {
    throw new UnusableModel(`${file} is not JSON`);
  }
  const result = schema.safeParse(json);
  if (result.success) return result.data;
  const issue = result.error.issues[0];
  throw new UnusableModel(`${file} has an unsupported ${issue?.path.join(".") || "shape"} (${issue?.message})`);
}
