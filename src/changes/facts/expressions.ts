import { shaper } from "../../program/shapes.js";
import type { Node } from "../../program/tree.js";
import { isLiteralOf, itemsOf, stringOf, subjectOf } from "../../program/walk.js";
import { groupBy } from "../../sets.js";
import { shorten } from "../../text.js";
import { type Pair, type Replacement, replaced } from "../diff/edit.js";
import { formulaIn } from "./arguments.js";
import { conditionalOf, guardOf, messageOf, passageOf } from "./consequence.js";
import {
  CONTEXT_LENGTH,
  caughtIn,
  conditionIn,
  contextOf,
  hasRival,
  holderIn,
  isChained,
  isInInnerFunction,
  surroundings,
} from "./context.js";
import { effectOf } from "./effects.js";
import { entryFacts } from "./entries.js";
import type { Aspect, Fact } from "./fact.js";
import { termFacts } from "./formula.js";
import { idiomOf, sentenceIn } from "./idioms.js";
import { headOf, ownSpan, QUOTE_LENGTH, quote, sidesOf, textOf, titleOf, type Versions } from "./quote.js";

/** From this many on, arguments that came to one call, or left it, are one fact. */
const RUN_OF_ARGUMENTS = 3;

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

/** The empty slot of `d[1, ]` has no code to quote, so the brackets are quoted, unless what filled it is `told`. */
function withoutEmptySlots(edits: Replacement[], told: Set<Node>): Replacement[] {
  return edits.flatMap((edit): Replacement[] => {
    const [[before, after] = [], ...within] = edit.within;
    if (![edit.before, edit.after].some((node) => node?.kind === "argument" && !node.value && !node.keyword))
      return [edit];
    const isTold = [before, after].some((call) => call?.kind === "call" && call.arguments.some((one) => told.has(one)));
    return isTold && !(edit.before && edit.after) ? [] : replaced(before, after, within);
  });
}

/** Facts for edits inside statements. Their context stops short of code that another fact has `told`. */
export function expressionFacts(versions: Versions, edits: Replacement[], told: Set<Node>): Fact[] {
  const runOf = (edit: Replacement): unknown =>
    (edit.before && edit.after) || edit.isStep ? edit : (edit.within[0]?.[edit.after ? 1 : 0] ?? edit);
  const { facts, rest } = entryFacts(versions, withSwappedArguments(withoutEmptySlots(edits, told)));
  const others = [...groupBy(rest, runOf).values()].flatMap((run): Fact[] => {
    const [first] = run;
    if (!first) return [];
    return first.before && first.after
      ? replacementFacts(versions, first, [first.before, first.after], told)
      : membershipFacts(versions, run, told);
  });
  return [...facts, ...others];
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
      ...((role === "returns" || (role === "value" && hasRival(edit))) && guardOf(versions, edit)),
      ...sidesOf(versions, shown),
    },
  ];
  const [a, b] = pair;
  const condition = conditionIn(edit, round);
  if (condition) return fact("condition", condition, conditionalOf(versions, edit, condition));
  const error = round[round.findIndex(([, node]) => node.kind === "exit" && node.how === "raise") - 1];
  if (error) return fact("error", error);
  const caught = caughtIn(edit, round);
  if (caught) return fact("caught", caught);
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
  const caught = caughtIn(edit, round);
  if (caught) return [{ type: "transition", role: "caught", ...sidesOf(versions, caught) }];
  if (edit.isStep && node.kind === "call")
    return each("step", () => shorten(textOf(unit, ownSpan(node)), QUOTE_LENGTH));
  if (node.kind === "other" && (node.label.includes("decorator") || parent?.kind === "function"))
    return each("decorator");
  if (parent?.kind === "compound" && parent.heads.includes(node)) {
    const [old, current] = edit.within[0] as Pair;
    const [before, after] = [{ code: headOf(versions.before, old) }, { code: headOf(versions.after, current) }];
    return [{ type: "transition", role: "expression", before, after }];
  }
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
        under: {
          code: shorten(textOf(unit, parent.condition), CONTEXT_LENGTH),
          holds: false,
          outer: guardOf(versions, edit).under,
        },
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
  const isMade =
    table === "add" &&
    nodes.every(
      (one) => one.kind === "argument" && one.keyword && one.role === "new" && !isLiteralOf(one.value, "nothing"),
    );
  // Beside `everything()`, a range or a minus, a column may be selected without being named.
  const namesEach = (call: Node): boolean =>
    call.kind === "call" &&
    call.arguments.every(
      (one) => one === subjectOf(call) || one.value?.kind === "variable" || stringOf(one.value) !== undefined,
    );
  const isPicked =
    isCall &&
    parent.name === "select" &&
    table !== undefined &&
    code.every((one) => /^[\w.]+$/.test(one)) &&
    edit.within[0]?.every(namesEach);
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
