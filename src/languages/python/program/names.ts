import { modulePath, type Project, submoduleName } from "../../../program/project.js";
import type { Names, Origin } from "../../../program/rules.js";
import { words } from "../../../text.js";
import { oncePerFile } from "../../files.js";
import type { Import, ParsedFile } from "../../language.js";
import type { Syntax } from "../../syntax.js";
import { importsOf } from "../imports.js";
import { isSnakefile } from "../snakefile.js";
import { catalogue, functionAt } from "./catalogue.js";
import { lower } from "./lower.js";

/** One way in which a scope gives a name a value. */
export interface Binder {
  at: number;
  /** What is assigned, if the name gets all of it or the value is a call that gives several. */
  value?: Syntax;
  import?: Import;
  /** It runs only where something else has failed. */
  isFallback?: boolean;
}

export interface Bindings {
  binders: Map<string, Binder[]>;
  /** The names that it declares `global` or `nonlocal`. */
  outer: Set<string>;
  /** It is a comprehension, which runs where it stands. */
  isInline?: boolean;
}

/** What lowering asks about a file's top level. */
export interface TopLevel extends Bindings {
  file: ParsedFile;
  /** The libraries that it imports, and the modules from which it takes every name. */
  libraries: ReadonlySet<string>;
  starred: string[];
  isOwnModule(module: string): boolean;
  /** It is a name in one of the repository's modules, and no module itself. */
  isOwnValue(module: string, name: string): boolean;
  /** The class of each value that a name was given, as `library.Class`, as far as it has been asked for. */
  classes: Map<Syntax, string | undefined>;
}

/** Python 2's own names, and those that IPython, Snakemake, Spark and reticulate put in scope. */
const SUPPLIED = words(`basestring cmp file long raw_input reduce reload unichr unicode xrange exit quit help
  display get_ipython In Out _ snakemake spark sc dbutils r`);

function namesOf(target: Syntax | undefined): string[] {
  if (!target || /^(member|index|call)$/.test(target.type)) return [];
  return target.type === "name" ? [target.value] : target.children.flatMap(namesOf);
}

/** The names that a scope binds. Functions and classes in it are scopes of their own. */
export function bindingsIn(roots: Syntax[]): Bindings {
  const found: Bindings = { binders: new Map(), outer: new Set() };
  function note(names: string[], binder: Binder): void {
    for (const name of names) {
      const known = found.binders.get(name);
      if (known) known.push(binder);
      else found.binders.set(name, [binder]);
    }
  }
  function visit(node: Syntax, isFallback: boolean): void {
    const { type, children, end: at } = node;
    if (type === "definition") note([node.value], { at });
    else if (type === "imported")
      for (const one of importsOf(node)) note([one.local], { at: node.start, import: one, isFallback });
    else if (/^(global|nonlocal)_statement$/.test(type)) for (const name of namesOf(node)) found.outer.add(name);
    else if (type !== "lambda") {
      if (type === "assign")
        note(namesOf(children[0]), { at, value: node.value === "=" ? children.at(-1) : undefined });
      if (type === "for_statement") note(namesOf(children.find((child) => child.type !== "token")), { at: node.start });
      if (type === "as_pattern") note(namesOf(children.at(-1)), { at, value: children[0] });
      if (type === "case_pattern") note(namesOf(node), { at });
      if (type === "named_expression") note(namesOf(children[0]), { at });
      for (const child of children) visit(child, isFallback || type === "except_clause");
    }
  }
  for (const root of roots) visit(root, false);
  return found;
}

export const topBindingsOf = oncePerFile((file) => bindingsIn(file.chunks.flatMap(({ statements }) => statements)));

export function namesIn(file: ParsedFile, project: Project): Names {
  const bindings = topBindingsOf(file);
  const homes = new Map<string, boolean>();
  function isOwnModule(module: string): boolean {
    // A folder needs no `__init__.py`, and a script called `random.py` does not import itself.
    const isAt = (name: string): boolean => name === "" || (modulePath(name, file, project) ?? file.path) !== file.path;
    if (!homes.has(module)) homes.set(module, [module.split(".")[0] ?? "", module].some(isAt));
    return homes.get(module) === true;
  }
  const imports = [...bindings.binders.values()].flat().flatMap((binder) => binder.import ?? []);
  const top: TopLevel = {
    ...bindings,
    file,
    libraries: new Set(imports.map(({ module }) => module.split(".")[0] ?? "")),
    starred: imports.flatMap(({ module, member }) => (member === "*" ? [module] : [])),
    isOwnModule,
    isOwnValue: (module, name) =>
      modulePath(module, file, project) !== undefined && !modulePath(submoduleName(module, name), file, project),
    classes: new Map(),
  };
  function originOf(name: string): Origin | undefined {
    if (catalogue.library("builtins").exports(name))
      return { from: "library", library: "builtins", isAttached: false, unlisted: [] };
    return SUPPLIED.has(name) || /^__\w+__$/.test(name) || isSnakefile(file.path) ? { from: "outside" } : undefined;
  }
  /** The last to give the name a value, which may be an import of all a library's names. */
  function lastBinderOf(name: string): Binder | undefined {
    const named = bindings.binders.get(name)?.findLast(({ isFallback }) => !isFallback);
    const starred = bindings.binders.get("")?.findLast(({ at, import: all }) => {
      const [library = "", ...inner] = all?.module.split(".") ?? [];
      return at > (named?.at ?? -1) && catalogue.library(library).exports([...inner, name].join("."));
    });
    return starred?.import ? { ...starred, import: { ...starred.import, member: name } } : named;
  }
  function meaningOf(name: string): ReturnType<Names["meaningOf"]> {
    const binder = lastBinderOf(name);
    if (!binder)
      return originOf(name)?.from === "library"
        ? { library: "builtins", name, isSure: top.starred.length === 0 }
        : undefined;
    if (!binder.import) return binder.value ? undefined : "own";
    const { module, member } = binder.import;
    if (isOwnModule(module)) return { library: "", name: member ?? module.replace(/.*\./, ""), isSure: true };
    const entry = functionAt(member ? `${module}.${member}` : module);
    return { library: entry.library, name: entry.name, isSure: true };
  }
  return { originOf, meaningOf, lower: (code, options = {}) => lower(code, top, options) };
}
