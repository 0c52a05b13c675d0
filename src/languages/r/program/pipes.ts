import { argumentsOf, calleeName, type Syntax, type WrittenArgument } from "../../syntax.js";
import { isPipe } from "../normalise.js";
import { describedAs } from "./catalogue.js";

export function isLayer(node: Syntax | undefined): boolean {
  return describedAs(calleeName(node) ?? "")?.table === "layer";
}

export function isSum(node: Syntax): boolean {
  return node.type === "operator" && node.value === "+";
}

/** What the pipes and `+` of an expression join, in order. */
export function linksOf(node: Syntax): Syntax[] {
  return isPipe(node) || isSum(node) ? node.children.flatMap(linksOf) : [node];
}

/** A call's arguments, with what is piped into it in its place. */
export function pipedArguments(call: Syntax, piped: Syntax | undefined): WrittenArgument[] {
  const given = argumentsOf(call);
  if (!piped) return given;
  const isSlot = ({ value }: WrittenArgument): boolean => value?.type === "name" && /^[._]$/.test(value.value);
  if (!given.some(isSlot)) return [{ keyword: "", value: piped }, ...given];
  return given.map((item) => (isSlot(item) ? { ...item, value: piped } : item));
}
