import { UNKNOWN } from "../paths.js";
import type { Argument, Call } from "../tree.js";
import { argumentsIn, isLiteralOf, rootOf, subjectOf } from "../walk.js";
import { assign } from "./assignments.js";
import { cellOf, feed } from "./cells.js";
import { selectionOf, useColumn, useTerms } from "./columns.js";
import { atSite, type Context, ownedBy, siteOf } from "./context.js";
import { applyEffects, defer } from "./effects.js";
import { evaluate, evaluateObject, joinedText, listOf, madeOf, partOf, pick, termsOf } from "./expressions.js";
import { frameIn, setSlot } from "./frames.js";
import { canFollow, invoke } from "./functions.js";
import { resolved } from "./modules.js";
import { tableOf, through, type Value } from "./values.js";
import { readFree, readVariable, reopen, share, update } from "./variables.js";
import { applyVerb } from "./verbs.js";

/** A call that is being followed. Each of its arguments is evaluated once, when it is first asked for. */
export interface Visit {
  call: Call;
  context: Context;
  /** The table that it works on. */
  subject: Argument | undefined;
  valueFor(argument: Argument, mask?: Value): Value;
  /** The values of all the arguments but these. */
  others(...taken: (Argument | undefined)[]): Value[];
}

function needsOf({ role, isSubject }: Argument, call: Call, outer: Context): Context["needs"] {
  const { does, isElementwise, table } = call.entry ?? {};
  if (role === "label" && /^(test|plot)$/.test(does ?? "") && call.name !== "plot") return "rows";
  if (isElementwise && /^(rows|operand)$/.test(outer.needs ?? "") && !isSubject)
    return call.entry?.gives ? "rows" : outer.needs;
  return (role === "data" && table) || role === "sample" || role === "table" ? "data" : undefined;
}

function visitOf(call: Call, outer: Context): Visit {
  const own = siteOf(call, outer);
  let context = ownedBy(own, outer);
  context.call = { file: outer.file, node: call };
  const subject = argumentsIn(call, "data", "sample")[0];
  const values = new Map<Argument, Value>();

  function compute(argument: Argument, given: Value | undefined): Value {
    const { value, evaluation, role, isSubject } = argument;
    if (!value || evaluation === "quoted") return { cell: own };
    if (isSubject && call.style === "brackets") return evaluateObject(value, context);
    const needs = needsOf(argument, call, outer);
    // What is piped in runs first, whatever the function does with it.
    if (isSubject && (evaluation === "plain" || call.pipe || !call.entry?.isDescribed))
      return evaluate(value, ownedBy(context.own, context, needs));
    if (role === "mapped") return termsOf([value], { ...context, mask: undefined });
    if (evaluation === "later") return defer(value, context);
    const isMasked = evaluation === "masked" || evaluation === "unknown";
    const takesTable =
      argument !== subject &&
      (isMasked || (call.style === "method" && call.entry?.table && call.entry.table !== "alias"));
    const table = given ?? (takesTable && subject ? valueFor(subject) : undefined);
    const isSure =
      context.isSure &&
      (evaluation === "masked" ? table !== undefined && role !== "masked" : /^(plain|label)$/.test(evaluation));
    // Names that `with()` assigns stay inside it.
    const frame = role === "inside" ? { ...frameIn(context.frame), scope: context.frame.scope } : context.frame;
    const within = ownedBy(given ? siteOf(argument, context) : own, context, needs);
    within.frame = frame;
    // A model's formula is read in its own table, and not in that of a verb around it.
    within.mask = role === "formula" && subject?.role === "sample" ? undefined : (table ?? context.mask);
    within.isMasked ||= isMasked;
    within.isSure = isSure;
    within.isCaught ||= evaluation === "tested";
    // What `count()` and `distinct()` are given makes their groups.
    within.role = role === "new" && /^(count|distinct)$/.test(call.entry?.table ?? "") ? "groups" : role;
    return evaluate(value, within);
  }
  function valueFor(argument: Argument, mask?: Value): Value {
    const value = values.get(argument) ?? compute(argument, mask);
    values.set(argument, value);
    return value;
  }

  const piped = call.pipe && call.arguments.find(({ isSubject }) => isSubject);
  if (call.pipe) readVariable(call.pipe, context, "function");
  if (piped && call.written.shape.includes("(name 1:.)")) {
    const frame = { ...frameIn(context.frame), scope: context.frame.scope, later: context.frame.later };
    setSlot(frame, ".", { value: valueFor(piped) });
    context = { ...context, frame };
  }
  const others = (...taken: (Argument | undefined)[]): Value[] =>
    call.arguments.filter((one) => !taken.includes(one)).map((one) => valueFor(one));
  return { call, context, subject, valueFor, others };
}

