import type { Unit } from "../../languages/language.js";
import type { Argument, Assignment, Call, Node } from "../../program/tree.js";
import { allOf, allOfKind, argumentsIn, partsOf, rootOf, subjectOf } from "../../program/walk.js";
import { shorten } from "../../text.js";
import type { Fact } from "./fact.js";
import { treatmentOf } from "./idioms.js";
import { FILTER_LENGTH, ownSpan, pathOf, QUOTE_LENGTH, textOf, valuesOf } from "./quote.js";

// What the calls do that only one version has.

export interface Located {
  call: Call;
  /** The statement that assigns its result. */
  assignment: Assignment | undefined;
  /** It runs only in some cases, or its result is only one part of something else. */
  isAside: boolean;
}

/** Facts, and the calls and arguments that they account for. */
export interface Told {
  facts: Fact[];
  covered: Set<Node>;
}

/** In the order in which they run. A step stands for itself, without those before it. */
export function callsIn(root: Node | undefined, isStep = false, assignment?: Assignment, isAside = false): Located[] {
  if (!root) return [];
  const holder = root.kind === "assignment" ? root : root.kind === "block" ? undefined : assignment;
  const passesOn =
    root.kind === "argument"
      ? root.isSubject || /^(data|sample)$/.test(root.role ?? "")
      : /^(assignment|block|exit|call)$/.test(root.kind);
  const inner = partsOf(root)
    .filter((part) => !(isStep && part === subjectOf(root)))
    .flatMap((part) =>
      callsIn(part, false, holder, isAside || !passesOn || (root.kind === "assignment" && part === root.target)),
    );
  return root.kind === "call" ? [...inner, { call: root, assignment, isAside }] : inner;
}

/** What the call is about: a path, a formula or a condition. */
export function keyArgumentOf(call: Call): Argument | undefined {
  return argumentsIn(call, "path")[0] ?? argumentsIn(call, "formula")[0] ?? argumentsIn(call, "rows")[0];
}

/** `.fit()` only runs the model that the call before it makes, and without a formula `update()` may be of anything. */
export function isFit(call: Call): boolean {
  if (call.style === "method") return subjectOf(call)?.value?.kind !== "call";
  return call.name !== "update" || allOfKind(call, "operation").some(({ operator }) => operator === "~");
}

function summaryOf(unit: Unit, call: Call, isAdded: boolean): Fact | undefined {
  const values = (...roles: Parameters<typeof argumentsIn>[1][]): string | undefined =>
    shorten(valuesOf(unit, argumentsIn(call, ...roles)), QUOTE_LENGTH) || undefined;
  const does = call.entry?.does === "figure" ? "write" : call.entry?.does;
  switch (does) {
    case "read":
    case "write":
    case "seed": {
      const code = does === "seed" ? values("seed") : pathOf(unit, call);
      return code ? { type: "presence", role: does, isAdded, code: [code] } : undefined;
    }
    case "join":
      return {
        type: "join",
        isAdded,
        how: call.joins,
        table: values("table"),
        keys: values("keys", "leftKeys", "rightKeys"),
      };
    case "model":
    case "test":
    case "split":
    case "missing":
      if (does === "model" && !isFit(call)) return undefined;
      return {
        type: "presence",
        role: does,
        isAdded,
        code: [shorten(textOf(unit, does === "model" ? call : ownSpan(call)), QUOTE_LENGTH)],
        ...(does === "missing" && treatmentOf(call) && { treats: treatmentOf(call) }),
      };
    default:
      return undefined;
  }
}

/** A filter that makes a new variable must not be taken for one on the data as a whole. */
function holderOf(unit: Unit, { assignment }: Located): string | undefined {
  const name = rootOf(assignment?.target)?.name;
  const isOwn = allOf(assignment?.value).some((node) => node.kind === "variable" && node.name === name);
  const targets = unit.form === "statements" ? unit.syntax.children.filter(({ type }) => type === "assign") : [];
  const isOneOfMany = new Set(targets.map(({ children: [target] }) => target?.shape)).size > 1;
  return assignment && !isOwn && (isOneOfMany || name !== unit.name)
    ? shorten(textOf(unit, assignment.target), QUOTE_LENGTH)
    : undefined;
}

export function tellCalls(unit: Unit, calls: Located[], isAdded: boolean): Told {
  const told: Told = { facts: [], covered: new Set() };
  const cover = (call: Call, given: Argument[]): void => {
    for (const node of [call, ...allOf(call.callee), ...given.flatMap((argument) => allOf(argument))])
      told.covered.add(node);
  };
  for (const located of calls.toReversed()) {
    const { call } = located;
    if (call.isDoubtful || told.covered.has(call)) continue;
    const summary = summaryOf(unit, call, isAdded);
    if (summary) {
      told.facts.unshift(summary);
      cover(
        call,
        call.arguments.filter(({ role }) => role !== "data"),
      );
      continue;
    }
    if (call.entry?.does === "model" && call.style === "method") cover(call, []);
    for (const [role, given] of [
      ["groups", argumentsIn(call, "groups", "byValues")],
      ["rows", argumentsIn(call, "rows")],
    ] as const) {
      if (given.length === 0) continue;
      const subject = holderOf(unit, located);
      const isLoose = located.isAside || (!located.assignment && unit.form === "statements");
      told.facts.unshift({
        type: "presence",
        role,
        isAdded,
        code: [shorten(valuesOf(unit, given), FILTER_LENGTH)],
        ...(subject && { subject }),
        ...(role === "rows" && isLoose && { isLoose }),
      });
      cover(call, given);
      if (!call.entry?.does && call.style !== "brackets") told.covered.delete(call);
    }
  }
  return told;
}

/** What the facts leave unsaid of some code, apart from its variables. */
export function leftIn(root: Node | undefined, covered: Set<Node>, isStep = false): Node[] {
  const skipped = isStep ? subjectOf(root) : undefined;
  return allOf(root, (node) => node !== skipped).filter(
    (node) => !covered.has(node) && /^(call|literal|operation|member|branch|loop|exit|function)$/.test(node.kind),
  );
}
