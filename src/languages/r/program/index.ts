import { posix } from "node:path";
import { formalsOf } from "../../../program/calls.js";
import type { ProgramRules } from "../../../program/rules.js";
import type { Node } from "../../../program/tree.js";
import { partsOf } from "../../../program/walk.js";
import { calleeName, nodesOf } from "../../syntax.js";
import { callRules } from "../calls.js";
import { CALL_RULES } from "./catalogue.js";
import { cutsIn } from "./cuts.js";
import { mayQuote } from "./lower-calls.js";
import { namesIn } from "./names.js";
import { isInPackage, isOffered, lendsNames, namespaceAround } from "./packages.js";

/** With one of these in its body, a function can do without an argument that has no default. */
const INSPECTS_ARGUMENTS =
  /^(missing|is_missing|maybe_missing|hasArg|substitute|match\.call|en(quo|expr|sym)s?|UseMethod|standardGeneric)$/;

/** Whether running the code surely takes the variable's value (true), or replaces it or may leave first (false). */
function forces(node: Node, name: string): boolean | undefined {
  const first = (nodes: Node[]): boolean | undefined =>
    nodes.reduce<boolean | undefined>((found, part) => found ?? forces(part, name), undefined);
  switch (node.kind) {
    case "variable":
      return node.name === name || undefined;
    case "function":
      return undefined;
    case "exit":
      return first(partsOf(node)) ?? node.how === "raise";
    case "assignment":
      return node.target.kind === "variable"
        ? (first(partsOf(node).slice(0, -1)) ?? (node.target.name === name ? false : undefined))
        : first(partsOf(node));
    case "branch": {
      const [one, other] = [forces(node.body, name), node.otherwise && forces(node.otherwise, name)];
      return (
        forces(node.condition, name) ?? (one === other ? one : one === false || other === false ? false : undefined)
      );
    }
    case "loop":
      return node.head && forces(node.head, name);
    case "operation":
      return first(
        node.operands.slice(0, node.operator === "~" ? 0 : /^(&&|\|\||%\|\|%)$/.test(node.operator) ? 1 : undefined),
      );
    case "call":
      // Another of the repository's functions may never take the value either.
      return (
        node.entry &&
        first(
          node.arguments.filter(
            ({ evaluation, role }) => /^(plain|label)$/.test(evaluation) || role === "rows" || role === "new",
          ),
        )
      );
    default:
      return first(partsOf(node));
  }
}

export const program: ProgramRules = {
  ...CALL_RULES,
  sharesWorkspace: true,
  sharesObjects: false,
  projectFiles: /(^|\/)(NAMESPACE|DESCRIPTION|\.Rprofile|R\/[^/]+\.[Rr])$/,
  namesIn,
  formalsOf: (definition) => formalsOf(definition, () => mayQuote(definition.written)),
  needs: ({ body, written }, parameter) =>
    forces(body, parameter) === true &&
    !nodesOf(written).some((node) => INSPECTS_ARGUMENTS.test(calleeName(node) ?? "")),
  means({ callee, name }, caller, target) {
    if (name !== callRules.calledAs(target)) return false;
    const object = callee?.kind === "member" && callee.object.kind === "variable" ? callee.object.name : undefined;
    if (target.owner && name !== "new")
      return caller.owner === target.owner && (object === "self" || object === "private");
    const isNamed = target.owner ? object === target.owner : callee?.kind === "variable" && !callee.isLocal;
    return isNamed && callRules.sees(caller.file, target);
  },
  filesOf: () => [],
  mentionsOf: (path) => [[posix.basename(path)], ...(/(^|\/)R\/[^/]+$/.test(path) ? [["tar_source"]] : [])],
  lendsNames,
  siblingsWith: (name, path, project) => namespaceAround(path, project)?.homes.get(name) ?? [],
  mayImport: () => false,
  isInPackage,
  cutsIn,
  isOffered,
};
