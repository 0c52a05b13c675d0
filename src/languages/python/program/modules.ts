import { posix } from "node:path";
import type { Project } from "../../../program/project.js";

// Between the names of modules and the paths of their files.

export function filesOf(module: string, importer: string): string[] {
  const dots = module.match(/^\.*/)?.[0].length ?? 0;
  const folders = posix.dirname(importer).split("/");
  const above = folders.map((_, index) => folders.slice(0, folders.length - index).join("/"));
  const roots = dots > 0 ? [posix.join(...folders, "../".repeat(dots - 1))] : [...above, ".", "src"];
  const parts = module.slice(dots).split(".");
  return roots.flatMap((root) => [posix.join(root, ...parts, "__init__.py"), `${posix.join(root, ...parts)}.py`]);
}

const MODULE = /\.pyw?$/i;
/** A plain `import` cannot reach a notebook. A magic can, and so can these packages. */
const TAKES_NOTEBOOKS = ["%run", "ipynb", "import_ipynb", "importnb", "nbimporter"];

export function mentionsOf(path: string): string[][] {
  const name = posix.basename(path.replace(/(\/__init__)?\.\w+$/, ""));
  const ways = MODULE.test(path) ? ["import"] : TAKES_NOTEBOOKS;
  return [...ways.map((way) => [name, way]), [posix.basename(path)]];
}

/** A line with the word, and what brackets or backslashes add to it. */
const IMPORT = /^.*?\bimport\b[ \t]*(?:\([^)]*\)|\\\r?\n|.)*/gm;

/** An importer must spell each part of the module's name that its own folders do not give. */
export function mayImport(path: string, other: string, project: Project): boolean {
  if (!MODULE.test(path)) return false;
  const parts = path.replace(/(^|\/)__init__\.py$|\.\w+$/, "").split("/");
  const folders = other.split("/").slice(0, -1);
  let shared = 0;
  while (shared < parts.length && parts[shared] === folders[shared]) shared++;
  const spelt = parts.slice(shared || Number(parts[0] === "src"));
  if (!["import", ...spelt].every((part) => project.mayMention(other, part))) return false;
  const last = spelt.at(-1);
  if (!last || !other.endsWith(".py")) return true;
  const text = project.textOf(other) ?? "";
  const statements = text.match(IMPORT)?.join("\n") ?? "";
  // After `import a` the code may go on to `a.b.f`, and after `from a import *` to `b.f`.
  return statements.includes(last) || text.includes(statements.includes("*") ? `${last}.` : `.${last}.`);
}
