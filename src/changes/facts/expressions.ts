import { calleeName, isLiteral, nodesOf, type Syntax } from "../../languages/syntax.js";
import { groupBy } from "../../sets.js";
import { code, list, shorten } from "../../text.js";
import { type Edit, isInInnerFunction } from "../edits.js";
import { isPipe, stepsOf } from "./chains.js";
import type { Fact, FactKind } from "./fact.js";
import { arrow, QUOTE_LENGTH, quote, textOf, type Versions } from "./quote.js";

type Pair = [Syntax, Syntax];

/** How much code is quoted round an edit to show where it is. */
const CONTEXT_LENGTH = 60;

/** From this many on, arguments that came to one call, or left it, are one fact. */
const RUN_OF_ARGUMENTS = 3;

/** Facts for edits inside statements. Their context stops short of code that is `told` by another fact. */
export function expressionFacts(versions: Versions, edits: Edit[], told: Set<Syntax>): Fact[] {
  const runOf = (edit: Edit): unknown => {
    const only = edit.before && edit.after ? undefined : (edit.before ?? edit.after);
    const call = edit.within[0]?.[edit.after ? 1 : 0];
    return only?.type === "argument" && calleeName(call) ? call : edit;
  };
  return [...groupBy(edits, runOf).values()].flatMap((run): Fact[] => {
    const [first] = run;
    if (!first || run.length < RUN_OF_ARGUMENTS) return run.map((edit) => expressionFact(versions, edit, told));
    const unit = first.after ? versions.after : versions.before;
    const quotes = run
      .flatMap((edit) => edit.after ?? edit.before ?? [])
      .map((node) => code(shorten(textOf(unit, node), 50)));
    return [passingFact(first, list(quotes, 5))];
  });
}

function passingFact(edit: Edit, what: string): Fact {
  const callee = code(`${calleeName(edit.within[0]?.[1])}()`);
  return { kind: "argument", text: `${edit.after ? "Now" : "No longer"} passes ${what} to ${callee}` };
}

function expressionFact(versions: Versions, edit: Edit, told: Set<Syntax>): Fact {
  const own: Pair[] = edit.before && edit.after ? [[edit.before, edit.after]] : [];
  const boundary = edit.within.findIndex(([a, b]) => /^(block|function|class)$/.test(a.type) || stepsOf(a, b));
  const round = [...own, ...edit.within.slice(0, boundary < 0 ? undefined : boundary)];
  const fits = (pair: Pair, most: number): boolean =>
    textOf(versions.before, pair[0]).length <= most &&
    textOf(versions.after, pair[1]).length <= most &&
    !nodesOf(pair[1]).some((node) => told.has(node));
  const widest = (type?: string): Pair | undefined =>
    round.findLast(
      (pair) =>
        fits(pair, CONTEXT_LENGTH) &&
        (type ?? pair[1].type) === pair[1].type &&
        !pair[1].children.some((child) => child.type === "block"),
    ) ?? own[0];
  const fact = (kind: FactKind, label: string, pair: Pair): Fact => ({
    kind,
    text: `${label}: ${arrow(versions, pair)}`,
  });

  const [pair] = own;
  const respelt = pair && spellingFact(pair);
  if (respelt) return respelt;
  const condition = round.find(([, node]) => node.role === "condition");
  if (condition) return fact("condition", "Condition", condition);
  const raise = round.findIndex(([a, b]) => a.type === "raise" && b.type === "raise");
  const error = round[raise - 1];
  if (error) return fact("error", "Error raised", error);

  if (edit.step && pair?.every((node) => node.type === "call" || node.type === "index"))
    return fact("step", "Step", pair);
  if (!pair) {
    // A formula or a sum shows a new term well enough by itself.
    return membershipFact(versions, edit, widest(round[0]?.[1].type === "operator" ? "operator" : undefined));
  }
  const step = stepFact(versions, pair);
  if (step) return step;

  const returns = isInInnerFunction(edit) ? "Result of an inner function" : "Returns";
  const constant = pair.every(isLiteral);
  const slot = round.findIndex(
    ([, node], index) =>
      index > 0 && /^(argument|assign|pair|return)$/.test(node.type) && (node.type !== "argument" || node.value !== ""),
  );
  const [holder, value] = [round[slot]?.[1], round[slot - 1]];
  // `x += 1` does not give `x` the value 1.
  const updates = holder?.type === "assign" && !/^(=|<<?-)$/.test(holder.value);
  // A variable that was not assigned here before had no old value.
  const retargeted = holder?.type === "assign" && holder.children[0]?.shape !== round[slot]?.[0].children[0]?.shape;
  if (
    holder &&
    value &&
    !retargeted &&
    !updates &&
    value[1] === holder.children.at(-1) &&
    (value === pair || fits(value, QUOTE_LENGTH))
  ) {
    if (holder.type === "return") return fact("return", returns, value);
    const [target] = holder.children;
    if (holder.type !== "argument" && target)
      return fact(constant ? "constant" : "expression", `Value of ${quote(versions.after, target)}`, value);
    const callee = calleeName(round[slot + 1]?.[1]);
    return fact(
      constant ? "constant" : "argument",
      code(holder.value) + (callee ? ` in ${code(`${callee}()`)}` : ""),
      value,
    );
  }
  const result = round.find(([a, b]) => a.role === "result" && b.role === "result");
  if (result && (result === pair || fits(result, QUOTE_LENGTH))) return fact("return", returns, result);
  return constant && !retargeted
    ? fact("constant", "Constant", widest() ?? pair)
    : fact("expression", "Changes", widest() ?? pair);
}

