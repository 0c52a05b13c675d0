import { expressionAt, type Wrap } from "../languages/examples.js";
import type { Language, ParsedFile, Unit } from "../languages/language.js";
import { codeOf } from "../languages/units.js";
import type { Interpreter } from "../sandbox/interpreter.js";
import type { Launcher } from "../sandbox/launcher.js";
import { SANDBOX_LIMITS } from "../sandbox/limits.js";
import type { CallRequest, Reply, ShownRequest, TestRequest } from "../sandbox/protocol.js";
import { openSession } from "../sandbox/session.js";
import type { Tree } from "../sandbox/tree.js";
import { groupBy } from "../sets.js";
import { blockCode, wranglingOf } from "./blocks.js";
import type { Candidate } from "./candidates/candidate.js";
import { snippetOf } from "./candidates/snippet.js";
import { inputsOf } from "./candidates/uses.js";
import { namesTakenBy, neededData } from "./needed-data.js";
import { firstStatementOf, marksOf, probesOf, type SideName, tableReadsOf, wrapped } from "./places.js";
import { loadable, loadPathOf, scriptsBehind } from "./scripts.js";
import { changedSteps, stepsCode } from "./steps.js";
import type { Side, Subject } from "./subject.js";

/** What is needed to run subjects that share one process. */
export interface Batch {
  language: Language;
  subjects: Subject[];
  launcher: Launcher;
  interpreter: Interpreter;
  before: (Side & { tree: Tree }) | undefined;
  after: Side & { tree: Tree };
  /** Test files whose neighbours the examples may import. */
  sources: string[];
}

/** One side of the change, loaded. Only one can be open on a side, since it rewrites that side's tree. */
export interface Runner {
  run(subject: Subject, candidate: Candidate, isolated?: boolean): Promise<Reply>;
  test(request: TestRequest): Promise<Reply>;
  /** Runs one of the project's own test files. The reply's `calls` hold the subjects' indexes. */
  trace(test: string): Promise<Reply>;
  /** Runs the lines of an example for the subject's documentation. */
  show(subject: Subject, lines: string[], at?: number): Promise<Reply>;
  close(): Promise<void>;
}

/**
 * `bare` is the code as it is written. Like tests and a `trace`, it runs at the true time. `undone` is head with one
 * subject as it was in base.
 */
export type Instrumentation =
  "marks" | "probes" | "bare" | "trace" | { tests: ReadonlyMap<string, string> } | { undone: Subject };

function undoing({ unit, before = unit }: Subject, standIns: Wrap[]): Wrap {
  const { start, end } = unit.syntax;
  return { start, end, before: wrapped(before.file, before.syntax, standIns), after: "", replaces: true };
}

function wrapsOf(subject: Subject, side: SideName, instrumentation: Instrumentation): Wrap[] {
  const { breaker, mark, standIn } = subject.unit.file.language.examples.instruments;
  if (instrumentation === "bare") return [];
  if (instrumentation === "trace") {
    const first = firstStatementOf(subject.unit);
    return [(first && mark(first, subject.index)) ?? []].flat();
  }
  if (typeof instrumentation === "object" && "undone" in instrumentation) {
    if (subject !== instrumentation.undone) return tableReadsOf(subject, side).map(standIn);
    const old = tableReadsOf(subject, "before").map(standIn);
    return subject.unit.form === "function" ? [undoing(subject, old)] : old;
  }
  if (typeof instrumentation === "object")
    return subject.unit.form === "function" ? [breaker(subject.unit, subject.index) ?? []].flat() : [];
  const probes = instrumentation === "probes" ? probesOf(subject).map(({ wrap }) => wrap) : [];
  return [...marksOf(subject, side), ...probes, ...tableReadsOf(subject, side).map(standIn)];
}

