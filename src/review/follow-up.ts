import { credentialsInText, maskedAt } from "../credentials/text.js";
import { explainAll } from "../explain/index.js";
import type { Question } from "../explain/question.js";
import { shotFinder } from "../shots/index.js";
import type { Comparison } from "./comparison.js";
import { changeEntry, referencesTo } from "./entries.js";
import { codeToRun, exampleLayer } from "./evidence.js";
import { gistOf } from "./gist.js";
import type { ReviewOptions } from "./pipeline.js";
import { place } from "./placement.js";
import { grounded, questionOf, surroundingsOf } from "./questions.js";
import type { Change, Report } from "./report.js";

// What a reader may ask for after a review: one layer, of some of the changes.

export type Asking = Pick<Question, "intent" | "asked">;

/** Every change with its facts alone, grouped and ordered as in a review. */
export function factsOnly({ changes }: Comparison, ignored: ReadonlySet<string>): Change[] {
  return place(changes, new Map(), Number.POSITIVE_INFINITY, ignored).map((placed) => changeEntry(placed, null, []));
}

/** The change with the model's answer, or with the reason that it has none. */
export async function askAbout(
  entry: Change,
  { intent, asked }: Asking,
  comparison: Comparison,
  options: ReviewOptions,
): Promise<{ change: Change; warning?: string }> {
  const { changes, baseFiles, classifier } = comparison;
  const { openModel, config } = options;
  const found = changes.find(({ id }) => id === entry.id);
  const without = (warning: string): { change: Change; warning: string } => ({ change: entry, warning });
  if (!found?.after) return without("This request removes the code, so there are only the facts.");
  // Code that the change broke must never be described as if it worked.
  if (entry.facts.some(({ kind }) => kind === "broken")) {
    return without("This request breaks the code, so there are only the facts.");
  }
  if (!openModel) return without("No model is set up, so there are only the facts.");

  const shots = await shotFinder(baseFiles, { ...options, classifier })(found.after, found.before);
  const { change, shots: forEdit } = questionOf(found, shots, options.config.shots);
  const ofEdit = change && found.edits.length > 0 && intent === "what";
  const bare: Question = {
    unit: found.unit,
    shots: ofEdit && !asked ? forEdit : shots,
    intent,
    asked: asked && maskedAt(asked, credentialsInText(asked)),
    change: ofEdit ? { ...change, oneLine: false } : undefined,
  };
  // Only an answer to `explain` stands beside the rule's sentence.
  const question = await grounded(bare, shots, config, surroundingsOf(comparison, config), intent !== "what");
  const { answers, warning } = await explainAll([question], { ...options, openModel });
  const answer = answers.get(question);
  return { change: answer ? { ...entry, ...answer, shots: referencesTo(shots) } : entry, warning };
}

/** A report of these changes alone, with their examples. */
export async function runExamples(entries: Change[], comparison: Comparison, options: ReviewOptions): Promise<Report> {
  const { base, head } = comparison;
  const found = await exampleLayer(options)?.(entries, codeToRun(comparison, entries));
  const { units: changes = entries, tests = [], warnings = [] } = found ?? {};
  const told = { changes, wholes: [], otherFiles: [], skipped: [] };
  return {
    ...told,
    ...gistOf(told),
    version: 1,
    base,
    head,
    workingTree: false,
    prose: options.config.prose,
    stageMaps: [],
    results: null,
    tests,
    docs: null,
    movedFiles: [],
    warnings,
    complete: true,
  };
}
