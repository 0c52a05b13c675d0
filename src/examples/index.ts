import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Cache } from "../cache/store.js";
import { projectOf } from "../changes/downstream/project.js";
import type { Config } from "../config/schema.js";
import type { Snapshot } from "../git/snapshot.js";
import type { Language, ParsedFile } from "../languages/language.js";
import type { Model } from "../models/model.js";
import type { Progress } from "../progress.js";
import { groupBy } from "../sets.js";
import type { Classifier } from "../sources/classify.js";
import { code, count, list } from "../text.js";
import { blockInputs, stepInputs } from "./candidates/block-inputs.js";
import { minerOf } from "./candidates/mine.js";
import { changedDependencies } from "./dependencies.js";
import { type Examples, examine, type Work } from "./examine.js";
import type { Lab } from "./lab.js";
import { CannotRun, SANDBOX_LIMITS } from "./limits.js";
import { lazyModel } from "./model.js";
import { launcherFor } from "./sandbox/index.js";
import { interpreterFor } from "./sandbox/interpreter.js";
import { copyTree } from "./sandbox/tree.js";
import type { ExampleSettings } from "./settings.js";
import { type Side, type Sides, type Subject, subjectOf, type Target } from "./subject.js";

export interface ExampleOptions extends Pick<Work, "observe"> {
  /** The most important first. */
  targets: Target[];
  /** Absent for code as it stands, which gets no tests either. */
  base?: Snapshot;
  head: Snapshot;
  classifier: Classifier;
  config: Config["examples"];
  settings: ExampleSettings;
  cache: Cache;
  openModel: (() => Promise<Model>) | null;
  progress?: Progress;
}

function sideOf(snapshot: Snapshot, classifier: Classifier, parsed: ParsedFile[]): Side {
  return {
    snapshot,
    project: projectOf(snapshot, classifier, [...new Set(parsed)]),
    paths: new Set(snapshot.entries.keys()),
  };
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
  const sides: Sides = { base: base && sideOf(base, classifier, oldFiles), head: sideOf(head, classifier, newFiles) };
  const subjects = await subjectsOf(options, sides.head, result.warnings);
  if (subjects.length === 0) return result;

  const folder = await mkdtemp(join(tmpdir(), "codegloss-examples-"));
  const model = lazyModel(options, result.warnings);
  const deadline = Date.now() + SANDBOX_LIMITS.reviewSeconds * 1000;
  const work: Work = {
    ...options,
    result,
    mine: minerOf(sides),
    model: model.open,
    offersTests: base !== undefined && config.tests,
    hasTime: () => Date.now() < deadline + model.spentMs(),
    begin: () => progress?.({ task: "Running examples", done: begun++, total: subjects.length }),
  };
  let begun = 0;
  try {
    await orWarning("No examples", result, () => examineAll(subjects, sides, folder, options, work));
    if (!work.hasTime()) {
      result.warnings.push(
        `The search for examples stopped at its limit of ${SANDBOX_LIMITS.reviewSeconds / 60} minutes.`,
      );
    }
    return result;
  } finally {
    progress?.({ task: "Running examples", done: subjects.length, total: subjects.length });
    await model.close();
    await rm(folder, { recursive: true, force: true });
  }
}

async function orWarning(what: string, { warnings }: Examples, attempt: () => Promise<void>): Promise<void> {
  await attempt().catch((error: unknown) => {
    if (!(error instanceof CannotRun)) throw error;
    warnings.push(`${what}: ${error.message}`);
  });
}

async function examineAll(
  subjects: Subject[],
  sides: Sides,
  folder: string,
  options: ExampleOptions,
  work: Work,
): Promise<void> {
  const { base, head, settings, config } = options;
  const launcher = await launcherFor(settings);
  const byLanguage = groupBy(subjects, ({ unit }) => unit.file.language);
  const copied = async (side: Side, name: string): Promise<Lab["after"]> => ({
    ...side,
    tree: await copyTree(side.snapshot, join(folder, name), [...byLanguage.keys()], config.data),
  });
  const after = await copied(sides.head, "head");
  const before =
    sides.base && subjects.some((subject) => subject.before) ? await copied(sides.base, "base") : undefined;

  async function examineIn(language: Language, own: Subject[]): Promise<void> {
    const interpreter = await interpreterFor(language, settings, base ? [base, head] : [head]);
    for (const group of groupBy(own, ({ home }) => home.key).values()) {
      const paths = list([...new Set(group.map(({ unit }) => code(unit.file.path)))], 3);
      const lab: Lab = { language, subjects: group, launcher, interpreter, before, after, sources: [] };
      await orWarning(`No examples for ${paths}`, work.result, () => examine(lab, work));
    }
    const manifests = base ? await changedDependencies(base, head, language) : [];
    if (manifests.length === 0) return;
    work.result.warnings.push(
      `Dependencies changed in ${list(manifests.map(code), 3)}. Both sides ran in one environment, so the examples do not show that change.`,
    );
  }
  for (const [language, own] of byLanguage) {
    await orWarning(`No ${language.title} examples`, work.result, () => examineIn(language, own));
  }
}