/** A call that `isStatement` is made for what it does, and not for its value. */
export function evaluateCall(call: Call, outer: Context, isStatement = false): Value {
  const visit = visitOf(call, outer);
  const { context } = visit;
  const { entry, callee } = call;
  const isFree = entry && callee?.kind === "variable";
  const called =
    callee &&
    (isFree
      ? readFree(callee, "function", context, context.own)
      : callee.kind === "variable"
        ? readVariable(callee, context, "function")
        : evaluate(callee, { ...context, isMasked: false }));
  if (called && called.cell !== context.own && entry) feed(called.cell, context.own);
  const value = entry
    ? applyEffects(visit, applyVerb({ ...visit, needs: outer.needs }) ?? libraryValue(visit))
    : ownValue(visit, called);

  const subject = subjectOf(call) ?? call.arguments[0];
  const isInPlace = call.arguments.some(
    ({ keyword, value: flag }) => keyword === "inplace" && isLiteralOf(flag, "true"),
  );
  const mayChange =
    isStatement && !entry?.isDescribed && !entry?.isPure && (call.style === "method" || callee?.kind === "member");
  const target = callee?.kind === "member" ? callee.object : subject?.value;
  const root = rootOf(target);
  if (root && target && (isInPlace || mayChange || /^(mutates|shuffles|learns)$/.test(entry?.effect ?? ""))) {
    const isChain = target.kind === "call" && target.style !== "brackets";
    if (target === root) update(root, value, context);
    else if (!isChain) assign(target, value, call, context);
  }
  return value;
}

/** The repository's own function, or one of which nothing is known. */
function ownValue(visit: Visit, called: Value | undefined): Value {
  const { call, context } = visit;
  const { closure, cell } = (called && resolved(called, context, true)) ?? {};
  if (!closure || !canFollow(closure, context)) {
    const value = unknownValue(visit, called);
    if (context.file.language.program.sharesObjects)
      for (const argument of call.arguments) reopen(argument.value, context);
    return value;
  }
  const passed = call.arguments.map((argument) => {
    const within = atSite(argument, context);
    const isPlain = argument.evaluation === "plain" || argument.isSubject;
    const value =
      argument.isSubject || !argument.value
        ? visit.valueFor(argument)
        : evaluate(argument.value, isPlain ? within : { ...within, isMasked: true, isSure: false });
    return { ...argument, value: share(argument.value, value, context) };
  });
  const own = cellOf(context.own, cell);
  const value = invoke(closure, passed, ownedBy(own, context, context.needs));
  // A function that reads its arguments' code may take them for columns, of any table that it gets.
  return call.arguments.some(({ evaluation }) => evaluation !== "plain")
    ? madeOf([value, ...passed.map((one) => one.value)], context)
    : value;
}

function unknownValue(visit: Visit, called?: Value): Value {
  const { call, context } = visit;
  const given = visit.others();
  const data = madeOf(
    given.filter(({ closure }) => !closure),
    context,
  );
  const runsThem = !call.entry?.isDescribed || call.entry.effect === "calls";
  const values = given.map((value) =>
    value.closure && runsThem && canFollow(value.closure, context)
      ? invoke(value.closure, undefined, { ...context, own: cellOf(context.own, value.cell) }, data)
      : value,
  );
  const result = madeOf(called ? [called, ...values] : values, context);
  const [first] = given;
  const stream = given.find((value) => value.stream)?.stream;
  const canvas = given.find((value) => value.canvas)?.canvas;
  if (stream && stream.effect !== "read") feed(result.cell, stream.cell);
  if (canvas && !call.entry?.isDescribed) canvas.cell = cellOf(canvas.cell, result.cell);
  return { cell: result.cell, stream, canvas, columnName: call.style === "method" ? first?.columnName : undefined };
}

