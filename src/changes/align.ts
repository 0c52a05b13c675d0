import { diffArrays } from "diff";
import { assignedName, calleeName, type Syntax, wordsOf } from "../languages/syntax.js";
import { jaccard } from "../sets.js";

export type Aligned = [before: Syntax | undefined, after: Syntax | undefined];

const SAME_NODE = 0.4;
const LONG_LISTS = 1000;
/** Past these, the two lists count as unrelated, since comparing them takes quadratic time. */
const MOST_EDITS = 4000;
const MOST_COMPARISONS = 40_000;

/** Lines two lists up in order: equal nodes first, and between them those that look like edits of each other. */
export function align(before: Syntax[], after: Syntax[]): Aligned[] {
  const aligned: Aligned[] = [];
  let [left, right] = [0, 0];
  const closeGap = (leftEnd: number, rightEnd: number): void => {
    if (leftEnd === left && rightEnd === right) return;
    for (const pair of alignGap(before.slice(left, leftEnd), after.slice(right, rightEnd))) aligned.push(pair);
  };
  for (const [old, current] of equalPlaces(before, after)) {
    closeGap(old, current);
    aligned.push([before[old], after[current]]);
    [left, right] = [old + 1, current + 1];
  }
  closeGap(before.length, after.length);
  return aligned;
}

/** The places in both lists of their longest common run of equal nodes. */
function equalPlaces(before: Syntax[], after: Syntax[]): [number, number][] {
  // In long lists, the nodes that have no equal would cost the most to rule out.
  const candidates = (nodes: Syntax[], others: Syntax[]): number[] => {
    const known = nodes.length + others.length > LONG_LISTS ? new Set(others.map(({ shape }) => shape)) : undefined;
    return [...nodes.keys()].filter((place) => !known || known.has(nodes[place]?.shape ?? ""));
  };
  const [olds, news] = [candidates(before, after), candidates(after, before)];
  const comparator = (a: number, b: number): boolean => before[a]?.shape === after[b]?.shape;
  const places: [number, number][] = [];
  let [left, right] = [0, 0];
  for (const run of diffArrays(olds, news, { comparator, maxEditLength: MOST_EDITS }) ?? []) {
    if (run.removed) left += run.count;
    else if (run.added) right += run.count;
    else for (let index = 0; index < run.count; index++) places.push([olds[left++] ?? 0, news[right++] ?? 0]);
  }
  return places;
}

/** What a node is about, where that outlasts most edits to it. */
function subjectOf(node: Syntax): string | undefined {
  if (node.type === "assign") return assignedName(node);
  if (node.type === "call") return calleeName(node);
  if (node.type === "return" || node.type === "raise" || node.type === "block") return node.type;
  if (node.type === "pair") return node.children[0]?.shape;
  if (/^(argument|parameter|definition)$/.test(node.type)) return node.value || undefined;
  return node.children.find((child) => child.role === "condition")?.shape;
}

function alignGap(before: Syntax[], after: Syntax[]): Aligned[] {
  const unpaired = [
    ...before.map((node): Aligned => [node, undefined]),
    ...after.map((node): Aligned => [undefined, node]),
  ];
  const comparisons = before.length * after.length;
  if (comparisons === 0 || comparisons > MOST_COMPARISONS) return unpaired;
  const profile = (node: Syntax): Profile => ({ node, words: wordsOf(node), subject: subjectOf(node) });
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
  const aligned: Aligned[] = [];
  for (let i = 0, j = 0; i < before.length || j < after.length; ) {
    if (i < before.length && total(i, j) === total(i + 1, j)) aligned.push([before[i++], undefined]);
    else if (i === before.length || total(i, j) === total(i, j + 1)) aligned.push([undefined, after[j++]]);
    else aligned.push([before[i++], after[j++]]);
  }
  return aligned;
}

interface Profile {
  node: Syntax;
  words: Set<string>;
  subject: string | undefined;
}

function likeness(a: Profile | undefined, b: Profile | undefined): number {
  if (!a || !b) return 0;
  const sameType = a.node.type === b.node.type;
  // A statement that was wrapped in an `if` or a loop is not an edit of the wrapper.
  if (!sameType && [a, b].some(({ node }) => node.type.endsWith("_statement"))) return 0;
  const bothResults = a.node.role === "result" && b.node.role === "result";
  const isResult = ({ node }: Profile): boolean => node.type === "return" || node.role === "result";
  if (!sameType && [a, b].some(({ node }) => node.type === "return") && ![a, b].every(isResult)) return 0;
  const sameValue =
    sameType && a.node.type === "assign" && a.node.children.at(-1)?.shape === b.node.children.at(-1)?.shape;
  const sameSubject = bothResults || sameValue || (sameType && a.subject !== undefined && a.subject === b.subject);
  const score = jaccard(a.words, b.words) + (sameSubject ? SAME_NODE : 0);
  return score >= SAME_NODE ? score : 0;
}
