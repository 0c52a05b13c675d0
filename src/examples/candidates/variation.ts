import type { Span } from "../../languages/parser.js";
import { groupBy, interleaved } from "../../sets.js";
import type { Candidate } from "./candidate.js";
import { edited, type Replacement } from "./snippet.js";

/** A call that is like another, its seed. */
export interface Variation {
  candidate: Candidate;
  /** Absent if it cannot be combined with another. */
  edit?: Edit;
}

interface Edit {
  seed: Candidate;
  /** The argument or value that it changes. */
  site: string;
  replacements: Replacement[];
  /** What it adds to the seed's distance. */
  steps: number;
}

/** Of the first seeds, the first sites, and of those the first values. */
const MOST = { seeds: 4, sites: 12, values: 6, pairs: 300 };

export function further(candidate: Candidate, steps: number): Candidate {
  const origin = candidate.origin === "mined" ? "varied" : candidate.origin;
  return { ...candidate, origin, tested: false, distance: (candidate.distance ?? 0) + steps };
}

export function variationBy(edit: Edit): Variation {
  return { candidate: edited(further(edit.seed, edit.steps), edit.replacements), edit };
}

export function siteAt({ start, end }: Span): string {
  return `${start}-${end}`;
}

function overlap(a: Edit, b: Edit): boolean {
  return a.replacements.some((one) => b.replacements.some((other) => one.start < other.end && other.start < one.end));
}

function both(a: Edit, b: Edit): Candidate {
  // Two arguments that are added to an empty call need a comma between them. The later one is put first.
  const parted = b.replacements.map((one) =>
    a.replacements.some(({ start }) => start === one.start) && !one.text.startsWith(",")
      ? { ...one, text: `${one.text}, ` }
      : one,
  );
  return edited(further(a.seed, a.steps + b.steps), [...a.replacements, ...parted]);
}

/**
 * Calls with two variations of one seed at once, such as an option and a missing value. `variations` has the likeliest
 * first, and so has the result.
 */
export function pairsOf(variations: Variation[]): Candidate[] {
  const edits = variations.flatMap(({ edit }) => edit ?? []);
  const lists = [...groupBy(edits, ({ seed }) => seed).values()].slice(0, MOST.seeds).map((own) => {
    const sites = [...groupBy(own, ({ site }) => site).values()].slice(0, MOST.sites);
    const ranked = sites.flatMap((same, order) =>
      same.slice(0, MOST.values).map((edit, rank) => ({ edit, order, cost: rank + order / 2 })),
    );
    return ranked
      .flatMap((a) => ranked.filter((b) => a.order < b.order && !overlap(a.edit, b.edit)).map((b) => ({ a, b })))
      .sort((one, other) => one.a.cost + one.b.cost - other.a.cost - other.b.cost)
      .slice(0, MOST.pairs);
  });
  return interleaved(lists)
    .slice(0, MOST.pairs)
    .map(({ a, b }) => both(a.edit, b.edit));
}
