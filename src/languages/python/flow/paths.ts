import { posix } from "node:path";
import { argumentsOf, UNKNOWN } from "../../flow.js";
import { calleeName, dottedName, type Syntax } from "../../syntax.js";

export function textOf(node: Syntax, variable: (name: string) => string): string {
  const inner = (child: Syntax | undefined): string => (child ? textOf(child, variable) : UNKNOWN);
  const [first] = node.children;
  if (node.type === "string" || node.type === "text" || node.type === "number") return node.value;
  if (node.type === "name") return variable(node.value);
  if (node.type === "interpolation") return node.value ? UNKNOWN : inner(first);
  if (node.type === "formatted_string") return node.children.map(inner).join("");
  if (node.type === "operator" && node.value === "%") return inner(first).replace(/%[\d.]*[a-z]/g, UNKNOWN);
  if (node.type === "operator" && /^[+/]$/.test(node.value)) {
    return node.children.map(inner).join(node.value === "/" ? "/" : "");
  }
  const name = calleeName(node);
  const parts = (): string[] => argumentsOf(node).map(({ value }) => inner(value));
  if (name === "format") return inner(first?.children[0]).replace(/\{[^{}]*\}/g, UNKNOWN);
  if (name === "joinpath") return [inner(first?.children[0]), ...parts()].join("/");
  const joins = name === "Path" || name === "str" || /(^|path\.)join$/.test((name && dottedName(first)) ?? "");
  return joins ? parts().join("/") || "." : UNKNOWN;
}

export function filesOf(module: string, importer: string): string[] {
  const dots = module.match(/^\.*/)?.[0].length ?? 0;
  const folders = posix.dirname(importer).split("/");
  const above = folders.map((_, index) => folders.slice(0, folders.length - index).join("/"));
  const roots = dots > 0 ? [posix.join(...folders, "../".repeat(dots - 1))] : [...above, ".", "src"];
  const parts = module.slice(dots).split(".");
  return roots.flatMap((root) => [posix.join(root, ...parts, "__init__.py"), `${posix.join(root, ...parts)}.py`]);
}

export function mentionsOf(path: string, name: string): string[][] {
  const module = posix.basename(path.replace(/(\/__init__)?\.\w+$/, ""));
  return [[module, "import", name], [`${module} import *`], [posix.basename(path), "%run"]];
}
