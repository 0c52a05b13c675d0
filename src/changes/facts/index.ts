import { entitiesOf } from "../../languages/entities.js";
import type { Unit } from "../../languages/language.js";
import { assignedName, nodesOf, parametersOf } from "../../languages/syntax.js";
import { without } from "../../sets.js";
import { code, list } from "../../text.js";
import { type Edit, isWithin } from "../edits.js";
import type { Match } from "../match.js";
import { expressionFact } from "./expressions.js";
import { type Fact, inOrder } from "./fact.js";
import type { Versions } from "./quote.js";
import { renamedParameters, signatureFacts, spell } from "./signature.js";
import { errorOf, isStatementEdit, statementFacts } from "./statements.js";

const MOST_NAMES = 6;

export function factsOf({ status, before, after }: Match, edits: Edit[]): Fact[] {
  if (status === "cosmetic") return [];
  if (!before) return after ? additionFacts(after) : [];
  if (!after) return [{ kind: "removed", text: "Removed" }];
  const facts: Fact[] = [];
  if (before.name !== after.name && after.form !== "statements") {
    facts.push({ kind: "renamed", text: `Renamed from ${code(before.name)}` });
  }
  if (before.file.path !== after.file.path) facts.push({ kind: "moved", text: `Moved from ${code(before.file.path)}` });
  else if (status === "moved") facts.push({ kind: "moved", text: "Runs at another point in the file" });
  if (status !== "modified") return facts;

  const versions = { before, after };
  const told = [...facts, ...signatureFacts(versions), ...bodyFacts(versions, edits)];
  return inOrder([...told, ...usageFacts(versions, told)]);
}

function additionFacts(unit: Unit): Fact[] {
  const parameters = parametersOf(unit.syntax).filter(({ name }) => !/^(self|cls|\*|\/)$/.test(name));
  const errors = nodesOf(unit.syntax).flatMap((node) => (node.type === "raise" ? [errorOf(unit, node)] : []));
  const libraries = [...entitiesOf(unit).library].map(code);
  const facts: Fact[] = [];
  if (parameters.length > 0)
    facts.push({
      kind: "parameter",
      text: `Takes ${list(
        parameters.map((item) => spell(unit, item)),
        8,
      )}`,
    });
  if (errors.length > 0) facts.push({ kind: "error", text: `Can raise ${list([...new Set(errors)], 2)}` });
  if (libraries.length > 0) facts.push({ kind: "library", text: `Uses ${list(libraries, MOST_NAMES)}` });
  return facts;
}

export function isAnnotationEdit(edit: Edit): boolean {
  return isWithin(edit, (node) => node.type === "annotation");
}

function bodyFacts(versions: Versions, edits: Edit[]): Fact[] {
  const facts: Fact[] = edits.some(isAnnotationEdit) ? [{ kind: "annotation", text: "Type annotations changed" }] : [];
  const variables = renamedVariables(versions, edits);
  for (const [old, current] of variables) {
    facts.push({ kind: "variable", text: `Variable ${code(old)} is renamed to ${code(current)}` });
  }
  const renames = new Map([...variables, ...renamedParameters(versions)]);
  const parameters = new Set(
    [versions.before, versions.after].flatMap((unit) => parametersOf(unit.syntax)).map(({ node }) => node),
  );
  const rest = edits
    .filter((edit) => !isAnnotationEdit(edit) && !isWithin(edit, (node) => parameters.has(node)))
    .filter(
      ({ before, after }) =>
        !(before?.type === "name" && after?.type === "name" && renames.get(before.value) === after.value),
    );
  return [
    ...facts,
    ...statementFacts(versions, rest.filter(isStatementEdit)),
    ...rest.filter((edit) => !isStatementEdit(edit)).map((edit) => expressionFact(versions, edit)),
  ];
}

/** Local names that were replaced everywhere by one that the function did not have. */
function renamedVariables({ before, after }: Versions, edits: Edit[]): Map<string, string> {
  if (after.form !== "function") return new Map();
  const [olds, news] = [nodesOf(before.syntax), nodesOf(after.syntax)];
  const swaps = edits.flatMap(({ before: a, after: b }) =>
    a?.type === "name" && b?.type === "name" ? [[a.value, b.value] as const] : [],
  );
  return new Map(
    swaps.filter(
      ([old, current]) =>
        olds.some((node) => assignedName(node) === old && node.children[0]?.type === "name" && node.value !== "<<-") &&
        ![...olds.filter((node) => node.value === current), ...news.filter((node) => node.value === old)].length &&
        swaps.every(([a, b]) => (a === old) === (b === current)),
    ),
  );
}

/** Calls and libraries that the unit gained or lost altogether. */
function usageFacts({ before, after }: Versions, told: Fact[]): Fact[] {
  const [olds, news] = [entitiesOf(before), entitiesOf(after)];
  const [oldCalls, newCalls] = [olds, news].map((entities) => [...entities.function, ...entities.class]) as [
    string[],
    string[],
  ];
  const shown = told.flatMap((fact) => (fact.minor ? [] : [fact.text])).join("\n");
  const fact = (kind: "call" | "library", lead: string, names: string[]): Fact[] => {
    const text = `${lead} ${list(
      names.map((name) => code(kind === "call" ? `${name}()` : name)),
      MOST_NAMES,
    )}`;
    if (names.length === 0) return [];
    return [names.every((name) => shown.includes(name)) ? { kind, text, minor: true } : { kind, text }];
  };
  const own = [before, after].map((unit) => (unit.form === "class" ? unit.name : (unit.owner ?? "")));
  return [
    ...fact("call", "Now calls", without(newCalls, [...oldCalls, ...own])),
    ...fact("call", "No longer calls", without(oldCalls, [...newCalls, ...own])),
    ...fact("library", "Now uses", without(news.library, olds.library)),
    ...fact("library", "No longer uses", without(olds.library, news.library)),
  ];
}
