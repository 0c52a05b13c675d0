import { calleeName, type Syntax } from "../../syntax.js";

const TESTS = /^([<>]=?|[=!]=|[&|!]|%(in|like|between|chin)%)$/;
const PREDICATES =
  /^(is\.(na|finite|nan|element)|complete\.cases|grepl|str_detect|startsWith|endsWith|between|duplicated|if_any|if_all)$/;

/** Whether the code surely picks rows by a test, and not by position or by name. */
export function isCondition(node: Syntax | undefined): boolean {
  if (node?.type === "operator" && node.value === "-" && node.children.length === 1) {
    return isCondition(node.children[0]);
  }
  if (node?.type === "operator") return TESTS.test(node.value);
  if (calleeName(node) === "which") return true;
  return PREDICATES.test(calleeName(node) ?? "");
}
