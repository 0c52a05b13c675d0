import type { Unit } from "../../languages/language.js";
import type { Node } from "../../program/tree.js";
import { allOf } from "../../program/walk.js";
import { callsIn, leftIn, tellCalls } from "./calls.js";
import { effectOf } from "./effects.js";
import type { Fact } from "./fact.js";
import { quote } from "./quote.js";
import { defaultOf } from "./signature.js";
import { errorsIn, outlineOf } from "./statements.js";
import { calledIn, librariesIn } from "./usage.js";

// Facts on a unit that only one version has, or that only one version runs.

/** The code stands right above the comment, so quoting more statements than this adds nothing. */
const FEW_STATEMENTS = 2;

const statementsOf = (tree: Node): Node[] => (tree.kind === "block" ? tree.statements : []);

export function additionFacts(unit: Unit, tree: Node): Fact[] {
  const parameters = (tree.kind === "function" ? tree.parameters : []).filter(
    ({ name }) => !/^(self|cls|\*|\/)$/.test(name),
  );
  const errors = errorsIn(unit, tree);
  const libraries = librariesIn(unit, tree).named;
  const { facts, covered } = tellCalls(unit, callsIn(tree), true);
  const statements = statementsOf(tree);
  const plain =
    statements.length <= FEW_STATEMENTS
      ? statements.filter((statement) => !allOf(statement).some((node) => covered.has(node)))
      : [];
  facts.push(
    ...plain.map(
      (statement): Fact => ({
        type: "presence",
        role: "statement",
        isAdded: true,
        code: [quote(unit, statement)],
        effect: effectOf(unit, statement),
      }),
    ),
  );
  if (parameters.length > 0)
    facts.push({
      type: "takes",
      parameters: parameters.map((one) => [one.name, defaultOf(unit, one)].filter(Boolean).join(" = ")),
    });
  if (errors.length > 0) facts.push({ type: "canRaise", errors });
  if (facts.length === 0) facts.push(gistOf(unit, tree));
  if (libraries.length > 0)
    facts.push({ type: "usage", role: "library", change: "has", names: libraries, minor: true });
  return facts;
}

/** For new code of which nothing else can be said, so that its heading does not stand alone. */
function gistOf(unit: Unit, tree: Node): Fact {
  if (unit.form === "statements")
    return {
      type: "presence",
      role: "statement",
      isAdded: true,
      code: statementsOf(tree).map((statement) => quote(unit, statement)),
    };
  if (unit.form === "function") return { type: "takes", parameters: [], calls: calledIn(tree) };
  const bases =
    tree.kind === "class" ? tree.bases.map((base) => quote(unit, base)).filter((text) => !text.includes("=")) : [];
  return { type: "defines", subject: unit.name, bases };
}

export function removalFacts(unit: Unit, tree: Node): Fact[] {
  if (unit.form !== "statements") return [{ type: "removed", subject: unit.name, minor: true }];
  const { facts, covered } = tellCalls(unit, callsIn(tree), false);
  const rest = statementsOf(tree).filter(
    (statement) => !allOf(statement).some((node) => covered.has(node)) || leftIn(statement, covered).length > 0,
  );
  return [
    ...facts,
    ...rest.map(
      (statement): Fact => ({
        type: "presence",
        role: "statement",
        isAdded: false,
        code: [outlineOf(unit, statement, covered)],
        // A value that is set may be set again elsewhere.
        ...(statement.kind === "call" && facts.length === 0 && { effect: effectOf(unit, statement) }),
      }),
    ),
  ];
}
