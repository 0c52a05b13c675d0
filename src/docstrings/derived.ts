import type { Ask } from "../languages/docs.js";
import type { Unit } from "../languages/language.js";
import { oneLine } from "../languages/source.js";
import { calleeName, childrenOfType, nodesOf, type Syntax } from "../languages/syntax.js";
import { code } from "../text.js";
import { plainSentence } from "./sentence.js";

// Sentences that the code itself gives. They are dull, and true.

/** Calls that only look at their arguments, or gather them. */
const GATHERS = /^(list|list2|c|len|length|dict|tuple|isinstance|is\..*|check_.*|missing|enquos?|substitute|force)$/;
const EXPRESSION = /^(call|index|operator|member|comparison_operator|conditional_expression)$/;

function isName(node: Syntax, name: string): boolean {
  return node.type === "name" && node.value === name.replace(/^\*+/, "");
}

/** The one function that a parameter is handed to. */
export function forwardingOf(unit: Unit, name: string): string | undefined {
  const nodes = nodesOf(unit.syntax);
  const isGiven = ({ children }: Syntax): boolean => children.some((child) => isName(child, name));
  const receivers = nodes.flatMap((node) =>
    node.type === "call" && childrenOfType(node, "argument").some(isGiven) ? [calleeName(node) ?? ""] : [],
  );
  const [callee = ""] = receivers;
  const uses = nodes.filter((node) => isName(node, name)).length;
  if (uses === 0 && nodes.some((node) => calleeName(node) === "UseMethod")) return "Passed on to methods.";
  const isOnlyUse = uses === receivers.length && new Set(receivers).size === 1;
  return isOnlyUse && /^[\w.]+$/.test(callee) && !GATHERS.test(callee)
    ? `Passed on to ${code(`${callee}()`)}.`
    : undefined;
}

/** For where a model's words were refused. */
export function derivedWords(unit: Unit, ask: Ask): string | undefined {
  const nodes = unit.syntax.children.slice(-1).flatMap((body) => nodesOf(body));
  const quoting = (lead: string, node: Syntax): string[] =>
    [plainSentence(`${lead} ${code(oneLine(unit.file.source, node))}.`, unit) ?? []].flat();

  if (ask.about === "parameter") {
    const isUse = (node: Syntax): boolean =>
      (EXPRESSION.test(node.type) || node.role === "condition") &&
      !GATHERS.test(calleeName(node) ?? "") &&
      node.end - node.start < 100 &&
      nodesOf(node).some((inner) => isName(inner, ask.name));
    const lead = (node: Syntax): string => (node.role === "condition" ? "Tested in the condition" : "Used in");
    return forwardingOf(unit, ask.name) ?? nodes.filter(isUse).flatMap((node) => quoting(lead(node), node))[0];
  }
  const inner = new Set(nodes.filter(({ type }) => type === "function").flatMap((fn) => nodesOf(fn).slice(1)));
  const [result, ...others] = nodes
    .filter((node) => !inner.has(node))
    .flatMap((node) => (node.type === "return" ? node.children : node.role === "result" ? [node] : []));
  if (ask.about !== "returns" || !result || others.length > 0) return undefined;
  const callee = calleeName(result);
  return quoting("The value of", result)[0] ?? (callee && plainSentence(`What ${code(`${callee}()`)} returns.`, unit));
}
