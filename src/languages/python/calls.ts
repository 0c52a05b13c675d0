import type { CallRules, ParsedFile, Unit } from "../language.js";
import { childrenOfType, type Syntax } from "../syntax.js";
import { decoratorName } from "./definitions.js";

/** Any other decorator may change which arguments a function takes. */
const TRANSPARENT = /(^|\.)(staticmethod|classmethod|cache|lru_cache|njit|jit|contextmanager|final|override)$/;

function calledAs(unit: Unit): string {
  const name = unit.name.replace(/\.__init__$/, "");
  return name.slice(name.lastIndexOf(".") + 1);
}

function sees(file: ParsedFile, unit: Unit): boolean {
  return file.path === unit.file.path || file.imports.get(unit.name)?.member === unit.name;
}

export function hasPlainSignature(definition: Syntax): boolean {
  return childrenOfType(definition, "decorator").every((decorator) => TRANSPARENT.test(decoratorName(decorator)));
}

export const callRules: CallRules = { calledAs, sees };
