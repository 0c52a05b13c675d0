import { calleeName, isLiteral, type Syntax } from "../../syntax.js";

const TESTS = /^([<>]=?|[=!]=|[&|!]|%(in|like|between|chin)%)$/;
const PREDICATES =
  /^(which|is\.(na|finite|nan|element)|complete\.cases|grepl|str_detect|startsWith|endsWith|between|duplicated|if_any|if_all)$/;

/** Whether the code surely picks rows by a test, and not by position or by name. */
export function isCondition(node: Syntax | undefined): boolean {
  if (node?.type !== "operator") return PREDICATES.test(calleeName(node) ?? "");
  return node.value === "-" && node.children.length === 1 ? isCondition(node.children[0]) : TESTS.test(node.value);
}

/** With an outcome, which a case of `case_when()` has not. */
export function isFormula(node: Syntax | undefined): boolean {
  const [outcome] = node?.children ?? [];
  const twoSided = node?.type === "operator" && node.value === "~" && node.children.length === 2;
  return twoSided && outcome !== undefined && !isLiteral(outcome) && !isCondition(outcome);
}
