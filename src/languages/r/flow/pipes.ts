import { type Argument, argumentsOf } from "../../flow.js";
import { calleeName, type Syntax } from "../../syntax.js";
import { isPipe } from "../normalise.js";

const LAYER =
  /^((geom|stat|scale|facet|coord)_\w+|theme(_(?!set|get|update|replace)\w+)?|labs|[xy]lab|[xy]lim|ggtitle|guides|annotate|expand_limits)$/;

export function isLayer(node: Syntax | undefined): boolean {
  return LAYER.test(calleeName(node) ?? "");
}

export function isSum(node: Syntax): boolean {
  return node.type === "operator" && node.value === "+";
}

/** What the pipes and `+` of an expression join, in order. */
export function linksOf(node: Syntax): Syntax[] {
  return isPipe(node) || isSum(node) ? node.children.flatMap(linksOf) : [node];
}

/** A call's arguments, with what is piped into it in its place. */
export function pipedArguments(call: Syntax, piped: Syntax | undefined): Argument[] {
  const given = argumentsOf(call);
  if (!piped) return given;
  const isSlot = ({ value }: Argument): boolean => value?.type === "name" && /^[._]$/.test(value.value);
  if (!given.some(isSlot)) return [{ keyword: "", value: piped }, ...given];
  return given.map((item) => (isSlot(item) ? { ...item, value: piped } : item));
}
