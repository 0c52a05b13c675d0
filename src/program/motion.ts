import type { Call, Node, Variable } from "./tree.js";
import {
  allOf,
  allOfKind,
  isPure,
  partsOf,
  rootOf,
  runsAtOnce,
  valueIn,
  variablesSetBy,
  wordsGivenTo,
} from "./walk.js";

// Whether code can be moved past other code, and still do the same.

interface Rules {
  sharesObjects: boolean;
}

/** As in `0 < x < n`, which stops at the first that is false. */
const CHAINED_COMPARISON = /^[<>=!]=? /;

/** The parts that are surely evaluated, once, when the node is. */
export function eagerParts(node: Node): Node[] {
  switch (node.kind) {
    case "function":
    case "class":
    case "block":
      return [];
    case "branch":
      return [node.condition];
    case "loop":
      return node.variable && node.head ? [node.head] : [];
    case "compound":
      return node.heads.slice(0, 1);
    case "comprehension":
      return partsOf(node).slice(0, 1);
    case "operation":
      if (node.operator === "~") return [];
      if (CHAINED_COMPARISON.test(node.operator)) return node.operands.slice(0, 2);
      return /^(&&|\|\||%\|\|%|and|or)$/.test(node.operator) ? node.operands.slice(0, 1) : node.operands;
    case "argument":
      return /^(lazy|tested|later|quoted)$/.test(node.evaluation) ? [] : partsOf(node);
    default:
      return partsOf(node);
  }
}

/** From a statement down to one of its nodes. */
export function pathTo(target: Node, from: Node, parts: (node: Node) => Node[]): Node[] | undefined {
  if (from === target) return [from];
  for (const part of parts(from)) {
    const path = pathTo(target, part, parts);
    if (path) return [from, ...path];
  }
  return undefined;
}

/** The variables whose code, and not only whose value, a function may look at. */
export function exposedIn(root: Node): Set<Node> {
  const exposes = (node: Node): boolean =>
    (node.kind === "argument" && /^(masked|label|unknown|quoted)$/.test(node.evaluation) && !node.isSubject) ||
    (node.kind === "argument" && node.evaluation === "label") ||
    (node.kind === "operation" && (node.operator === "~" || node.definition !== undefined));
  const outermost = allOf(root, (node) => !exposes(node)).filter(exposes);
  return new Set(outermost.flatMap((node) => allOfKind(node, "variable")));
}

/** A formula that is held in a variable, or a model that is fitted again, reads variables that this code does not show. */
function fitsUnseen({ entry, arguments: [first] }: Call): boolean {
  const isHeld = first?.value?.kind === "variable" || first?.value?.kind === "call";
  return entry?.does === "model" && isHeld && (first.role === "formula" || first.role === undefined);
}

/** Whether the code may read a variable. */
function readerOf(root: Node): (name: string) => boolean {
  const nodes = allOf(root);
  if (nodes.some((node) => node.kind === "call" && fitsUnseen(node))) return () => true;
  const names = new Set(
    nodes.flatMap((node) => (node.kind === "variable" ? node.name : node.kind === "call" ? wordsGivenTo(node) : [])),
  );
  return (name) => names.has(name);
}

/** The variables that it reads data from. One may be an open file, which each read moves on. */
function sourcesOf(root: Node): string[] {
  return allOfKind(root, "call").flatMap((call) => {
    const source = call.entry?.does === "read" ? valueIn(call, "path") : undefined;
    return source?.kind === "variable" ? source.name : [];
  });
}

export function namesSetBy(node: Node): string[] {
  return allOf(node).flatMap((part) => {
    const target = part.kind === "assignment" ? part.target : part.kind === "loop" ? part.variable : undefined;
    return [...variablesSetBy(target), rootOf(target)].flatMap((variable) => variable?.name ?? []);
  });
}

/** All that it does to variables is spelt out in it. */
function isTransparent(node: Node, { sharesObjects }: Rules): boolean {
  return allOf(node, runsAtOnce).every((part) => {
    if (part.kind !== "call")
      return (
        part.kind !== "imports" &&
        !(part.kind === "assignment" && sharesObjects && (part.how !== "set" || part.target.kind !== "variable"))
      );
    return (
      isPure({ ...part, arguments: part.arguments.filter(({ role }) => role === "acts") }) ||
      /^(prints|paints|draws)$/.test(part.entry?.effect ?? "") ||
      (part.entry?.does === "write" && !part.entry.effect)
    );
  });
}

const readsFiles = (node: Node): boolean => allOfKind(node, "call").some(({ entry }) => entry?.does === "read");

/** Whether it matters which of two statements runs first. */
export function commute(a: Node, b: Node, rules: Rules): boolean {
  const isQuiet = (node: Node): boolean =>
    node.kind === "assignment" &&
    !node.isOuter &&
    node.target.kind === "variable" &&
    node.value !== undefined &&
    node.how === "set" &&
    isPure(node.value);
  const isApart = (one: Node, other: Node): boolean => !namesSetBy(one).some(readerOf(other));
  const passes = (one: Node, other: Node): boolean =>
    isQuiet(one) &&
    (isQuiet(other) || (!readsFiles(one) && isTransparent(other, rules) && allOfKind(other, "exit").length === 0));
  const sharesSource = sourcesOf(a).some((name) => sourcesOf(b).includes(name));
  return (passes(a, b) || passes(b, a)) && isApart(a, b) && isApart(b, a) && !sharesSource;
}

/**
 * Whether the value can be computed where `uses` stand, in the statements that follow its assignment. It `may` be, if
 * a function could leave it unused, or it could change an object that is read beside it.
 */
export function canMove(value: Node, uses: Variable[], later: Node[], rules: Rules): boolean | "may" {
  if (value.kind === "literal") return true;
  const [first, ...more] = uses;
  const holder = later.findIndex((statement) => first && pathTo(first, statement, eagerParts));
  const last = later.findLastIndex((statement) => allOf(statement).some((node) => uses.includes(node as Variable)));
  const path = first && later[holder] && pathTo(first, later[holder], eagerParts);
  if (!path || !uses.every((use) => later.some((statement) => allOf(statement, runsAtOnce).includes(use))))
    return false;
  const isOnPath = (node: Node): boolean => path.includes(node) || uses.includes(node as Variable);
  const beside = path.flatMap((node) => eagerParts(node).filter((part) => !isOnPath(part)));
  const reads = readerOf(value);
  if (!isPure(value)) {
    const isForced = rules.sharesObjects || path.every((node) => node.kind !== "call" || node.entry);
    // It may change an object that the rest of the statement reads first.
    const isSeen =
      rules.sharesObjects &&
      beside.some(
        (part) =>
          part.start < (first?.start ?? 0) &&
          part.kind !== "variable" &&
          allOfKind(part, "variable").some(({ name }) => reads(name)),
      );
    return more.length === 0 && holder === 0 && beside.every(isPure) && ((isForced && !isSeen) || "may");
  }
  const final = later[last];
  const passed = [
    ...later.slice(0, last),
    ...(more.length === 0
      ? beside.filter((part) => part.start < (first?.start ?? 0))
      : final?.kind === "assignment"
        ? partsOf(final)
        : final
          ? [final]
          : []),
  ];
  const isKept = (node: Node): boolean =>
    (readsFiles(value)
      ? isPure(node.kind === "assignment" && node.value ? node.value : node)
      : isTransparent(node, rules)) && !namesSetBy(node).some(reads);
  return (
    passed.every(isKept) &&
    allOf({ ...value, kind: "block", statements: later.slice(0, holder) }).every(({ kind }) => kind !== "exit")
  );
}
