import type { Role } from "../../program/catalogue/traits.js";
import { calleeOf, isSameFrame, type Shaper, shaper } from "../../program/shapes.js";
import type { Argument, Branch, Call, Node } from "../../program/tree.js";
import { allOf, argumentsIn, partsOf, rootOf, subjectOf } from "../../program/walk.js";
import { groupBy } from "../../sets.js";
import { type Aligned, align, type Profile, withReplacements } from "../align.js";
import type { Edit, Pair } from "./edit.js";

// The difference between two typed trees. What means the same in both makes no edit.

/** Functions differ in what they call these, and some spread them over several arguments. */
const KEYED_BY_ROLE: Partial<Record<Role, Role>> = {
  rows: "rows",
  byRows: "rows",
  how: "how",
  table: "table",
  keys: "keys",
  leftKeys: "keys",
  rightKeys: "keys",
  formula: "formula",
  sample: "sample",
  groups: "groups",
  byValues: "groups",
  seed: "seed",
  path: "path",
  data: "data",
};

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
function chainOf(node: Node): { source: Node; steps: Call[] } {
  const steps: Call[] = [];
  let source = node;
  for (let subject = subjectOf(source); subject?.value && source.kind === "call"; subject = subjectOf(source)) {
    steps.unshift(source);
    source = subject.value;
  }
  return { source, steps };
}

