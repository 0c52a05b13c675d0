import { z } from "zod";
import { readMarker, writeMarker } from "./marker.js";
import { commitSchema } from "./shared/push.js";

const MOST_MENDS = 1000;
const MOST_MODELS = 5;

// Whoever may edit the request may edit its marker, so words are bounded, and checked again, like a model's answer.
const wordsSchema = z.string().max(8000).nullable();

const refreshSchema = z.object({
  /** The commit that the default branch is compared with for as long as the request is open. */
  base: commitSchema.optional().catch(undefined),
  /** The commit that the branch stands on. */
  parent: commitSchema.optional().catch(undefined),
  /** A digest of each thing that it mends. */
  mends: z.array(z.string()).catch([]),
  models: z.array(z.string().max(300)).max(MOST_MODELS).catch([]),
  words: z.record(z.string(), wordsSchema.optional().catch(undefined)).catch({}),
  /** codegloss closed the request, not a person. */
  withdrawn: z.literal(true).optional().catch(undefined),
});

export type RefreshMarker = Omit<z.infer<typeof refreshSchema>, "words"> & { words: Record<string, string | null> };

export function readRefreshMarker(body: string | null | undefined): RefreshMarker | null {
  const marker = refreshSchema.safeParse(readMarker("refresh", body ?? "")).data;
  if (!marker) return null;
  const words = Object.entries(marker.words).flatMap(([key, text]) => (text === undefined ? [] : [[key, text]]));
  return { ...marker, words: Object.fromEntries(words) };
}

/** Words that do not fit are left out, and are asked for again if the cache has lost them too. */
export function writeRefreshMarker(marker: RefreshMarker, maxLength: number): string {
  const { base, parent, withdrawn } = marker;
  const mends = marker.mends.slice(0, MOST_MENDS);
  const fixed = { base, parent, withdrawn, mends, models: marker.models.slice(-MOST_MODELS) };
  const empty = writeMarker("refresh", {}).length;
  let room = maxLength - writeMarker("refresh", { ...fixed, words: {} }).length;
  // Refusals come last, since a second one changes no file.
  const ordered = Object.entries(marker.words).sort(
    ([a, one], [b, other]) => Number(one === null) - Number(other === null) || (a < b ? -1 : 1),
  );
  const kept = ordered.filter(([key, text]) => {
    const length = writeMarker("refresh", { [key]: text }).length - empty + ",".length;
    if (length > room || !wordsSchema.safeParse(text).success) return false;
    room -= length;
    return true;
  });
  return writeMarker("refresh", { ...fixed, words: Object.fromEntries(kept) });
}
