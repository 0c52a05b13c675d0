import type { Language, ParsedFile } from "../../language.js";
import { calleeName, nodesOf, type Syntax } from "../../syntax.js";
import { isSnakefile } from "../snakefile.js";

export function ruleNameOf(statement: Syntax, { path }: ParsedFile): string | undefined {
  const call = statement.type === "with_statement" ? statement.children[1]?.children[0]?.children[0] : undefined;
  return calleeName(call) === "rule" && isSnakefile(path) ? call?.children[1]?.children[0]?.value || "rule" : undefined;
}

/** The rules of a Snakefile. */
export const partsIn: Language["partsIn"] = ({ syntax, file }) =>
  (isSnakefile(file.path) ? nodesOf(syntax) : []).flatMap((node) => {
    const name = ruleNameOf(node, file);
    return name ? { name, syntax: node } : [];
  });