/** Something joined or left a list: an argument, a step of a pipeline, a term, an item, a branch. */
function membershipFact(versions: Versions, edit: Edit, context: Pair | undefined): Fact {
  const [unit, node] = edit.after ? [versions.after, edit.after] : [versions.before, edit.before];
  const parent = edit.within[0]?.[1];
  const what = node ? quote(unit, node) : "";
  const [verb, preposition] = edit.after ? ["Adds", "to"] : ["Removes", "from"];
  const callee = calleeName(parent);
  const [imported] = node?.type === "imported" ? unit.file.language.importsOf(node) : [];
  if (imported) {
    const from = imported.member ? ` from ${code(imported.module)}` : "";
    return { kind: "statement", text: `${edit.after ? "Now" : "No longer"} imports ${what}${from}` };
  }
  if (node?.type === "decorator") return { kind: "decorator", text: `${verb} ${what}` };
  if (node?.type === "argument" && callee && (node.value || !context)) {
    return passingFact(edit, what);
  }
  if (edit.step || (parent?.type === "operator" && node?.type === "call" && (!context || isPipe(parent)))) {
    return { kind: "step", text: `${verb} the step ${what}` };
  }
  if (parent?.type === "if_statement" || parent?.type === "try_statement") {
    const branch = node?.type === "block" ? code(`else ${shorten(textOf(unit, node), 70)}`) : what;
    return { kind: "condition", text: `${verb} the branch ${branch}` };
  }
  if (context) return { kind: callee ? "argument" : "expression", text: `Changes: ${arrow(versions, context)}` };
  const target = edit.within.find(([, outer]) => outer.type === "assign")?.[1].children[0];
  return {
    kind: "expression",
    text: `${verb} ${what}${target ? ` ${preposition} ${quote(versions.after, target)}` : ""}`,
  };
}

/** A method call added to, taken from or swapped in a chain such as `df.dropna().sort_values()`. */
function stepFact(versions: Versions, [a, b]: Pair): Fact | undefined {
  const [old, current] = [stepOf(a), stepOf(b)];
  if (current?.receiver.shape === a.shape && a.type === "call")
    return { kind: "step", text: `Adds the step ${quote(versions.after, current.step)}` };
  if (old?.receiver.shape === b.shape && b.type === "call")
    return { kind: "step", text: `Removes the step ${quote(versions.before, old.step)}` };
  if (old?.receiver.type !== "call" || old.receiver.shape !== current?.receiver.shape) return undefined;
  return { kind: "step", text: `Step: ${arrow(versions, [old.step, current.step])}` };
}

function stepOf(call: Syntax): { receiver: Syntax; step: Syntax } | undefined {
  const [receiver, method] =
    call.type === "call" && call.children[0]?.type === "member" ? call.children[0].children : [];
  return receiver && method && { receiver, step: { ...call, start: method.start } };
}

/** Another way to write the same thing, which the syntax trees still tell apart. */
function spellingFact([a, b]: Pair): Fact | undefined {
  const fact = (text: string): Fact => ({ kind: "spelling", text });
  const returns = (outer: Syntax, result: Syntax): boolean =>
    outer.type === "return" && result.role === "result" && outer.children[0]?.shape === result.shape;
  if (returns(b, a) && b.role === "result") return fact("Returns its result with an explicit `return()`");
  if (returns(a, b) && a.role === "result") return fact("Returns its result without `return()`");
  const pipes = [a, b].every((node) => node.type === "operator" && /^(%>%|\|>)$/.test(node.value));
  const sameSteps =
    a.children.length === b.children.length &&
    a.children.every((step, index) => step.shape === b.children[index]?.shape);
  return pipes && sameSteps ? fact(`Pipes with ${code(b.value)} instead of ${code(a.value)}`) : undefined;
}
