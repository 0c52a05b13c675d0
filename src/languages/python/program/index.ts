import { posix } from "node:path";
import { formalsOf } from "../../../program/calls.js";
import type { Project } from "../../../program/project.js";
import type { ProgramRules } from "../../../program/rules.js";
import { statementsOf } from "../../files.js";
import type { ParsedFile } from "../../language.js";
import { assignedName, childrenOfType, nodesOf } from "../../syntax.js";
import { callRules, hasPlainSignature } from "../calls.js";
import { decoratorName } from "../definitions.js";
import { CALL_RULES } from "./catalogue.js";
import { cutsIn } from "./cuts.js";
import { filesOf, mayImport, mentionsOf } from "./modules.js";
import { namesIn, topBindingsOf } from "./names.js";

function isOffered(name: string, file: ParsedFile, project: Project): boolean {
  const { path, units } = file;
  const parts = name.split(".");
  const [top = ""] = parts;
  const folder = posix.dirname(path);
  const isPrivate = parts.some((part) => part.startsWith("_") && part !== "__init__");
  if (!path.endsWith(".py") || isPrivate || top === "main") return false;
  const packaged = ["__init__.py", "pyproject.toml", "setup.py"].some((other) =>
    project.has(posix.join(folder, other)),
  );
  if (!(packaged && /^[A-Za-z_]\w*$/.test(posix.basename(folder))) && !/^src\/[^/]+\//.test(path)) return false;
  // A base class may offer the method in its place.
  const owner = units.find((unit) => unit.form === "class" && unit.name === parts.slice(0, -1).join("."));
  if (owner && childrenOfType(owner.syntax, "argument").length > 0) return false;
  const listed = statementsOf(file).filter((node) => assignedName(node) === "__all__");
  if (listed.length > 0) return listed.flatMap((node) => nodesOf(node)).some(({ value }) => value === top);
  const imported = topBindingsOf(file).binders.get(top)?.at(-1)?.import;
  // A package passes on what it takes from its own modules.
  if (imported)
    return (
      path.endsWith("__init__.py") &&
      !/(^|\/)_/.test(folder) &&
      new RegExp(`^(\\.|${posix.basename(folder)}\\b)`).test(imported.module)
    );
  if (!units.some((unit) => unit.name === top && unit.form !== "statements")) return false;
  if (!/(^|\/)_(?!_init__)/.test(path)) return true;
  return (
    !/(^|\/)_/.test(folder) && (project.textOf(posix.join(folder, "__init__.py"))?.split(/\W+/).includes(top) ?? false)
  );
}

export const program: ProgramRules = {
  ...CALL_RULES,
  sharesWorkspace: false,
  sharesObjects: true,
  namesIn,
  formalsOf(definition, isMethod) {
    if (!hasPlainSignature(definition.written)) return undefined;
    const isStatic = childrenOfType(definition.written, "decorator").map(decoratorName).includes("staticmethod");
    const formals = formalsOf(definition);
    return isMethod && !isStatic && formals[0]?.takes === "one" ? formals.slice(1) : formals;
  },
  needs: () => true,
  means({ callee, name, arguments: [subject] }, caller, target) {
    const wanted = callRules.calledAs(target);
    const isSameFile = caller.file.path === target.file.path;
    if (target.owner && !target.name.endsWith(".__init__")) {
      const object = !callee && subject?.value?.kind === "variable" ? subject.value.name : "";
      return name === wanted && isSameFile && caller.owner === target.owner && /^(self|cls)$/.test(object);
    }
    if (callee?.kind === "variable") return isSameFile && callee.name === wanted && !callee.isLocal;
    if (callee?.kind !== "export" || callee.name !== wanted) return false;
    // A package's `__init__.py` may pass the name on, so the import may stop at a folder above the module.
    const stem = (path: string): string => `${path.replace(/(\/__init__)?\.py$/i, "")}/`;
    return filesOf(callee.module, caller.file.path).some((path) => stem(target.file.path).startsWith(stem(path)));
  },
  filesOf,
  mentionsOf,
  lendsNames: () => false,
  siblingsWith: () => [],
  mayImport,
  isInPackage: (path, project) => project.has(posix.join(posix.dirname(path), "__init__.py")),
  cutsIn,
  isOffered,
};
