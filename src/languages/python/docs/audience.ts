import type { ParsedFile, Unit } from "../../language.js";
import { assignedName, childrenOfType, dottedName, nodesOf } from "../../syntax.js";
import { classOf } from "../../units.js";

/** Files that tools read and nobody imports. */
const TOOLING = /(^|\/)(setup|noxfile|conf|conftest|__main__)\.py$/i;
const MOST_BASES = 8;
const PRIVATE_MODULE = /(^|\/)_(?!_init__\.py$)/i;

/** `__all__`, where it is written out. */
function exportsOf(file: ParsedFile): Set<string> | undefined {
  const statements = file.chunks.flatMap((chunk) => chunk.statements);
  const lists = statements.filter((statement) => assignedName(statement) === "__all__");
  const values = lists.flatMap(({ children }) => children.slice(-1)).flatMap((value) => nodesOf(value));
  if (lists.length === 0 || values.some(({ type }) => type === "name")) return undefined;
  return new Set(values.map(({ value }) => value));
}

/** Whether a base class may have the method, and so its docstring. */
function mayInherit(method: string, owner: Unit, depth = 0): boolean {
  if (depth > MOST_BASES) return true;
  const { units } = owner.file;
  return childrenOfType(owner.syntax, "argument").some(({ value, children: [base] }) => {
    const name = dottedName(base?.type === "index" ? base.children[0] : base) ?? "";
    if (value || /^(object|(abc\.)?ABC|(typing\.)?Generic)$/.test(name)) return false;
    const parent = units.find((unit) => unit.form === "class" && unit.name === name);
    return !parent || units.some((unit) => unit.name === `${name}.${method}`) || mayInherit(method, parent, depth + 1);
  });
}

/** Whether the file's users would look for a docstring on a function. */
export function audienceOf(file: ParsedFile): (unit: Unit) => boolean {
  const exported = exportsOf(file);
  return (unit) => {
    const parts = unit.name.split(".");
    const owner = classOf(unit);
    const isOffered = exported ? exported.has(parts[0] ?? "") : !PRIVATE_MODULE.test(file.path);
    return (
      isOffered &&
      !TOOLING.test(file.path) &&
      !parts.some((part) => part.startsWith("_")) &&
      // An overload, a setter or a registered implementation.
      !unit.variant &&
      !(owner && mayInherit(parts.at(-1) ?? "", owner))
    );
  };
}
