// What `--fail-on` may name. The flags load this, so it imports nothing.

export const GATES = ["breakage", "hazard", "stale-docs", "results"] as const;
export type Gate = (typeof GATES)[number];

/** From names with commas or spaces between. Undefined if one is unknown. */
export function gatesIn(text: string): Gate[] | undefined {
  const names = new Set(text.match(/[^\s,]+/g));
  const known = GATES.filter((gate) => names.has(gate));
  return known.length === names.size ? known : undefined;
}
