import { shaper } from "../../program/shapes.js";
import type { Call, Node } from "../../program/tree.js";
import { allOf, allOfKind, subjectOf } from "../../program/walk.js";
import type { Pair, Replacement } from "../diff/edit.js";
import type { Aspect } from "./fact.js";
import { bodiesOf, ownSpan, quote, textOf, titleOf, type Versions } from "./quote.js";

// Where in its statement an edit stands, and what it is a part of.

/** How much code is quoted around an edit to show where it is. */
export const CONTEXT_LENGTH = 60;

/** What such a function returns is not what its unit does. */
export function isInInnerFunction({ within }: Replacement): boolean {
  return within.slice(0, -1).some(([, node]) => node.kind === "function");
}

/** The edit and the expressions around it, as far as its statement, or the step of a chain that it is in. */
export function surroundings(edit: Replacement): Pair[] {
  const round: Pair[] = edit.before && edit.after ? [[edit.before, edit.after]] : [];
  for (const pair of edit.within) {
    const [, node] = pair;
    const inner = round.at(-1)?.[1];
    if (
      /^(block|function|class)$/.test(node.kind) ||
      (inner?.kind === "call" && node.kind === "call" && node.start === inner.start && node.end >= inner.end)
    )
      break;
    round.push(pair);
  }
  return round;
}

export const isChained = (call: Call): boolean => call.style === "method" && subjectOf(call)?.value?.kind === "call";

export function contextOf(versions: Versions, round: Pair[], told: Set<Node>, most = CONTEXT_LENGTH): Pair[] {
  const spanIn = (node: Node): Node =>
    node.kind === "call" && (node.style === "function" || isChained(node)) ? { ...node, ...ownSpan(node) } : node;
  return round
    .map(([a, b]): Pair => [spanIn(a), spanIn(b)])
    .filter(
      ([a, b]) =>
        a.end - a.start < 20 * most &&
        textOf(versions.before, a).length <= most &&
        textOf(versions.after, b).length <= most &&
        bodiesOf(b).length === 0 &&
        !allOf(b).some((node) => told.has(node)),
    );
}

export function conditionIn(edit: Replacement, round: Pair[]): Pair | undefined {
  const parents = [...(edit.before && edit.after ? round.slice(0, 1) : []), ...edit.within];
  const isCondition = (node: Node, parent: Node | undefined): boolean =>
    (parent?.kind === "branch" && parent.condition === node) ||
    (parent?.kind === "loop" && !parent.variable && parent.head === node) ||
    (parent?.kind === "comprehension" &&
      parent.clauses.some((clause) => "condition" in clause && clause.condition === node)) ||
    (parent?.kind === "other" && parent.label.startsWith("assert") && parent.parts[0] === node);
  return round.find(([, node], at) => isCondition(node, parents[at + 1]?.[1]));
}

/** The errors that the one handler of a `try` names, if the edit is among them. */
export function caughtIn({ within }: Replacement, round: Pair[]): Pair | undefined {
  const whole = within.find(([, node]) => node.kind === "compound" && node.runs === "tried")?.[1];
  // Another clause may catch what this one no longer does.
  const [only, ...more] = whole?.kind === "compound" ? whole.clauses.flatMap(({ heads }) => heads.slice(0, 1)) : [];
  // `KeyError as e` is the error, and then its name.
  const head = more.length > 0 ? undefined : only?.kind === "assignment" ? only.value : only;
  return round.find(([, node]) => node === head);
}

/** The argument, variable, key or result whose value holds the edit. */
export function holderIn(
  versions: Versions,
  round: Pair[],
): { at: number; subject?: string; callee?: string; role: Aspect } | undefined {
  const { shapeOf } = shaper();
  for (const [at, [old, node]] of round.entries()) {
    const inner = round[at - 1]?.[1];
    const call = round[at + 1]?.[1];
    if (!inner) continue;
    if (node.kind === "argument" && node.keyword)
      return {
        at,
        role: "argument",
        subject: node.keyword,
        callee: call?.kind === "call" && call.name && call.style !== "brackets" ? titleOf(call) : undefined,
      };
    if (node.kind === "exit" && node.how === "return") return { at, role: "returns" };
    if (node.kind !== "pair" && node.kind !== "assignment") continue;
    const [was, target] = [old, node].map((one) =>
      one.kind === "pair" ? one.key : one.kind === "assignment" ? one.target : one,
    ) as Pair;
    // `x += 1` does not give `x` the value 1, and a variable that was not assigned here before had no old value.
    const isSet =
      node.value === inner && (node.kind === "pair" || node.how === "set") && shapeOf(was) === shapeOf(target);
    return isSet ? { at, role: "value", subject: quote(versions.after, target) } : undefined;
  }
  return undefined;
}

/** Another arm of the branch around it assigns the same, so the name alone would not say which value is meant. */
export function hasRival({ within }: Replacement): boolean {
  const { shapeOf } = shaper();
  const nodes = within.map(([, node]) => node);
  const own = nodes.find((node) => node.kind === "assignment");
  const branch = nodes.findLast((node) => node.kind === "branch" && !node.isMain);
  const rivals = allOfKind(branch, "assignment").filter((one) => one.start !== own?.start);
  return (
    branch?.kind === "branch" &&
    !!branch.otherwise &&
    rivals.some(({ target }) => shapeOf(target) === shapeOf(own?.target))
  );
}
