import { argumentsOf, type Step } from "../../flow.js";
import type { ParsedFile } from "../../language.js";
import { childrenOfType, dottedName, nodesOf, type Syntax } from "../../syntax.js";
import { importedName } from "../imports.js";
import { noteCall, rootOf } from "./actions.js";

interface Context {
  sure: boolean;
  deferred: boolean;
  locals: ReadonlySet<string>;
}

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
  const setWithin = nodesOf(root).flatMap((node) => {
    if (node.type === "named_expression") return namesIn(node.children[0]);
    return node.type === "as_pattern_target" ? namesIn(node) : [];
  });

  function visit(node: Syntax, context: Context): void {
    const [first, ...rest] = node.children;
    const visitAll = (nodes: Syntax[], fields: Partial<Context> = {}): void => {
      for (const child of nodes) visit(child, { ...context, ...fields });
    };
    const adding = (names: string[]): Set<string> => new Set([...context.locals, ...names]);
    if (node.type === "name") {
      if (node.value === "NameError") step.opaque = true;
      if (context.locals.has(node.value)) return;
      step.reads.push({
        name: node.value,
        node,
        sure: context.sure && !setWithin.includes(node.value),
        deferred: context.deferred,
      });
    } else if (node.type === "member") {
      noteOrigin(step, node, file);
      visitAll(node.children.slice(0, 1));
    } else if (node.type === "annotation") visitAll(node.children, { sure: false });
    else if (node.type === "named_expression") {
      step.updates.push(...namesIn(first));
      visitAll(rest);
    } else if (node.type === "as_pattern_target") noteTarget(step, node, file);
    else if (node.type === "case_pattern") step.updates.push(...namesIn(node));
    else if (node.type === "lambda") {
      const parameters = childrenOfType(node, "parameter").map(({ value }) => value.replaceAll("*", ""));
      visitAll(node.children, { locals: adding(parameters), deferred: true });
    } else if (/_comprehension$|^generator_expression$/.test(node.type)) {
      const targets = childrenOfType(node, "for_in_clause").flatMap(({ children }) =>
        namesIn(children.find((child) => child.type !== "token")),
      );
      visitAll(node.children, { locals: adding(targets) });
    } else {
      if (node.type === "yield") step.returns = true;
      if (node.type === "call") visitCall(node);
      visitAll(node.children);
    }
  }

  function visitCall(call: Syntax): void {
    const name = dottedName(call.children[0]);
    const given = argumentsOf(call);
    if (name) step.calls.push({ name, node: call, arguments: given });
    noteCall(step, call, file);
    // pandas reads `@limit` in a query from the caller's variables.
    const query = /^(query|eval)$/.test(call.children[0]?.children[1]?.value ?? "") ? given[0]?.value : undefined;
    if (query?.type !== "string") return;
    for (const [variable] of query.value.matchAll(/(?<=(^|[\s(=<>])@)\w+/g)) {
      step.reads.push({ name: variable, node: query, sure: sure && !/["']/.test(query.value) });
    }
  }

  visit(root, { sure, deferred: false, locals: new Set() });
}

function noteOrigin(step: Step, node: Syntax, file: ParsedFile): void {
  const [, dots = "", module = "", name] = importedName(node, file)?.match(/^(\.*)(.*)\.([^.]+)$/) ?? [];
  if (name) step.imports.push({ module: dots + module, name, written: dottedName(node) ?? "", node });
}
