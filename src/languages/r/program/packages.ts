import { posix } from "node:path";
import type { Project } from "../../../program/project.js";
import type { ParsedFile } from "../../language.js";

/** What the files of a package's `R/` share. */
export interface Namespace {
  /** The files that define each name. The last one counts. */
  homes: Map<string, string[]>;
  /** The names that one of them plainly gives a function. */
  functions: Set<string>;
  /** The package that each name is imported from, and those that are imported whole. */
  imports: Map<string, string>;
  whole: string[];
  exports: Set<string>;
  hasData(name: string): boolean;
}

const DEFINITION =
  /^(?:[`"']([^`"'\n]+)[`"']|([\p{L}.][\p{L}\d._]*))\s*(?:<-|=(?!=))\s*(?:([\p{L}.][\p{L}\d._]*)\s*<-\s*)?(function\b|\\|[\w.]+:::?[\w.]+[ \t]*$)?/gmu;

function folderOf(path: string): string | undefined {
  return path.match(/^((?:.*\/)?R\/)[^/]+$/)?.[1];
}

export function isInPackage(path: string, project: Project): boolean {
  const folder = folderOf(path);
  return folder !== undefined && project.has(folder.replace(/R\/$/, "DESCRIPTION"));
}

export function lendsNames(path: string, other: string): boolean {
  const folder = folderOf(path);
  return folder !== undefined && (folderOf(other) === folder || other.startsWith(folder.replace(/R\/$/, "tests/")));
}

const namespaces = new WeakMap<Project["has"], Map<string, Namespace>>();

/** Of a file in `R/` or in the tests beside it. Its neighbours are searched as text, so that none need be parsed. */
export function namespaceAround(path: string, project: Project): Namespace | undefined {
  const folder = folderOf(path) ?? path.match(/^(.*\/)?tests\//)?.[0].replace(/tests\/$/, "R/");
  if (!folder) return undefined;
  const known = namespaces.get(project.has) ?? new Map<string, Namespace>();
  const namespace = known.get(folder) ?? read(posix.dirname(folder), project);
  namespaces.set(project.has, known.set(folder, namespace));
  return namespace;
}

/** Each name comes after `f` if it is plainly a function's, and otherwise after `v`. */
function definedIn(text: string): string[] {
  return [...text.matchAll(DEFINITION)].flatMap(([, quoted, bare, second, fn]) =>
    [quoted, bare, second].flatMap((name) => (name ? `${fn ? "f" : "v"}${name}` : [])),
  );
}

function read(root: string, project: Project): Namespace {
  const text = (name: string): string => project.textOf(posix.join(root, name)) ?? "";
  const directives = (kind: string): string[][] =>
    [...text("NAMESPACE").matchAll(new RegExp(`^\\s*${kind}\\(((?:[^()]|\\([^()]*\\))*)\\)`, "gm"))].map(
      ([, names = ""]) => names.split(/[\s,"'`]+/).filter(Boolean),
    );
  const homes = new Map<string, string[]>();
  const functions = new Set<string>();
  const paths = project.pathsIn(posix.join(root, "R"));
  for (const [at, names] of project.scan("definitions", paths, definedIn).entries()) {
    for (const marked of new Set(names)) {
      const name = marked.slice(1);
      if (!homes.get(name)?.push(paths[at] ?? "")) homes.set(name, paths.slice(at, at + 1));
      if (marked.startsWith("f")) functions.add(name);
    }
  }
  const depends = /^Depends:(.*(?:\n[ \t].*)*)/m.exec(text("DESCRIPTION").replaceAll("\r", ""))?.[1] ?? "";
  return {
    homes,
    functions,
    imports: new Map(
      directives("importFrom").flatMap(([library = "", ...names]) => names.map((name) => [name, library])),
    ),
    whole: [
      ...(depends.replace(/\([^)]*\)/g, "").match(/[\w.]{2,}/g) ?? []),
      ...directives("import").flatMap((names) => (names.includes("except") ? names.slice(0, 1) : names)),
    ],
    exports: new Set(directives("export").flat()),
    hasData: (name) => ["R/sysdata.rda", `data/${name}.rda`].some((path) => project.has(posix.join(root, path))),
  };
}

export function isOffered(name: string, { path, units, source }: ParsedFile, project: Project): boolean {
  const own = units.filter((unit) => unit.name === name);
  if (!folderOf(path) || own.some(({ owner, variant }) => owner || variant)) return false;
  const isTagged = own.some(({ documentation }) => /@export\b/.test(documentation));
  // roxygen2 passes another package's function on by its bare name.
  const passedOn = [...source.text.matchAll(/@export[ \t]*\n[\w.]+::`?([^`\s]+)/g)].map(([, one]) => one);
  return isTagged || passedOn.includes(name) || (namespaceAround(path, project)?.exports.has(name) ?? false);
}
