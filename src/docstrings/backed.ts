import { quote } from "../changes/facts/quote.js";
import { outlineOf } from "../changes/outline.js";
import { judge } from "../explain/checked/claims.js";
import { isWork, statementsOn } from "../explain/checked/code.js";
import type { Ground } from "../explain/checked/ground.js";
import { normalForm } from "../explain/checked/normal.js";
import type { Ask } from "../languages/docs.js";
import type { Unit } from "../languages/language.js";
import { treeOf } from "../program/program.js";
import { NO_PROJECT } from "../program/project.js";
import type { Node } from "../program/tree.js";
import { allOfKind } from "../program/walk.js";
import { code } from "../text.js";
import { deedsClause } from "../wording/deeds.js";
import type { Lent } from "./lent.js";
import { plainSentence } from "./sentence.js";

// Under `prose: checked`, what may be written into a file.

function claimOf(text: string, ask: Ask): string {
  const words = text.replace(/^\p{Lu}(?=\p{Ll}*\b)/u, (letter) => letter.toLowerCase());
  if (ask.about === "raises") return `It raises ${code(ask.name)} ${words}`;
  return ask.about === "summary" ? text : `It ${ask.about} ${words}`;
}

/** Whether the code shows all that the words say, or a function that uses the parameter alike has the same entry. */
export function isBacked(text: string, unit: Unit, ask: Ask, lent: Lent[]): boolean {
  if (ask.about === "parameter") return lent.some((entry) => normalForm(entry.text, "") === normalForm(text, ""));
  const grounds = statementsOn(unit, treeOf(unit, NO_PROJECT)).map(
    (statement): Ground => ({ ...statement, source: "code", isNews: true, isOffered: false }),
  );
  const claims = judge(claimOf(text, ask), grounds, { unit, shots: [], intent: "what" });
  return claims.length > 0 && claims.every(({ verdict }) => verdict === "backed");
}

/** What a function does, where that is more than the name of the variable that it returns. */
function summaryOf(unit: Unit, tree: Node): string {
  const { deeds } = outlineOf(unit, tree);
  const isOneExpression = tree.kind === "function" && tree.body.statements.length === 1 && deeds.length === 1;
  return deeds.some(isWork) || isOneExpression ? deedsClause(deeds) : "";
}

/** The condition of the one place that raises an error, if that is the first way out of the function. */
function causeOf(unit: Unit, tree: Node, error: string): string {
  const lead = `It raises ${code(error)} when `;
  const [check] = statementsOn(unit, tree).filter(({ text }) => text.startsWith(lead) && !text.includes("; "));
  const isOnly = allOfKind(tree, "exit").filter((exit) => quote(unit, exit).includes(error)).length === 1;
  return check && isOnly ? `If ${check.text.slice(lead.length)}` : "";
}

/** For a summary or an error, where the model's words had no backing. */
export function byRule(unit: Unit, ask: Ask): string | undefined {
  const tree = treeOf(unit, NO_PROJECT);
  const words =
    ask.about === "summary" ? summaryOf(unit, tree) : ask.about === "raises" ? causeOf(unit, tree, ask.name) : "";
  return words && !words.includes("…") ? plainSentence(words, unit) : undefined;
}
