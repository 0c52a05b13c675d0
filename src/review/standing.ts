import { isAnalysis } from "../changes/titles.js";
import { UsageError } from "../errors.js";
import { explainAll } from "../explain/index.js";
import type { Intent, Question } from "../explain/question.js";
import type { Entry, Snapshot } from "../git/snapshot.js";
import { onlyDeclares } from "../languages/blocks.js";
import type { Unit } from "../languages/language.js";
import type { Model } from "../models/model.js";
import { treeOf } from "../program/program.js";
import { NO_PROJECT } from "../program/project.js";
import type { SandboxSettings } from "../sandbox/settings.js";
import { type ShotOptions, shotFinder } from "../shots/index.js";
import { type Classifier, classifierFor } from "../sources/classify.js";
import { readNamedSources, readSources, unparsedIn, withCode } from "../sources/read.js";
import type { Stage } from "../stages/stage.js";
import { count, list } from "../text.js";
import { referencesTo, unitEntry } from "./entries.js";
import { exampleLayer } from "./evidence.js";
import { groundStanding } from "./questions.js";
import type { ExplainedUnit, ExplainReport } from "./report.js";
import { descriptionOf } from "./sentences.js";
import { type StageOptions, stageUnits } from "./stages.js";

/** A file or folder from the snapshot's root, and perhaps one unit in it. */
export interface Target {
  path: string;
  name?: string;
}

export interface StandingOptions extends StageOptions, ShotOptions {
  snapshot: Snapshot;
  targets: Target[];
  intent: Intent;
  /** Is given what the rules say, before a model is opened. */
  onFacts?: (report: ExplainReport) => void;
  /** No sentence by rule will stand beside an answer. */
  isAlone?: boolean;
  openModel: (() => Promise<Model>) | null;
  /** Writes example calls in its place. */
  openExampleModel?: (() => Promise<Model>) | null;
  /** Without it, no repository code runs. */
  examples?: SandboxSettings;
}

/** Explains code as it stands. */
export async function explainStanding(options: StandingOptions): Promise<ExplainReport> {
  const { snapshot, config } = options;
  const classifier = await classifierFor(snapshot, config);
  const report: ExplainReport = { version: 1, units: [], skipped: [], warnings: [] };
  const units = new Map<string, Unit>();
  for (const target of options.targets) {
    for (const unit of await unitsAt(target, snapshot, classifier, report)) units.set(unit.id, unit);
  }

  const scripts = [...units.values()].filter((unit) => unit.form === "statements").map((unit) => unit.file);
  const { stages, warnings } = await stageUnits([...units.values()], new Set(scripts), options);
  report.warnings.push(...warnings);

  const explained = await explainUnits([...units.values()], classifier, options, stages, (entries) =>
    options.onFacts?.({ ...structuredClone(report), units: entries }),
  );
  report.units = explained.entries;
  report.warnings.push(...explained.warnings);

  const targets = [...units.values()].map((unit) => ({ id: unit.id, unit, before: undefined, edits: [] }));
  const found = await exampleLayer(options)?.(report.units, { targets, head: snapshot, classifier });
  return found ? { ...report, units: found.units, warnings: [...report.warnings, ...found.warnings] } : report;
}

/** An entry for each unit, in order, with its shots and what the model says of it. */
export async function explainUnits(
  units: Unit[],
  classifier: Classifier,
  options: Omit<StandingOptions, "targets">,
  stages?: Map<Unit, Stage>,
  beforeModel?: (entries: ExplainedUnit[]) => void,
): Promise<{ entries: ExplainedUnit[]; warnings: string[] }> {
  const { snapshot, config, cache, openModel, progress, intent } = options;
  const warnings: string[] = [];
  const findShots = shotFinder(snapshot, { ...options, classifier }, warnings);
  const questions: Question[] = [];
  for (const unit of units) questions.push({ unit, shots: await findShots(unit, unit), intent });
  const explainable = questions.filter(({ unit }) => !onlyDeclares(unit));
  const asked = explainable.slice(0, config.maxExplanations);
  const byRule = questions.map(({ unit, shots }) => ({
    ...unitEntry(unit, stages?.get(unit) ?? null, shots),
    sentence: descriptionOf(unit),
    isAnalysis: isAnalysis(unit, treeOf(unit, NO_PROJECT), NO_PROJECT),
  }));
  if (openModel && asked.length > 0) {
    beforeModel?.(byRule);
    await groundStanding(asked, snapshot, classifier, config, options.isAlone);
  }
  const { answers, warning } =
    openModel && asked.length > 0 ? await explainAll(asked, { openModel, cache, progress }) : {};
  if (warning) warnings.push(warning);
  if (openModel && asked.length < explainable.length) {
    warnings.push(
      `The model is asked about the first ${asked.length} of ${count(explainable.length, "unit")} (maxExplanations).`,
    );
  }
  const entries = byRule.map((entry, at) => {
    const answer = answers?.get(questions[at] as Question);
    return { ...entry, ...(answer && { ...answer, shots: referencesTo(answer.shots) }) };
  });
  return { entries, warnings };
}

async function unitsAt(
  { path, name }: Target,
  snapshot: Snapshot,
  classifier: Classifier,
  report: ExplainReport,
): Promise<Unit[]> {
  const file = snapshot.entries.get(path);
  const isUnder = (entry: Entry): boolean => path === "" || entry.path.startsWith(`${path}/`);
  const entries = file ? [file] : await withCode(snapshot, [...snapshot.entries.values()].filter(isUnder));
  if (entries.length === 0) throw new UsageError(`There is no R or Python at ${path || "."}, or git ignores it.`);
  const wanted = entries.filter((entry) => {
    const reason = file ? undefined : classifier.silenced(entry.path);
    if (reason) report.skipped.push({ path: entry.path, reason });
    return !reason;
  });

  const units: Unit[][] = [];
  for await (const reading of (file ? readNamedSources : readSources)(snapshot, wanted)) {
    if ("skipped" in reading) report.skipped.push(reading.skipped);
    else {
      units.push(reading.files.flatMap((parsed) => parsed.units).sort((a, b) => a.startLine - b.startLine));
      report.skipped.push(...unparsedIn(reading.files));
      if (reading.warning) report.warnings.push(reading.warning);
    }
  }
  const all = units.flat();
  if (name === undefined) return all;
  const named = all.filter(
    (unit) => unit.name === name || unit.owner === name || (unit.owner && unit.name === `${unit.owner}.${name}`),
  );
  if (named.length > 0 || units.length === 0) return named;
  throw new UsageError(
    `${path} has nothing named "${name}". It has ${list([...new Set(all.map((unit) => unit.name))], 10) || "no code"}.`,
  );
}
