import { changedFiles } from "../changes/files.js";
import { type Match, matchUnits } from "../changes/match.js";
import type { Config } from "../config/schema.js";
import type { Entry, Snapshot } from "../git/snapshot.js";
import { holdsCode } from "../languages/document.js";
import type { ParsedFile, Unit } from "../languages/language.js";
import type { Progress } from "../progress.js";
import { type Classifier, classifierFor } from "../sources/classify.js";
import { readSources, unparsedIn } from "../sources/read.js";
import { type Examination, faultsIn, findingOf } from "./faults.js";
import { type Project, projectOf } from "./project.js";
import type { DocsReport } from "./report.js";

export interface CheckOptions {
  snapshot: Snapshot;
  /** The code before a change. It shows renames and old numbers for what they are. */
  base?: Snapshot;
  /** Files and folders, from the snapshot's root. By default, all. */
  paths?: string[];
  config: Config;
  progress?: Progress;
}

export interface Survey extends Examination {
  snapshot: Snapshot;
  project: Project;
  classifier: Classifier;
  entries: Entry[];
}

export function historyOf(matches: Pick<Match, "before" | "after">[]): Map<string, Unit> {
  return new Map(
    matches.flatMap(({ before, after }) =>
      before && after && before.syntax.shape !== after.syntax.shape ? [[after.id, before] as const] : [],
    ),
  );
}

/** Tests, and code that is not the team's own, are left out even when they are named, as a hook names every file. */
export async function surveyOf({ snapshot, base, paths = [""], config }: CheckOptions): Promise<Survey> {
  const classifier = await classifierFor(snapshot, config);
  const named = new Set(paths);
  const isUnder = (path: string): boolean =>
    named.has("") || path.split("/").some((_, depth, parts) => named.has(parts.slice(0, depth + 1).join("/")));
  const entries = [...snapshot.entries.values()]
    .filter(({ path }) => holdsCode(path) && isUnder(path) && !classifier.isTest(path) && !classifier.silenced(path))
    .sort((a, b) => (a.path < b.path ? -1 : 1));
  const history = historyOf(base ? matchUnits((await changedFiles(base, snapshot, classifier)).pairs) : []);
  return { snapshot, classifier, entries, config, history, project: projectOf(snapshot, classifier, config) };
}

/** Yields each file that parses, and notes the others in the report. */
export async function* filesOf(survey: Survey, report: DocsReport, progress?: Progress): AsyncGenerator<ParsedFile> {
  const { snapshot, entries } = survey;
  let done = 0;
  for await (const reading of readSources(snapshot, entries)) {
    progress?.({ task: "Checking documentation", done: ++done, total: entries.length });
    if ("skipped" in reading) {
      report.skipped.push(reading.skipped);
      continue;
    }
    report.skipped.push(...unparsedIn(reading.files));
    if (reading.warning) report.warnings.push(reading.warning);
    report.checked += reading.files.flatMap(({ units }) => units).filter(({ form }) => form === "function").length;
    yield* reading.files;
  }
}

export function emptyReport(): DocsReport {
  return { version: 1, findings: [], checked: 0, skipped: [], warnings: [] };
}

/** Finds missing and stale documentation. It needs no model, and runs no code. */
export async function checkDocs(options: CheckOptions): Promise<DocsReport> {
  const survey = await surveyOf(options);
  const report = emptyReport();
  for await (const file of filesOf(survey, report, options.progress)) {
    report.findings.push(...(await faultsIn(file, survey)).map(findingOf));
  }
  return report;
}
