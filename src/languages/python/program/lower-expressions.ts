import type { Comprehension, Literal, Node, Variable } from "../../../program/tree.js";
import { spanOf } from "../../../program/walk.js";
import type { Syntax } from "../../syntax.js";
import { isAttribute, moduleAliasedAs } from "./catalogue.js";
import { lowered, type Scope, withoutTokens } from "./lower.js";
import { lowerBrackets, lowerCall } from "./lower-calls.js";
import { type Binder, bindingsIn } from "./names.js";

const CONSTANTS: Record<string, Literal["type"]> = { True: "true", False: "false", None: "nothing" };
const COMPREHENSION = /_comprehension$|^generator_expression$/;

export function variableOf(node: Syntax, { functions }: Scope): Variable {
  const isLocal = functions.some(({ binders }) => binders.has(node.value));
  return { kind: "variable", start: node.start, end: node.end, name: node.value, isLocal };
}

/** What last gave the name a value. A function may run after all the code around it. */
export function binderOf({ value: name, start }: Syntax, { functions, top, options }: Scope): Binder | undefined {
  const depth = [...functions, top].findIndex(({ binders }) => binders.has(name));
  const all = (functions[depth] ?? top).binders.get(name);
  const isHere = depth === 0 || (functions.slice(0, depth).every(({ isInline }) => isInline) && depth > 0);
  return isHere ? all?.findLast(({ at }) => at <= (options.at ?? start)) : all?.at(-1);
}

function nameOf(node: Syntax, scope: Scope): Node {
  const through = variableOf(node, scope);
  const imported = binderOf(node, scope)?.import;
  if (!imported) return through;
  return { kind: "export", ...spanOf(node), module: imported.module, name: imported.member ?? "", through };
}

function memberOf(node: Syntax, scope: Scope, isTarget: boolean): Node {
  const [code = node, { value: name } = node] = node.children;
  const object = expressionOf(code, scope, isTarget && code.type !== "name");
  const span = spanOf(node);
  // Past a name in one of the repository's modules come that value's own attributes and methods.
  if (object.kind === "export" && !(object.name && scope.top.isOwnValue(object.module, object.name))) {
    const module = object.name ? object.module + (object.module.endsWith(".") ? "" : ".") + object.name : object.module;
    const isMissing = module === "numpy" && /^nan$/i.test(name);
    return isMissing && binderOf(code, scope)
      ? { kind: "literal", ...span, type: "missing", value: "nan" }
      : { ...object, ...span, module, name };
  }
  const isFree = object.kind === "variable" && !object.isLocal && !scope.top.binders.has(object.name);
  const module = isFree && moduleAliasedAs(object.name);
  if (module) return { kind: "export", ...span, module, name, through: object };
  return { kind: "member", ...span, object, name, operator: ".", mayBeColumn: !isAttribute(name) };
}

function comprehensionOf(node: Syntax, outer: Scope): Comprehension {
  const [element = node, ...written] = node.children;
  const targets = written.flatMap((clause) =>
    clause.type === "for_in_clause"
      ? { ...clause, type: "for_statement", start: -1, children: withoutTokens(clause).slice(0, 1) }
      : [],
  );
  const scope = { ...outer, functions: [{ ...bindingsIn(targets), isInline: true }, ...outer.functions] };
  const clauses = written.map((clause, at): Comprehension["clauses"][number] => {
    const [first = clause, over] = withoutTokens(clause);
    if (!over) return { condition: lowered(first, scope) };
    return { variable: expressionOf(first, scope, true), over: lowered(over, at === 0 ? outer : scope) };
  });
  return { kind: "comprehension", ...spanOf(node), type: node.type, element: lowered(element, scope), clauses };
}

/** The target of an assignment names variables and not imports, and its brackets select nothing. */
export function expressionOf(node: Syntax, scope: Scope, isTarget = false): Node {
  const span = spanOf(node);
  const parts = (): Node[] =>
    withoutTokens(node).map((child) => (isTarget ? expressionOf(child, scope, true) : lowered(child, scope)));
  const tokens = (): string => node.children.flatMap(({ type, value }) => (type === "token" ? value : [])).join(" ");
  const [first] = node.children;
  switch (node.type) {
    case "name":
      return isTarget ? variableOf(node, scope) : nameOf(node, scope);
    case "string":
    case "text":
    case "number":
    case "constant":
    case "bytes": {
      const type =
        node.type === "number"
          ? "number"
          : /^(string|text)$/.test(node.type)
            ? "string"
            : (CONSTANTS[node.value] ?? "other");
      return { kind: "literal", ...span, type: node.type === "bytes" ? "other" : type, value: node.value };
    }
    case "member":
      return memberOf(node, scope, isTarget);
    case "call":
      return lowerCall(node, scope);
    case "index":
      return lowerBrackets(node, scope, isTarget);
    case "operator":
      if (node.value === "-" && node.children.length === 1 && first?.type === "number") {
        return { kind: "literal", ...span, type: "number", value: `-${first.value}` };
      }
      return { kind: "operation", ...span, operator: node.value, operands: parts() };
    case "comparison_operator":
      return { kind: "operation", ...span, operator: tokens(), operands: parts() };
    case "formatted_string":
      return { kind: "template", ...span, parts: parts() };
    case "interpolation":
      return { kind: "other", ...span, label: node.value, parts: parts() };
    case "list":
    case "list_pattern":
    case "tuple":
    case "set":
    case "dictionary":
      return { kind: "collection", ...span, type: node.type === "list_pattern" ? "list" : node.type, items: parts() };
    case "pair": {
      const [key, value] = parts();
      return key && value
        ? { kind: "pair", ...span, key, value }
        : { kind: "other", ...span, label: node.shape, parts: [] };
    }
    case "conditional_expression": {
      const [chosen, condition, other] = parts() as [Node, Node, Node];
      const blockOf = (value: Node): Extract<Node, { kind: "block" }> => ({
        kind: "block",
        ...spanOf(value),
        statements: [value],
      });
      return { kind: "branch", ...span, condition, body: blockOf(chosen), otherwise: blockOf(other) };
    }
    case "global_statement":
    case "nonlocal_statement":
    case "type_alias_statement":
    case "case_pattern":
      return { kind: "other", ...span, label: node.shape, parts: [] };
    default:
      if (COMPREHENSION.test(node.type)) return comprehensionOf(node, scope);
      // The colons of a slice say which of its bounds each part is.
      return {
        kind: "other",
        ...span,
        label: `${node.type} ${node.value}${node.children.map(({ type, value }) => (type === "token" ? value : "_")).join("")}`,
        parts: parts(),
      };
  }
}
