import type { Span } from "./parser.js";

/**
 * Code with its layout taken out, in a vocabulary that all languages share:
 *
 * | type | value | children |
 * |---|---|---|
 * | `name` | the identifier | |
 * | `string`, `number`, `constant` | one spelling of the value | |
 * | `member` | `.`, `$`, `::`, … | the object, the name |
 * | `call`, `index` | | what is called or indexed, then each `argument` |
 * | `argument` | its keyword, `*`, `**` or nothing | the value, if it has one |
 * | `assign` | the operator | the target, an `annotation` perhaps, the value |
 * | `operator` | the operator | the operands; a run of one operator is one node |
 * | `function` | `async` or nothing | each `decorator` and `parameter`, an `annotation` perhaps, a `block` |
 * | `parameter` | its name | an `annotation` and a default, if it has them |
 * | `definition` | its name | a `function` or `class` |
 * | `block`, `return`, `raise`, `import` | | |
 *
 * Any other node keeps the grammar's type, with its keywords as `token` children.
 */
export interface Syntax extends Span {
  type: string;
  value: string;
  children: Syntax[];
  /** The part that it plays in its parent, where that matters to a reader. */
  role?: "condition" | "default" | "result";
  /** Equal exactly when two nodes are the same code. */
  shape: string;
  docstring?: Span & { text: string };
}

export function syntax(type: string, span: Span, value = "", children: Syntax[] = []): Syntax {
  // Concatenation shares the children's strings, where `join` would copy them once for each level.
  let shape = `(${type} ${value.length}:${value}`;
  for (let at = 0; at < children.length; at++) shape += (children[at] as Syntax).shape;
  return { type, value, children, shape: `${shape})`, start: span.start, end: span.end };
}

export function withChildren(node: Syntax, children: Syntax[]): Syntax {
  return { ...node, ...syntax(node.type, node, node.value, children) };
}

/** `a + b + c` as one node, so that a step added to a long chain is one edit. */
export function chain(span: Span, operator: string, left: Syntax, right: Syntax): Syntax {
  const continues = left.type === "operator" && left.value === operator && left.children.length > 1;
  return syntax("operator", span, operator, continues ? [...left.children, right] : [left, right]);
}

/** The node and everything under it, parents first. */
export function nodesOf(root: Syntax, into: Syntax[] = []): Syntax[] {
  const { children } = root;
  into.push(root);
  // An iterator for each node would take most of the time.
  for (let at = 0; at < children.length; at++) nodesOf(children[at] as Syntax, into);
  return into;
}

export function childrenOfType(node: Syntax, type: string): Syntax[] {
  return node.children.filter((child) => child.type === type);
}

export function isLiteral(node: Syntax): boolean {
  if (node.type === "operator" && node.children.length === 1) return node.children[0]?.type === "number";
  return node.type === "string" || node.type === "number" || node.type === "constant";
}

export function isComparison({ type, value }: Syntax): boolean {
  return type === "comparison_operator" || (type === "operator" && /^([<>]=?|[=!]=)$/.test(value));
}

/** The last name in what is called: `mean` for `np.mean(x)`. */
export function calleeName(node: Syntax | undefined): string | undefined {
  const callee = node?.type === "call" ? node.children[0] : undefined;
  const name = callee?.type === "member" ? callee.children[1] : callee;
  return name?.type === "name" ? name.value : undefined;
}

/** `a.b.c` as text, or undefined if the node is more than names. */
export function dottedName(node: Syntax | undefined): string | undefined {
  if (node?.type === "name") return node.value;
  if (node?.type !== "member") return undefined;
  const object = dottedName(node.children[0]);
  return object && `${object}${node.value}${node.children[1]?.value}`;
}

/** The variable that a statement changes: `df` for `df$age <- …` and for `names(df)[1] <- …`. */
export function assignedName(statement: Syntax): string | undefined {
  let target = statement.type === "assign" ? statement.children[0] : undefined;
  while (target && target.type !== "name") target = target.children[target.type === "call" ? 1 : 0];
  return target?.value;
}

export interface Parameter {
  name: string;
  default: Syntax | undefined;
  node: Syntax;
}

export function parametersOf(fn: Syntax): Parameter[] {
  return childrenOfType(fn, "parameter").map((node) => ({
    name: node.value,
    default: node.children.find((child) => child.role === "default"),
    node,
  }));
}

/** The names and values in a node, for telling how alike two pieces of code are. */
export function wordsOf(root: Syntax): Set<string> {
  return new Set(nodesOf(root).flatMap((node) => (node.value && node.type !== "assign" ? [node.value] : [])));
}

const ESCAPES: Record<string, string> = { n: "\n", t: "\t", r: "\r", "\\": "\\", "'": "'", '"': '"' };

/** Gives one spelling to the escapes that formatters rewrite. Any other stays apart from the text that spells it. */
export function unescapeString(text: string): string {
  return text.replace(/\\(x[\da-fA-F]{2}|u[\da-fA-F]{4}|.)/gs, (whole, letters: string) => {
    if (letters.length > 1) return String.fromCharCode(Number.parseInt(letters.slice(1), 16));
    return ESCAPES[letters] ?? (/[abfvxuUN\d\n]/.test(letters) ? `\0${letters}` : whole);
  });
}

export interface WrittenArgument {
  keyword: string;
  value: Syntax | undefined;
}

export function argumentsOf(call: Syntax): WrittenArgument[] {
  return childrenOfType(call, "argument").map(({ value, children }) => ({ keyword: value, value: children[0] }));
}

/** What stands at the start of `a.b[0].c()`. */
export function rootOf(node: Syntax | undefined): Syntax | undefined {
  return node && /^(member|index|call)$/.test(node.type) ? rootOf(node.children[0]) : node;
}
