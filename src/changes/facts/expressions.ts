import { shaper } from "../../program/shapes.js";
import type { Call, Node } from "../../program/tree.js";
import { allOf, itemsOf, subjectOf } from "../../program/walk.js";
import { groupBy } from "../../sets.js";
import { shorten } from "../../text.js";
import type { Pair, Replacement } from "../diff/edit.js";
import { formulaIn } from "./arguments.js";
import { conditionalOf, guardOf, messageOf, passageOf } from "./consequence.js";
import { effectOf } from "./effects.js";
import { entryFacts } from "./entries.js";
import type { Aspect, Fact } from "./fact.js";
import { termFacts } from "./formula.js";
import { idiomOf, sentenceIn } from "./idioms.js";
import { bodiesOf, ownSpan, QUOTE_LENGTH, quote, sidesOf, textOf, titleOf, type Versions } from "./quote.js";

/** How much code is quoted around an edit to show where it is. */
const CONTEXT_LENGTH = 60;
/** From this many on, arguments that came to one call, or left it, are one fact. */
const RUN_OF_ARGUMENTS = 3;

/** What such a function returns is not what its unit does. */
export function isInInnerFunction({ within }: Replacement): boolean {
  return within.slice(0, -1).some(([, node]) => node.kind === "function");
}

/** The edit and the expressions around it, as far as its statement, or the step of a chain that it is in. */
function surroundings(edit: Replacement): Pair[] {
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

/** A call that lost some unnamed arguments and gained others is one replacement. */
function withSwappedArguments(edits: Replacement[]): Replacement[] {
  const callOf = ({ before, after, within: [pair] }: Replacement): Node | undefined => {
    const given = before && after ? undefined : (before ?? after);
    const isShort = pair?.every(({ start, end }) => end - start <= QUOTE_LENGTH);
    return given?.kind === "argument" && !given.keyword && isShort ? pair?.[1] : undefined;
  };
  return [...groupBy(edits, (edit) => callOf(edit) ?? edit).values()].flatMap((same): Replacement[] => {
    const [[before, after] = [], ...within] = same[0]?.within ?? [];
    const isSwap = same.length > 1 && same.some((edit) => edit.before) && same.some((edit) => edit.after);
    return isSwap ? [{ type: "node", before, after, within, isStep: false }] : same;
  });
}

/** Facts for edits inside statements. Their context stops short of code that another fact has `told`. */
export function expressionFacts(versions: Versions, edits: Replacement[], told: Set<Node>): Fact[] {
  const runOf = (edit: Replacement): unknown =>
    (edit.before && edit.after) || edit.isStep ? edit : (edit.within[0]?.[edit.after ? 1 : 0] ?? edit);
  const { facts, rest } = entryFacts(withSwappedArguments(edits));
  const others = [...groupBy(rest, runOf).values()].flatMap((run): Fact[] => {
    const [first] = run;
    if (!first) return [];
    return first.before && first.after
      ? replacementFacts(versions, first, [first.before, first.after], told)
      : membershipFacts(versions, run, told);
  });
  return [...facts, ...others];
}

const isChained = (call: Call): boolean => call.style === "method" && subjectOf(call)?.value?.kind === "call";

function contextOf(versions: Versions, round: Pair[], told: Set<Node>, most = CONTEXT_LENGTH): Pair[] {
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

function conditionIn(edit: Replacement, round: Pair[]): Pair | undefined {
  const parents = [...(edit.before && edit.after ? round.slice(0, 1) : []), ...edit.within];
  const isCondition = (node: Node, parent: Node | undefined): boolean =>
    (parent?.kind === "branch" && parent.condition === node) ||
    (parent?.kind === "loop" && !parent.variable && parent.head === node) ||
    (parent?.kind === "comprehension" &&
      parent.clauses.some((clause) => "condition" in clause && clause.condition === node)) ||
    (parent?.kind === "other" && parent.label.startsWith("assert") && parent.parts[0] === node);
  return round.find(([, node], at) => isCondition(node, parents[at + 1]?.[1]));
}

/** The argument, variable, key or result whose value holds the edit. */
function holderIn(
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

function replacementFacts(versions: Versions, edit: Replacement, pair: Pair, told: Set<Node>): Fact[] {
  const round = surroundings(edit);
  const [through, message] = [
    edit.isStep ? undefined : passageOf(versions, pair),
    messageOf(edit, pair) ?? sentenceIn(edit, pair),
  ];
  const isStatement = pair.every((node, side) => {
    const parent = edit.within[0]?.[side];
    return parent?.kind === "block" && parent.statements.includes(node);
  });
  const idiom = message ? undefined : idiomOf(versions, pair, isStatement);
  const fact = (role: Aspect, shown: Pair, more = {}): Fact[] => [
    {
      type: "transition",
      role,
      ...more,
      ...(idiom && { idiom }),
      ...(through && { through }),
      ...(message && { message }),
      ...(role === "returns" && guardOf(versions, edit)),
      ...sidesOf(versions, shown),
    },
  ];
  const [a, b] = pair;
  const condition = conditionIn(edit, round);
  if (condition) return fact("condition", condition, conditionalOf(versions, edit, condition));
  const error = round[round.findIndex(([, node]) => node.kind === "exit" && node.how === "raise") - 1];
  if (error) return fact("error", error);
  if (
    edit.isStep &&
    a.kind === "call" &&
    b.kind === "call" &&
    [a, b].every((step) => subjectOf(step)?.value?.kind === "call" || step.pipe)
  ) {
    return [{ type: "transition", role: "step", ...sidesOf(versions, [ownSpan(a), ownSpan(b)]) }];
  }
  const holder = holderIn(versions, round);
  const { shapeOf } = shaper();
  const entries = [a, b].map((node) =>
    node.kind === "collection" && node.type === "dictionary" ? node.items.map(shapeOf).sort().join() : undefined,
  );
  if (holder?.subject && entries[0] && entries[0] === entries[1])
    return [{ type: "reordered", subject: holder.subject, of: "entries" }];
  const isConstant = pair.every(({ kind }) => kind === "literal");
  const value = holder && round[holder.at - 1];
  const terms =
    value && holder.role === "value"
      ? termFacts(holder.subject ?? null, formulaIn(versions.before, value[0]), formulaIn(versions.after, value[1]))
      : [];
  if (terms.length > 0 && (value?.[1].kind !== "literal" || /^[\w.()]+ *~ *[\w(]/.test(value[1].value))) return terms;
  const isTerm = round
    .slice(1, holder?.at)
    .every(([, node]) => node.kind === "operation" && /^[+~]$/.test(node.operator));
  if (holder?.role === "value" && isTerm && formulaIn(versions.after, value?.[1]) && value?.[1] !== b)
    return fact("term", pair, { subject: holder.subject });
  const [argument, call] = [round[1]?.[1], round[2]?.[1]];
  if (isConstant && argument?.kind === "argument" && !argument.keyword && call?.kind === "call" && isChained(call))
    return fact("constant", pair, { callee: titleOf(call), isConstant });
  if (holder && value && (value[1] === b || contextOf(versions, [value], told, QUOTE_LENGTH).length > 0)) {
    const { at, role, ...names } = holder;
    return fact(role === "returns" && isInInnerFunction(edit) ? "innerResult" : role, value, {
      ...names,
      ...(isConstant && { isConstant }),
    });
  }
  const isRetargeted = round.some(
    ([x, y]) => x.kind === "assignment" && y.kind === "assignment" && shapeOf(x.target) !== shapeOf(y.target),
  );
  const shown = contextOf(versions, round, told).at(-1) ?? pair;
  // A value with nothing round it needs the call that it goes to.
  const isBare = shown[1].start === b.start && shown[1].end === b.end && argument?.kind === "argument";
  const callee = isBare && call?.kind === "call" && call.name && call.style !== "brackets" ? titleOf(call) : undefined;
  const role = isConstant && !isRetargeted ? "constant" : "expression";
  return fact(role, shown, { ...(callee && { callee }), ...(callee && isConstant && { isConstant }) });
}

/** Things joined or left a list: arguments, steps of a chain, terms, items, branches. */
function membershipFacts(versions: Versions, run: Replacement[], told: Set<Node>): Fact[] {
  const [edit] = run as [Replacement];
  const isAdded = edit.after !== undefined;
  const unit = isAdded ? versions.after : versions.before;
  const nodes = run.flatMap((one) => one.after ?? one.before ?? []);
  const [node] = nodes as [Node];
  const parent = edit.within[0]?.[isAdded ? 1 : 0];
  const round = surroundings(edit);
  const each = (role: "step" | "decorator" | "branch" | "item", quoted = (one: Node) => quote(unit, one)): Fact[] =>
    nodes.map((one) => ({ type: "presence", role, isAdded, code: [quoted(one)] }));
  const condition = conditionIn(edit, round);
  if (condition) {
    const sides = sidesOf(versions, condition);
    return [{ type: "transition", role: "condition", ...conditionalOf(versions, edit, condition), ...sides }];
  }
  if (edit.isStep && node.kind === "call")
    return each("step", () => shorten(textOf(unit, ownSpan(node)), QUOTE_LENGTH));
  if (node.kind === "other" && (node.label.includes("decorator") || parent?.kind === "function"))
    return each("decorator");
  if (parent?.kind === "branch" || parent?.kind === "compound") {
    const [only] =
      node.kind === "block" && node.statements[0]?.start === node.start && node.statements[0].kind === "branch"
        ? node.statements
        : [];
    const [statement, ...more] = node.kind === "block" && parent.kind === "branch" ? node.statements : [];
    const effect = statement &&
      parent.kind === "branch" &&
      more.length === 0 && {
        effect: effectOf(unit, statement),
        under: { code: shorten(textOf(unit, parent.condition), CONTEXT_LENGTH), holds: false },
      };
    return each("branch", (one) =>
      one.kind === "block" && !only ? `else ${shorten(textOf(unit, one), 70)}` : quote(unit, only ?? one),
    ).map((fact) => ({ ...fact, ...effect }));
  }
  const error = round[round.findIndex(([, outer]) => outer.kind === "exit" && outer.how === "raise") - 1];
  const message = messageOf(edit, []);
  const text = message && round.find(([, outer]) => outer.kind === "template");
  if (error || text) {
    const sides = sidesOf(versions, error ?? (text as Pair));
    return [{ type: "transition", role: error ? "error" : "constant", ...(text && { message }), ...sides }];
  }

  const holder = holderIn(versions, round);
  const stored = holder?.role === "value" ? round[holder.at - 1] : undefined;
  const terms = stored
    ? termFacts(holder?.subject ?? null, formulaIn(versions.before, stored[0]), formulaIn(versions.after, stored[1]))
    : [];
  if (terms.length > 0) return terms;
  const code = nodes.map((one) => shorten(textOf(unit, one), nodes.length > 1 ? 50 : QUOTE_LENGTH));
  // A formula or a sum shows a new term well enough by itself.
  const context = contextOf(versions, round, told).findLast(
    ([, outer]) => parent?.kind !== "operation" || outer.kind === "operation",
  );
  const isCall = parent?.kind === "call" && parent.style !== "brackets" && parent.name !== "";
  const hasKeyword = node.kind === "argument" && node.keyword !== "";
  const as =
    parent?.kind === "operation"
      ? /^(&&?|and)$/.test(parent.operator)
        ? "required"
        : /^(\|\|?|or)$/.test(parent.operator)
          ? "allowed"
          : undefined
      : itemsOf(parent) && "items";
  const isLong = !context || nodes.length >= RUN_OF_ARGUMENTS || node.kind === "pair";
  if (as && (isLong || as === "items") && holder?.subject && holder.at === 1)
    return [
      {
        type: "members",
        isAdded,
        code,
        subject: holder.subject,
        callee: as === "items" ? holder.callee : undefined,
        as,
      },
    ];
  const table = isCall ? parent.entry?.table : undefined;
  const isMade = table === "add" && nodes.every((one) => one.kind === "argument" && one.keyword && one.role === "new");
  const isPicked =
    isCall && parent.name === "select" && table !== undefined && code.every((one) => /^[\w.]+$/.test(one));
  if (isCall && (isMade || isPicked))
    return [{ type: "passes", isAdded, code, callee: titleOf(parent), as: isMade ? "made" : "selected" }];
  if (isCall && nodes.length >= RUN_OF_ARGUMENTS) return [{ type: "passes", isAdded, code, callee: titleOf(parent) }];
  if (isCall && (hasKeyword || !context))
    return code.map((one) => ({ type: "passes", isAdded, code: [one], callee: titleOf(parent) }));
  if (parent?.kind === "operation" && parent.operator === "+" && node.kind === "call" && !context) return each("step");
  if (context) return [{ type: "transition", role: "expression", ...sidesOf(versions, context) }];
  const subject = holder?.subject && shorten(holder.subject, QUOTE_LENGTH);
  return nodes.map((one) => ({
    type: "presence",
    role: "item",
    isAdded,
    code: [quote(unit, one)],
    ...(subject && { subject }),
  }));
}
