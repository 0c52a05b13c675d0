import type { Unit } from "../../language.js";
import { oneLine } from "../../source.js";
import { calleeName, childrenOfType, dottedName, type Syntax } from "../../syntax.js";

/** How a function can end, as far as its own body shows. */
export interface Outcomes {
  /** The values of its `return`s, other than `None`. */
  returned: Syntax[];
  yields: boolean;
  /** Its body is left to a subclass. */
  isStub: boolean;
  /** Exceptions that surely leave it. */
  raised: string[];
  callees: Set<string>;
  annotation: string | undefined;
}

/** They mark a gap or a bug, and are seldom part of a contract. */
const UNDOCUMENTED = /^(NotImplementedError|AssertionError|StopIteration|SystemExit)$/;

const KNOWN = new WeakMap<Unit, Outcomes>();

/** Without nested functions, and without a `raise` that a handler may catch. */
function ownNodes(node: Syntax, guarded: boolean, into: Syntax[] = []): Syntax[] {
  if (node.type === "definition" || node.type === "lambda") return into;
  if (!guarded || node.type !== "raise") into.push(node);
  const catches = node.type === "try_statement" && childrenOfType(node, "except_clause").length > 0;
  for (const child of node.children) ownNodes(child, guarded || (catches && child.type === "block"), into);
  return into;
}

export function outcomesOf(unit: Unit): Outcomes {
  const outcomes = KNOWN.get(unit) ?? read(unit);
  KNOWN.set(unit, outcomes);
  return outcomes;
}

function read({ syntax, file }: Unit): Outcomes {
  const body = syntax.children.at(-1) ?? syntax;
  const nodes = ownNodes(body, false).filter(({ type }) => /^(raise|return|yield|call|assign)$/.test(type));
  const raised = nodes.flatMap((node) => {
    const [error] = node.type === "raise" ? node.children : [];
    const name = calleeName(error) ?? dottedName(error)?.split(".").at(-1) ?? "";
    return /^\p{Lu}\p{Ll}|^[A-Z]+Error$/u.test(name) && !UNDOCUMENTED.test(name) ? [name] : [];
  });
  const annotation = syntax.children.at(-2);
  const isResult = annotation?.type === "annotation" && annotation.children[0]?.type !== "type_parameter";
  return {
    returned: nodes.flatMap(({ type, children }) => (type === "return" ? children : [])).filter(isSomething),
    yields: nodes.some(({ type }) => type === "yield"),
    isStub: body.children.every(({ type, value }) => type === "raise" || value === "..."),
    raised: [...new Set(raised)],
    callees: new Set(nodes.flatMap(calleesOf)),
    annotation: isResult ? typeText(annotation, file) : undefined,
  };
}

/** Assigning to a subscript calls a method too. */
function calleesOf(node: Syntax): string[] {
  if (node.type === "call") return [calleeName(node) ?? "?"];
  return node.type === "assign" && node.children[0]?.type === "index" ? ["__setitem__"] : [];
}

function isSomething({ type, value }: Syntax): boolean {
  return type !== "constant" || value !== "None";
}

/** An annotation as a docstring can hold it. */
export function typeText(annotation: Syntax | undefined, { source }: Unit["file"]): string | undefined {
  const [type] = annotation?.children ?? [];
  const text = type?.type === "string" ? type.value : type && oneLine(source, type);
  return text && !/[\\:\n]|"""|'''|>>>/.test(text) ? text : undefined;
}
