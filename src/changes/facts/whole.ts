import { entitiesOf } from "../../languages/entities.js";
import type { Unit } from "../../languages/language.js";
import { childrenOfType, nodesOf, parametersOf, type Syntax } from "../../languages/syntax.js";
import { code, list } from "../../text.js";
import { isTold, wholeCallFacts } from "./calls/index.js";
import type { Fact } from "./fact.js";
import { outline, quote } from "./quote.js";
import { spell } from "./signature.js";
import { errorOf } from "./statements.js";
import { namesOf } from "./usage.js";

// Facts on a unit that only one version has.

/** The code stands right above the comment, so quoting more statements than this adds nothing. */
const FEW_STATEMENTS = 2;

export function additionFacts(unit: Unit): Fact[] {
  const parameters = parametersOf(unit.syntax).filter(({ name }) => !/^(self|cls|\*|\/)$/.test(name));
  const spelt = parameters.map((parameter) => spell(unit, parameter));
  const errors = nodesOf(unit.syntax).flatMap((node) => (node.type === "raise" ? [errorOf(unit, node)] : []));
  const libraries = [...entitiesOf(unit).library];
  const { facts, told } = wholeCallFacts(unit, true);
  if (unit.form === "statements" && unit.syntax.children.length <= FEW_STATEMENTS) {
    const plain = unit.syntax.children.filter((statement) => !nodesOf(statement).some((node) => told.has(node)));
    facts.push(...plain.map((statement): Fact => ({ kind: "statement", text: `Adds ${quote(unit, statement)}` })));
  }
  if (spelt.length > 0) facts.push({ kind: "parameter", text: `Takes ${list(spelt, 8)}` });
  if (errors.length > 0) facts.push({ kind: "error", text: `Can raise ${list([...new Set(errors)], 2)}` });
  if (facts.length === 0) facts.push({ kind: "statement", text: gistOf(unit) });
  if (libraries.length > 0) facts.push({ kind: "library", text: `Uses ${namesOf(libraries)}` });
  return facts;
}

/** For new code of which nothing else can be said, so that its heading does not stand alone. */
function gistOf(unit: Unit): string {
  const quoted = (nodes: Syntax[]): string => {
    const first = nodes.slice(0, FEW_STATEMENTS + 1).map((node) => quote(unit, node));
    return list([...first, ...(nodes.length > first.length ? [`${nodes.length - first.length} more`] : [])]);
  };
  if (unit.form === "statements") return `Adds ${quoted(unit.syntax.children)}`;
  if (unit.form === "class") {
    const bases = childrenOfType(unit.syntax, "argument").filter(({ value }) => value === "");
    return `Defines the class ${code(unit.name)}${bases.length > 0 ? `, from ${quoted(bases)}` : ""}`;
  }
  const calls = [...entitiesOf(unit).function].map((name) => `${name}()`);
  return `Takes no arguments${calls.length > 0 ? `, and calls ${namesOf(calls)}` : ""}`;
}

export function removalFacts(unit: Unit): Fact[] {
  if (unit.form !== "statements") return [{ kind: "removed", text: `Removes ${code(unit.name)}`, minor: true }];
  const { facts, told } = wholeCallFacts(unit, false);
  const rest = unit.syntax.children.filter((before) => !isTold({ before, after: undefined }, told));
  return [
    ...facts,
    ...rest.map((statement): Fact => ({ kind: "statement", text: `Removes ${outline(unit, statement, told)}` })),
  ];
}
