import type { Span } from "../languages/parser.js";
import type { Role } from "./catalogue/traits.js";
import type { Argument, Call, Literal, Node, Variable } from "./tree.js";

// Small questions about the typed tree.

const present = (...nodes: (Node | undefined)[]): Node[] => nodes.filter((node) => node !== undefined);

/** In the order in which they run. */
export function partsOf(node: Node): Node[] {
  switch (node.kind) {
    case "literal":
    case "variable":
    case "export":
    case "imports":
      return [];
    case "member":
      return [node.object];
    case "call":
      return node.callee ? [node.callee, ...node.arguments] : node.arguments;
    case "argument":
    case "exit":
      return present(node.value);
    case "operation":
      return node.operands;
    case "template":
    case "other":
      return node.parts;
    case "collection":
      return node.items;
    case "pair":
      return [node.key, node.value];
    case "comprehension":
      return [
        ...node.clauses.flatMap((one) => ("over" in one ? [one.over, one.variable] : one.condition)),
        node.element,
      ];
    case "parameter":
      return present(node.default);
    case "function":
      return [...node.decorators, ...node.parameters, node.body];
    case "class":
      return [...node.decorators, ...node.bases, node.body];
    case "assignment":
      return present(node.value, node.target);
    case "block":
      return node.statements;
    case "branch":
      return present(node.condition, node.body, node.otherwise);
    case "loop":
      return present(node.head, node.variable, node.body, node.otherwise);
    case "compound":
      return [...node.heads, node.body, ...node.clauses];
  }
}

/** The node and all under it, parents first. It goes into a part only if `enters` says so. */
export function allOf(root: Node | undefined, enters?: (node: Node) => boolean, into: Node[] = []): Node[] {
  if (!root) return into;
  into.push(root);
  const parts = !enters || enters(root) ? partsOf(root) : [];
  for (let at = 0; at < parts.length; at++) allOf(parts[at], enters, into);
  return into;
}

export function allOfKind<Kind extends Node["kind"]>(
  root: Node | undefined,
  kind: Kind,
  enters?: (node: Node) => boolean,
): Extract<Node, { kind: Kind }>[] {
  return allOf(root, enters).filter((node): node is Extract<Node, { kind: Kind }> => node.kind === kind);
}

/** For `allOf`: the code that runs when this does, and not the bodies of the functions that it makes. */
export function runsAtOnce(node: Node): boolean {
  return node.kind !== "function";
}

export function spanOf({ start, end }: Span): Span {
  return { start, end };
}

export function holds(outer: Span, inner: Span): boolean {
  return outer.start <= inner.start && inner.end <= outer.end;
}

export function argumentsIn(call: Call, ...roles: Role[]): Argument[] {
  return call.arguments.filter(({ role, value }) => value && role && roles.includes(role));
}

export function valueIn(call: Call, ...roles: Role[]): Node | undefined {
  return argumentsIn(call, ...roles)[0]?.value;
}

/** It is often asked once for each argument, and data that is written out as a call may have thousands. */
const MANY_ARGUMENTS = 50;
const subjects = new WeakMap<Argument[], Argument | undefined>();

/** The argument that a step of a chain works on, however the chain is written. */
export function subjectOf(node: Node | undefined): Argument | undefined {
  if (node?.kind !== "call") return undefined;
  const find = (): Argument | undefined =>
    node.arguments.find(({ isSubject }) => isSubject) ?? argumentsIn(node, "data")[0];
  if (node.arguments.length < MANY_ARGUMENTS) return find();
  if (!subjects.has(node.arguments)) subjects.set(node.arguments, find());
  return subjects.get(node.arguments);
}

/** The variable at the start of `d$a[1]`, `d.loc[x].mean()` or `names(d)`. */
export function rootOf(node: Node | undefined): Variable | undefined {
  if (node?.kind === "member") return rootOf(node.object);
  if (node?.kind === "call") return rootOf((subjectOf(node) ?? node.arguments[0])?.value);
  return node?.kind === "variable" ? node : undefined;
}

/** The variables that an assignment to this target gives new values. */
export function variablesSetBy(target: Node | undefined): Variable[] {
  if (target?.kind === "collection") return target.items.flatMap(variablesSetBy);
  if (target?.kind === "other") return target.parts.flatMap(variablesSetBy);
  return target?.kind === "variable" ? [target] : [];
}

export function stringOf(node: Node | undefined): string | undefined {
  return node?.kind === "literal" && node.type === "string" ? node.value : undefined;
}

export function isLiteralOf(node: Node | undefined, type: Literal["type"]): boolean {
  return node?.kind === "literal" && node.type === type;
}

/** The items of a list that is written out, in either language. */
export function itemsOf(node: Node | undefined): Node[] | undefined {
  if (node?.kind === "collection") return node.items;
  return node?.kind === "call" && node.entry?.gives === "items" ? node.arguments : undefined;
}

/** The strings in `"a"`, `c("a", "b")` or `["a", "b"]`. Undefined for anything else. */
export function stringsOf(node: Node | undefined): string[] | undefined {
  const items = (itemsOf(node) ?? [node]).map((item) => stringOf(item?.kind === "argument" ? item.value : item));
  return items.every((item) => item !== undefined) ? items : undefined;
}

/** The words of its strings that may be variables: all of a formula, a query or a name, and elsewhere those after `@`. */
export function wordsGivenTo(call: Call): string[] {
  return call.arguments.flatMap(
    ({ role, value }) =>
      stringOf(value)?.match(/^(formula|rows|name)$/.test(role ?? "") ? /[\w.]+/g : /(?<=@)\w+/g) ?? [],
  );
}

/** The variables that its calls change in place. */
export function namesChangedBy(root: Node): string[] {
  return allOfKind(root, "call", runsAtOnce).flatMap((call) =>
    /^(mutates|shuffles|learns)$/.test(call.entry?.effect ?? "") ? (rootOf(call)?.name ?? []) : [],
  );
}

/** It gives a value and does nothing else, so it does not matter when it runs, or how often. */
export function isPure(root: Node): boolean {
  return allOf(root, runsAtOnce).every((node) => {
    if (node.kind === "call") return node.style === "brackets" ? !node.entry?.effect : node.entry?.isPure === true;
    if (node.kind === "argument") return node.role !== "acts";
    return (
      !/^(assignment|exit|loop|compound|imports|class)$/.test(node.kind) &&
      !(node.kind === "operation" && node.definition)
    );
  });
}
