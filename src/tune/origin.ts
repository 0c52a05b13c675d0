import { z } from "zod";
import type { Unit } from "../languages/language.js";
import { codeOf } from "../languages/units.js";
import type { InstalledModel } from "../models/ollama/server.js";
import { digest } from "../text.js";

/** In the model's own GGUF file, so that it goes wherever the model is copied. */
export const ORIGIN_KEY = "codegloss.origin";
/** From this share of changed functions on, a model is out of date. */
export const FAR_DRIFT = 0.2;

const originSchema = z.object({
  version: z.literal(1),
  commit: z.string().regex(/^[\da-f]{40,64}$/),
  base: z.string(),
  /** A fingerprint of each, since a shallow clone would lack the commit to compare with. */
  functions: z.array(z.string()),
});

/** What a tuned model learnt from. */
export type Origin = z.infer<typeof originSchema>;

/** Stored in tuned models, so it must not change. Layout and the file that a function is in do not count. */
export function fingerprintOf(unit: Unit): string {
  return digest(codeOf(unit).join("").replace(/\s/g, "")).slice(0, 8);
}

/** Undefined for a model that `tune` did not make. */
export function originOf({ metadata }: InstalledModel): Origin | undefined {
  try {
    return originSchema.parse(JSON.parse(String(metadata[ORIGIN_KEY])));
  } catch {
    return undefined;
  }
}

/** The share of functions that have come, gone or changed. */
export function driftOf(origin: Origin, functions: Unit[]): number {
  const [then, now] = [new Set(origin.functions), new Set(functions.map(fingerprintOf))];
  const same = [...now].filter((fingerprint) => then.has(fingerprint)).length;
  const size = Math.max(then.size, now.size, 1);
  return (size - same) / size;
}
