import { idsOf, isCode, type UnitChange } from "../changes/index.js";
import type { Words } from "../docstrings/report.js";
import type { ExampleOptions } from "../examples/index.js";
import { proseOf } from "../explain/outcome.js";
import type { Model } from "../models/model.js";
import { resultsOf } from "../results/rank.js";
import type { SandboxSettings } from "../sandbox/settings.js";
import { type ShotOptions, shotFinder } from "../shots/index.js";
import type { RankedShot } from "../shots/select.js";
import { count } from "../text.js";
import { compare } from "./comparison.js";
import { documentationLayer } from "./documentation.js";
import { changeEntry } from "./entries.js";
import { codeToRun, exampleLayer } from "./evidence.js";
import { gistOf } from "./gist.js";
import { isTold, place, withoutEmptyComments } from "./placement.js";
import type { Change, Outcome, Report } from "./report.js";
import { analysisLayer, committedLayer, gistWithResults, withResults } from "./results.js";
import { wholeEntries } from "./sentences.js";
import { stageChanges } from "./stage-maps.js";
import type { StageOptions } from "./stages.js";

export interface ReviewOptions extends StageOptions, ShotOptions, Pick<ExampleOptions, "observe"> {
  repo: string;
  base: string;
  /** Null for the working tree. */
  head: string | null;
  /** Null for no model. It is opened only if there is something to ask it. */
  openModel: (() => Promise<Model>) | null;
  /** Writes example calls in its place. */
  openExampleModel?: (() => Promise<Model>) | null;
  /** Without it, no repository code runs. */
  examples?: SandboxSettings;
  /** The code comes from a fork, so it runs only if the operator allows that. */
  fromFork?: boolean;
  /** What the model has already said of this very change, which is then not asked again. */
  settled?: (change: Change) => Outcome | undefined;
  /** What it has already written for the documentation. */
  words?: Words;
  /** Is given what the rules say, before a model is opened to explain it. */
  onFacts?: (report: Report) => void;
  /** The ids of changes that get no comment, explanation or example. */
  ignored?: ReadonlySet<string>;
}

/** Further down the ranking, shots would cost much and be shown to nobody. */
const MOST_WITH_SHOTS = 200;

/** Yields a fuller report after each layer: the facts, the explanations, then examples, results and documentation. */
export async function* review(options: ReviewOptions): AsyncGenerator<Report> {
  const { config, cache, openModel, progress } = options;
  const comparison = await compare(options);
  const { base, head, baseFiles, classifier, changes, movedFiles, otherFiles, skipped, warnings } = comparison;

  const heeded = changes.filter((change) => !idsOf(change).some((id) => options.ignored?.has(id)));
  const staging = await stageChanges(heeded, options);
  warnings.push(...staging.warnings);

  const findShots = shotFinder(baseFiles, { ...options, classifier }, warnings);
  const entries: Change[] = [];
  const open = new Map<Change, [UnitChange, RankedShot[]]>();
  let explainable = 0;
  for (const placed of place(changes, staging.stages, config.maxComments, options.ignored)) {
    const { after, before } = placed.change;
    const isAsked = placed.explainable && ++explainable <= config.maxExplanations;
    const wantsShots = isAsked || (isTold(placed) && entries.length < MOST_WITH_SHOTS);
    const shots = after && wantsShots && isCode(placed.change) ? await findShots(after, before) : [];
    const entry = changeEntry(placed, staging.stages.get(placed.change.unit) ?? null, shots);
    const earlier = placed.explainable ? options.settled?.(entry) : undefined;
    const settled = earlier && proseOf(earlier) === config.prose ? earlier : undefined;
    entries.push(settled ? { ...entry, explanation: settled.explanation, withheld: settled.withheld } : entry);
    if (isAsked && !settled) open.set(entry, [placed.change, shots]);
  }
  if (openModel && explainable > config.maxExplanations) {
    warnings.push(
      `The model is asked about the ${config.maxExplanations} most important of ${count(explainable, "change")} (maxExplanations).`,
    );
  }

  const committed = await committedLayer(comparison, options);
  const report: Omit<Report, "gist" | "inGist"> = {
    version: 1,
    base,
    head,
    workingTree: !options.head,
    prose: config.prose,
    changes: entries,
    wholes: wholeEntries(comparison.wholes, entries),
    stageMaps: staging.maps,
    results: resultsOf(committed, undefined),
    tests: [],
    docs: null,
    movedFiles,
    otherFiles,
    skipped,
    warnings,
    complete: true,
  };
  function reportWith(fields: Partial<Report>): Report {
    const fuller = {
      ...report,
      ...fields,
      warnings: [...warnings],
      changes: withResults(withoutEmptyComments(fields.changes ?? entries), fields.results ?? null),
    };
    return { ...fuller, ...gistWithResults({ ...fuller, ...gistOf(fuller) }) };
  }
  const evidence = exampleLayer(options);
  const analyse = analysisLayer(options);
  const docsLayer = documentationLayer(comparison, heeded, options);
  const asks = openModel && open.size > 0;
  if (asks || evidence || analyse) yield reportWith({ complete: false });

  let explained = entries;
  if (asks) {
    options.onFacts?.(reportWith({ complete: false }));
    const { explainChanges } = await import("./questions.js");
    // The documentation is checked while the model works.
    const asking = { config, openModel, cache, progress, meanwhile: docsLayer.byRule };
    const { outcomes, warning } = await explainChanges(open, comparison, asking);
    explained = entries.map((entry) => ({ ...entry, ...outcomes.get(entry) }));
    if (warning) warnings.push(warning);
    if (evidence || analyse) yield reportWith({ changes: explained, complete: false });
  }

  const found = await evidence?.(explained, codeToRun(comparison, entries.filter(isTold)));
  warnings.push(...(found?.warnings ?? []));
  const results = resultsOf(committed, await analyse?.(comparison, warnings));
  let docs = await docsLayer.byRule();
  if (docsLayer.wantsModel(docs)) {
    if (!asks && !evidence && !analyse) yield reportWith({ complete: false });
    docs = await docsLayer.withModel();
  }
  yield reportWith({ changes: found?.units ?? explained, tests: found?.tests ?? [], results, docs });
}

/** The complete report. `onPartial` is given each one ahead of it. */
export async function completeReview(
  options: ReviewOptions,
  onPartial?: (report: Report) => Promise<void>,
): Promise<Report> {
  for await (const report of review(options)) {
    if (report.complete) return report;
    await onPartial?.(report);
  }
  throw new Error("The review ended without a complete report.");
}
