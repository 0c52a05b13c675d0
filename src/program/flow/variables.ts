import type { Span } from "../../languages/parser.js";
import { nodesOf } from "../../languages/syntax.js";
import { namesOf } from "../program.js";
import type { Lambda, Node, Variable } from "../tree.js";
import { type Cell, cellOf, feed } from "./cells.js";
import { useColumn } from "./columns.js";
import { type Context, hidesNames, isSureOf, siteOf } from "./context.js";
import type { FreeRead } from "./findings.js";
import { type Frame, holderOf, ownSlot, setSlot, slotOf, slotsOf, topOf } from "./frames.js";
import { resolved } from "./modules.js";
import { type Closure, either, reopened, tableOf, through, type Value } from "./values.js";

/** The cell that code which is not followed depends on, when it is handed this value. */
export function whole(given: Value, context: Context): Cell {
  const value = given.imported ? resolved(given, context, false) : given;
  return value.closure ? cellOf(value.cell, wholeOf(value.closure, context)) : value.cell;
}

/** Each script that imports a module asks again. */
const outerNames = new WeakMap<Lambda, Set<string>>();

function outerNamesOf(node: Lambda): Set<string> {
  const known = outerNames.get(node);
  if (known) return known;
  const names = new Set<string>();
  for (const { type, value } of nodesOf(node.written)) if (type === "name") names.add(value);
  for (const { name } of node.parameters) names.delete(name);
  outerNames.set(node, names);
  return names;
}

/** A function that is not followed depends on all its code, and on each name in it, now and in the end. */
function wholeOf(closure: Closure, context: Context): Cell {
  if (closure.whole) return closure.whole;
  const { file, node, frame } = closure;
  const cell = cellOf();
  closure.whole = cell;
  context.pass.wholes.push({ file, node, cell });
  const names = outerNamesOf(node);
  const home = { ...context, file, frame };
  function link(): void {
    for (const name of names) {
      const value = lookUp(name, home) ?? siblingValue(name, Number.POSITIVE_INFINITY, home);
      if (value) feed(whole(value, home), cell);
    }
  }
  // Linking at once could follow a chain of functions as long as the file.
  context.pass.atEnd.push(link);
  for (const name of names) feed(lookUp(name, home)?.cell, cell);
  return cell;
}

export function lookUp(name: string, { frame }: Context): Value | undefined {
  const slot = slotOf(name, frame);
  if (slot) slot.unread = undefined;
  return slot?.value;
}

function siblingValue(name: string, at: number, { file, pass }: Context): Value | undefined {
  if (!file.language.program.sharesWorkspace) return undefined;
  const origin = namesOf(file, pass.project).originOf(name, at, false);
  return origin?.from === "sibling" ? { cell: cellOf(), imported: { path: origin.path, name } } : undefined;
}

/** A name that no assignment answers. */
export function readFree(node: Variable, as: FreeRead["as"], context: Context, cell = siteOf(node, context)): Value {
  const { pass, file, frame } = context;
  const { name } = node;
  const at = frame.parent || context.isDeferred ? Number.POSITIVE_INFINITY : node.start;
  // R passes over a variable of the name when it looks for a function.
  const isShut = holderOf(name, frame) !== undefined && !(as === "function" && file.language.program.isLazy);
  const origin = isShut ? undefined : namesOf(file, pass.project).originOf(name, at, as === "function");
  const isExcused = !isSureOf(name, { ...context, isSure: true });
  // A function is looked for in the same way wherever its call stands.
  const ifAbsent = isExcused ? "excused" : context.isSure || as === "function" ? "fails" : "may mean else";
  pass.freeReads.push({
    file,
    node,
    name,
    scope: frame.scope,
    origin,
    ifAbsent,
    mayBeHidden: hidesNames(context),
    as,
    cell,
  });
  if (as !== "function" && origin?.from !== "library") feed(topOf(frame).hidden, cell);
  if (origin?.from === "sibling") return { cell, imported: { path: origin.path, name } };
  const columns =
    origin?.from === "library" &&
    as !== "function" &&
    file.language.program.catalogue.library(origin.library).entry(name).columns;
  const table = columns ? { ...tableOf({ cell }), keys: [], sources: [{ columns }] } : undefined;
  return { cell, table, input: name };
}

