import { posix } from "node:path";
import type { Repository } from "../../flow.js";
import type { Unit } from "../../language.js";
import { assignedName, childrenOfType, nodesOf, parametersOf } from "../../syntax.js";
import { hasPlainSignature } from "../calls.js";

export async function isOffered(unit: Unit, repository: Repository): Promise<boolean> {
  const { path, language, chunks, units } = unit.file;
  const [top = ""] = unit.name.split(".");
  const folder = posix.dirname(path);
  const packaged = ["__init__.py", "pyproject.toml", "setup.py"].some((name) =>
    repository.has(posix.join(folder, name)),
  );
  if (!path.endsWith(".py") || !language.isPublic(unit) || top === "main" || /\.__(?!init)/.test(unit.name))
    return false;
  const importable = /^[A-Za-z_]\w*$/.test(posix.basename(folder));
  if (!(packaged && importable) && !/^src\/[^/]+\//.test(path)) return false;
  // A base class may offer the method in its place.
  const owner = units.find(({ name, form }) => form === "class" && name === unit.owner);
  if (owner && childrenOfType(owner.syntax, "argument").length > 0) return false;
  const listed = chunks.flatMap(({ statements }) => statements).filter((node) => assignedName(node) === "__all__");
  if (listed.length > 0) return listed.flatMap((node) => nodesOf(node)).some(({ value }) => value === top);
  if (!/(^|\/)_(?!_init__)/.test(path)) return true;
  const index = await repository.read(posix.join(folder, "__init__.py"));
  return !/(^|\/)_/.test(folder) && (index?.split(/\W+/).includes(top) ?? false);
}

export function refusedParameters(before: Unit, after: Unit): string[] {
  const nameable = (unit: Unit): string[] => {
    const names = parametersOf(unit.syntax).map(({ name }) => name);
    return names.slice(names.indexOf("/") + 1);
  };
  const names = parametersOf(after.syntax).map(({ name }) => name);
  if (!hasPlainSignature(after) || names.some((name) => name.startsWith("**"))) return [];
  return nameable(before).filter((name) => !/^([*_]|self$|cls$)/.test(name) && !names.includes(name));
}
