import { assignedName, calleeName, type Syntax, wordsOf } from "../languages/syntax.js";
import { align, type Aligned as Pair, type Profile, withReplacements as replacing } from "./align.js";
import { alignedSteps } from "./chains.js";

// Where two versions of the code differ as they are written. That places comments and probes. What the difference
// means is the business of `diff/`.

type Aligned = Pair<Syntax>;

function subjectOf(node: Syntax): string | undefined {
  if (node.type === "assign") return assignedName(node);
  if (node.type === "call") return calleeName(node);
  if (node.type === "return" || node.type === "raise" || node.type === "block") return node.type;
  if (node.type === "pair") return node.children[0]?.shape;
  if (/^(argument|parameter|definition)$/.test(node.type)) return node.value || undefined;
  return node.children.find((child) => child.role === "condition")?.shape;
}

function profileOf(node: Syntax): Profile {
  const { type, role, children } = node;
  const value = type === "assign" ? children.at(-1)?.shape : undefined;
  const exit = role === "result" ? role : type === "return" ? type : undefined;
  return { type, words: wordsOf(node), subject: subjectOf(node), value, wraps: type.endsWith("_statement"), exit };
}

export function alignWritten(before: Syntax[], after: Syntax[]): Aligned[] {
  return align(before, after, { shapeOf: ({ shape }) => shape, profileOf });
}

function withReplacements(pairs: Aligned[]): Aligned[] {
  return replacing(pairs, (a, b) => a.type !== "argument" || a.value === b.value);
}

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
    const steps = a && b && !step ? alignedSteps(a, b) : undefined;
    if (a && b && steps)
      for (const pair of withReplacements(alignWritten(...steps))) compare(pair, [[a, b], ...within], true);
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
  const pairs = alignWritten(a.children, b.children);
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

export function isWithin(edit: Edit, test: (node: Syntax) => boolean): boolean {
  return [edit.before, edit.after, ...edit.within.flat()].some((node) => node && test(node));
}
