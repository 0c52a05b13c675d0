import { diffArrays } from "diff";
import { jaccard } from "../sets.js";

export type Aligned<T> = [before: T | undefined, after: T | undefined];

/** What tells whether one node may be an edit of another. */
export interface Profile {
  type: string;
  words: Set<string>;
  /** What it is about, and what it gives, where those outlast most edits to it. */
  subject: string | undefined;
  value?: string;
  /** It has bodies. What was wrapped in an `if` or a loop is no edit of the wrapper. */
  wraps: boolean;
  /** It is an explicit `return`, or the last expression of a function. */
  exit?: "return" | "result";
}

export interface Aligner<T> {
  shapeOf(node: T): string;
  profileOf(node: T): Profile;
}

const SAME_NODE = 0.4;
const LONG_LISTS = 1000;
/** Past these, the two lists count as unrelated, since comparing them takes quadratic time. */
const MOST_EDITS = 4000;
const MOST_COMPARISONS = 40_000;

/** Lines two lists up in order: equal nodes first, and between them those that look like edits of each other. */
export function align<T>(before: T[], after: T[], { shapeOf, profileOf }: Aligner<T>): Aligned<T>[] {
  const aligned: Aligned<T>[] = [];
  let [left, right] = [0, 0];
  const closeGap = (leftEnd: number, rightEnd: number): void => {
    if (leftEnd === left && rightEnd === right) return;
    for (const pair of alignGap(before.slice(left, leftEnd), after.slice(right, rightEnd), profileOf))
      aligned.push(pair);
  };
  for (const [old, current] of equalPlaces(before.map(shapeOf), after.map(shapeOf))) {
    closeGap(old, current);
    aligned.push([before[old], after[current]]);
    [left, right] = [old + 1, current + 1];
  }
  closeGap(before.length, after.length);
  return aligned;
}

/** The places in both lists of their longest common run of equal nodes. */
export function equalPlaces(before: string[], after: string[]): [number, number][] {
  // In long lists, the nodes that have no equal would cost the most to rule out.
  const candidates = (nodes: string[], others: string[]): number[] => {
    const known = nodes.length + others.length > LONG_LISTS ? new Set(others) : undefined;
    return [...nodes.keys()].filter((place) => !known || known.has(nodes[place] ?? ""));
  };
  const [olds, news] = [candidates(before, after), candidates(after, before)];
  const comparator = (a: number, b: number): boolean => before[a] === after[b];
  const places: [number, number][] = [];
  let [left, right] = [0, 0];
  for (const run of diffArrays(olds, news, { comparator, maxEditLength: MOST_EDITS }) ?? []) {
    if (run.removed) left += run.count;
    else if (run.added) right += run.count;
    else for (let index = 0; index < run.count; index++) places.push([olds[left++] ?? 0, news[right++] ?? 0]);
  }
  return places;
}

function alignGap<T>(before: T[], after: T[], profile: (node: T) => Profile): Aligned<T>[] {
  const unpaired = [
    ...before.map((node): Aligned<T> => [node, undefined]),
    ...after.map((node): Aligned<T> => [undefined, node]),
  ];
  const comparisons = before.length * after.length;
  if (comparisons === 0 || comparisons > MOST_COMPARISONS) return unpaired;
  const [olds, news] = [before.map(profile), after.map(profile)];

  // The order-keeping pairing with the highest total likeness, by dynamic programming from the ends.
  const width = after.length + 1;
  const totals = new Float64Array((before.length + 1) * width);
  const total = (i: number, j: number): number => totals[i * width + j] ?? 0;
  for (let i = before.length - 1; i >= 0; i--) {
    for (let j = after.length - 1; j >= 0; j--) {
      const paired = likeness(olds[i], news[j]) + total(i + 1, j + 1);
      totals[i * width + j] = Math.max(paired, total(i + 1, j), total(i, j + 1));
    }
  }
  const aligned: Aligned<T>[] = [];
  for (let i = 0, j = 0; i < before.length || j < after.length; ) {
    if (i < before.length && total(i, j) === total(i + 1, j)) aligned.push([before[i++], undefined]);
    else if (i === before.length || total(i, j) === total(i, j + 1)) aligned.push([undefined, after[j++]]);
    else aligned.push([before[i++], after[j++]]);
  }
  return aligned;
}

function likeness(a: Profile | undefined, b: Profile | undefined): number {
  if (!a || !b) return 0;
  const sameType = a.type === b.type;
  if (!sameType && (a.wraps || b.wraps || ([a.exit, b.exit].includes("return") && !(a.exit && b.exit)))) return 0;
  const agree = (x: string | undefined, y: string | undefined): boolean => sameType && x !== undefined && x === y;
  const sameSubject =
    (a.exit === "result" && b.exit === "result") || agree(a.value, b.value) || agree(a.subject, b.subject);
  const score = jaccard(a.words, b.words) + (sameSubject ? SAME_NODE : 0);
  return score >= SAME_NODE ? score : 0;
}

/** Outside a list of statements, what went and what came in the same place replace each other, if they `fit`. */
export function withReplacements<T>(pairs: Aligned<T>[], fit: (a: T, b: T) => boolean = () => true): Aligned<T>[] {
  const merged: Aligned<T>[] = [];
  for (let start = 0; start < pairs.length; ) {
    let end = start;
    while (end < pairs.length && !pairs[end]?.every(Boolean)) end++;
    const gap = pairs.slice(start, end);
    const gone = gap.flatMap(([node]): T[] => (node ? [node] : []));
    const come = gap.flatMap(([, node]): T[] => (node ? [node] : []));
    const replaced = gone.length === come.length && gone.every((node, i) => fit(node, come[i] as T));
    for (const pair of replaced ? gone.map((node, i): Aligned<T> => [node, come[i]]) : gap) merged.push(pair);
    merged.push(...pairs.slice(end, end + 1));
    start = end + 1;
  }
  return merged;
}
