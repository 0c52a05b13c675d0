import { availableParallelism } from "node:os";
import { join } from "node:path";
import type { Cache } from "../cache/store.js";
import type { Changes } from "../changes/index.js";
import { otherFile } from "../changes/unread.js";
import type { Config } from "../config/schema.js";
import type { Snapshot } from "../git/snapshot.js";
import { folderSnapshot } from "../git/working-tree.js";
import { holdsCode } from "../languages/document.js";
import { languageOf, languages } from "../languages/index.js";
import { openProject } from "../program/open.js";
import type { Progress } from "../progress.js";
import { launcherFor } from "../sandbox/index.js";
import { interpreterFor } from "../sandbox/interpreter.js";
import { ANALYSIS_LIMITS, CannotRun } from "../sandbox/limits.js";
import type { SandboxSettings } from "../sandbox/settings.js";
import { withRoomForTrees } from "../sandbox/tree.js";
import { distinct, groupBy } from "../sets.js";
import type { Classifier } from "../sources/classify.js";
import { causesOf, type Effect } from "./causes.js";
import { compareRuns, type Finding } from "./compare/runs.js";
import { failedItems, itemOf, rulesForRuns } from "./items.js";
import { givenSteps, inferredSteps, type Step } from "./plan.js";
import { isChange, type ResultItem, type Results, type Show } from "./result.js";
import { type Edit, reverted } from "./revert.js";
import { type RunOptions, runAnalysis } from "./run/index.js";
import { keptRun, momentFor } from "./run/kept.js";
import type { Run } from "./run/records.js";
import type { Machine } from "./run/shell.js";

// Runs the analysis on both sides, compares what it yields, and finds the causes.

export interface Sides extends Changes {
  baseFiles: Snapshot;
  headFiles: Snapshot;
  classifier: Classifier;
}

export interface AnalysisOptions {
  config: Config["results"];
  settings: SandboxSettings;
  cache: Cache;
  progress?: Progress;
}

export type Ran = Omit<Results, "verdict">;

/** The changed paths that an analysis could depend on. */
function changedPaths({ pairs, otherFiles, skipped, changes, movedFiles, classifier }: Sides): string[] {
  const paths = [
    ...pairs.flatMap(({ before, after }) => (after ?? before)?.path ?? []),
    ...changes.map(({ unit }) => unit.file.path),
    ...skipped.map(({ path }) => path),
    ...movedFiles.flatMap(({ from, to }) => [from, to]),
    ...otherFiles.flatMap(({ path }) =>
      /\.(md|rst|png|jpe?g|svg|pdf|html?|docx|tex|bib)$|(^|\/)\.|LICENSE/i.test(path) ? [] : path,
    ),
  ];
  return [...new Set(paths)].filter((path) => !classifier.isTest(path));
}

function editsOf(sides: Sides, runs: Run[]): Edit[] {
  const written = new Set(
    runs.flatMap(({ observations }) => observations.flatMap((one) => (one.kind === "file" ? one.file : []))),
  );
  const units = sides.changes
    .filter(({ status, isTest }) => status !== "cosmetic" && !isTest)
    .map((change): Edit => {
      const { path } = change.unit.file;
      return { name: change.keys && !holdsCode(path) ? path : change.id, path, change };
    });
  const explained = new Set([
    ...sides.pairs.flatMap(({ after, before }) => (after ?? before)?.path ?? []),
    ...units.map(({ path }) => path),
  ]);
  const unread = new Set(sides.skipped.map(({ path }) => path));
  const files = changedPaths(sides).filter(
    (path) =>
      !written.has(path) &&
      !(holdsCode(path) && explained.has(path) && !(unread.has(path) && !units.some((one) => one.path === path))) &&
      !units.some((one) => one.path === path),
  );
  return [...units, ...files.map((path) => ({ name: path, path }))];
}

async function machineFor(sides: Sides, { settings, config, cache }: AnalysisOptions): Promise<Machine> {
  const commits = [sides.baseFiles, sides.headFiles];
  const paths = commits.flatMap(({ entries }) => [...entries.keys()]).filter(holdsCode);
  const used = languages.filter((language) => paths.some((path) => (languageOf(path) ?? language) === language));
  const [launcher, ...interpreters] = await Promise.all([
    launcherFor(settings),
    ...used.map((language) =>
      interpreterFor(language, settings, commits).catch((error: unknown) => {
        if (error instanceof CannotRun) return error;
        throw error;
      }),
    ),
  ]);
  const { LC_ALL, LANG } = settings.env;
  return {
    launcher,
    interpreters: new Map(used.map((language, at) => [language, interpreters[at] as (typeof interpreters)[number]])),
    data: settings.results?.data ?? [],
    moment: await momentFor(sides.baseFiles, cache),
    // It decides the order of a factor's levels, and so which is the reference.
    locale: [LC_ALL, LANG].find((name) => /^[\w@.-]+\.utf-?8$/i.test(name ?? "")) ?? "C.UTF-8",
    seconds: config.seconds,
    limits: { ...ANALYSIS_LIMITS, ...settings.results?.limits },
  };
}

function showOf({ config, settings: { results } }: AnalysisOptions): Show {
  if (!results?.data?.length) return config.show;
  const allowed = results.dataShow ?? "status";
  return allowed === "values" ? config.show : allowed;
}

