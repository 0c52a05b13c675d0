import type { Cache } from "../cache/store.js";
import type { UnitChange } from "../changes/index.js";
import type { Config } from "../config/schema.js";
import { historyOf } from "../docstrings/check.js";
import { projectOf } from "../docstrings/project.js";
import type { Surroundings } from "../explain/checked/glosses.js";
import { groundsFor } from "../explain/checked/grounds.js";
import { explainAll } from "../explain/index.js";
import type { Question } from "../explain/question.js";
import type { Snapshot } from "../git/snapshot.js";
import type { Model } from "../models/model.js";
import { openProject } from "../program/open.js";
import type { Progress } from "../progress.js";
import type { RankedShot } from "../shots/select.js";
import type { Classifier } from "../sources/classify.js";
import type { Comparison } from "./comparison.js";
import type { Outcome } from "./report.js";

const SENDING_MS = 20;

/** A diff is long, so an edit is shown fewer shots than new code. */
export function questionOf(
  { unit, before, facts, changedLines }: UnitChange,
  ranked: RankedShot[],
  { forEdits }: Config["shots"],
): Question {
  const shots = before ? ranked.slice(Math.max(0, ranked.length - forEdits)) : ranked;
  const oneLine = changedLines.base.length <= 1 && changedLines.head.length <= 1;
  return { unit, shots, intent: "what", change: before && { before, facts, oneLine } };
}

export function surroundingsOf({ project, headFiles, classifier, changes }: Comparison, config: Config): Surroundings {
  const history = historyOf(changes);
  return {
    project: project.anew(),
    docs: projectOf(headFiles, classifier, config),
    formerly: ({ id }) => history.get(id),
  };
}

/** Under `prose: checked`, the question with its grounds. All the `shots` may lend their words, shown or not. */
export async function grounded(
  question: Question,
  shots: RankedShot[],
  { prose }: Config,
  around: Surroundings,
  isAlone = false,
): Promise<Question> {
  if (prose === "free") return question;
  return { ...question, grounds: await groundsFor({ ...question, shots }, around, isAlone) };
}

/** The same, for questions about code as it stands. It gives each its grounds in place. */
export async function groundStanding(
  questions: Question[],
  snapshot: Snapshot,
  classifier: Classifier,
  config: Config,
  isAlone = false,
): Promise<void> {
  if (config.prose === "free") return;
  const project = await openProject(snapshot, classifier, [...new Set(questions.map(({ unit }) => unit.file))]);
  const around = { project, docs: projectOf(snapshot, classifier, config), formerly: () => undefined };
  for (const question of questions) question.grounds = await groundsFor(question, around, isAlone);
}

/** Starts some work of our own once the model has its first question, so that the two run side by side. */
function busyBeside(model: Model, meanwhile: () => Promise<unknown>): Model {
  return {
    name: model.name,
    digest: model.digest,
    contextTokens: model.contextTokens,
    countTokens: (text) => model.countTokens(text),
    close: () => model.close(),
    answer(...question) {
      // The delay lets the request go out. Whoever wants the work's result is told of its failure.
      setTimeout(() => meanwhile().catch(() => {}), SENDING_MS);
      return model.answer(...question);
    },
  };
}

/** What the model says of each of some changes. */
export async function explainChanges<Key>(
  open: Map<Key, [UnitChange, RankedShot[]]>,
  comparison: Comparison,
  options: {
    config: Config;
    openModel: () => Promise<Model>;
    cache: Cache;
    progress?: Progress;
    meanwhile(): Promise<unknown>;
  },
): Promise<{ outcomes: Map<Key, Outcome>; warning?: string }> {
  const { config } = options;
  const around = surroundingsOf(comparison, config);
  const questions = new Map<Key, Question>();
  for (const [key, [change, shots]] of open) {
    const question = await grounded(questionOf(change, shots, config.shots), shots, config, around);
    // With no ground to offer, an answer on a block could only repeat the rule's sentence.
    const isFutile = change.unit.form !== "function" && question.grounds?.every(({ isOffered }) => !isOffered);
    if (!isFutile) questions.set(key, question);
  }
  const openModel = async (): Promise<Model> => busyBeside(await options.openModel(), options.meanwhile);
  const { answers, warning } =
    questions.size > 0 ? await explainAll([...questions.values()], { ...options, openModel }) : {};
  const outcomes = [...questions].flatMap(([key, question]) => {
    const answer = answers?.get(question);
    return answer ? [[key, { explanation: answer.explanation, withheld: answer.withheld }] as const] : [];
  });
  return { outcomes: new Map(outcomes), warning };
}