/** With the imports that made-up values need, and the package's own, which may register methods. */
export function importsOf(candidate: Candidate, { file }: Unit, paths: ReadonlySet<string>): string[] {
  const { values, importFor } = file.language.examples;
  const code = [...candidate.setup, candidate.call, candidate.standIn].join("\n");
  const lacking = Object.entries(values.imports).filter(
    ([name]) =>
      new RegExp(`(?<![\\w.])${name}\\.`).test(code) && !candidate.imports.some((line) => line.endsWith(` ${name}`)),
  );
  const own = importFor(null, file.path, paths);
  const name = own?.split(" ").at(-1) ?? "";
  const loadsIt = (line: string): boolean => `${line.split(" ")[1]}.`.startsWith(`${name}.`);
  const isImported = !code.includes(`${name.split(".")[0]}.`) && candidate.imports.some(loadsIt);
  return [...new Set([...(own && !isImported ? [own] : []), ...candidate.imports, ...lacking.map(([, line]) => line)])];
}

/** The example as base would have had it written, where the function has since been renamed or moved. */
function asBefore(code: string, { unit, before }: Subject, batch: Batch): string {
  if (!before || !batch.before || unit.form !== "function") return code;
  const { calledAs, examples } = batch.language;
  const [now, then] = [unit, before].map(({ name, file }, index) =>
    examples.importFor(name, file.path, (index ? (batch.before ?? batch.after) : batch.after).paths),
  );
  if (now && then && code === now) return then;
  return code.replace(/[\p{L}_][\p{L}\d_]*(\.[\p{L}\d_]+)*/gu, (word) =>
    word === calledAs(unit) || word.endsWith(`.${calledAs(unit)}`)
      ? word.slice(0, -calledAs(unit).length) + calledAs(before)
      : word,
  );
}

/** A block or a step has no name to be called by, so each side runs its own code. */
function codeInPlace(subject: Subject, candidate: Candidate, side: SideName, wraps: Wrap[]): string | undefined {
  const steps = candidate.steps && changedSteps(subject);
  if (steps) return stepsCode(steps, side, subject, wraps);
  const wrangling = wranglingOf(subject);
  return wrangling && blockCode(wrangling, side, (side === "before" && subject.before) || subject.unit, wraps);
}

/** The credentials that are masked on either side. */
export function secretsOf({ before, after, subjects }: Batch): string[] {
  const files = subjects.flatMap((subject) => [subject.before?.file ?? [], subject.unit.file].flat());
  const own = files.flatMap(({ source }) => source.credentials.map(({ written }) => written));
  return [...new Set([...(before?.tree.secrets ?? []), ...after.tree.secrets, ...own])];
}

function unmaskings({ source }: ParsedFile): Wrap[] {
  return source.credentials.map(({ start, end, written }) => ({
    start,
    end,
    before: written,
    after: "",
    replaces: true,
  }));
}

