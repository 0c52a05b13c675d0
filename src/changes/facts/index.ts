import type { Unit } from "../../languages/language.js";
import { nodesOf, parametersOf, type Syntax } from "../../languages/syntax.js";
import { code, count } from "../../text.js";
import { type Edit, isWithin } from "../edits.js";
import type { Match } from "../match.js";
import { type CallFacts, changedCallFacts, isTold } from "./calls/index.js";
import { expressionFacts } from "./expressions.js";
import { type Fact, inOrder } from "./fact.js";
import type { Versions } from "./quote.js";
import { beyondRenames, renamedVariables } from "./renames.js";
import { renamedParameters, signatureFacts } from "./signature.js";
import { isStatementEdit, statementFacts } from "./statements.js";
import { lostSupportFacts, usageFacts } from "./usage.js";
import { additionFacts, removalFacts } from "./whole.js";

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
  const rest = beyondRenames(edits, renames).filter(
    (edit) => !isAnnotationEdit(edit) && !isWithin(edit, (node) => parameters.has(node)),
  );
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
