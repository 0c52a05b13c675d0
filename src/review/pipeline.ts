import { changesBetween, type UnitChange } from "../changes/index.js";
import type { Config } from "../config/schema.js";
import type { ExampleOptions } from "../examples/index.js";
import type { ExampleSettings } from "../examples/settings.js";
import { explainAll } from "../explain/index.js";
import type { Question } from "../explain/question.js";
import { mergeBase, resolveCommit } from "../git/commits.js";
import { commitSnapshot } from "../git/snapshot.js";
import { workingTreeSnapshot } from "../git/working-tree.js";
import type { Model } from "../models/model.js";
import { shotFinder } from "../shots/index.js";
import type { RankedShot } from "../shots/select.js";
import { classifierFor } from "../sources/classify.js";
import { count } from "../text.js";
import { changeEntry, referencesTo } from "./entries.js";
import { exampleLayer } from "./evidence.js";
import { place, withoutEmptyComment } from "./placement.js";
import type { Change, Outcome, Placement, Report } from "./report.js";
import { stageChanges } from "./stage-maps.js";
import type { StageOptions } from "./stages.js";

export interface ReviewOptions extends StageOptions, Pick<ExampleOptions, "observe"> {
  repo: string;
  base: string;
  /** Null for the working tree. */
  head: string | null;
  config: Config;
  /** Null for no model. It is opened only if there is something to ask it. */
  openModel: (() => Promise<Model>) | null;
  /** Without it, no repository code runs. */
  examples?: ExampleSettings;
  /** The code comes from a fork, so it runs only if the operator allows that. */
  fromFork?: boolean;
  /** What the model has already said of this very change, which is then not asked again. */
  settled?: (change: Change) => Outcome | undefined;
}

/** Yields a fuller report after each layer: the facts, the explanations, the examples. */
export async function* review(options: ReviewOptions): AsyncGenerator<Report> {
  const { repo, config, cache, openModel, progress } = options;
  const head = options.head ?? (await resolveCommit(repo, "HEAD"));
  const base = await mergeBase(repo, options.base, head);
  const [baseFiles, headFiles] = await Promise.all([
    commitSnapshot(repo, base),
    options.head ? commitSnapshot(repo, head) : workingTreeSnapshot(repo),
  ]);
  const classifier = await classifierFor(baseFiles, config);
  const { changes, skipped, warnings } = await changesBetween(baseFiles, headFiles, classifier);

  const staging = await stageChanges(changes, options);
  warnings.push(...staging.warnings);

  const findShots = shotFinder(baseFiles, { config, classifier, cache, progress });
  const entries: Change[] = [];
  const questions = new Map<Change, Question>();
  let explainable = 0;
  for (const placed of place(changes, staging.stages, config.maxComments)) {
    const { after, before } = placed.change;
    const shots = after && isTold(placed) ? await findShots(after, before) : [];
    const entry = changeEntry(placed, staging.stages.get(placed.change.unit) ?? null, shots);
    const settled = placed.explainable ? options.settled?.(entry) : undefined;
    entries.push(settled ? { ...entry, explanation: settled.explanation, withheld: settled.withheld } : entry);
    if (placed.explainable && ++explainable <= config.maxExplanations && !settled)
      questions.set(entry, questionOf(placed.change, shots));
  }
  if (openModel && explainable > config.maxExplanations) {
    warnings.push(
      `The model is asked about the ${config.maxExplanations} most important of ${count(explainable, "change")} (maxExplanations).`,
    );
  }

  const report: Report = {
    version: 1,
    base,
    head,
    workingTree: !options.head,
    changes: entries,
    stageMaps: staging.maps,
    tests: [],
    skipped,
    warnings,
    complete: true,
  };
  const reportWith = (fields: Partial<Report>): Report => ({
    ...report,
    ...fields,
    warnings: [...warnings],
    changes: (fields.changes ?? entries).map(withoutEmptyComment),
  });
  const evidence = exampleLayer(options);
  const asks = openModel && questions.size > 0;
  if (asks || evidence) yield reportWith({ complete: false });

  let explained = entries;
  if (asks) {
    const { answers, warning } = await explainAll([...questions.values()], { openModel, cache, progress });
    explained = entries.map((entry) => {
      const question = questions.get(entry);
      const answer = question && answers.get(question);
      return answer ? { ...entry, ...answer, shots: referencesTo(answer.shots) } : entry;
    });
    if (warning) warnings.push(warning);
    yield reportWith({ changes: explained, complete: !evidence });
  }
  if (!evidence) return asks ? undefined : yield reportWith({});

  const byId = new Map(changes.map((change) => [change.id, change]));
  const targets = entries.flatMap((entry) => {
    const change = isTold(entry) ? byId.get(entry.id) : undefined;
    return change?.after && (change.status === "added" || change.edits.length > 0) ? [change] : [];
  });
  // Changed behaviour comes before new code, under the cap.
  targets.sort((a, b) => Number(!a.before) - Number(!b.before));
  const found = await evidence(explained, { targets, base: baseFiles, head: headFiles, classifier });
  warnings.push(...found.warnings);
  yield reportWith({ changes: found.units, tests: found.tests });
}

function isTold({ placement }: { placement: Placement }): boolean {
  return /^(inline|summary|grouped)$/.test(placement);
}

function questionOf({ unit, before, facts, changedLines }: UnitChange, shots: RankedShot[]): Question {
  const oneLine = changedLines.base.length <= 1 && changedLines.head.length <= 1;
  return { unit, shots, intent: "what", change: before && { before, facts, oneLine } };
}

/** The complete report, for callers that have no use for the facts ahead of it. */
export async function completeReview(options: ReviewOptions): Promise<Report> {
  for await (const report of review(options)) if (report.complete) return report;
  throw new Error("The review ended without a complete report.");
}
