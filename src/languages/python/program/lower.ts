import type { LoweringOptions } from "../../../program/rules.js";
import type { Annotation, Block, Compound, Lambda, Node, Parameter } from "../../../program/tree.js";
import { spanOf } from "../../../program/walk.js";
import { calleeName, childrenOfType, parametersOf, type Syntax } from "../../syntax.js";
import { importsOf } from "../imports.js";
import { expressionOf, variableOf } from "./lower-expressions.js";
import { type Bindings, bindingsIn, type TopLevel } from "./names.js";
import { ruleNameOf } from "./parts.js";

export interface Scope {
  top: TopLevel;
  options: LoweringOptions;
  /** The functions and comprehensions around the code, the nearest first. */
  functions: Bindings[];
  /** How many assignments have been followed back to find a class. */
  depth: number;
}

const CLAUSE = /^(elif|else|except|except_group|finally|case)_clause$/;
const JUMPS: Record<string, "break" | "continue"> = { break_statement: "break", continue_statement: "continue" };

export function lower(code: Syntax, top: TopLevel, options: LoweringOptions): Node {
  return lowered(code, { top, options, functions: [], depth: 0 });
}

export function withoutTokens(node: Syntax): Syntax[] {
  return node.children.filter(({ type }) => type !== "token");
}

function blockOf(node: Syntax, scope: Scope): Block {
  const [block = node] = node.type === "block" ? [] : childrenOfType(node, "block");
  return { kind: "block", ...spanOf(block), statements: block.children.map((child) => lowered(child, scope)) };
}

export function lowered(node: Syntax, scope: Scope): Node {
  const span = spanOf(node);
  const [first] = node.children;
  switch (node.type) {
    case "block":
      return blockOf(node, scope);
    case "definition":
      return assignmentOf(node, variableOf(node, scope), first && lowered(first, scope), "set", scope);
    case "function":
    case "lambda":
      return functionOf(node, scope);
    case "class":
      return {
        kind: "class",
        ...span,
        decorators: decoratorsOf(node, scope),
        bases: childrenOfType(node, "argument").map((base) => expressionOf(base, scope)),
        body: blockOf(node, scope),
      };
    case "assign":
    case "named_expression": {
      const [target = node, ...rest] = withoutTokens(node);
      const value = rest.findLast(({ type }) => type !== "annotation");
      const how = node.value.slice(0, -1) || "set";
      const assignment = assignmentOf(
        node,
        expressionOf(target, scope, true),
        value && lowered(value, scope),
        how,
        scope,
      );
      return { ...assignment, annotation: annotationOf(node) };
    }
    case "as_pattern": {
      const [value = node, target = node] = withoutTokens(node);
      return assignmentOf(
        node,
        expressionOf(target.children[0] ?? target, scope, true),
        lowered(value, scope),
        "set",
        scope,
      );
    }
    case "delete_statement":
      return assignmentOf(node, expressionOf(node.children.at(-1) ?? node, scope, true), undefined, "remove", scope);
    case "import":
      return {
        kind: "imports",
        ...span,
        names: node.children.flatMap((one) => importsOf(one).map((name) => ({ ...name, ...spanOf(one) }))),
      };
    case "return":
    case "raise":
    case "yield": {
      const [value, ...more] = node.type === "yield" && node.children.length < 3 ? withoutTokens(node) : node.children;
      const whole =
        value && more.length > 0
          ? expressionOf({ ...node, type: "from", start: value.start }, scope)
          : value && lowered(value, scope);
      return { kind: "exit", ...span, how: node.type, value: whole, isImplicit: false };
    }
    case "break_statement":
    case "continue_statement":
      return { kind: "exit", ...span, how: JUMPS[node.type] ?? "break", value: undefined, isImplicit: false };
    case "if_statement":
      return branchOf(
        node,
        node.children.filter(({ type }) => CLAUSE.test(type)),
        scope,
      );
    case "for_statement":
    case "while_statement": {
      const heads = withoutTokens(node).filter(({ type }) => type !== "block" && !CLAUSE.test(type));
      const [head, variable] = heads.toReversed();
      const [otherwise] = childrenOfType(node, "else_clause");
      const loop = {
        variable: variable && expressionOf(variable, scope, true),
        head: head && lowered(head, scope),
        body: blockOf(node, scope),
        otherwise: otherwise && blockOf(otherwise, scope),
      };
      const plain: Node = { kind: "loop", ...span, ...loop };
      return first?.value === "async" ? { kind: "other", ...span, label: "async", parts: [plain] } : plain;
    }
    default:
      return childrenOfType(node, "block").length > 0 ? compoundOf(node, scope) : expressionOf(node, scope);
  }
}

