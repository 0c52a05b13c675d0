import { isSameFrame, type Shaper, shaper } from "../../program/shapes.js";
import type { Call, Node } from "../../program/tree.js";
import { allOf, argumentsIn, partsOf, rootOf, subjectOf } from "../../program/walk.js";
import { type Aligned, align, type Profile, withReplacements } from "../align.js";
import { compareBlocks, compareBranches } from "./branches.js";
import { compareCalls, isSameCallee } from "./calls.js";
import { type Differ, type Edit, type Pair, replaced } from "./edit.js";

// The difference between two typed trees. What means the same in both makes no edit.

export function jobOf(call: Call): string | undefined {
  return call.entry?.does ?? (call.style === "brackets" && argumentsIn(call, "rows").length > 0 ? "filter" : undefined);
}

function wordsIn(nodes: Node[]): Set<string> {
  return new Set(
    nodes
      .flatMap((root) => allOf(root))
      .flatMap((node) => {
        if (node.kind === "literal") return node.value;
        if (node.kind === "operation") return node.operator;
        return ("name" in node ? node.name : node.kind === "argument" && node.keyword) || [];
      }),
  );
}

function subjectIn(node: Node, { shapeOf }: Shaper): string | undefined {
  switch (node.kind) {
    case "assignment":
      return rootOf(node.target)?.name;
    case "call":
      return node.name || undefined;
    case "exit":
      return node.how;
    case "pair":
      return shapeOf(node.key);
    case "branch":
      return shapeOf(node.condition);
    case "loop":
      return shapeOf(node.head);
    case "argument":
      return node.keyword || undefined;
    case "compound":
      return node.label;
    default:
      return node.kind === "block" || node.kind === "imports" ? node.kind : undefined;
  }
}

/** `d.dropna().head(3)` and `head(na.omit(d), 3)` as `d` and two steps. */
export function chainOf(node: Node): { source: Node; steps: Call[] } {
  const steps: Call[] = [];
  let source = node;
  for (let subject = subjectOf(source); subject?.value && source.kind === "call"; subject = subjectOf(source)) {
    steps.unshift(source);
    source = subject.value;
  }
  return { source, steps };
}