export function readVariable(
  node: Variable,
  context: Context,
  as: FreeRead["as"] = context.needs ? "data" : "value",
): Value {
  const found = lookUp(node.name, context);
  return found ? through(found, siteOf(node, context)) : readFree(node, as, context);
}

/** A bare name where a table's columns come before the variables. */
export function readMasked(node: Variable, context: Context): Value {
  const { mask } = context;
  const unsure = { ...context, isSure: false };
  if (!mask || node.name.startsWith("."))
    return mask && !lookUp(node.name, context) ? mask : readVariable(node, unsure);
  const manner = { isBare: true, role: context.role };
  if (tableOf(mask).columns.has(node.name)) return useColumn(mask, node.name, node, context, manner);
  const variable = readVariable(node, unsure);
  const free = slotOf(node.name, context.frame) ? undefined : context.pass.freeReads.at(-1);
  const { catalogue } = context.file.language.program;
  const isFunction =
    free?.origin?.from === "library" && catalogue.library(free.origin.library).entry(node.name).isListed;
  const isColumn = free !== undefined && (!free.origin || isFunction) && !hidesNames(context);
  const column = useColumn(mask, node.name, node, isColumn ? context : unsure, { ...manner, isVariable: !free });
  return free ? { ...column, cell: cellOf(column.cell, whole(variable, context)) } : through(variable, column.cell);
}

/** `computed` is the assignment, if what it gives is worth keeping. */
export function define(name: string, value: Value, node: Span, context: Context, computed?: Node): void {
  const { pass, file, frame } = context;
  const earlier = frame.layers.at(-1)?.get(name)?.unread;
  if (earlier && computed && earlier.node !== computed && !hidesNames(context))
    pass.overwritten.push({ ...earlier, name, by: { file, node } });
  pass.definitions.push({ file, node, name, scope: frame.scope });
  setSlot(frame, name, { value, unread: computed && { file, node: computed } });
}

/** For `<<-` and `global`. The code that sets it may not run, so the old value may stay. */
export function defineOuter(name: string, value: Value, node: Span, context: Context): void {
  const frame = holderOf(name, context.frame.parent) ?? topOf(context.frame);
  const old = ownSlot(frame, name)?.value;
  define(name, old ? either(old, value, (one) => whole(one, context)) : value, node, { ...context, frame });
}

/** Changes a variable's value in place, for each variable that holds the same object. */
export function update(node: Variable, changed: Value, context: Context, isOuter = false): void {
  const { frame, file, stack, pass } = context;
  const { name } = node;
  pass.updates.push({ file, node, name, scope: frame.scope });
  const old = slotOf(name, frame)?.value;
  const identity = old?.identity ?? old?.cell;
  const value = { ...changed, identity, canvas: changed.canvas ?? old?.canvas, stream: changed.stream ?? old?.stream };
  if (!file.language.program.sharesObjects && !isOuter) {
    setSlot(frame, name, { value });
    return;
  }
  const home = holderOf(name, frame) ?? (isOuter ? topOf(frame) : frame);
  setSlot(home, name, { value });
  const frames = new Set<Frame>([home, topOf(frame), ...stack.map(({ caller }) => caller)]);
  for (const other of identity && old?.isShared ? frames : []) {
    for (const [alias, slot] of [...slotsOf(other)]) {
      if ((slot.value.identity ?? slot.value.cell) === identity)
        setSlot(other, alias, { value: { ...value, isShared: true } });
    }
  }
}

/** A second variable now holds the object too. */
export function share(node: Node | undefined, value: Value, context: Context): Value {
  const slot =
    node?.kind === "variable" && context.file.language.program.sharesObjects && slotOf(node.name, context.frame);
  if (!slot) return value;
  slot.value = { ...slot.value, isShared: true };
  return { ...value, isShared: true };
}

/** Code that is not followed has had the table, and may have added columns to it. */
export function reopen(node: Node | undefined, context: Context): void {
  const slot = node?.kind === "variable" ? slotOf(node.name, context.frame) : undefined;
  if (slot?.value.table) slot.value = { ...slot.value, table: reopened(slot.value.table) };
}

/** After code that may have defined or changed any variable. */
export function forgetAll(frame: Frame, source?: Cell): void {
  frame.hidesNames = true;
  if (source) frame.hidden = cellOf(frame.hidden, source);
  for (const slot of slotsOf(frame).values()) {
    slot.unread = undefined;
    if (slot.value.table) slot.value = { ...slot.value, table: reopened(slot.value.table) };
  }
}
