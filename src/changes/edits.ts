import { calleeName, type Syntax } from "../languages/syntax.js";
import { type Aligned, align } from "./align.js";
import { stepsOf } from "./facts/chains.js";

/** A node that was replaced, or inserted (no `before`), or deleted (no `after`). */
export interface Edit {
  before: Syntax | undefined;
  after: Syntax | undefined;
  /** The nodes round it in both versions, the nearest first. */
  within: [before: Syntax, after: Syntax][];
  /** It is a whole step of a chain, without the steps before it. */
  step?: boolean;
}

/** The smallest replacements that turn one tree into the other, in reading order. */
export function editsBetween(before: Syntax, after: Syntax): Edit[] {
  const edits: Edit[] = [];
  function compare([a, b]: Aligned, within: Edit["within"], step = false): void {
    if (a?.shape === b?.shape) return;
    const steps = a && b && !step ? stepsOf(a, b) : undefined;
    if (a && b && steps) for (const pair of withReplacements(align(...steps))) compare(pair, [[a, b], ...within], true);
    else if (!a || !b || (within.length > 0 && !sameFrame(a, b))) edits.push({ before: a, after: b, within, step });
    else for (const pair of childPairs(a, b)) compare(pair, [[a, b], ...within]);
  }
  compare([before, after], []);
  return edits;
}

/** Whether the two are one construct with something changed inside it. */
function sameFrame(a: Syntax, b: Syntax): boolean {
  if (a.type !== b.type || a.value !== b.value) return false;
  if (a.type === "block") return true;
  if (holds(a, b) || holds(b, a)) return false;
  if (a.type !== "call" || calleeName(a) === calleeName(b)) return true;
  return (
    a.children.length === b.children.length &&
    a.children.every((node, i) => i === 0 || node.shape === b.children[i]?.shape)
  );
}

/** `round(x)` and `x.dropna()` hold `x`. */
function holds(outer: Syntax, inner: Syntax): boolean {
  return outer.children.some((child) => [child, ...child.children].some((node) => node.shape === inner.shape));
}

function childPairs(a: Syntax, b: Syntax): Aligned[] {
  const pairs = align(a.children, b.children);
  return a.type === "block" || a.type === "function" ? pairs : withReplacements(byKeyword(pairs));
}

/** A named argument that both moved and changed is still one argument. */
function byKeyword(pairs: Aligned[]): Aligned[] {
  const keyword = (node: Syntax | undefined): string => (node?.type === "argument" ? node.value : "");
  const gone = new Map(pairs.flatMap(([a, b]) => (a && !b && keyword(a) ? [[keyword(a), a] as const] : [])));
  const taken = new Set<Syntax | undefined>();
  const joined = pairs.map(([a, b]): Aligned => {
    const twin = a ? undefined : gone.get(keyword(b));
    if (!twin || twin.shape === b?.shape || taken.has(twin)) return [a, b];
    taken.add(twin);
    return [twin, b];
  });
  return joined.filter(([a, b]) => b || !taken.has(a));
}

/** Outside a list of statements, one node gone and one come in the same place is a replacement. */
function withReplacements(pairs: Aligned[]): Aligned[] {
  const merged: Aligned[] = [];
  for (let start = 0; start < pairs.length; ) {
    let end = start;
    while (end < pairs.length && !pairs[end]?.every(Boolean)) end++;
    const gap = pairs.slice(start, end);
    const [gone, come] = [gap.flatMap(([node]) => node ?? []), gap.flatMap(([, node]) => node ?? [])];
    const replaced =
      gone.length === come.length && gone.every((node, i) => node.type !== "argument" || node.value === come[i]?.value);
    for (const pair of replaced ? gone.map((node, i): Aligned => [node, come[i]]) : gap) merged.push(pair);
    merged.push(...pairs.slice(end, end + 1));
    start = end + 1;
  }
  return merged;
}

export function isWithin(edit: Edit, test: (node: Syntax) => boolean): boolean {
  return [edit.before, edit.after, ...edit.within.flat()].some((node) => node && test(node));
}

/** What such a function returns is not what its unit does. */
export function isInInnerFunction({ within }: Edit): boolean {
  return within.slice(0, -1).some(([, node]) => node.type === "function" || node.type === "lambda");
}
