import { posix } from "node:path";
import { code, count, list } from "../../text.js";
import type { Binding, CallRules, CallSite, ParsedFile, Unit } from "../language.js";
import { assignedName, childrenOfType, dottedName, nodesOf, parametersOf } from "../syntax.js";
import { decoratorName } from "./definitions.js";
import { importedName } from "./imports.js";

/** Any other decorator may change which arguments a function takes. */
const TRANSPARENT = /(^|\.)(staticmethod|classmethod|cache|lru_cache|njit|jit|contextmanager|final|override)$/;

function calledAs(unit: Unit): string {
  const name = unit.name.replace(/\.__init__$/, "");
  return name.slice(name.lastIndexOf(".") + 1);
}

function sees(file: ParsedFile, unit: Unit): boolean {
  return file.path === unit.file.path || file.imports.get(unit.name)?.member === unit.name;
}

function reaches(site: CallSite, target: Unit): boolean {
  const [callee] = site.call.children;
  const written = dottedName(callee);
  if (!callee || !written) return false;
  const name = calledAs(target);
  const sameFile = site.file.path === target.file.path;
  if (target.owner && !target.name.endsWith(".__init__")) {
    return sameFile && site.unit.owner === target.owner && (written === `self.${name}` || written === `cls.${name}`);
  }
  const [head] = written.split(".");
  const shadowed = nodesOf(site.unit.syntax).some(
    (node) => (/^(parameter|definition)$/.test(node.type) ? node.value : assignedName(node)) === head,
  );
  if (shadowed) return false;
  const imported = importedName(callee, site.file);
  if (!imported) return sameFile && written === name;
  const dots = imported.match(/^\.*/)?.[0].length ?? 0;
  const parts = imported.slice(dots).split(".");
  if (parts.pop() !== name) return false;
  const module = target.file.path.replace(/(\/__init__)?\.py$/i, "");
  const wanted = parts.join("/");
  // A package's `__init__.py` may pass the name on, so the import may stop at a folder above the module.
  const leadsTo = (root: string): boolean => `${module}/`.startsWith(`${posix.join(root, wanted)}/`);
  const folder = posix.dirname(site.file.path);
  if (dots > 0) return leadsTo(posix.join(folder, "../".repeat(dots - 1), "."));
  return wanted !== "" && [".", "src", folder].some(leadsTo);
}

export function hasPlainSignature(unit: Unit): boolean {
  return childrenOfType(unit.syntax, "decorator").every((decorator) => TRANSPARENT.test(decoratorName(decorator)));
}

function bind(site: CallSite, target: Unit): Binding | undefined {
  const decorators = childrenOfType(target.syntax, "decorator").map(decoratorName);
  const given = childrenOfType(site.call, "argument").map((argument) => argument.value);
  if (!hasPlainSignature(target) || given.some((name) => name.startsWith("*"))) {
    return undefined;
  }
  const all = parametersOf(target.syntax);
  const parameters =
    target.owner && !decorators.includes("staticmethod") && !all[0]?.name.startsWith("*") ? all.slice(1) : all;
  const names = parameters.map((parameter) => parameter.name);
  const star = names.findIndex((name) => name.startsWith("*"));
  const positional = names.slice(0, star < 0 ? undefined : star).filter((name) => name !== "/");
  const byKeyword = names.slice(names.indexOf("/") + 1);

  const unnamed = given.filter((name) => name === "").length;
  if (unnamed > positional.length && !names.some((name) => /^\*\w/.test(name))) {
    return { failure: `passes ${count(unnamed, "positional argument")}, and it takes ${positional.length}` };
  }
  const positions = positional.slice(0, unnamed);
  const keywords = given.filter((name) => byKeyword.includes(name));
  const unknown = given.filter((name) => name && !keywords.includes(name));
  if (unknown.length > 0 && !names.some((name) => name.startsWith("**"))) {
    return { failure: `still passes ${list(unknown.map(code))}` };
  }
  const twice = keywords.filter((name) => positions.includes(name));
  if (twice.length > 0) return { failure: `gives ${list(twice.map(code))} twice` };
  const missing = parameters
    .filter(({ name, default: fallback }) => !fallback && !/^[*/]/.test(name))
    .filter(({ name }) => !positions.includes(name) && !keywords.includes(name));
  return missing.length > 0
    ? { failure: `does not pass ${list(missing.map(({ name }) => code(name)))}` }
    : { positions };
}

export const callRules: CallRules = { calledAs, sees, reaches, bind };
