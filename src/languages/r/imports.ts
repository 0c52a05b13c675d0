import type { Import, ImportRules } from "../language.js";
import { calleeName, childrenOfType, type Syntax } from "../syntax.js";

const LOADERS = new Set(["library", "require", "requireNamespace", "loadNamespace", "p_load"]);
const QUIETERS = new Set(["suppressPackageStartupMessages", "suppressMessages", "suppressWarnings"]);

export function importsOf(node: Syntax): Import[] {
  const callee = calleeName(node) ?? "";
  if (!LOADERS.has(callee)) return [];
  const given = childrenOfType(node, "argument");
  const takesNames = !callee.endsWith("Namespace") && !given.some((argument) => argument.value === "character.only");
  return given
    .filter((argument) => argument.value === "" || argument.value === "package")
    .flatMap((argument) => argument.children)
    .filter((value) => value.type === "string" || (takesNames && value.type === "name"))
    .map((value) => ({ local: "", module: value.value }));
}

export function resolve(node: Syntax): { name: string; library?: string } | undefined {
  if (node.type === "name") return { name: node.value };
  const [object, name] = node.children;
  if (node.type !== "member" || !name) return undefined;
  return { name: name.value, library: node.value.startsWith("::") ? object?.value : undefined };
}

export function isDeclaration(statement: Syntax): boolean {
  const callee = calleeName(statement) ?? "";
  if (QUIETERS.has(callee)) return statement.children.slice(1).every(isDeclaration);
  if (statement.type === "argument" || statement.type === "block") return statement.children.every(isDeclaration);
  // roxygen2 hangs a topic on `NULL` or on a string.
  const placeholder = statement.type === "string" || (statement.type === "constant" && statement.value === "NULL");
  return placeholder || LOADERS.has(callee) || callee === "globalVariables";
}

export const importRules: ImportRules = { importsOf, isDeclaration, libraryOf: (module) => module, resolve };