/** A library's function that is no verb of tables. */
function libraryValue(visit: Visit): Value {
  const { call, context, subject, valueFor, others } = visit;
  const { joins, gives, effect } = call.entry ?? {};
  const [formula] = argumentsIn(call, "formula");
  if (formula && subject?.role === "sample") {
    const [terms, table] = [valueFor(formula), valueFor(subject)];
    return madeOf([{ cell: useTerms(terms, table, formula, context) }, ...others(subject)], context);
  }
  // With no table, the names in a model's formula can only be variables.
  const isWhole = call.arguments.every(({ spreads, formal }) => !spreads && formal?.takes === "one");
  if (
    formula?.value?.kind === "operation" &&
    isWhole &&
    /^(model|test)$/.test(call.entry?.does ?? "") &&
    !context.isMasked
  )
    for (const term of valueFor(formula).terms ?? [])
      if (term.isSure && term.node.name !== ".") readVariable(term.node, context);
  const [first, second] = call.arguments;
  const key =
    call.name === "get" && call.style === "method" && first && second && valueFor(first).setting
      ? valueFor(second).text
      : undefined;
  if (first && key)
    return through(pick(valueFor(first), key, call, context, true), madeOf(others(first), context).cell);
  if (subject && call.style !== "brackets") useNamedColumns(visit, valueFor(subject));

  const value = unknownValue(visit);
  if (effect === "picks" && context.mask)
    return {
      ...madeOf([value, context.mask], context),
      // Any other helper takes a pattern, or names that need not be there.
      ...(first?.role === "columns" && { items: valueFor(first).items, text: valueFor(first).text }),
    };
  if (argumentsIn(call, "mapped").length > 0) {
    const parts = others();
    return {
      ...value,
      terms: parts.every(({ terms }) => terms) ? parts.flatMap(({ terms }) => terms ?? []) : undefined,
    };
  }
  if (gives === "items") return listOf(others(), context);
  const [pattern] = argumentsIn(call, "pattern");
  if (pattern) {
    const fillers = others(pattern);
    const text = valueFor(pattern).text?.replace(
      /%[\d.]*[a-z]/g,
      (slot) => (slot.length > 2 ? fillers.shift() && UNKNOWN : fillers.shift()?.text) ?? UNKNOWN,
    );
    return { ...value, text };
  }
  if (joins !== undefined) {
    const separator = call.arguments.find(({ keyword }) => keyword === "sep");
    const parts = call.arguments.filter(({ keyword }) => !keyword).map((argument) => valueFor(argument));
    return {
      ...value,
      ...(parts.length === 0
        ? { text: "." }
        : joinedText(parts, separator ? (valueFor(separator).text ?? UNKNOWN) : joins)),
    };
  }
  // Whoever makes a factor only to take its numbers wants its codes.
  const isFresh = first?.value?.kind === "call" && first.value.entry?.gives === "factor";
  if (gives === "number" && first && valueFor(first).isFactor && !isFresh)
    context.pass.codes.push({ file: context.file, node: call });
  // A verb that is not known in full still keeps the table's groups.
  const keys = subject && call.style === "function" && !call.entry?.does ? valueFor(subject).table?.keys : undefined;
  const table = keys && { ...tableOf(value), keys };
  return {
    ...(call.style === "brackets" && first ? partOf(valueFor(first), value) : value),
    table,
    isFactor: gives === "factor",
    isOutput: gives === "output",
  };
}

/** Notes the columns that a call names in strings, where no verb looks at them. */
function useNamedColumns({ call, context }: Visit, table: Value): void {
  const named = argumentsIn(call, "order", "groups").filter(
    ({ evaluation, value }) => evaluation === "plain" && value?.kind !== "variable" && value?.kind !== "call",
  );
  for (const argument of named) {
    for (const { name, node } of selectionOf([argument], table, context).picks ?? [])
      useColumn(table, name, node, context, { mayBeIndex: true, role: argument.role });
  }
}
