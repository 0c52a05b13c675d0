import type { Import, ImportRules, ParsedFile } from "../language.js";
import { assignedName, dottedName, nodesOf, type Syntax } from "../syntax.js";

export function importsOf(node: Syntax): Import[] {
  if (node.type !== "imported") return [];
  const [module = "", member, local = ""] = node.value.split(" ");
  if (member) return [{ module, member, local: member === "*" ? "" : local }];
  // `import os.path` binds `os`.
  const [head = ""] = module.split(".");
  return [local === module ? { module: head, local: head, whole: module } : { module, local }];
}

/** `np.linalg.norm` as `numpy.linalg.norm`, or undefined if it does not start at an import. */
export function importedName(node: Syntax, file: ParsedFile): string | undefined {
  const [head = "", ...rest] = dottedName(node)?.split(".") ?? [];
  const entry = file.imports.get(head);
  if (!entry) return undefined;
  const tail = [...(entry.member ? [entry.member] : []), ...rest];
  return entry.module.endsWith(".") ? entry.module + tail.join(".") : [entry.module, ...tail].join(".");
}

function resolve(node: Syntax, file: ParsedFile): { name: string; library?: string } | undefined {
  const imported = importedName(node, file);
  if (imported) {
    const parts = imported.split(".");
    return { name: parts.at(-1) ?? "", library: parts[0] || undefined };
  }
  const name = node.type === "member" ? node.children[1] : node;
  return name?.type === "name" ? { name: name.value } : undefined;
}

function isDeclaration(statement: Syntax): boolean {
  if (statement.type === "import") return true;
  if (/^(__all__|TYPE_CHECKING)$/.test(assignedName(statement) ?? "")) return true;
  if (statement.type !== "if_statement" && statement.type !== "try_statement") return false;
  const condition = statement.children.find((child) => child.role === "condition");
  if (dottedName(condition)?.endsWith("TYPE_CHECKING")) return true;
  const inner = nodesOf(statement).flatMap((node) => (node.type === "block" ? node.children : []));
  return inner.length > 0 && inner.every((node) => node.type === "import");
}

export const importRules: ImportRules = {
  importsOf,
  isDeclaration,
  libraryOf: (module) => module.split(/(?<=\w)\./)[0] ?? "",
  resolve,
};
