import type { Span } from "../../languages/parser.js";
import type { Assignment, Call, Member, Node } from "../tree.js";
import { allOfKind, argumentsIn, isPure, rootOf, stringsOf, subjectOf, variablesSetBy } from "../walk.js";
import { cellOf } from "./cells.js";
import { useColumn } from "./columns.js";
import type { Context } from "./context.js";
import { evaluate, madeOf, partOf } from "./expressions.js";
import { ownSlot } from "./frames.js";
import { closureOf } from "./functions.js";
import { classOf } from "./statements.js";
import { type Loss, tableOf, through, type Value, withColumns, withoutColumns } from "./values.js";
import { define, defineOuter, readVariable, share, update } from "./variables.js";

/** It computes something, and is not run for an effect or as a first value. */
function isWorthKeeping(value: Node | undefined): boolean {
  if (value?.kind !== "call" && value?.kind !== "operation") return false;
  const readsVariable =
    allOfKind(value, "argument").some((argument) => argument.value?.kind === "variable") || value.kind === "operation";
  return value.kind === "call" && /^(model|test|read)$/.test(value.entry?.does ?? "")
    ? true
    : readsVariable && isPure(value);
}

export function executeAssignment(node: Assignment, context: Context): Value {
  const { target, how } = node;
  const { results } = context.pass;
  const first = results.length;
  const name = target.kind === "variable" ? target.name : "";
  if (!node.value) {
    if (how === "remove") remove(target, node, context);
    return { cell: context.own };
  }
  // `d$z <- NULL` is allowed, where `d$z <- NULL * 2` is not.
  const needs = stepAboveRoot(target) === target && columnsAt(target) ? "operand" : undefined;
  const inner = { ...context, needs } as const;
  const given =
    node.value.kind === "function"
      ? closureOf(node.value, name, inner)
      : node.value.kind === "class"
        ? classOf(node.value, name, inner)
        : evaluate(node.value, inner);
  const old = how === "set" ? undefined : evaluate(target, { ...context, isMasked: false });
  // Where a table only passes through its own variable, a new step must not seem to touch every column.
  const isOwnStep = given.table && subjectOf(node.value) && rootOf(node.value)?.name === name;
  const value = old
    ? madeOf([old, given], context)
    : isOwnStep
      ? { ...given, cell: cellOf(given.cell, context.own) }
      : through(given, context.own);
  if (old && target.kind === "variable") update(target, value, context, node.isOuter);
  if (node.isOuter && name) defineOuter(name, value, node, context);
  else assign(target, share(node.value, value, context), node, context);

  const root = rootOf(target);
  const holder =
    target.kind === "member" && given.isOutput
      ? `${root?.name}${target.operator}${target.name}`
      : (root ?? variablesSetBy(target)[0])?.name;
  if (given.isOutput && node.value.kind === "call") {
    const kind = /plot|map|leaflet/i.test(node.value.name) ? "figure" : "output";
    results.push({
      file: context.file,
      node: node.value,
      kind,
      value: value.cell,
      cell: value.cell,
      name: holder,
      isInFunction: false,
    });
  }
  // What `plt.subplots()` and `ax.plot()` give is no name for a plot.
  for (const result of results.slice(first))
    if (holder !== "_" && !(given.canvas && result.kind === "figure")) result.name ??= holder;
  return value;
}

/** The `d$a` of `levels(d$a)[2]`. */
function stepAboveRoot(target: Node | undefined): Member | Call | undefined {
  if (target?.kind !== "member" && target?.kind !== "call") return undefined;
  const object = target.kind === "member" ? target.object : target.arguments[0]?.value;
  return object?.kind === "variable" ? target : stepAboveRoot(object);
}

function columnsAt(step: Node | undefined): string[] | undefined {
  if (step?.kind === "member") return step.mayBeColumn ? [step.name] : undefined;
  return step?.kind === "call" && step.style === "brackets"
    ? stringsOf(argumentsIn(step, "columns")[0]?.value)
    : undefined;
}

/** What a target's brackets hold, without the object that they index. */
function keysOf(target: Node | undefined): Node[] {
  if (target?.kind === "member") return keysOf(target.object);
  if (target?.kind !== "call") return [];
  const [first, ...rest] = target.arguments;
  return [...keysOf(first?.value), ...rest.flatMap(({ value, role }) => (value && role !== "columns" ? value : []))];
}

export function assign(target: Node, value: Value, node: Span | Assignment, context: Context): void {
  const assignment = "kind" in node && node.kind === "assignment" ? node : undefined;
  if (target.kind === "variable") {
    const computed =
      assignment?.how === "set" &&
      !/^[._]+$/.test(target.name) &&
      assignment.target === target &&
      isWorthKeeping(assignment.value);
    define(target.name, value, node, context, computed ? assignment : undefined);
    return;
  }
  if (target.kind === "collection" || target.kind === "other") {
    const targets = target.kind === "other" ? target.parts : target.items;
    const items = value.items?.length === targets.length && target.kind === "collection" ? value.items : undefined;
    for (const [at, one] of targets.entries())
      assign(one, items?.[at] ?? partOf(value, madeOf([value], context)), node, context);
    return;
  }
  const root = rootOf(target);
  const keys = keysOf(target).map((key) =>
    evaluate(key, { ...context, isSure: context.isSure && !context.file.language.program.isLazy }),
  );
  if (!root) {
    // As in `plt.rcParams["font.size"] = 8`.
    context.pass.style = cellOf(context.pass.style, madeOf([value, ...keys], context).cell);
    return;
  }
  const found = readVariable(root, context, "data");
  // Only the parts that are assigned depend on this code.
  const old = ownSlot(context.frame, root.name)?.value ?? found;
  const step = stepAboveRoot(target);
  const names = columnsAt(step);
  const { cell } = madeOf([value, ...keys], context);
  if (!names || !step) {
    update(root, madeOf([found, { cell }], context), context, assignment?.isOuter);
    return;
  }
  const isWhole = step === target && keys.length === 0;
  const columns = names.map((name): [string, Value] => {
    const earlier = isWhole ? undefined : useColumn(old, name, step, { ...context, isSure: false });
    const making = earlier?.making ?? { file: context.file, node };
    context.pass.makings.push({ ...making, name });
    return [
      name,
      earlier ? { cell: cellOf(cell, earlier.cell), making, isFactor: earlier.isFactor } : { ...value, cell, making },
    ];
  });
  update(
    root,
    { cell: cellOf(found.cell, cell), table: withColumns(tableOf(old), columns) },
    context,
    assignment?.isOuter,
  );
}

function remove(target: Node, node: Assignment, context: Context): void {
  const root = rootOf(target);
  if (!root) return;
  const found = readVariable(root, context);
  if (root === target) return;
  const old = ownSlot(context.frame, root.name)?.value ?? found;
  const names = stepAboveRoot(target) === target ? columnsAt(target) : undefined;
  const table = tableOf(old);
  // Until it is known to be a data frame, it could be a list that forgets an entry on purpose.
  const isFrame = table.keys !== undefined || table.isStrict || table.gone.size > 0;
  const losses = (names ?? []).map((name) => [name, { file: context.file, node, by: undefined }] as [string, Loss]);
  update(
    root,
    { ...madeOf([found], context), table: names && isFrame ? withoutColumns(table, losses) : undefined },
    context,
  );
}
