import { bind } from "../binder.js";
import { formalsOf } from "../calls.js";
import type { Argument, Lambda } from "../tree.js";
import { cellOf, reachedFrom } from "./cells.js";
import { atSite, type Context, MOST_STEPS } from "./context.js";
import { evaluate, madeOf } from "./expressions.js";
import { frameIn } from "./frames.js";
import { executeBlock } from "./statements.js";
import { type Closure, either, through, type Value } from "./values.js";
import { define, whole } from "./variables.js";

export interface Passed extends Pick<Argument, "keyword" | "spreads"> {
  value: Value;
}

const DEEPEST_CALL = 5;
/** In cells: how far to look for what a function does with a model or a plot. */
const NEARBY = 2000;

export function closureOf(node: Lambda, name: string, context: Context): Value {
  const { file, pass } = context;
  // A class's attributes are a scope of their own, which its methods do not see.
  const frame = (context.frame.isClass && context.frame.parent) || context.frame;
  const closure: Closure = { file, node, frame, name, hasRun: false };
  pass.closures.push(closure);
  const defaults = file.language.program.isLazy ? [] : node.parameters.flatMap((parameter) => parameter.default ?? []);
  const heads = node.decorators.map((head) => evaluate(head, context));
  for (const value of defaults) evaluate(value, atSite(value, context));
  return { ...madeOf(heads, context), closure };
}

export function canFollow(closure: Closure, { stack, pass, isInspected }: Context): boolean {
  const isNested = closure.frame.parent !== undefined;
  if (isInspected && !isNested && !pass.options.followsInspected?.()) return false;
  if (closure.file !== pass.entry && pass.options.stopsAt?.(closure.file, pass.borrowed)) return false;
  return (
    stack.length < DEEPEST_CALL && pass.steps < MOST_STEPS && !stack.some((call) => call.closure.node === closure.node)
  );
}

/** Follows a call into its function. With nothing `passed`, each parameter gets `any`, or else comes from outside. */
export function invoke(closure: Closure, passed: Passed[] | undefined, caller: Context, any?: Value): Value {
  const { file, node, name } = closure;
  const rules = file.language.program;
  const frame = frameIn(closure.frame, name);
  if (!rules.isLazy) frame.locals = node.locals;
  const stack = [...caller.stack, { closure, caller: caller.frame }];
  // A function that is made among a table's columns sees them.
  const isInline = name === "" && caller.mask !== undefined;
  const seen = { mask: isInline ? caller.mask : undefined, isMasked: isInline && caller.isMasked };
  const context: Context = {
    ...caller,
    ...seen,
    file,
    frame,
    stack,
    guard: caller.own,
    carried: [],
    loops: 0,
    needs: undefined,
  };
  closure.hasRun ||= caller.isSure && !caller.isCaught;

  const formals = formalsOf(node);
  const binding = passed && bind(passed, formals, rules);
  const fallbacks: (() => void)[] = [];
  for (const parameter of node.parameters) {
    const formal = formals.find((one) => one.name === parameter.name.replace(/^\*+/, ""));
    if (!formal) continue;
    const within = atSite(parameter, context);
    const own = (passed ?? []).filter((_, at) => binding?.formals[at] === formal).map(({ value }) => value);
    const isSupplied = formal.takes === "one" && own[0];
    const loose =
      !binding || binding.isAbsent(formal)
        ? []
        : (passed ?? []).filter(({ spreads }) => spreads).map(({ value }) => value);
    const outside: Value = {
      ...madeOf([...own, ...loose, ...(any ? [any] : [])], within),
      input: formal.name,
      canvas: any?.canvas,
    };
    define(formal.name, isSupplied ? through(isSupplied, within.own) : outside, parameter, within);
    const { default: usual } = parameter;
    if (isSupplied || !usual) continue;
    // In R a default can read the other parameters, and what the body has set by the time that it is needed.
    fallbacks.push(() => {
      const site = atSite(usual, within);
      const value = through(evaluate(usual, { ...site, isSure: false, isCaught: true }), cellOf(site.own, within.own));
      define(
        formal.name,
        binding?.isAbsent(formal)
          ? value
          : { ...either(outside, value, (one) => whole(one, within)), input: formal.name, text: value.text },
        parameter,
        within,
      );
    });
  }
  for (const fallback of fallbacks) fallback();

  const { results } = caller.pass;
  const first = results.length;
  const last = executeBlock(node.body, atSite(node, context));
  for (const step of frame.later) step();
  const returns = rules.isLazy && !frame.returns.includes(last) ? [...frame.returns, last] : frame.returns;
  const value =
    returns.length > 0 ? returns.reduce((a, b) => either(a, b, (one) => whole(one, context))) : { cell: cellOf() };
  // What it hands back goes by the name that its caller gives it.
  for (const result of results.slice(first)) {
    if (!reachedFrom([result.value], NEARBY).has(value.cell)) continue;
    Object.assign(result, {
      name: undefined,
      fallbackName: undefined,
      isInFunction: caller.frame.parent !== undefined || !caller.call,
      via: caller.call,
    });
  }
  return through(value, caller.own);
}