export function editsIn(before: Node, after: Node, { asCalls = false } = {}): Edit[] {
  const shapes = shaper();
  const { shapeOf } = shapes;
  const profileOf = (node: Node): Profile => ({
    type: node.kind === "exit" ? node.how : node.kind,
    words: wordsIn([node]),
    subject: subjectIn(node, shapes),
    value: node.kind === "assignment" ? shapeOf(node.value) : undefined,
    wraps: /^(branch|loop|compound)$/.test(node.kind),
    exit: node.kind === "exit" && node.isImplicit ? "result" : undefined,
  });
  const aligned = (olds: Node[], news: Node[]): Aligned<Node>[] => align(olds, news, { shapeOf, profileOf });
  const stepShape = (step: Call): string => shapes.stepShapeOf(step, subjectOf(step));
  const differ: Differ = { shapeOf, aligned, compare };

  function compare(a: Node | undefined, b: Node | undefined, within: Pair[]): Edit[] {
    if (shapeOf(a) === shapeOf(b)) return [];
    const edits = a && b ? inside(a, b, within) : [];
    return edits.length > 0 ? edits : replaced(a, b, within);
  }

  function inside(a: Node, b: Node, outer: Pair[]): Edit[] {
    const within: Pair[] = [[a, b], ...outer];
    const all = (pairs: Aligned<Node>[]): Edit[] => pairs.flatMap(([x, y]) => compare(x, y, within));
    // A function's last expression, that is no longer its last, or was not.
    if (a.kind === "exit" && b.kind !== "exit" && a.isImplicit) return compare(a.value, b, outer);
    if (b.kind === "exit" && a.kind !== "exit" && b.isImplicit) return compare(a, b.value, outer);
    const steps = compareChains(a, b, outer);
    if (steps) return steps;
    if (a.kind === "call" && b.kind === "call")
      return areVersions(a, b) ? compareCalls(differ, [a, b], outer, false) : [];
    if (a.kind === "argument" && b.kind === "argument")
      return a.value && b.value ? compare(a.value, b.value, within) : [];
    if (a.kind === "function" && b.kind === "function" && outer.length === 0)
      return all([...aligned(a.decorators, b.decorators), [a.body, b.body]]);
    if (a.kind === "class" && b.kind === "class")
      return all([
        ...aligned(a.decorators, b.decorators),
        ...withReplacements(aligned(a.bases, b.bases)),
        [a.body, b.body],
      ]);
    if (a.kind === "assignment" && b.kind === "assignment" && a.how === b.how && a.isOuter === b.isOuter)
      return all([
        [a.target, b.target],
        [a.value, b.value],
      ]);
    if (a.kind === "operation" && b.kind === "operation")
      return a.operator === b.operator && !wraps(a, b) && !wraps(b, a)
        ? all(withReplacements(aligned(a.operands, b.operands)))
        : [];
    if (a.kind === "member" && b.kind === "member") return a.name === b.name ? compare(a.object, b.object, within) : [];
    if (!isSameFrame(a, b) && !(a.kind === "comprehension" && b.kind === "comprehension" && a.type === b.type))
      return [];
    if (a.kind === "block" && b.kind === "block") return compareBlocks(differ, [a, b], outer);
    if (a.kind === "branch" && b.kind === "branch") return compareBranches(differ, [a, b], outer);
    if (a.kind === "collection" && b.kind === "collection" && a.type === "dictionary")
      return all(byKey(a.items, b.items));
    return wraps(a, b) || wraps(b, a) ? [] : all(withReplacements(aligned(partsOf(a), partsOf(b))));
  }

  /** `round(x)` wraps `x`. */
  function wraps(outer: Node, inner: Node): boolean {
    return partsOf(outer).some((part) => [part, ...partsOf(part)].some((node) => shapeOf(node) === shapeOf(inner)));
  }

  /** The entries of a dictionary are matched by key, wherever they stand. */
  function byKey(olds: Node[], news: Node[]): Aligned<Node>[] {
    const keyOf = (node: Node): string => shapeOf(node.kind === "pair" ? node.key : node);
    const [gone, come] = [new Map(olds.map((node) => [keyOf(node), node])), new Set(news.map(keyOf))];
    if (gone.size < olds.length) return aligned(olds, news);
    return [
      ...olds.filter((node) => !come.has(keyOf(node))).map((node): Aligned<Node> => [node, undefined]),
      ...news.map((node): Aligned<Node> => [gone.get(keyOf(node)), node]),
    ];
  }

  function areVersions(a: Call, b: Call): boolean {
    if (isSameCallee(differ, a, b) || (a.name === b.name && a.name !== "" && a.style === b.style))
      return !wraps(a, b) && !wraps(b, a);
    return jobOf(a) !== undefined && jobOf(a) === jobOf(b) && !(a.isDoubtful && b.isDoubtful);
  }

  /** Undefined unless steps came, went or shifted, which nesting would hide. */
  function compareChains(a: Node, b: Node, outer: Pair[]): Edit[] | undefined {
    const [olds, news] = [chainOf(a), chainOf(b)];
    const names = new Set(olds.steps.map(({ name }) => name));
    const shared = news.steps.filter(({ name }) => names.has(name)).length;
    const sameSource =
      shapeOf(olds.source) === shapeOf(news.source) ||
      (olds.source.kind === "call" && news.source.kind === "call" && isSameCallee(differ, olds.source, news.source));
    const isWritten = [...olds.steps, ...news.steps].some(
      (step) =>
        (subjectOf(step)?.isSubject && step.style !== "brackets") ||
        (jobOf(step) && !step.isDoubtful) ||
        step.entry?.table,
    );
    if (!isWritten || !(sameSource || shared >= Math.min(2, Math.max(olds.steps.length, news.steps.length))))
      return undefined;
    const within: Pair[] = [[a, b], ...outer];
    const steps = align(olds.steps, news.steps, {
      shapeOf: stepShape,
      profileOf: (step) => ({
        type: "step",
        words: wordsIn(step.arguments.filter((one) => one !== subjectOf(step))).add(step.name),
        subject: step.name,
        value: jobOf(step),
        wraps: false,
      }),
    });
    const edits = withReplacements(steps).flatMap(([x, y]): Edit[] => {
      if (x && y && stepShape(x) === stepShape(y)) return [];
      const inner =
        x && y && (isSameCallee(differ, x, y) || areVersions(x, y))
          ? compareCalls(differ, [x, y], olds.steps.length + news.steps.length > 2 ? within : outer, true)
          : [];
      return inner.length > 0 ? inner : replaced(x, y, within, true);
    });
    return [...compare(olds.source, news.source, within), ...edits];
  }

  if (asCalls && before.kind === "call" && after.kind === "call")
    return compareCalls(differ, [before, after], [], true);
  return before.kind === after.kind && /^(function|class|block)$/.test(before.kind)
    ? inside(before, after, [])
    : compare(before, after, []);
}
