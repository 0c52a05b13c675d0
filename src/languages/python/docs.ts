import type { DocRules, Documented } from "../docs.js";
import type { Unit } from "../language.js";
import { childrenOfType, dottedName, parametersOf } from "../syntax.js";
import { hasPlainSignature } from "./calls.js";
import { decoratorName } from "./definitions.js";
import { describedIn } from "./doc-parameters.js";

/** Decorators that bring a docstring, or mark a method that has one further up. */
const LENDS_DOCS = /doc|wraps|append|substitut|inherit|override/i;

function mayInherit(unit: Unit, owner: Unit | undefined): boolean {
  const bases = owner ? childrenOfType(owner.syntax, "argument").filter(({ value }) => !value) : [];
  return (
    // An overload, a setter or a registered implementation.
    !!unit.variant ||
    unit.name.endsWith("__") ||
    bases.some(({ children }) => !/^(object|(abc\.)?ABC)$/.test(dottedName(children[0]) ?? ""))
  );
}

function read(unit: Unit): Documented {
  const decorators = childrenOfType(unit.syntax, "decorator").map(decoratorName);
  const owner = unit.file.units.find(({ form, name }) => form === "class" && name === unit.owner);
  if (decorators.some((name) => LENDS_DOCS.test(name))) return { kind: "elsewhere" };
  const docstring = unit.syntax.docstring?.text.trim();
  if (!docstring) {
    const isCovered = mayInherit(unit, owner) || unit.file.language.summarise(unit.documentation);
    return { kind: isCovered ? "elsewhere" : "nowhere" };
  }

  const described = describedIn(docstring);
  const onClass = owner && /\.__(init|new)__$/.test(unit.name) && describedIn(owner.documentation)?.length !== 0;
  if (!described || onClass || !hasPlainSignature(unit)) return { kind: "elsewhere" };
  const all = parametersOf(unit.syntax).map(({ name }) => name);
  const given = unit.owner && !decorators.includes("staticmethod") ? all.slice(1) : all;
  // What `*args` and `**kwargs` take is often described by name.
  const isOpen = all.some((name) => /^\*+\w/.test(name));
  return {
    kind: "here",
    described,
    expected: given.filter((name) => !/^[*/_]/.test(name)),
    allows: (name) => isOpen || all.includes(name),
  };
}

export const docs: DocRules = { read };