/** An `unmasked` runner runs the code with its credentials. Its replies may only be compared, and never shown or kept. */
export async function openRunner(
  batch: Batch,
  side: SideName,
  instrumentation: Instrumentation,
  unmasked = false,
): Promise<Runner> {
  const { tests, undone } = {
    tests: undefined,
    undone: undefined,
    ...(typeof instrumentation === "object" && instrumentation),
  };
  const shown = (file: ParsedFile | undefined): Wrap[] => (unmasked && file ? unmaskings(file) : []);
  const { language, launcher, interpreter } = batch;
  const own = batch[side] ?? batch.after;
  const unitOf = (subject: Subject): Unit | undefined => (side === "after" ? subject.unit : subject.before);
  const wraps = new Map(batch.subjects.map((subject) => [subject, wrapsOf(subject, side, instrumentation)]));
  const byPath = groupBy(batch.subjects, (subject) => unitOf(subject)?.file.path);
  const files = new Map<string, ParsedFile>();
  const preludes = new Map<string, string>();
  const loads = new Map<Subject, string[]>();
  for (const subject of batch.subjects) {
    const file = unitOf(subject)?.file;
    if (!file) continue;
    const alone = { run: [], imported: [file], lent: [] };
    const { run, imported, lent } = subject.home.packaged ? alone : await scriptsBehind(file, own);
    // The callers' packages come first, as they do when the analysis runs.
    const prelude = `${file.path}.lent.${language.name}`;
    if (lent.length > 0) preludes.set(prelude, `${lent.join("\n")}\n`);
    loads.set(subject, [...(lent.length > 0 ? [prelude] : []), ...run.map(loadPathOf)]);
    for (const script of [...run, ...imported]) files.set(script.path, script);
  }
  const texts = [...files.values()].map((file): [string, string] => {
    const inFile = (byPath.get(file.path) ?? []).filter(({ unit }) => unit.form === "function");
    return [
      loadPathOf(file),
      loadable(file, [...inFile.flatMap((subject) => wraps.get(subject) ?? []), ...shown(file)], own.paths),
    ];
  });
  own.tree.overlay(new Map([...texts, ...preludes, ...(tests ?? [])]), unmasked);

  const paths = [...byPath.keys()].flatMap((path) => path ?? []);
  const job = language.examples.runtime.job(
    paths.length > 0 ? paths : batch.subjects.map(({ unit }) => unit.file.path),
    own.paths,
    batch.sources,
  );
  const purpose = instrumentation === "marks" || instrumentation === "probes" || undone ? "examples" : "tests";
  const session = openSession({ language, launcher, interpreter, tree: own.tree.folder, job, purpose, unmasked });

  async function run(subject: Subject, candidate: Candidate, isolated = false): Promise<Reply> {
    const request = await requestFor(subject, candidate, isolated);
    const reply = await session.ask(request);
    const unit = unitOf(subject) ?? subject.unit;
    const text = [request.setup, request.call, ...codeOf(unit)].join("\n");
    const names = own.tree.packageData.length > 0 ? await namesTakenBy(unit, `${request.setup}\n${request.call}`) : [];
    const needs = neededData(reply, { names, text }, own.tree);
    for (const path of needs) own.tree.needed.add(path);
    return needs.length > 0 ? { ...reply, needs } : reply;
  }

  async function requestFor(subject: Subject, candidate: Candidate, isolated: boolean): Promise<CallRequest> {
    const adapted = (code: string): string => (side === "before" ? asBefore(code, subject, batch) : code);
    const inPlace = codeInPlace(subject, candidate, subject === undone ? "before" : side, [
      ...(subject === undone && candidate.steps ? [] : (wraps.get(subject) ?? [])),
      ...shown(unitOf(subject)?.file),
    ]);
    const snippet = side === "after" && !inPlace ? await snippetOf(language, candidate) : undefined;
    const standIn = candidate.standIn ? [language.examples.instruments.setStandIn(candidate.standIn)] : [];
    return {
      load: loads.get(subject) ?? [],
      imports: importsOf(candidate, subject.unit, batch.after.paths).map(adapted),
      setup: adapted([...standIn, ...candidate.setup].join("\n")),
      call: inPlace ?? adapted(candidate.call),
      inputs: snippet ? inputsOf(snippet, subject, candidate).map((input) => expressionAt(snippet.file, input)) : [],
      isolated,
      seconds: candidate.origin === "mined" || inPlace ? SANDBOX_LIMITS.minedSeconds : SANDBOX_LIMITS.otherSeconds,
    };
  }
  const shownRequest = (subject: Subject, lines: string[], at: number | null): ShownRequest => ({
    shown: lines.join("\n"),
    module: language.examples.showing.moduleOf(subject.unit.file.path, own.paths) ?? null,
    load: loads.get(subject) ?? [],
    imports: [language.examples.importFor("*", subject.unit.file.path, own.paths) ?? []].flat(),
    at,
    seconds: SANDBOX_LIMITS.otherSeconds,
  });
  return {
    run,
    test: (request) => session.ask(request),
    trace: (test) => session.ask({ trace: test, load: [], imports: [], seconds: SANDBOX_LIMITS.testSeconds }),
    show: (subject, lines, at) => session.ask(shownRequest(subject, lines, at ?? null)),
    close: () => session.close(),
  };
}

/** Lends a fresh process for each side. */
export async function withRunners<T>(
  batch: Batch,
  instrumentation: "marks" | "probes",
  work: (runners: { before: Runner | undefined; after: Runner }) => Promise<T>,
  unmasked = false,
): Promise<T> {
  const before = batch.before && (await openRunner(batch, "before", "marks", unmasked));
  const after = await openRunner(batch, "after", instrumentation, unmasked);
  try {
    return await work({ before, after });
  } finally {
    await Promise.all([before?.close(), after.close()]);
  }
}
