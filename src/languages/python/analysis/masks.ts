import { type Call, formalsOf } from "../../analysis.js";
import { calleeName, nodesOf, type Syntax } from "../../syntax.js";

const PREDICATES =
  /^(isin|isna|notna|isnull|notnull|between|contains|startswith|endswith|duplicated|is_in|is_not_null)$/;
const ROWS = formalsOf("rows:rows");

export function isMask(node: Syntax | undefined): boolean {
  if (node?.type === "operator") return /^[&|~]$/.test(node.value) && node.children.some(isMask);
  return node?.type === "comparison_operator" || PREDICATES.test(calleeName(node) ?? "");
}

/** `df.age` or `df["age"]`. Without one, the mask may pick the cells of an array. */
function readsColumnOf(frame: Syntax, mask: Syntax): boolean {
  const nodes = nodesOf(mask);
  const methods = new Set(nodes.map((node) => (node.type === "call" ? node.children[0] : undefined)));
  return nodes.some((node) => {
    const [object, key] = node.children;
    if (node.type === "index")
      return (
        key?.children[0]?.type === "string" ||
        (object?.shape === frame.shape && key?.children[0]?.type === "name" && node.value === "")
      );
    return node.type === "member" && object?.shape === frame.shape && !methods.has(node) && key?.value !== "columns";
  });
}

/** `df[mask]` and `df.loc[mask, columns]`. */
export function maskAt(node: Syntax): Call | undefined {
  const [object, ...given] = node.children;
  const mask = given[0]?.children[0];
  if (!object || !mask || !(isMask(mask) || mask.type === "name" || mask.value === "~")) return undefined;
  const attribute = object.type === "member" ? object.children[1] : undefined;
  const located = attribute?.value === "loc";
  if (attribute?.value === "columns" || (!located && given.length > 1)) return undefined;
  const sure = isMask(mask) && (located || readsColumnOf(object, mask));
  const callee = located ? attribute : undefined;
  return { node, title: "[", span: node, callee, given, formals: ROWS, unsure: !sure };
}