function assignmentOf(
  node: Syntax,
  target: Node,
  value: Node | undefined,
  how: string,
  { functions }: Scope,
): Extract<Node, { kind: "assignment" }> {
  const isOuter = target.kind === "variable" && functions[0]?.outer.has(target.name) === true;
  return { kind: "assignment", ...spanOf(node), target, value, how, isOuter };
}

function annotationOf(node: Syntax): Annotation | undefined {
  const all = childrenOfType(node, "annotation");
  const last = all.at(-1);
  return last && { ...spanOf(last), shape: all.map(({ shape }) => shape).join("") };
}

function decoratorsOf(node: Syntax, scope: Scope): Node[] {
  return childrenOfType(node, "decorator").map((decorator) => expressionOf(decorator, scope));
}

function branchOf(node: Syntax, [next, ...later]: Syntax[], scope: Scope): Node {
  const [condition = node] = withoutTokens(node);
  const end = (later.at(-1) ?? next ?? node).end;
  const rest = next?.type === "elif_clause" ? branchOf(next, later, scope) : undefined;
  return {
    kind: "branch",
    start: node.start,
    end,
    condition: lowered(condition, scope),
    body: blockOf(node, scope),
    otherwise: rest ? { kind: "block", ...spanOf(rest), statements: [rest] } : next && blockOf(next, scope),
    isMain: !next && condition.children[0]?.value === "__name__" && condition.children[1]?.value === "==",
  };
}

function compoundOf(node: Syntax, scope: Scope): Compound {
  const label = node.children
    .flatMap(({ type, value }) => (type === "token" && /^\w/.test(value) ? value : []))
    .join(" ");
  const heads = withoutTokens(node)
    .filter(({ type }) => type !== "block" && !CLAUSE.test(type))
    .flatMap((head) => (head.type === "with_clause" ? head.children.flatMap((item) => item.children) : head));
  const clauses = node.children.filter(({ type }) => CLAUSE.test(type)).map((clause) => compoundOf(clause, scope));
  const expects = heads.some((head) => /^(suppress|raises|assertRaises\w*)$/.test(calleeName(head) ?? ""));
  const catches = clauses.some((clause) => clause.label.startsWith("except"));
  const runs = catches || expects ? "tried" : /^(except|else|case)/.test(label) ? "perhaps" : "always";
  const body = blockOf(node, scope);
  const compound: Compound = {
    kind: "compound",
    ...spanOf(node),
    label,
    heads: heads.map((head) => lowered(head, scope)),
    body,
    clauses,
    runs,
  };
  if (!ruleNameOf(node, scope.top.file)) return compound;
  // All else that a rule of Snakemake says decides its outputs.
  const isOutput = (statement: Node): boolean => statement.kind === "call" && statement.entry?.does === "write";
  const others = body.statements.filter((statement) => !isOutput(statement));
  const rest: Node = { kind: "collection", ...spanOf(body), type: "tuple", items: others };
  return {
    ...compound,
    label: "rule",
    heads: [rest],
    body: { ...body, statements: body.statements.filter(isOutput) },
    runs: "perhaps",
  };
}

function functionOf(node: Syntax, outer: Scope): Lambda {
  const code = node.children.at(-1) ?? node;
  const written = parametersOf(node);
  let scope: Scope | undefined;
  function within(): Scope {
    if (scope) return scope;
    const bindings = bindingsIn([code]);
    for (const { name, node: parameter } of written) {
      const plain = name.replaceAll("*", "");
      const [annotation] = childrenOfType(parameter, "annotation");
      bindings.binders.set(plain, [{ at: -1, value: annotation }, ...(bindings.binders.get(plain) ?? [])]);
    }
    for (const name of bindings.outer) bindings.binders.delete(name);
    scope = { ...outer, functions: [bindings, ...outer.functions] };
    return scope;
  }
  const parameters = written.map(
    ({ name, node: parameter, default: value }): Parameter => ({
      kind: "parameter",
      ...spanOf(parameter),
      name,
      default: value && lowered(value, outer),
      annotation: annotationOf(parameter),
    }),
  );
  const result = (): Node => ({
    kind: "exit",
    ...spanOf(code),
    how: "return",
    value: lowered(code, within()),
    isImplicit: true,
  });
  let body: Block | undefined;
  return {
    kind: "function",
    ...spanOf(node),
    parameters,
    get body() {
      body ??=
        node.type === "lambda" ? { kind: "block", ...spanOf(code), statements: [result()] } : blockOf(code, within());
      return body;
    },
    get locals() {
      return new Set(within().functions[0]?.binders.keys());
    },
    decorators: decoratorsOf(node, outer),
    annotation: annotationOf(node),
    isAsync: node.value === "async",
    written: node,
  };
}
