import { type Argument, argument, argumentsOf, type Step } from "../../flow.js";
import type { ParsedFile } from "../../language.js";
import { assignedName, calleeName, nodesOf, type Syntax } from "../../syntax.js";
import { effects } from "../effects.js";
import { isPipe } from "../normalise.js";
import { isOpaque, noteCall } from "./actions.js";
import { isKnownFunction, JOINS, ownFunctions, STANDARD, usesDataTable, VERBS } from "./names.js";
import { pipedArguments } from "./pipes.js";

interface Context {
  /** In `masked` code a name may be a column; `quoted` code may never run. */
  mode: "plain" | "masked" | "quoted";
  /** Absent outside a closure. */
  locals?: ReadonlySet<string>;
}

const QUOTES = /^(quote|bquote|substitute|expression|exprs?|quos?|alist|try|tryCatch|missing|library|require|rm|data)$/;

/** Adds to a step what an expression reads, changes and does. */
export function noteExpression(step: Step, root: Syntax, file: ParsedFile): void {
  const own = ownFunctions(file);
  // As in `try({ x <- 1; x })`.
  const setWithin = new Set<string>();
  const masked = (context: Context): Context => (context.mode === "plain" ? { ...context, mode: "masked" } : context);

  function read(name: string, node: Syntax, { locals }: Context, sure: boolean): void {
    if (!locals?.has(name))
      step.reads.push({ name, node, sure: sure && !setWithin.has(name), deferred: locals !== undefined });
  }

  function visit(node: Syntax, context: Context): void {
    const first = node.children[0];
    if (node.type === "name") {
      if (node.value === "source") step.opaque = true;
      read(node.value, node, context, context.mode === "plain");
    } else if (node.type === "member") {
      if (!first || node.value.startsWith("::")) return;
      if (first.type === "name") read(first.value, first, context, context.mode !== "quoted");
      else visit(first, context);
    } else if (node.type === "call") visitCall(node, undefined, context);
    else if (node.type === "function") visitClosure(node, context);
    else if (node.type === "assign") visitAssignment(node, context);
    else if (node.type === "index" && first) {
      visit(first, context);
      const rest = node.children.slice(1);
      const assigns = rest.some(({ children: [value] }) => value?.value === ":=" || calleeName(value) === ":=");
      if (assigns && first.type === "name") step.updates.push(first.value);
      for (const key of rest) visit(key, node.value === "[" && usesDataTable(file) ? masked(context) : context);
    } else if (isPipe(node) && first) {
      visit(first, context);
      if (node.value === "%<>%") step.updates.push(assignedName({ ...node, type: "assign" }) ?? "");
      for (const [index, link] of node.children.slice(1).entries()) {
        if (link.type === "call") visitCall(link, node.children[index], context);
        else visit(link, masked(context));
      }
    } else {
      if (node.type === "for_statement" && first && !context.locals) {
        step.updates.push(first.value);
        setWithin.add(first.value);
      }
      if (node.type === "operator" && isOpaque(node.value)) step.opaque = true;
      const hides = node.type === "operator" && /^(~|\?|:=|%(?!(in|\*|\/|)%).*%)$/.test(node.value);
      if (hides && node.value.startsWith("%")) read(node.value, node, context, false);
      for (const child of node.children) visit(child, hides ? masked(context) : context);
    }
  }

  function visitAssignment(node: Syntax, context: Context): void {
    const name = assignedName(node);
    if (name && (node.value === "<<-" || !context.locals)) step.updates.push(name);
    if (name) setWithin.add(name);
    if (name && node.value === "<<-") step.escapes.push(name);
    for (const child of node.children.slice(node.children[0]?.type === "name" ? 1 : 0)) visit(child, context);
  }

  function visitClosure(node: Syntax, context: Context): void {
    const locals = new Set(context.locals);
    for (const inner of nodesOf(node)) {
      if (inner.type === "parameter") locals.add(inner.value);
      if (inner.type === "for_statement") locals.add(inner.children[0]?.value ?? "");
      if (inner.type === "assign" && inner.value === "<-") locals.add(assignedName(inner) ?? "");
    }
    for (const child of node.children) visit(child, { ...context, locals });
  }

  function visitCall(call: Syntax, piped: Syntax | undefined, context: Context): void {
    const [callee] = call.children;
    const name = calleeName(call) ?? "";
    const given = pipedArguments(call, piped);
    const isOwn = callee?.type === "name" && own.has(name);
    // R passes over variables when it looks for a function, so `c(1)` does not read `c <- 3`.
    if (callee?.type === "name" && (isOwn || !isKnownFunction(name))) {
      read(name, callee, context, false);
      step.calls.push({ name, node: call, arguments: given });
    } else if (callee && callee.type !== "name") visit(callee, context);
    if (!isOwn) noteCall(step, name, call, given);

    const evaluated = isOwn ? own.get(name) : STANDARD.has(name) || /^(read|write)$/.test(effects.get(name) ?? "");
    const tables = tablesAmong(name, given);
    const quotes = QUOTES.test(name);
    for (const { value } of piped ? argumentsOf(call) : given) {
      if (!value) continue;
      if (quotes) visit(value, { ...context, mode: "quoted" });
      else visit(value, evaluated || tables.includes(value) ? context : masked(context));
      if (value.type !== "string" || !/glue$/.test(name)) continue;
      for (const [inner] of value.value.matchAll(/(?<=\{\s?)[\w.]+/g)) read(inner, value, context, false);
    }
  }

  visit(root, { mode: "plain" });
}

/** The arguments that are evaluated as written even where the others may be columns. */
function tablesAmong(name: string, given: Argument[]): (Syntax | undefined)[] {
  const effect = effects.get(name);
  if (JOINS.has(name)) return [argument(given, "x", 0), argument(given, "y", 1)];
  if (VERBS.has(name)) return [argument(given, /^(ggplot|with|within)$/.test(name) ? "data" : ".data", 0)];
  if (!effect) return [];
  const data = argument(given, "data");
  const hasFormula = given.some(({ value }) => value?.value === "~");
  if (data || hasFormula || name === "qplot" || name === "plot_ly") return [data];
  return [argument(given, "x", 0), effect === "model" ? undefined : argument(given, "y", 1)];
}
