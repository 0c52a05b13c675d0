import { entitiesOf } from "../../languages/entities.js";
import type { Unit } from "../../languages/language.js";
import { assignedName, nodesOf, parametersOf, type Syntax } from "../../languages/syntax.js";
import { code, count, list } from "../../text.js";
import { type Edit, isWithin } from "../edits.js";
import type { Match } from "../match.js";
import { type CallFacts, changedCallFacts, isTold, wholeCallFacts } from "./calls/index.js";
import { expressionFacts } from "./expressions.js";
import { type Fact, inOrder } from "./fact.js";
import { outline, quote, type Versions } from "./quote.js";
import { renamedParameters, signatureFacts, spell } from "./signature.js";
import { errorOf, isStatementEdit, statementFacts } from "./statements.js";
import { lostSupportFacts, namesOf, usageFacts } from "./usage.js";

/** With more edits than this to a body, a list of them says less than the calls that came and went. */
const MOST_EDITS = 10;
/** Edits to so few statements are no rewrite, however many they are. */
const FEW_STATEMENTS = 3;

/** `removed` is the public code that the same request removes. */
export function factsOf({ status, before, after }: Match, edits: Edit[], removed: Unit[]): Fact[] {
  if (status === "cosmetic") return [];
  if (!before) return after ? additionFacts(after) : [];
  if (!after) return removalFacts(before);
  const facts: Fact[] = [];
  if (before.name !== after.name && after.form !== "statements") {
    facts.push({ kind: "renamed", text: `Renamed from ${code(before.name)}` });
  }
  if (before.file.path !== after.file.path) facts.push({ kind: "moved", text: `Moved from ${code(before.file.path)}` });
  else if (status === "moved") facts.push({ kind: "moved", text: "Runs at another point in the file" });
  if (status !== "modified") return facts;

  const versions = { before, after };
  const body = bodyFacts(versions, edits);
  const told = [...facts, ...lostSupportFacts(versions, removed), ...signatureFacts(versions), ...body.facts];
  return inOrder([...told, ...usageFacts(versions, told, body.told)]);
}

function additionFacts(unit: Unit): Fact[] {
  const parameters = parametersOf(unit.syntax).filter(({ name }) => !/^(self|cls|\*|\/)$/.test(name));
  const spelt = parameters.map((parameter) => spell(unit, parameter));
  const errors = nodesOf(unit.syntax).flatMap((node) => (node.type === "raise" ? [errorOf(unit, node)] : []));
  const libraries = [...entitiesOf(unit).library];
  const { facts, told } = wholeCallFacts(unit, true);
  if (unit.form === "statements" && unit.syntax.children.length <= 2) {
    // The code stands right above the comment, so an outline of it adds nothing.
    const plain = unit.syntax.children.filter((statement) => !nodesOf(statement).some((node) => told.has(node)));
    facts.push(...plain.map((statement): Fact => ({ kind: "statement", text: `Adds ${quote(unit, statement)}` })));
  }
  if (spelt.length > 0) facts.push({ kind: "parameter", text: `Takes ${list(spelt, 8)}` });
  if (errors.length > 0) facts.push({ kind: "error", text: `Can raise ${list([...new Set(errors)], 2)}` });
  if (libraries.length > 0) facts.push({ kind: "library", text: `Uses ${namesOf(libraries)}` });
  return facts;
}

function removalFacts(unit: Unit): Fact[] {
  if (unit.form !== "statements") return [{ kind: "removed", text: `Removes ${code(unit.name)}`, minor: true }];
  const { facts, told } = wholeCallFacts(unit, false);
  const rest = unit.syntax.children.filter((before) => !isTold({ before, after: undefined }, told));
  return [
    ...facts,
    ...rest.map((statement): Fact => ({ kind: "statement", text: `Removes ${outline(unit, statement, told)}` })),
  ];
}

export function isAnnotationEdit(edit: Edit): boolean {
  return isWithin(edit, (node) => node.type === "annotation");
}

function bodyFacts(versions: Versions, edits: Edit[]): CallFacts {
  const facts: Fact[] = edits.some(isAnnotationEdit) ? [{ kind: "annotation", text: "Type annotations changed" }] : [];
  const variables = renamedVariables(versions, edits);
  for (const [old, current] of variables) {
    facts.push({ kind: "spelling", text: `Variable ${code(old)} is renamed to ${code(current)}` });
  }
  const renames = new Map([...variables, ...renamedParameters(versions)]);
  const parameters = new Set(
    Object.values(versions).flatMap((unit) => parametersOf(unit.syntax).map(({ node }) => node)),
  );
  const rest = edits
    .filter((edit) => !isAnnotationEdit(edit) && !isWithin(edit, (node) => parameters.has(node)))
    .filter((edit) => !followsRename(edit, renames));
  const { facts: ofCalls, told } = changedCallFacts(versions, rest);
  const untold = rest.filter((edit) => !isTold(edit, told));
  const quoted = new Set(rest.flatMap((edit) => (edit.after && isTold(edit, told) ? [edit.after] : [])));
  const details = inOrder([
    ...ofCalls,
    ...statementFacts(versions, untold.filter(isStatementEdit), told),
    ...expressionFacts(
      versions,
      untold.filter((edit) => !isStatementEdit(edit)),
      quoted,
    ),
  ]);
  const rewrite = details.length > MOST_EDITS && rewriteFact(versions);
  if (!rewrite) return { facts: [...facts, ...details], told };
  const summed = details.map((fact): Fact => (fact.kind === "analysis" ? fact : { ...fact, minor: true }));
  return { facts: [...facts, rewrite, ...summed], told };
}

export function followsRename({ before, after }: Edit, renames: Map<string, string>): boolean {
  return before?.type === "name" && after?.type === "name" && renames.get(before.value) === after.value;
}

/** Many edits to a body that mostly stayed are still worth listing. */
function rewriteFact({ before, after }: Versions): Fact | undefined {
  const hasBody = (node: Syntax): boolean => nodesOf(node).some((inner) => inner.type === "block");
  const shapesOf = (unit: Unit): string[] =>
    nodesOf(unit.syntax)
      .flatMap((node) => (node.type === "block" ? node.children : []))
      .flatMap((node) => (hasBody(node) ? [] : [node.shape]));
  const [olds, news] = [shapesOf(before), shapesOf(after)];
  const known = new Set(olds);
  const kept = news.filter((shape) => known.has(shape)).length;
  if (olds.length < FEW_STATEMENTS || kept > 0.6 * Math.max(olds.length, news.length)) return undefined;
  return {
    kind: "rewrite",
    text: `Reworked: ${kept} of its ${count(olds.length, "statement")} kept, ${news.length - kept} new or edited`,
  };
}

/** Local names that were replaced everywhere by one that the function did not have. */
function renamedVariables({ before, after }: Versions, edits: Edit[]): Map<string, string> {
  if (after.form !== "function") return new Map();
  const [olds, news] = [nodesOf(before.syntax), nodesOf(after.syntax)];
  const swaps = edits.flatMap(({ before: a, after: b }) =>
    a?.type === "name" && b?.type === "name" ? [[a.value, b.value] as const] : [],
  );
  const isLocal = (name: string): boolean =>
    olds.some((node) => assignedName(node) === name && node.children[0]?.type === "name" && node.value !== "<<-");
  return new Map(
    swaps.filter(
      ([old, current]) =>
        isLocal(old) &&
        !olds.some((node) => node.value === current) &&
        !news.some((node) => node.value === old) &&
        swaps.every(([a, b]) => (a === old) === (b === current)),
    ),
  );
}
