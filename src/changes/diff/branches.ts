import type { Block, Branch, Node } from "../../program/tree.js";
import { type Differ, type Edit, type Pair, replaced } from "./edit.js";

// Two versions of a branch, whose arms may have traded code with each other or with the block around them.

/** The `else if` of a branch. */
function nextOf({ otherwise }: Branch): Branch | undefined {
  const [only, ...more] = otherwise?.statements ?? [];
  return only?.kind === "branch" && more.length === 0 ? only : undefined;
}

function leavesEarly({ body, otherwise }: Branch): boolean {
  const last = body.statements.at(-1);
  return !otherwise && last?.kind === "exit" && last.how !== "yield" && !last.isImplicit;
}

function swapOf({ shapeOf }: Differ, [a, b]: Pair<Branch>, within: Pair[]): Edit[] | undefined {
  const [yes, no] = [shapeOf(a.body), shapeOf(a.otherwise)];
  return yes !== no && yes === shapeOf(b.otherwise) && no === shapeOf(b.body)
    ? [{ type: "node", before: a, after: b, within, isStep: false, swapsArms: "bodies" }]
    : undefined;
}

export function compareBlocks(differ: Differ, blocks: Pair<Block>, outer: Pair[]): Edit[] {
  const [{ statements: olds }, { statements: news }] = blocks;
  const within = [blocks, ...outer];
  const at = olds.findIndex((old, place) => differ.shapeOf(old) !== differ.shapeOf(news[place]));
  // What follows an early exit is its other arm.
  const [a, b] = blocks.map((block): Branch | undefined => {
    const [first, ...statements] = block.statements.slice(at);
    return first?.kind === "branch" && leavesEarly(first) && statements[0]
      ? { ...first, end: block.end, otherwise: { ...block, start: statements[0].start, statements } }
      : undefined;
  });
  return (
    (a && b && swapOf(differ, [a, b], within)) ??
    differ.aligned(olds, news).flatMap(([old, current]) => differ.compare(old, current, within))
  );
}

export function compareBranches(differ: Differ, branches: Pair<Branch>, outer: Pair[]): Edit[] {
  const { shapeOf, compare } = differ;
  const [a, b] = branches;
  const within = [branches, ...outer];
  const isRetested = shapeOf(a.condition) !== shapeOf(b.condition);
  const swap = swapOf(differ, branches, outer);
  if (swap) return swap;

  // A branch that came or went at the head of a chain has shifted the others.
  const [next, nextOld] = [nextOf(b), nextOf(a)];
  const isShifted = (inner: Branch | undefined, other: Branch): boolean =>
    inner !== undefined && (shapeOf(inner.condition) === shapeOf(other.condition) || isShifted(nextOf(inner), other));
  const head = (branch: Branch): Node => ({ ...branch, end: branch.body.end, otherwise: undefined });
  const isSameArm = (one: Branch, other: Branch): boolean => shapeOf(head(one)) === shapeOf(head(other));
  if (isRetested && next && nextOld && isSameArm(a, next) && isSameArm(nextOld, b))
    return [
      { type: "node", before: head(a), after: head(b), within: outer, isStep: false, swapsArms: "places" },
      ...compare(nextOld.otherwise, next.otherwise, [[nextOld, next], ...within]),
    ];
  if (isRetested && isShifted(next, a) !== isShifted(nextOld, b))
    return isShifted(next, a)
      ? [...replaced(undefined, head(b), outer), ...compare(a, next, outer)]
      : [...replaced(head(a), undefined, outer), ...compare(nextOld, b, outer)];

  const [parents] = outer;
  /** On this side, some of an arm's code stands beside the branch. */
  const isBeside = (arm: Block | undefined, side: 0 | 1): boolean => {
    const [own = [], other = []] = [side, 1 - side].map((at) => {
      const parent = parents?.[at];
      return parent?.kind === "block" ? parent.statements.map(shapeOf) : [];
    });
    return arm?.statements.map(shapeOf).some((shape) => own.includes(shape) && !other.includes(shape)) ?? false;
  };
  // `if (ok) work()` and `if (!ok) return(); work()` are no versions of each other.
  if (isRetested && leavesEarly(a) !== leavesEarly(b) && (leavesEarly(a) ? isBeside(b.body, 0) : isBeside(a.body, 1)))
    return [...replaced(a, undefined, outer), ...replaced(undefined, b, outer)];

  const otherwiseOf = (own: Branch, other: Branch, side: 0 | 1): Block | undefined =>
    own.otherwise ??
    (isBeside(other.otherwise, side) ? { kind: "block", start: own.end, end: own.end, statements: [] } : undefined);
  // In `x = a if test else b`, each arm is a value.
  const isValue = branches.every(({ start, body }, side) => {
    const parent = parents?.[side];
    return body.start <= start || parent?.kind === "assignment" || parent?.kind === "argument";
  });
  const compareArms = (old: Block | undefined, current: Block | undefined): Edit[] =>
    isValue && old?.statements.length === 1 && current?.statements.length === 1
      ? compare(old.statements[0], current.statements[0], within)
      : compare(old, current, within);
  return [
    ...compare(a.condition, b.condition, within),
    ...compareArms(a.body, b.body),
    ...compareArms(otherwiseOf(a, b, 0), otherwiseOf(b, a, 1)),
  ];
}
