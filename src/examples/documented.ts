import type { Cache } from "../cache/store.js";
import type { Config } from "../config/schema.js";
import type { Snapshot } from "../git/snapshot.js";
import type { Unit } from "../languages/language.js";
import type { Progress } from "../progress.js";
import type { Classifier } from "../sources/classify.js";
import { count } from "../text.js";
import { type Miner, minerOf } from "./candidates/mine.js";
import { type Lab, openBench, withBenches } from "./lab.js";
import { inLabs } from "./labs.js";
import { OUT_OF_TIME, SANDBOX_LIMITS } from "./limits.js";
import type { ExampleSettings } from "./settings.js";
import { type Draft, draftOf, holds } from "./shown/rehearse.js";
import { callsToShow } from "./shown/search.js";
import { type Subject, sideOf, subjectOf } from "./subject.js";

export interface DocExampleOptions {
  /** Functions that are about to get new documentation, the most important first. */
  units: Unit[];
  snapshot: Snapshot;
  classifier: Classifier;
  config: Config;
  settings: ExampleSettings;
  /** Never read: the calls that it keeps may be a model's, and these become code that others run. */
  cache?: Cache;
  progress?: Progress;
}

export interface DocExamples {
  /** By the unit's id, the lines to go under an Examples heading, with no indentation. */
  examples: Map<string, string[]>;
  warnings: string[];
}

interface Work {
  mine: Miner;
  hasTime(): boolean;
  begin(): void;
}

const MOST = { rehearsed: 10, drafts: 2 };

/** One example for each function that has a good one. Each was run in the sandbox exactly as it is written. */
export async function docExamples(options: DocExampleOptions): Promise<DocExamples> {
  const { snapshot, classifier, config, settings, progress } = options;
  const result: DocExamples = { examples: new Map(), warnings: [] };
  const { maxUnits, data } = config.examples;
  const functions = options.units.filter(({ form, chunk }) => form === "function" && chunk.runs);
  if (functions.length === 0) return result;
  if (functions.length > maxUnits) {
    result.warnings.push(`Examples were looked for in the first ${count(maxUnits, "function")} (examples.maxUnits).`);
  }
  const sides = {
    base: undefined,
    head: sideOf(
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
  const work: Work = { mine: minerOf(sides), hasTime: () => Date.now() < deadline, begin: () => report(begun++) };
  // With no tests in the copy, a call that needs their helpers cannot pass.
  await inLabs(
    subjects,
    { sides, settings, data, hidden: classifier.isTest, warnings: result.warnings },
    async (lab) => {
      for (const [{ id }, lines] of await proven(await draftsIn(lab, work), lab)) result.examples.set(id, lines);
    },
  );
  report(subjects.length);
  if (!work.hasTime()) result.warnings.push(OUT_OF_TIME);
  return result;
}

function draftsIn(lab: Lab, { mine, hasTime, begin }: Work): Promise<Map<Subject, Draft[]>> {
  return withBenches(lab, "marks", async ({ after: bench }) => {
    const drafts = new Map<Subject, Draft[]>();
    for (const subject of lab.subjects) {
      if (!hasTime()) break;
      begin();
      const quest = { subject, lab, bench, hasTime };
      const own: Draft[] = [];
      for (const candidate of (await callsToShow(await mine(subject), quest)).slice(0, MOST.rehearsed)) {
        const draft = own.length < MOST.drafts && (await draftOf(candidate, quest));
        if (draft) own.push(draft);
      }
      drafts.set(subject, own);
    }
    return drafts;
  });
}

/** The first draft of each that passes in a fresh interpreter, on the code as it is written and at the true time. */
async function proven(drafts: Map<Subject, Draft[]>, lab: Lab): Promise<Map<Subject, string[]>> {
  const lines = new Map<Subject, string[]>();
  const bench = await openBench(lab, "after", "bare");
  try {
    for (const [subject, own] of drafts) {
      for (const draft of own)
        if (!lines.has(subject) && (await holds(draft, subject, bench))) lines.set(subject, draft.lines);
    }
    return lines;
  } finally {
    await bench.close();
  }
}
