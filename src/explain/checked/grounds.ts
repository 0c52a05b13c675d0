import { outlineOf } from "../../changes/outline.js";
import { treeOf } from "../../program/program.js";
import { NO_PROJECT } from "../../program/project.js";
import type { Question } from "../question.js";
import { isWork, statementsOn } from "./code.js";
import { groundsOfFacts } from "./facts.js";
import { glossesFor, type Surroundings } from "./glosses.js";
import type { Ground } from "./ground.js";

/**
 * All that may be said in answer to a question, in the order in which it is told. `isAlone` where no sentence by rule
 * will stand beside the answer.
 */
export async function groundsFor(question: Question, around: Surroundings, isAlone = false): Promise<Ground[]> {
  const { unit, change, intent, asked } = question;
  const tree = treeOf(unit, around.project);
  const glosses = await glossesFor(question, around);
  // Of code that is not edited, the rule's sentence gives the description and what it does.
  const isDescribed = !change && !isAlone && intent === "what";
  const documented = glosses.map(({ answers, isPurpose, ...gloss }): Ground => {
    // The comment over a block is before the reader's eyes.
    const isSeen = isPurpose && (isDescribed || (unit.form === "statements" && intent === "what"));
    const isNews = asked !== undefined || (answers.includes(intent) && !isSeen);
    return { ...gloss, source: "documentation", isNews, isOffered: isNews };
  });

  const olds = new Set(
    change && statementsOn(change.before, treeOf(change.before, NO_PROJECT)).map(({ text }) => text),
  );
  const tellsPurpose =
    unit.form === "function" && !glosses.some(({ isPurpose }) => isPurpose) && outlineOf(unit, tree).deeds.some(isWork);
  const shown = statementsOn(unit, tree).map(({ answers, ...statement }): Ground => {
    const isWanted = answers === intent && !isDescribed && (!change || tellsPurpose);
    const isNews = asked === undefined ? isWanted : answers !== undefined;
    const asNew = [statement.text, ...statement.ways].map((way) => `now ${way.replace(/^It /, "")}`);
    const isOld = olds.has(statement.text);
    return {
      ...statement,
      ways: change && !isOld ? [...statement.ways, ...asNew] : statement.ways,
      opposites: isOld ? asNew : [],
      source: "code",
      isNews,
      isOffered: isNews,
    };
  });
  const facts = groundsOfFacts(change?.facts ?? [], asked !== undefined);
  return intent === "what" && documented[0]?.isNews && glosses[0]?.isPurpose
    ? [...documented.slice(0, 1), ...shown, ...facts, ...documented.slice(1)]
    : [...shown, ...facts, ...documented];
}
