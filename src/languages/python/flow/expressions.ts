import { argumentsOf, type Step, words } from "../../flow.js";
import type { ParsedFile } from "../../language.js";
import { childrenOfType, dottedName, type Syntax } from "../../syntax.js";
import { importedName } from "../imports.js";
import { noteCall, rootOf, startsAtImport } from "./actions.js";

interface Context {
  sure: boolean;
  deferred: boolean;
  locals: string[];
}

const COMPREHENSIONS = words("list_comprehension set_comprehension dictionary_comprehension generator_expression");

/** The names that an assignment to this target binds. */
export function namesIn(target: Syntax | undefined): string[] {
  if (!target || target.type === "member" || target.type === "index") return [];
  return target.type === "name" ? [target.value] : target.children.flatMap(namesIn);
}

export function noteTarget(step: Step, target: Syntax, file: ParsedFile): void {
  if (target.type === "name") step.binds.push(target.value);
  else if (target.type === "member" || target.type === "index") {
    const root = rootOf(target);
    if (root?.type === "name" && !file.imports.has(root.value)) step.updates.push(root.value);
    noteExpression(step, target.type === "member" ? (target.children[0] ?? target) : target, file);
  } else for (const child of target.children) noteTarget(step, child, file);
}

/** Adds to a step what an expression reads, changes and does. */
export function noteExpression(step: Step, root: Syntax, file: ParsedFile, sure = true): void {
  const firstRead = step.reads.length;
  const setWithin: string[] = [];

  function visitAll(nodes: Syntax[], context: Context): void {
    for (const node of nodes) visit(node, context);
  }

  function visit(node: Syntax, context: Context): void {
    const { type, children } = node;
    if (type === "name") {
      if (node.value === "NameError") step.opaque = true;
      if (context.locals.includes(node.value)) return;
      step.reads.push({ name: node.value, node, sure: context.sure, deferred: context.deferred });
    } else if (type === "member") {
      noteOrigin(step, node, file);
      if (children[0]) visit(children[0], context);
    } else if (type === "annotation") visitAll(children, { ...context, sure: false });
    else if (type === "named_expression") {
      setWithin.push(...namesIn(children[0]));
      step.updates.push(...namesIn(children[0]));
      visitAll(children.slice(1), context);
    } else if (type === "as_pattern_target") {
      setWithin.push(...namesIn(node));
      noteTarget(step, node, file);
    } else if (type === "case_pattern") step.updates.push(...namesIn(node));
    else if (type === "lambda") {
      const parameters = childrenOfType(node, "parameter").map(({ value }) => value.replaceAll("*", ""));
      visitAll(children, { ...context, locals: [...context.locals, ...parameters], deferred: true });
    } else if (COMPREHENSIONS.has(type)) {
      const targets = childrenOfType(node, "for_in_clause").flatMap((clause) =>
        namesIn(clause.children.find((child) => child.type !== "token")),
      );
      visitAll(children, { ...context, locals: [...context.locals, ...targets] });
    } else {
      if (type === "yield") step.returns = true;
      if (type === "call") visitCall(step, node, file, sure);
      visitAll(children, context);
    }
  }

  visit(root, { sure, deferred: false, locals: [] });
  if (setWithin.length === 0) return;
  for (const read of step.reads.slice(firstRead)) if (setWithin.includes(read.name)) read.sure = false;
}

function visitCall(step: Step, call: Syntax, file: ParsedFile, sure: boolean): void {
  const name = dottedName(call.children[0]);
  const given = argumentsOf(call);
  if (name) step.calls.push({ name, node: call, arguments: given });
  noteCall(step, call, given, file);
  // pandas reads `@limit` in a query from the caller's variables.
  const method = call.children[0]?.children[1]?.value;
  const query = method === "query" || method === "eval" ? given[0]?.value : undefined;
  if (query?.type !== "string") return;
  for (const [variable] of query.value.matchAll(/(?<=(^|[\s(=<>])@)\w+/g)) {
    step.reads.push({ name: variable, node: query, sure: sure && !/["']/.test(query.value) });
  }
}

function noteOrigin(step: Step, node: Syntax, file: ParsedFile): void {
  if (!startsAtImport(node, file)) return;
  const [, dots = "", module = "", name] = importedName(node, file)?.match(/^(\.*)(.*)\.([^.]+)$/) ?? [];
  if (name) step.imports.push({ module: dots + module, name, written: dottedName(node) ?? "", node });
}
