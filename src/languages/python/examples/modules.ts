import { posix } from "node:path";

export interface Module {
  /** The folder that must be on `sys.path`. */
  root: string;
  name: string;
  packaged: boolean;
}

export function moduleAt(path: string, paths: ReadonlySet<string>): Module {
  let root = posix.dirname(path);
  while (root !== "." && paths.has(`${root}/__init__.py`)) root = posix.dirname(root);
  // Under `src`, a folder with no `__init__.py` is a namespace package.
  const src = root.match(/^((?:.*\/)?src)\//)?.[1];
  if (src) root = src;
  const name = posix
    .relative(root, path)
    .replace(/(\/__init__)?\.py$/i, "")
    .replaceAll("/", ".");
  const importable = /\.py$/.test(path) && /^[\p{L}_][\p{L}\d_]*(\.[\p{L}_][\p{L}\d_]*)*$/u.test(name);
  return { root, name, packaged: importable && root !== posix.dirname(path) };
}

export function topOf(module: string): string {
  return module.split(".")[0] ?? module;
}

export function absolute(module: string, importer: string, paths: ReadonlySet<string>): string {
  const dots = module.match(/^\.*/)?.[0].length ?? 0;
  if (dots === 0) return module;
  const { root } = moduleAt(importer, paths);
  const folder = posix.relative(root, posix.join(posix.dirname(importer), "../".repeat(dots - 1)));
  return [...folder.split("/"), module.slice(dots)].filter(Boolean).join(".");
}
