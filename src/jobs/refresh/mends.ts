import type { Snapshot } from "../../git/snapshot.js";
import { holdsCode } from "../../languages/document.js";
import { digest } from "../../text.js";
import type { Draft } from "./draft.js";

/** One thing that a request offers. */
interface Mend {
  key: string;
  /** Absent for a page of the guide, which any code may bear on. */
  source?: string;
}

function keyOf(...parts: (string | undefined)[]): string {
  return digest(JSON.stringify(parts)).slice(0, 8);
}

export function mendsOf({ findings, rewrites, guidePages }: Draft): Mend[] {
  const pages = rewrites.filter(({ path }) => guidePages.includes(path));
  return [
    ...findings.flatMap(({ path, name, text, mended }) =>
      mended ? { key: keyOf(path, name, text), source: path } : [],
    ),
    ...pages.map(({ path, after }) => ({ key: keyOf(path, after?.toString()) })),
  ];
}

/**
 * Whether the code has changed in a way that calls for a mend which the declined request did not hold. Work that was
 * only waiting, for its turn or for the model, is no reason to ask again.
 */
export function hasNewMend(draft: Draft, declined: string[], then: Snapshot | undefined, now: Snapshot): boolean {
  const paths = new Set([...now.entries.keys(), ...(then?.entries.keys() ?? [])]);
  const changed = [...paths].filter((path) => then?.entries.get(path)?.blob !== now.entries.get(path)?.blob);
  return mendsOf(draft).some(
    ({ key, source }) => !declined.includes(key) && (source ? changed.includes(source) : changed.some(holdsCode)),
  );
}