async function compared(
  sides: Sides,
  run: RunOptions,
  options: AnalysisOptions,
): Promise<Pick<Ran, "items" | "isUnseeded">> {
  const { baseFiles, headFiles } = sides;
  const { cache, config, settings, progress } = options;
  const tally = { task: "Running the analysis", done: 0, total: 3 + config.reruns };
  progress?.(tally);
  const counted = (work: Promise<Run>): Promise<Run> =>
    work.finally(() => progress?.({ ...tally, done: Math.min(++tally.done, tally.total - 1) }));
  const first = counted(keptRun(baseFiles, run, cache));
  if (availableParallelism() < 2) await first;
  const both = [first, counted(keptRun(headFiles, run, cache))] as const;
  // Neither may still be running when its folder is removed.
  await Promise.allSettled(both);
  const [base, head] = await Promise.all(both);

  const show = showOf(options);
  const keepsPictures = settings.results?.keepsPictures === true || show === "values";
  const mounted =
    show === "statistics" ? await Promise.all(run.machine.data.map(({ folder }) => folderSnapshot(folder, ["."]))) : [];
  const rules = await rulesForRuns(base, head, [baseFiles, headFiles, ...mounted], {
    tolerance: config.tolerance,
    show,
    keepsPictures,
  });
  const store = join(run.folder, "store");
  const findings = (await compareRuns(base, head, rules, store)).filter(({ isSilent }) => !isSilent);
  const compare = (before: Run, after: Run): Promise<Finding[]> =>
    compareRuns(before, after, { ...rules, show: "statistics", keepsPictures: false }, store);

  const changed = findings.filter(isChange);
  const broken = head.failures.filter(
    ({ step, limit }) => !limit && base.steps.includes(step) && !base.failures.some((one) => one.step === step),
  );
  const failures = new Map(broken.map(({ step }): [number, Effect] => [step, { failedStep: step }]));
  const edits = editsOf(sides, [base, head]);
  const { blames, steady } = await causesOf([...changed, ...failures.values()], {
    edits,
    base,
    head,
    // Each rerun would wait for the limit again.
    budget: head.failures.some(({ limit }) => limit === "time") ? 0 : config.reruns,
    runWithout: async (taken) => counted(runAnalysis(await reverted(taken, edits, baseFiles, headFiles), run)),
    compare,
  });
  const doubtful =
    changed.some((finding) => finding.before && !steady.has(finding)) &&
    base.failures.every(({ limit }) => limit !== "time");
  const again = doubtful ? await compare(base, await counted(keptRun(baseFiles, run, cache, 2))) : [];
  const unstable = new Set(again.flatMap(({ before, status }) => (status === "same" ? [] : (before ?? []))));

  progress?.({ ...tally, done: tally.total });

  const isCommitted = (path: string): boolean => headFiles.entries.has(path) || baseFiles.entries.has(path);
  const writers = groupBy(head.observations, (one) => (one.kind === "file" ? one.file : null));
  const items = findings.map((finding): ResultItem => {
    const { after } = finding;
    const isShared = after?.kind === "file" && after.file && (writers.get(after.file)?.length ?? 0) > 1;
    const isUnstable = isChange(finding) && finding.before !== undefined && unstable.has(finding.before);
    const item = itemOf(
      isUnstable ? { ...finding, status: "unstable", notes: [] } : finding,
      isUnstable ? undefined : blames.get(finding),
      rules,
      isCommitted,
    );
    return isShared && after.path ? { ...item, writer: after.path } : item;
  });
  return {
    items: [
      // A script and a notebook may write the same file.
      ...distinct(items, (item) =>
        item.name === item.path ? JSON.stringify([item.name, item.status, item.values]) : item,
      ),
      ...failedItems(base, head, run, rules, (step) => blames.get(failures.get(step) as Effect)),
    ],
    ...(head.isUnseeded && changed.length > 0 && { isUnseeded: true }),
  };
}

function notRun(name: string, message: string): ResultItem {
  const notes: ResultItem["notes"] = [{ type: "failure", side: "both", cause: { why: "set-up", message } }];
  return {
    kind: "printed",
    name,
    path: "",
    line: null,
    source: "run",
    status: "failed",
    values: [],
    causes: [],
    notes,
  };
}

/** Undefined if nothing changed that an analysis could depend on. */
export async function resultsByRunning(sides: Sides, options: AnalysisOptions): Promise<Ran | undefined> {
  const changed = changedPaths(sides);
  if (changed.length === 0) return undefined;
  const { headFiles: head, classifier, pairs } = sides;
  const setting = {
    head,
    pairs,
    project: await openProject(
      head,
      classifier,
      pairs.flatMap(({ after }) => (after?.host ? [] : (after ?? []))),
    ),
  };
  const commands = options.settings.results?.run?.length ? options.settings.results.run : options.config.run;
  const planned: Step[] = commands.length > 0 ? givenSteps(commands, setting) : await inferredSteps(changed, setting);
  if (planned.length === 0) {
    const isNews = changed.some((path) => holdsCode(path) || otherFile(path).kind !== "other");
    const message = "No script or document lies downstream of the change. Name the commands with --run or results.run.";
    return isNews ? { items: [notRun("The analysis", message)], ran: [] } : undefined;
  }
  const steps = planned.slice(0, ANALYSIS_LIMITS.steps);
  const left = planned
    .slice(steps.length)
    .map(({ title }) =>
      notRun(title, `It is past the limit of ${ANALYSIS_LIMITS.steps} steps. Choose them with --run or results.run.`),
    );
  try {
    const machine = await machineFor(sides, options);
    const found = await withRoomForTrees((folder) => compared(sides, { machine, steps, classifier, folder }, options));
    return { ...found, items: [...found.items, ...left], ran: steps.map(({ title }) => title) };
  } catch (error) {
    if (!(error instanceof CannotRun)) throw error;
    return { items: [notRun("The analysis", error.message)], ran: [] };
  }
}
