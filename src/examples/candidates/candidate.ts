import { z } from "zod";
import { ORIGINS } from "../example.js";
import type { Subject } from "../subject.js";

const code = z.string().max(5000);

/** A call that may become an example. It is also the format in the cache, which is why it is bounded. */
export const candidateSchema = z.object({
  imports: z.array(code).max(50),
  setup: z.array(code).max(50),
  call: code,
  origin: z.enum(ORIGINS),
  source: z.string().max(500).nullable(),
  /** The table that takes the place of a file. */
  standIn: code.optional(),
  /** It runs only the changed steps of a pipeline. */
  steps: z.boolean().optional(),
  /** How far it has been varied: 1 for another value of the same kind, 2 for a guess or another kind. */
  distance: z.number().optional(),
  /** One of head's tests makes this very call. */
  tested: z.boolean().optional(),
});

export type Candidate = z.infer<typeof candidateSchema>;

export function keyOf({ setup, call, standIn }: Candidate): string {
  return JSON.stringify([setup, call, standIn]);
}

export function lengthOf({ setup, call, standIn = "" }: Candidate): number {
  return setup.join("").length + call.length + standIn.length;
}

/** Whether it names the subject itself, where another gets there through a caller. */
export function isDirect({ setup, call }: Candidate, { unit }: Subject): boolean {
  const { identifier, examples } = unit.file.language;
  const words = new Set([...setup, call].join(" ").match(new RegExp(identifier, "gu")));
  return examples.entriesOf(unit).some((name) => words.has(name));
}
