import type { LoweringOptions } from "../../../program/rules.js";
import type { Block, Lambda, Literal, Node, Variable } from "../../../program/tree.js";
import { isLiteralOf, spanOf } from "../../../program/walk.js";
import { calleeName, childrenOfType, parametersOf, type Syntax } from "../../syntax.js";
import { isPipe } from "../normalise.js";
import { lowerBrackets, renamingIn } from "./brackets.js";
import { lowerCall, lowerPipe } from "./lower-calls.js";
import { bindingsIn, type TopLevel } from "./names.js";

export interface Scope {
  top: TopLevel;
  options: LoweringOptions;
  /** The functions around the code, the nearest first, each with the values that it gives its names. */
  functions: { code: Syntax; bindings: Map<string, Syntax[]> }[];
  /** A name may be a column here. */
  isMasked: boolean;
}

const CONSTANTS: Record<string, Literal["type"]> = { TRUE: "true", FALSE: "false", NULL: "nothing", Inf: "other" };
const BUILT_IN_OPERATOR = /^(?!%.+%$)|^%(in|\*|\/|o|x)%$/;

/** The offset at which a name is looked up. A function may run after all the rest. */
export function offsetOf(node: Syntax, { functions, options }: Scope): number {
  return functions.length > 0 ? Number.POSITIVE_INFINITY : (options.at ?? node.start);
}

export function lower(code: Syntax, top: TopLevel, options: LoweringOptions): Node {
  return lowered(code, { top, options, functions: [], isMasked: false });
}

export function variableOf(node: Syntax, { functions }: Scope, name = node.value): Variable {
  const isLocal = functions.some(({ bindings }) => bindings.has(name));
  return { kind: "variable", start: node.start, end: node.end, name, isLocal };
}

function literalOf({ type, value, start, end }: Syntax): Literal {
  const kind = type === "string" || type === "number" ? type : (CONSTANTS[value] ?? "missing");
  return { kind: "literal", start, end, type: kind, value };
}

function nameOf(node: Syntax, scope: Scope): Node {
  const variable = variableOf(node, scope);
  // `T` and `F` are variables, which code can assign and a table can have for columns.
  if (!/^[TF]$/.test(node.value) || variable.isLocal || scope.isMasked || scope.top.assigns(node.value))
    return variable;
  return literalOf({ ...node, type: "constant", value: node.value === "T" ? "TRUE" : "FALSE" });
}

export function blockOf(node: Syntax, scope: Scope): Block {
  return { kind: "block", ...spanOf(node), statements: node.children.map((child) => lowered(child, scope)) };
}

export function lowered(node: Syntax, scope: Scope): Node {
  const plain = expressionOf(node, scope);
  if (node.role !== "result" || plain.kind === "exit") return plain;
  return { kind: "exit", ...spanOf(node), how: "return", value: plain, isImplicit: true };
}

function expressionOf(node: Syntax, scope: Scope): Node {
  const span = spanOf(node);
  const [first, second] = node.children;
  const inner = (part: Syntax | undefined): Node | undefined => part && lowered(part, scope);
  const [body, otherwise] = node.type.endsWith("_statement")
    ? childrenOfType(node, "block").slice(first?.type === "block" && second ? 1 : 0)
    : [];
  switch (node.type) {
    case "name":
      return nameOf(node, scope);
    case "string":
    case "number":
    case "constant":
      return literalOf(node);
    case "block":
      return blockOf(node, scope);
    case "function":
      return functionOf(node, scope);
    case "call":
      return lowerCall(node, undefined, scope);
    case "index":
      return lowerBrackets(node, scope, false);
    case "assign":
      return first && second ? assignmentOf(node, first, second, scope) : otherOf(node, scope);
    case "operator":
      return isPipe(node) ? lowerPipe(node, scope) : operationOf(node, scope);
    case "member":
      if (!first || !second) return otherOf(node, scope);
      if (node.value.startsWith("::"))
        return { kind: "export", ...span, module: first.value, name: second.value, through: undefined };
      return {
        kind: "member",
        ...span,
        object: lowered(first, scope),
        name: second.value,
        operator: node.value,
        mayBeColumn: node.value === "$",
      };
    case "return":
    case "raise":
      return { kind: "exit", ...span, how: node.type, value: inner(first), isImplicit: false };
    case "break":
    case "next":
      return {
        kind: "exit",
        ...span,
        how: node.type === "next" ? "continue" : "break",
        value: undefined,
        isImplicit: false,
      };
    case "if_statement":
      if (!first || !body) return otherOf(node, scope);
      return {
        kind: "branch",
        ...span,
        condition: lowered(first, scope),
        body: blockOf(body, scope),
        otherwise: otherwise && blockOf(otherwise, scope),
      };
    case "for_statement":
    case "while_statement":
    case "repeat_statement": {
      const [last = node, head, variable] = node.children.toReversed();
      return {
        kind: "loop",
        ...span,
        variable: variable && variableOf(variable, scope),
        head: inner(head),
        body: blockOf(last, scope),
        otherwise: undefined,
      };
    }
    default:
      return otherOf(node, scope);
  }
}

