import type { Unit } from "../languages/language.js";
import { calleeName, childrenOfType, nodesOf } from "../languages/syntax.js";
import { code } from "../text.js";

/** Calls that only look at their arguments, or gather them. */
const GATHERS = /^(list|list2|c|len|length|dict|tuple|isinstance|is\..*|check_.*|missing|enquos?|substitute|force)$/;

/** What can be said of a parameter with no model: the one function that it is handed to. */
export function forwardingOf(unit: Unit, parameter: string): string | undefined {
  const name = parameter.replace(/^\*+/, "");
  const nodes = nodesOf(unit.syntax);
  const isIt = ({ type, value }: (typeof nodes)[number]): boolean => type === "name" && value === name;
  const receivers = nodes.flatMap((node) =>
    node.type === "call" && childrenOfType(node, "argument").some(({ children }) => children.some(isIt))
      ? [calleeName(node) ?? ""]
      : [],
  );
  const [callee = ""] = receivers;
  const isOnlyUse = nodes.filter(isIt).length === receivers.length && new Set(receivers).size === 1;
  if (!isOnlyUse)
    return name === "..." && nodes.some((node) => calleeName(node) === "UseMethod")
      ? "Passed on to methods."
      : undefined;
  return /^[\w.]+$/.test(callee) && !GATHERS.test(callee) ? `Passed on to ${code(`${callee}()`)}.` : undefined;
}
