import { type Doc, type DocEntry, type DocName, UNCLEAR_END } from "../languages/docs.js";
import type { Unit } from "../languages/language.js";
import { assignedName, childrenOfType, nodesOf, parametersOf, type Syntax } from "../languages/syntax.js";
import { isSameKind, parameterNames } from "./renames.js";

// Whether the words of an entry that names no parameter are surely of no more use.

/** `...`, `*args` or `**kwargs`. */
const VARIADIC = /^(\.\.\.|\*+\w+)$/;
/** Another part of the documentation, on the wrong line or with the wrong indentation. */
const OTHER_PART =
  /\s(@(param|returns?|export|examples?|details|seealso)\b|:(param \w+|returns?|rtype|raises?( \w+)?):)|\n[ \t]*(Returns?|Yields|Raises)\b/;

/** As a name, a string or a keyword. */
export function isInBody(name: string, { syntax }: Unit): boolean {
  return syntax.children.slice(-1).some((body) => nodesOf(body).some(({ value }) => value === name));
}

/** People list a parameter's keys, a result, or a returned function's parameters among their own. */
function isKeyOrLocal(name: string, { syntax }: Unit): boolean {
  return nodesOf(syntax).some(
    (node) =>
      assignedName(node) === name ||
      (node.type === "member" ? node.children.at(-1)?.value === name : node.type !== "name" && node.value === name),
  );
}

function variadicsOf({ syntax }: Unit): string[] {
  return parametersOf(syntax).flatMap(({ name }) => (VARIADIC.test(name) ? name : []));
}

/** Callers may go on giving the parameter that a change dropped: `g(x, n=n)` became `g(x, **kwargs)`. */
export function isPassedOn(name: string, before: Unit, unit: Unit): boolean {
  const variadics = variadicsOf(unit);
  if (variadics.length === 0) return false;
  if (variadics.length > variadicsOf(before).length || !isInBody(name, before)) return true;
  const calleesGiven = ({ syntax }: Unit, isWanted: (argument: Syntax) => boolean): (string | undefined)[] =>
    nodesOf(syntax).flatMap((node) =>
      node.type === "call" && childrenOfType(node, "argument").some(isWanted) ? [node.children[0]?.shape] : [],
    );
  const open = calleesGiven(unit, ({ value, children }) => value === "**" || children[0]?.value === "...");
  return calleesGiven(before, ({ value }) => value === name).some((callee) => open.includes(callee));
}

/** The parameters with no entry that the old one's words may be about, under a new or a misspelt name. */
export function heirsOf(old: string, lacking: string[], before: Unit | undefined, unit: Unit): string[] {
  const then = parameterNames(before);
  // A change's new parameters can only succeed those that the same change dropped.
  const isCoeval = (name: string): boolean => !before || then.includes(old) !== then.includes(name);
  return lacking.filter((name) => isCoeval(name) && isSameKind(old, name, before, unit));
}

/** Why the entry has to be left to a person, if it has. */
export function obstacleToRemoval(
  { entry, old: { name } }: { entry: DocEntry; old: DocName },
  doc: Doc,
  before: Unit | undefined,
  unit: Unit,
): string | undefined {
  const openers = [...entry.text.matchAll(/\n[ \t]*([\p{L}\d_.]+) ?[:(]/gu)].map(([, word = ""]) => word);
  const holdsMore = OTHER_PART.test(entry.text) || openers.some((word) => doc.takes(word) === "yes");
  if (entry.names.length === 1 && holdsMore) return UNCLEAR_END;
  const above = doc.entries[doc.entries.indexOf(entry) - 1];
  const isShared = above?.description === "" && above.names.some((one) => doc.takes(one.name) === "yes");
  if (isShared && entry.description && entry.names.length === 1) return "its words may be about the entry above it too";
  const passedOn = "callers may still pass it on through the other arguments";
  if (before && parameterNames(before).includes(name)) return isPassedOn(name, before, unit) ? passedOn : undefined;
  if (variadicsOf(unit).some((one) => /^(\.|\*\*)/.test(one))) return passedOn;
  return isKeyOrLocal(name, unit) ? "the code still uses that name" : undefined;
}