function otherOf(node: Syntax, scope: Scope): Node {
  const parts = node.children.map((child) => lowered(child, scope));
  return { kind: "other", ...spanOf(node), label: `${node.type} ${node.value}`, parts };
}

function operationOf(node: Syntax, scope: Scope): Node {
  const { value: operator, children } = node;
  const [only] = children;
  if (operator === "-" && children.length === 1 && only?.type === "number") {
    return literalOf({ ...node, type: "number", value: `-${only.value}` });
  }
  const isDefined = !BUILT_IN_OPERATOR.test(operator);
  const within = operator === "~" || isDefined ? { ...scope, isMasked: true } : scope;
  const operands = children.map((child) => lowered(child, within));
  return {
    kind: "operation",
    ...spanOf(node),
    operator,
    operands,
    definition: isDefined ? variableOf(node, scope, operator) : undefined,
  };
}

function targetOf(node: Syntax, scope: Scope): Node {
  if (node.type === "name") return variableOf(node, scope);
  return node.type === "index" ? lowerBrackets(node, scope, true) : lowered(node, scope);
}

function assignmentOf(node: Syntax, left: Syntax, right: Syntax, scope: Scope): Node {
  const common = { kind: "assignment", ...spanOf(node), isOuter: node.value === "<<-" } as const;
  const renaming = renamingIn(node, scope);
  if (renaming) return { ...common, ...renaming, how: "set" };
  const [target, value] = [targetOf(left, scope), lowered(right, scope)];
  // `f(x) <- …` calls `f<-`, whose defaults are not those of `f`.
  if (target.kind === "call") for (const argument of target.arguments) argument.isDefault = false;
  const removes = target.kind !== "variable" && !calleeName(left) && isLiteralOf(value, "nothing");
  return { ...common, target, value: removes ? undefined : value, how: removes ? "remove" : "set" };
}

function functionOf(node: Syntax, outer: Scope): Lambda {
  const [code = node] = childrenOfType(node, "block");
  const parameters = parametersOf(node);
  let scope: Scope | undefined;
  function within(): Scope {
    if (scope) return scope;
    const bindings = bindingsIn([code]);
    for (const { name, node: parameter } of parameters) bindings.set(name, [parameter, ...(bindings.get(name) ?? [])]);
    scope = { ...outer, functions: [{ code, bindings }, ...outer.functions] };
    return scope;
  }
  let body: Block | undefined;
  return {
    kind: "function",
    ...spanOf(node),
    parameters: parameters.map(({ name, node: parameter, default: value }) => ({
      kind: "parameter",
      ...spanOf(parameter),
      name,
      default: value && lowered(value, value.children.length > 0 || value.type === "name" ? within() : outer),
      annotation: undefined,
    })),
    get body() {
      body ??= blockOf(code, within());
      return body;
    },
    get locals() {
      return new Set(within().functions[0]?.bindings.keys());
    },
    // What else the defining statement says, such as an S4 method's signature.
    decorators: childrenOfType(node, "decorator").map((extra) => ({
      kind: "other",
      ...spanOf(extra),
      label: extra.shape,
      parts: [],
    })),
    annotation: undefined,
    isAsync: false,
    written: node,
  };
}
