import { posix } from "node:path";
import type { ParsedFile } from "../../language.js";
import type { PackageRules } from "../../packages.js";
import type { Syntax } from "../../syntax.js";
import { importsOf } from "../imports.js";
import { declaredIn, MANIFESTS } from "./manifests.js";
import { BROUGHT, PLAIN, RENAMED, STANDARD } from "./modules.js";

/** Tools and samples run in environments of their own. */
const APART = /(^|\/)(setup|noxfile)\.py$|^(docs?|examples?|benchmarks?|\.\w+)\//;
const KNOWN = new Set([...PLAIN, ...RENAMED.values()]);

export function isLocal(module: string, path: string): boolean {
  const name = posix.basename(path);
  const isCode = /\.(pyx?|so|pyd)$/.test(name);
  return isCode && (name.split(".")[0] === module || `/${path}`.includes(`/${module}/`));
}

/** An import under `try` or `if`, or in a function, may be optional. */
function neededBy(root: Syntax): string[] {
  if (root.type !== "block" && root.type !== "import") return [];
  return root.children
    .flatMap((node) => (node.type === "import" ? node.children : [node]))
    .flatMap(importsOf)
    .flatMap(({ module }) => module.split(".")[0] || []);
}

function isMissing(module: string, declared: string[], file: ParsedFile, paths: string[]): boolean {
  if (STANDARD.has(module) || module.startsWith("_") || paths.some((path) => isLocal(module, path))) return false;
  const plain = (name: string): string => name.toLowerCase().replace(/[._]/g, "-");
  const wanted = RENAMED.get(module) ?? plain(module);
  const names = declared.map(plain);
  const supplies = (name: string): boolean =>
    name.includes(wanted) || name === plain(module) || name === "anaconda" || BROUGHT.get(name)?.has(wanted) === true;
  if (names.some(supplies)) return false;
  // Any unfamiliar distribution, or a folder put on the path, could hold an unfamiliar module.
  return KNOWN.has(wanted) || (names.every((name) => KNOWN.has(name)) && !file.source.text.includes("sys.path"));
}

export const packages: PackageRules = {
  manifests: MANIFESTS,
  lockFiles: /(^|\/)((?!renv\.)[\w-]+\.lock|pylock\.toml)$/,
  declaredIn,
  neededBy,
  governs: (manifest, { path, source }) =>
    !APART.test(posix.relative(posix.dirname(manifest), path)) &&
    !/^# \/\/\/ script$/m.test(source.text) &&
    !/dev|test|doc|lint/.test(posix.basename(manifest)),
  isMissing,
};
