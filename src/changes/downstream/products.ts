import { type Action, type Call, isAmbient, UNKNOWN } from "../../languages/flow.js";
import { oneLine } from "../../languages/source.js";
import { calleeName, type Syntax } from "../../languages/syntax.js";
import { shorten } from "../../text.js";
import { fedBy } from "./graph.js";
import { type Scope, type StepNode, textAt } from "./scope.js";

export type ResultKind = "model" | "figure";

/** The text that a call gives each parameter. */
export type Bindings = ReadonlyMap<string, string>;

const KINDS: Partial<Record<Action["effect"], ResultKind>> = { model: "model", test: "model", plot: "figure" };
/** In nodes of the graph: how far to look for what is done with a model or a plot. */
const NEARBY = 200;
const CALL_LENGTH = 44;

export function resultOf({ step }: StepNode): { kind: ResultKind; call: Syntax } | undefined {
  const results = step.actions.flatMap(({ effect, call }) => (KINDS[effect] ? [{ kind: KINDS[effect], call }] : []));
  return results.find(({ kind }) => kind === "figure") ?? results.at(-1);
}

export function variableOf({ step }: StepNode, kind: ResultKind): string | undefined {
  // `model.fit(x)` fits `model`, where `ax.plot(x)` makes nothing that `ax` names.
  const names = step.bodies.length > 0 ? [] : [...step.binds, ...(kind === "model" ? step.updates : [])];
  return names.find((name) => !isAmbient(name) && name !== "_");
}

/** What stands for a result that no variable holds: its call, without what it is called on. */
export function callText(node: StepNode, call: Syntax): string {
  if (!resultOf(node)) return `${calleeName(call)}(…)`;
  const given = call.children.slice(1).map((argument) => oneLine(node.scope.file.source, argument));
  const text = given.join(", ");
  return `${calleeName(call)}(${shorten(text, CALL_LENGTH)})`;
}

/** A plot that goes to a file is better known by the file. */
export function isSaved(node: StepNode): boolean {
  const saves = ({ step }: StepNode): boolean => step.actions.some(({ effect }) => effect === "figure");
  return fedBy([node], NEARBY).some((later) => saves(later) || later.fills.some(saves));
}

export function isReturned(node: StepNode): boolean {
  const handsBack = ({ step }: StepNode): boolean => step.returns === true && step.actions.length === 0;
  return node.scope.owner !== undefined && (node.step.returns === true || fedBy([node], NEARBY).some(handsBack));
}

const yields = new WeakMap<Scope, { kind: ResultKind | undefined }>();

/** What a function gives back, if it makes a model or a plot and does not save it. */
export function yieldOf(scope: Scope): ResultKind | undefined {
  const isYielded = (node: StepNode): boolean => {
    const kind = resultOf(node)?.kind;
    return kind === "figure" ? !isSaved(node) : kind === "model" && isReturned(node);
  };
  if (!yields.has(scope)) {
    const maker = scope.steps.findLast(isYielded);
    yields.set(scope, { kind: maker && resultOf(maker)?.kind });
  }
  return yields.get(scope)?.kind;
}

/** The text of an expression, with the parameters of its function filled in. */
export function boundText(node: StepNode, expression: Syntax, bindings: Bindings): string {
  return textAt(node, expression).replace(/\v([^\v]*)\v/g, (_, name) => {
    const parameter = node.scope.parameters.find(({ step }) => step.binds[0] === name);
    return bindings.get(name) ?? (parameter?.step.value ? textAt(parameter, parameter.step.value) : UNKNOWN);
  });
}

export function bindingsOf(call: Call, caller: StepNode, callee: Scope, outer: Bindings): Bindings {
  const named = new Set(call.arguments.map(({ keyword }) => keyword));
  const open = callee.parameters.map(({ step }) => step.binds[0] ?? "").filter((name) => !named.has(name));
  return new Map(
    call.arguments.map(({ keyword, value }) => [
      keyword || (open.shift() ?? ""),
      value ? boundText(caller, value, outer) : UNKNOWN,
    ]),
  );
}
