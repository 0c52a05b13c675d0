import type { Config } from "../config/schema.js";
import type { Snapshot } from "../git/snapshot.js";
import type { Unit } from "../languages/language.js";
import type { Progress } from "../progress.js";
import { OUT_OF_TIME, SANDBOX_LIMITS } from "../sandbox/limits.js";
import type { SandboxSettings } from "../sandbox/settings.js";
import type { Classifier } from "../sources/classify.js";
import { code, count, shorten } from "../text.js";
import { inBatches } from "./batches.js";
import { type Miner, minerOf } from "./candidates/mine.js";
import { adviceOn } from "./needed-data.js";
import { type Batch, openRunner, secretsOf, withRunners } from "./runner.js";
import { type Draft, draftOf, holds } from "./shown/rehearse.js";
import { callsToShow, missingPackage } from "./shown/search.js";
import { type Subject, sideOf, subjectOf } from "./subject.js";

/** There is no cache: the calls that it keeps may be a model's, and these become code that others run. */
export interface DocExampleOptions {
  /** Functions that are about to get new documentation, the most important first. */
  units: Unit[];
  snapshot: Snapshot;
  classifier: Classifier;
  config: Config;
  settings: SandboxSettings;
  progress?: Progress;
}

export interface DocExamples {
  /** By the unit's id, the lines to go under an Examples heading, with no indentation. */
  examples: Map<string, string[]>;
  warnings: string[];
}

interface Shown {
  shown: Map<Unit, Draft | null>;
  warnings: string[];
}

interface Work {
  mine: Miner;
  hasTime(): boolean;
  begin(): void;
  warn(text: string): void;
}

const MOST = { rehearsed: 10, drafts: 2 };

/** One example for each function that has a good one. Each was run in the sandbox exactly as it is written. */
export async function docExamples(options: DocExampleOptions): Promise<DocExamples> {
  const { shown, warnings } = await shownExamples(options);
  return { examples: new Map([...shown].flatMap(([{ id }, draft]) => (draft ? [[id, draft.lines]] : []))), warnings };
}

/** The same, with what they print. A function that was searched to no end has a null. */
export async function shownExamples(options: DocExampleOptions): Promise<Shown> {
  const { snapshot, classifier, config, settings, progress } = options;
  const result: Shown = { shown: new Map(), warnings: [] };
  const { maxUnits, data } = config.examples;
  const functions = options.units.filter(({ form, chunk }) => form === "function" && chunk.runs);
  if (functions.length === 0) return result;
  if (functions.length > maxUnits) {
    result.warnings.push(`Examples were looked for in the first ${count(maxUnits, "function")} (examples.maxUnits).`);
  }
  const sides = {
    base: undefined,
    head: await sideOf(
      snapshot,
      classifier,
      functions.map(({ file }) => file),
    ),
  };
  const subjects: Subject[] = [];
  for (const [index, unit] of functions.slice(0, maxUnits).entries()) {
    subjects.push(await subjectOf({ id: unit.id, unit, before: undefined, edits: [] }, index, sides.head));
  }

  const deadline = Date.now() + SANDBOX_LIMITS.reviewSeconds * 1000;
  const report = (done: number): void => progress?.({ task: "Running examples", done, total: subjects.length });
  let begun = 0;
  const work: Work = {
    mine: minerOf(sides),
    hasTime: () => Date.now() < deadline,
    begin: () => report(begun++),
    warn: (text) => {
      if (!result.warnings.includes(text)) result.warnings.push(text);
    },
  };
  // With no tests in the copy, a call that needs their helpers cannot pass.
  await inBatches(
    subjects,
    { sides, settings, data, hidden: classifier.isTest, warnings: result.warnings },
    async (batch) => {
      for (const [{ unit }, draft] of await proven(await draftsIn(batch, work), batch)) result.shown.set(unit, draft);
    },
  );
  report(subjects.length);
  if (!work.hasTime()) result.warnings.push(OUT_OF_TIME);
  return result;
}

function draftsIn(batch: Batch, { mine, hasTime, begin, warn }: Work): Promise<Map<Subject, Draft[]>> {
  return withRunners(batch, "marks", async ({ after: runner }) => {
    const drafts = new Map<Subject, Draft[]>();
    for (const subject of batch.subjects) {
      if (!hasTime()) break;
      begin();
      const quest = { subject, batch, runner, hasTime, errors: new Set<string>() };
      const own: Draft[] = [];
      for (const candidate of (await callsToShow(await mine(subject), quest)).slice(0, MOST.rehearsed)) {
        const draft = own.length < MOST.drafts && (await draftOf(candidate, quest));
        if (draft) own.push(draft);
      }
      const lacking = own.length === 0 && (await missingPackage(quest));
      // A search that was cut short says nothing of the function.
      if (lacking) warn(`Some functions have no example, since a package is missing: ${code(shorten(lacking, 200))}`);
      else if (own.length > 0 || hasTime()) drafts.set(subject, own);
    }
    const needed = [...batch.after.tree.needed];
    if (needed.length > 0) warn(`Some functions have no example, since they need ${adviceOn(needed)}.`);
    return drafts;
  });
}

/** The first draft of each that passes in a fresh interpreter, on the code as it is written and at the true time. */
async function proven(drafts: Map<Subject, Draft[]>, batch: Batch): Promise<Map<Subject, Draft | null>> {
  const passed = new Map<Subject, Draft | null>();
  const runner = await openRunner(batch, "after", "bare", secretsOf(batch).length > 0);
  try {
    for (const [subject, own] of drafts) {
      passed.set(subject, null);
      for (const draft of own)
        if (!passed.get(subject) && (await holds(draft, subject, runner))) passed.set(subject, draft);
    }
    return passed;
  } finally {
    await runner.close();
  }
}
