import type { Unit } from "../../languages/language.js";
import type { Assignment, Block, Call, Node } from "../../program/tree.js";
import { allOf, allOfKind, runsAtOnce, subjectOf, variablesSetBy } from "../../program/walk.js";
import { without } from "../../sets.js";
import { shorten } from "../../text.js";
import type { Effect } from "./fact.js";
import { dropsMissing } from "./idioms.js";
import { bodiesOf, headOf, ownSpan, quote, textOf } from "./quote.js";

// What a statement does, so that it need not be told by a quote that is cut short.

const LENGTH = { value: 90, head: 110, step: 45 };
/** Branches and loops inside more than this many others are only named. */
const DEPTH = 2;

/** The class of an error. In R there is only its message. */
export function errorOf({ value }: { value: Node | undefined }): string | undefined {
  return (value?.kind === "call" || value?.kind === "variable") && /^[A-Z]/.test(value.name) ? value.name : undefined;
}

/** A call that is too long goes by its name. */
function callText(unit: Unit, call: Call, most: number, isStep = false): string {
  const text = textOf(unit, isStep ? ownSpan(call) : call);
  return text.length <= most || !call.name || call.style === "brackets" ? shorten(text, most) : `${call.name}(…)`;
}

/** The calls of a chain in their order, and what the first one works on. */
function chainIn(value: Node): { start: Node; steps: Call[] } {
  const inner = subjectOf(value);
  if (value.kind !== "call" || value.style === "brackets" || !inner?.value || !inner.isSubject)
    return { start: value, steps: [] };
  const { start, steps } = chainIn(inner.value);
  return { start, steps: [...steps, value] };
}

/** The variables that a value is made of, apart from those that a table may supply. */
function sourcesOf(value: Node): string[] {
  const nodes = allOf(value, (node) => runsAtOnce(node) && !(node.kind === "argument" && node.evaluation !== "plain"));
  const others = nodes.flatMap((node) =>
    node.kind === "call"
      ? allOfKind(node.callee, "variable")
      : node.kind === "comprehension"
        ? node.clauses.flatMap((clause) => ("over" in clause ? variablesSetBy(clause.variable) : []))
        : [],
  );
  const names = nodes.flatMap((node) => (node.kind === "variable" ? node.name : []));
  return without(
    [...new Set(names)],
    others.map(({ name }) => name),
  );
}

function assignmentEffect(unit: Unit, { target }: Assignment, value: Node): Effect {
  const subject = shorten(textOf(unit, target), LENGTH.value);
  if (value.kind === "function") return { does: "defines", code: `${subject}()` };
  if (dropsMissing(unit, value, subject)) return { does: "cleans", subject };
  const { start, steps } = chainIn(value);
  if (steps.length > 0 && textOf(unit, start) === subject)
    return { does: "updates", subject, steps: steps.map((step) => callText(unit, step, LENGTH.step * 2, true)) };
  const text = textOf(unit, value);
  const from = sourcesOf(value);
  if (text.length <= LENGTH.value || from.length === 0)
    return { does: "sets", subject, code: shorten(text, LENGTH.value) };
  const calls = steps.length > 0 ? steps : value.kind === "call" && value.style === "function" ? [value] : [];
  return { does: "computes", subject, from, by: [...new Set(calls.flatMap(({ name }) => (name ? `${name}()` : [])))] };
}

function callEffect(unit: Unit, call: Call): Effect {
  const [first, ...more] = call.arguments.filter(({ keyword, isSubject }) => !keyword && !isSubject);
  const how = call.entry?.says;
  if (how && how !== "error" && first)
    return { does: "says", how, code: shorten(textOf(unit, first) + (more.length > 0 ? ", …" : ""), LENGTH.head) };
  const { start, steps } = chainIn(call);
  if (steps.length > 1 && textOf(unit, call).length > LENGTH.value) {
    const subject = shorten(textOf(unit, start), LENGTH.step);
    return { does: "pipes", subject, steps: steps.map((step) => callText(unit, step, LENGTH.step, true)) };
  }
  return { does: "calls", code: shorten(textOf(unit, call), LENGTH.head) };
}

export function effectsOf(unit: Unit, block: Pick<Block, "statements"> | undefined, depth = 0): Effect[] {
  return (block?.statements ?? []).map((statement) => effectOf(unit, statement, depth));
}

export function effectOf(unit: Unit, statement: Node, depth = 0): Effect {
  const head = (node: Node): string => shorten(textOf(unit, node), LENGTH.head);
  const inner = (block: Block | undefined): Effect[] => effectsOf(unit, block, depth + 1);
  if (statement.kind === "exit" && statement.value?.kind === "branch" && statement.isImplicit)
    return effectOf(unit, statement.value, depth);
  if (statement.kind === "exit" && statement.how === "raise") return { does: "raises", error: errorOf(statement) };
  if (statement.kind === "exit" && (statement.how === "break" || statement.how === "continue"))
    return { does: `${statement.how}s` };
  if (statement.kind === "exit" && (statement.how === "return" || statement.how === "yield"))
    return {
      does: `${statement.how}s`,
      code: statement.value ? shorten(quote(unit, statement.value), LENGTH.value) : null,
    };
  if (statement.kind === "assignment" && statement.value && statement.how === "set")
    return assignmentEffect(unit, statement, statement.value);
  if (statement.kind === "call" && statement.style !== "brackets") return callEffect(unit, statement);
  if (statement.kind === "imports")
    return { does: "imports", names: statement.names.map(({ module, member }) => member ?? module) };
  if (bodiesOf(statement).length === 0) return { does: "runs", code: quote(unit, statement) };

  // A class's tree lacks its methods, so an empty body may still define some.
  if (statement.kind === "branch" && statement.body.statements.length > 0 && depth < DEPTH) {
    const [only, ...more] = statement.otherwise?.statements ?? [];
    // An `else if` is no deeper than its `if`.
    const otherwise = only && more.length === 0 ? [effectOf(unit, only, depth)] : inner(statement.otherwise);
    return { does: "tests", condition: head(statement.condition), body: inner(statement.body), otherwise };
  }
  if (statement.kind === "loop" && statement.head && depth < DEPTH && !statement.otherwise) {
    const variable = statement.variable && head(statement.variable);
    return { does: "loops", variable, over: head(statement.head), body: inner(statement.body) };
  }
  if (statement.kind === "compound" && statement.runs === "tried" && depth < DEPTH)
    return { does: "tries", body: inner(statement.body), catches: caughtBy(unit, statement) };
  return { does: "runs", code: `${headOf(unit, statement)} …` };
}

/** The errors that a `try` catches. */
export function caughtBy(unit: Unit, statement: Node): string[] {
  const clauses = statement.kind === "compound" && statement.runs === "tried" ? statement.clauses : [];
  return clauses.flatMap(({ heads: [head] }) => (head ? quote(unit, head).replace(/ as \w+$/, "") : []));
}