/** The `else if` of a branch. */
function nextOf({ otherwise }: Branch): Branch | undefined {
  const [only, ...more] = otherwise?.statements ?? [];
  return only?.kind === "branch" && more.length === 0 ? only : undefined;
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
  const replaced = (a: Node | undefined, b: Node | undefined, within: Pair[], isStep = false): Edit[] => [
    { type: "node", before: a, after: b, within, isStep },
  ];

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
    if (a.kind === "call" && b.kind === "call") return areVersions(a, b) ? compareCalls(a, b, outer, false) : [];
    if (a.kind === "argument" && b.kind === "argument") return compare(a.value, b.value, within);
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
    if (a.kind === "block" && b.kind === "block") return all(aligned(a.statements, b.statements));
    if (a.kind === "branch" && b.kind === "branch") {
      // A branch that came or went at the head of a chain has shifted the others.
      const [next, nextOld] = [nextOf(b), nextOf(a)];
      const isShifted = (inner: Branch | undefined, other: Branch): boolean =>
        inner !== undefined &&
        (shapeOf(inner.condition) === shapeOf(other.condition) || isShifted(nextOf(inner), other));
      const head = (branch: Branch): Node => ({ ...branch, end: branch.body.end, otherwise: undefined });
      if (shapeOf(a.condition) !== shapeOf(b.condition) && isShifted(next, a) !== isShifted(nextOld, b))
        return isShifted(next, a)
          ? [...replaced(undefined, head(b), outer), ...compare(a, next, outer)]
          : [...replaced(head(a), undefined, outer), ...compare(nextOld, b, outer)];
    }
    if (a.kind === "branch" && b.kind === "branch")
      return all([
        [a.condition, b.condition],
        [a.body, b.body],
        [a.otherwise, b.otherwise],
      ]);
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

  function isSameCallee(a: Call, b: Call): boolean {
    return (calleeOf(a) ?? shapeOf(a.callee)) === (calleeOf(b) ?? shapeOf(b.callee));
  }

  function areVersions(a: Call, b: Call): boolean {
    if (isSameCallee(a, b) || (a.name === b.name && a.name !== "" && a.style === b.style))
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
      (olds.source.kind === "call" && news.source.kind === "call" && isSameCallee(olds.source, news.source));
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
        x && y && (isSameCallee(x, y) || areVersions(x, y))
          ? compareCalls(x, y, olds.steps.length + news.steps.length > 2 ? within : outer, true)
          : [];
      return inner.length > 0 ? inner : replaced(x, y, within, true);
    });
    return [...compare(olds.source, news.source, within), ...edits];
  }

  function compareCalls(old: Call, current: Call, outer: Pair[], isStep: boolean): Edit[] {
    const confirmedBy = (other: Call, call: Call): Call =>
      (other.entry && other.name === call.name && call.confirmed?.()) || call;
    const [a, b] = [confirmedBy(current, old), confirmedBy(old, current)];
    const calls: Pair<Call> = [a, b];
    const within: Pair[] = [calls, ...outer];
    const keyOf = ({ role, formal, keyword }: Argument): string => {
      const keyed = role && KEYED_BY_ROLE[role];
      return keyed ? `<${keyed}>` : formal?.takes === "one" ? formal.name : keyword;
    };
    const [olds, news] = calls.map((call) =>
      groupBy(
        call.arguments.filter(
          (one) => !(isStep && one === subjectOf(call)) && (one.value || (!one.role && isSameCallee(a, b))),
        ),
        keyOf,
      ),
    ) as Pair<Map<string, Argument[]>>;
    // `**options` or `across()` may give all that the named arguments of the other version do.
    const isOpen = ({ spreads, role, keyword, value }: Argument): boolean =>
      spreads || (role === "new" && !keyword && value?.kind === "call" && value.name !== "alias");
    const standsIn = (call: Call, own: Map<string, Argument[]>, other: Call): boolean =>
      call.arguments.filter(isOpen).length > other.arguments.filter(isOpen).length &&
      other.arguments.some((one) => one.keyword && !own.has(keyOf(one)));
    if (standsIn(a, olds, b) || standsIn(b, news, a)) return replaced(old, current, outer, isStep);
    const effective = (given: Argument[]): string =>
      given
        .flatMap((one) =>
          one.isDefault
            ? []
            : (one.verbatim ?? "") +
              shapeOf(one.value) +
              (/Keys|how|byValues/.test(one.role ?? "") ? one.formal?.name : ""),
        )
        .join();
    const slots = [...new Set([...olds.keys(), ...news.keys()])].flatMap((key): Edit[] => {
      const [gone = [], come = []] = [olds.get(key), news.get(key)];
      const [first] = [...come, ...gone];
      if (
        !first ||
        effective(gone) === effective(come) ||
        (gone.length * come.length === 1 && shapeOf(gone[0]) === shapeOf(come[0]))
      )
        return [];
      const formals = calls.map((call) =>
        call.signature?.formals.find((formal) => keyOf({ ...first, role: formal.role, formal }) === key),
      ) as Pair<Argument["formal"]>;
      const pairs: Aligned<Node>[] =
        gone.length * come.length === 1 ? [[gone[0], come[0]]] : withReplacements(aligned(gone, come));
      const inner = pairs.flatMap(([x, y]) => compare(x, y, within));
      const name = first.formal?.takes === "one" ? first.formal.name : first.keyword;
      return [
        {
          type: "slot",
          calls,
          name,
          role: (first.role && KEYED_BY_ROLE[first.role]) ?? first.role,
          formals,
          before: gone,
          after: come,
          inner,
          within,
        },
      ];
    });
    if (!isSameCallee(a, b))
      return a.callee && b.callee && !a.entry && !b.entry
        ? [...compare(a.callee, b.callee, within), ...slots]
        : [{ type: "callee", calls, within }, ...slots];
    const orderOf = (call: Call, other: Map<string, Argument[]>): string =>
      call.arguments
        .flatMap((one) => (one.keyword && one.formal?.takes !== "one" && other.has(keyOf(one)) ? one.keyword : []))
        .join();
    return slots.length === 0 && orderOf(a, news) !== orderOf(b, olds) ? [{ type: "order", calls, within }] : slots;
  }

  if (asCalls && before.kind === "call" && after.kind === "call") return compareCalls(before, after, [], true);
  return before.kind === after.kind && /^(function|class|block)$/.test(before.kind)
    ? inside(before, after, [])
    : compare(before, after, []);
}
