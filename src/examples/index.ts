import type { Cache } from "../cache/store.js";
import type { Config } from "../config/schema.js";
import type { Snapshot } from "../git/snapshot.js";
import type { Model } from "../models/model.js";
import type { Progress } from "../progress.js";
import { OUT_OF_TIME, SANDBOX_LIMITS } from "../sandbox/limits.js";
import type { SandboxSettings } from "../sandbox/settings.js";
import type { Classifier } from "../sources/classify.js";
import { code, count, list } from "../text.js";
import { inBatches } from "./batches.js";
import { settleBlame } from "./blame.js";
import { blockInputs, stepInputs } from "./candidates/block-inputs.js";
import { minerOf } from "./candidates/mine.js";
import { changedDependencies } from "./dependencies.js";
import { type Examples, examine, type Work } from "./examine.js";
import { lazyModel } from "./model.js";
import type { Batch } from "./runner.js";
import { type Side, type Sides, type Subject, sideOf, subjectOf, type Target } from "./subject.js";
import { loadTraced } from "./traced.js";

export interface ExampleOptions extends Pick<Work, "observe"> {
  /** The most important first. */
  targets: Target[];
  /** How many units changed in all, if more did than the targets. */
  changed?: number;
  /** Absent for code as it stands, which gets no tests either. */
  base?: Snapshot;
  head: Snapshot;
  classifier: Classifier;
  config: Config["examples"];
  settings: SandboxSettings;
  cache: Cache;
  openModel: (() => Promise<Model>) | null;
  progress?: Progress;
}

function isRunnable(subject: Subject): boolean {
  return subject.unit.form === "function"
    ? subject.unit.chunk.runs
    : [...blockInputs(subject), ...stepInputs(subject)].length > 0;
}

async function subjectsOf({ targets, config }: ExampleOptions, head: Side, warnings: string[]): Promise<Subject[]> {
  const subjects: Subject[] = [];
  for (const target of targets) {
    const subject = await subjectOf(target, subjects.length, head);
    if (!isRunnable(subject)) continue;
    if (subjects.length === config.maxUnits) {
      warnings.push(`Examples were run for the first ${count(config.maxUnits, "unit")} (examples.maxUnits).`);
      break;
    }
    subjects.push(subject);
  }
  return subjects;
}

/** Runs calls of each target on both sides. What cannot run costs only its own examples, and gives a warning. */
export async function findExamples(options: ExampleOptions): Promise<Examples> {
  const { targets, base, head, classifier, config, progress } = options;
  const result: Examples = { evidence: new Map(), tests: [], warnings: [] };
  const oldFiles = targets.flatMap(({ before }) => before?.file ?? []);
  const newFiles = targets.map(({ unit }) => unit.file);
  const sides: Sides = {
    base: base && (await sideOf(base, classifier, oldFiles)),
    head: await sideOf(head, classifier, newFiles),
  };
  const subjects = await subjectsOf(options, sides.head, result.warnings);
  if (subjects.length === 0) return result;

  const model = lazyModel(options, result.warnings);
  const deadline = Date.now() + SANDBOX_LIMITS.reviewSeconds * 1000;
  const work: Work = {
    ...options,
    result,
    mine: minerOf(sides),
    model: model.open,
    traced: await loadTraced(options.cache),
    offersTests: base !== undefined && config.tests,
    sharesBlame: (options.changed ?? targets.length) > 1,
    cleared: new Map(),
    hasTime: () => Date.now() < deadline + model.spentMs(),
    begin: () => progress?.({ task: "Running examples", done: begun++, total: subjects.length }),
  };
  let begun = 0;
  try {
    const place = { sides, settings: options.settings, data: config.data, warnings: result.warnings };
    await inBatches(subjects, place, (batch) => examineWith(batch, work, options));
    settleBlame(result.evidence, work.cleared, subjects);
    if (!work.hasTime()) result.warnings.push(OUT_OF_TIME);
    return result;
  } finally {
    progress?.({ task: "Running examples", done: subjects.length, total: subjects.length });
    await model.close();
  }
}

async function examineWith(batch: Batch, work: Work, { base, head }: ExampleOptions): Promise<void> {
  await examine(batch, work);
  const manifests = base ? await changedDependencies(base, head, batch.language) : [];
  const warning = `Dependencies changed in ${list(manifests.map(code), 3)}. Both sides ran in one environment, so the examples do not show that change.`;
  if (manifests.length > 0 && !work.result.warnings.includes(warning)) work.result.warnings.push(warning);
}
