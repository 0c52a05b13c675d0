import { mkdirSync } from "node:fs";
import { tmpdir } from "node:os";
import { systemCauseOf } from "../errors.js";
import { type Transient, transientIn } from "./transient.js";

/** Its message is fit to post. */
export class NoScratch extends Error {}

export function noScratch(error: unknown): NoScratch {
  return new NoScratch(
    `The temporary folder cannot be written (${systemCauseOf(error)}). Make room, or set TMPDIR to another.`,
  );
}

/** An empty, private folder among the system's temporary files. */
export function scratchFolder(): Transient {
  const scratch = transientIn(tmpdir());
  try {
    mkdirSync(scratch.path, { mode: 0o700 });
    return scratch;
  } catch (error) {
    scratch.remove();
    throw noScratch(error);
  }
}

export async function withScratchFolder<T>(work: (folder: string) => Promise<T>): Promise<T> {
  const { path, remove } = scratchFolder();
  return work(path).finally(remove);
}
