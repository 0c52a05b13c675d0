import { additionOf, type Explanation, type Outcome, UNBACKED } from "../explain/outcome.js";
import { type ExplainedUnit, nameOf } from "../review/report.js";
import { groupBy } from "../sets.js";
import { code, list } from "../text.js";

// Whose words a reader has before them, and how far they were checked.

const MOST_NAMES = 6;

/** Those that have something to show beside the rule's sentence. */
export function shownOf(outcomes: Outcome[]): Explanation[] {
  return outcomes.flatMap((outcome) => (additionOf(outcome) && outcome.explanation) || []);
}

/** `subject` is what the words look like where they stand, such as "The text in italics". */
export function creditOf(subject: string, explanations: Explanation[]): string {
  const credits = [...groupBy(explanations, ({ checked }) => checked)].map(([isChecked, own]) => {
    const models = list([...new Set(own.map(({ model }) => code(model)))]);
    return isChecked
      ? `${subject} is from ${models}, and is backed by the code or its documentation.`
      : `${subject} is the model's own words, written by ${models}, and can be wrong.`;
  });
  return credits.join(" ");
}

/** One line for all the units of which a model said nothing that could be shown. */
export function unbackedOf(units: ExplainedUnit[]): string[] {
  const names = units.filter(({ withheld }) => withheld === UNBACKED).map((unit) => code(nameOf(unit)));
  return names.length > 0 ? [`No explanation of ${list(names, MOST_NAMES)}: ${UNBACKED}`] : [];
}
