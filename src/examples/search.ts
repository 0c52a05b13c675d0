import type { Unit } from "../languages/language.js";
import type { Model } from "../models/model.js";
import { interleaved } from "../sets.js";
import { blockInputs, stepInputs } from "./candidates/block-inputs.js";
import { type Candidate, isDirect, keyOf } from "./candidates/candidate.js";
import { cluesOf } from "./candidates/clues.js";
import { avoidsChange, changedDefaults, withoutChanged } from "./candidates/defaults.js";
import { writerFor } from "./candidates/generate.js";
import { seedsAmong } from "./candidates/seeds.js";
import { snippetOf } from "./candidates/snippet.js";
import { synthesised } from "./candidates/synthesise.js";
import { pairsOf, type Variation } from "./candidates/variation.js";
import { variationsOf } from "./candidates/vary.js";
import { isTelling, type Judged, judge, type Run, showsChange } from "./compare.js";
import { exhaustionOf } from "./novelty.js";
import { reachOf } from "./places.js";
import type { Runner } from "./runner.js";
import type { Side, Subject } from "./subject.js";
import type { TracedCallers } from "./traced.js";

export interface Search {
  subject: Subject;
  runners: { before: Runner | undefined; after: Runner };
  head: Side;
  mined: Candidate[];
  /** What an earlier review of this unit found. */
  kept: Candidate[];
  /** Undefined where there is none, or it has failed. */
  model(): Promise<Model | undefined>;
  traced: TracedCallers;
  hasTime(): boolean;
}

/** The variations in each round. A later round runs only while no difference has shown, and calls reach something new. */
const ROUNDS = [200, 300, 300];
const MOST = { callers: 3, stops: 4, shortened: 30 };

function works({ verdict, after }: Judged): boolean {
  return verdict !== undefined && !after.error;
}

/** It went through the function, though perhaps past the change. */
function hasRun({ after }: Judged, subject: Subject): boolean {
  return !after.error && reachOf(subject, after.marks).entered;
}

function isStopped({ before, after }: Run): boolean {
  return Boolean(before?.stopped || after.stopped);
}

/** The functions to make up calls of. A private one is best shown through its public callers. */
function waysInto({ unit, entries }: Subject): Unit[] {
  const { isPublic } = unit.file.language;
  const callers = [...entries.values()].flatMap((other) => (other && other !== unit && isPublic(other) ? [other] : []));
  return isPublic(unit) ? [unit] : [...callers.slice(0, MOST.callers), unit];
}

/** A made-up argument of the wrong type may have got through the old code by luck. */
function isWrongGuess({ candidate, verdict, after }: Judged, subject: Subject): boolean {
  const isMeant = reachOf(subject, after.marks).raised || after.inputs.includes("table");
  return candidate.origin === "synthetic" && verdict === "fails" && !isMeant;
}

/** The runs of one subject so far. No candidate is run twice. */
interface Attempts {
  runs: Judged[];
  isTried(candidate: Candidate): boolean;
  /** Runs them in turn until `isEnough`, which is given those that this call has run. Gives those too. */
  run(candidates: Candidate[], isEnough?: (found: Judged[]) => boolean): Promise<Judged[]>;
  /** A change has shown, or new code has run. */
  isDone(): boolean;
}

function attemptsAt({ subject, runners, hasTime }: Search): Attempts {
  const runs: Judged[] = [];
  const tried = new Set<string>();
  return {
    runs,
    isTried: (candidate) => tried.has(keyOf(candidate)),
    isDone: () => runs.some(subject.before ? showsChange : ({ verdict }) => verdict),
    async run(candidates, isEnough) {
      const found: Judged[] = [];
      for (const candidate of candidates) {
        if (isEnough?.(found) || found.filter(isStopped).length >= MOST.stops || !hasTime()) break;
        if (tried.has(keyOf(candidate))) continue;
        tried.add(keyOf(candidate));
        const old = subject.before && runners.before?.run(subject, candidate);
        const [before, after] = await Promise.all([old, runners.after.run(subject, candidate)]);
        const judgement = judge({ candidate, before, after }, subject);
        const isBeside = judgement.verdict === "same" && (await avoidsChange(candidate, subject));
        const judged = { candidate, before, after, ...(isBeside ? {} : judgement) };
        found.push(judged);
        runs.push(judged);
      }
      return found;
    },
  };
}

/** Tries candidates, the cheapest kind first, and gives every run. */
export async function search(options: Search): Promise<Judged[]> {
  const { subject, mined } = options;
  const attempts = attemptsAt(options);
  if (subject.unit.form === "function") {
    await attempts.run(mined.filter((candidate) => isDirect(candidate, subject)));
    if (!attempts.isDone()) await attempts.run(mined);
    await leaveOutDefaults(attempts, subject);
    await makeUp(attempts, options);
    await vary(attempts, withoutRecords(attempts.runs), ROUNDS, options);
    await tryAwkwardTables(attempts, options);
    // Varying these too would make each review of the same code find something new.
    await attempts.run(options.kept.filter(({ steps }) => !steps));
    await askModel(attempts, options);
  } else await tryTables(attempts, blockInputs(subject));
  if (!attempts.runs.some(({ verdict }) => verdict)) await tryTables(attempts, stepInputs(subject));
  return attempts.runs;
}

/** The first two, with and without missing values, tell whether the code runs at all. */
async function tryTables(attempts: Attempts, inputs: Candidate[]): Promise<void> {
  const first = await attempts.run(inputs.slice(0, 2));
  if (first.some(({ after }) => !after.error && !after.stopped)) await attempts.run(inputs, attempts.isDone);
}

/** Makes the calls so far again, without the arguments whose defaults changed. */
async function leaveOutDefaults({ runs, run }: Attempts, subject: Subject): Promise<void> {
  if (changedDefaults(subject).length === 0) return;
  const usable = runs.filter(({ candidate, before }) => isDirect(candidate, subject) && !before?.error);
  const lists = await Promise.all(usable.map(({ candidate }) => withoutChanged(candidate, subject)));
  await run(interleaved(lists), (found) => found.length >= MOST.shortened);
}

async function makeUp({ runs, run, isDone }: Attempts, { subject, head }: Search): Promise<void> {
  // A caller may give the very argument whose default changed, so only a call of the function itself will do.
  const needsOwn = changedDefaults(subject).length > 0;
  const suffices = (one: Judged): boolean => works(one) && (!needsOwn || isDone() || isDirect(one.candidate, subject));
  for (const unit of waysInto(subject)) {
    if (runs.some(suffices)) break;
    const { likely, blind, rare } = await synthesised(unit, subject, head);
    await run(likely);
    await run(blind, () => runs.some(suffices));
    if (!runs.some((one) => works(one) || hasRun(one, subject))) await run(rare(), () => runs.some(suffices));
  }
  const wrong = runs.some(works) ? runs.filter((judged) => isWrongGuess(judged, subject)) : [];
  for (const judged of wrong) Object.assign(judged, { verdict: undefined });
}

/** Where the code works on several tables together, a record in the place of one was a wrong guess, and is dismissed. */
function withoutRecords(runs: Judged[]): Judged[] {
  const tablesIn = ({ after }: Judged): number => after.inputs.filter((kind) => kind === "table").length;
  const guesses = runs.filter(({ candidate }) => candidate.origin === "synthetic");
  const most = Math.max(0, ...guesses.filter(works).map(tablesIn));
  const wrong = most > 1 ? guesses.filter((run) => tablesIn(run) < most && run.after.inputs.includes("mapping")) : [];
  for (const judged of wrong) Object.assign(judged, { verdict: undefined });
  return runs.filter((run) => !wrong.includes(run));
}

/** Only for code that made-up tables fit, or that runs on the repository's own, and that has shown no change. */
async function tryAwkwardTables({ runs, run }: Attempts, { subject, head }: Search): Promise<void> {
  if (!subject.before || runs.some(isTelling) || !runs.some(works)) return;
  const { awkward } = await synthesised(subject.unit, subject, head);
  const found = await run(awkward, (all) => all.some(isTelling));
  const fits = runs.some((one) => one.candidate.origin === "synthetic" && works(one));
  for (const judged of found) if (!fits && judged.verdict === "fails") Object.assign(judged, { verdict: undefined });
}

/** Each round also varies what the last one found. */
async function vary(attempts: Attempts, from: Judged[], rounds: number[], { subject, mined }: Search): Promise<void> {
  const clues = cluesOf(subject);
  const snippets = await Promise.all(mined.map((candidate) => snippetOf(subject.unit.file.language, candidate)));
  const known = snippets.filter((snippet) => snippet !== undefined);
  const isExhausted = exhaustionOf(subject, attempts.runs);
  let [unplanted, queue, singles] = [from, [] as Candidate[], [] as Variation[]];
  for (const [round, most] of rounds.entries()) {
    // New code has nothing to differ from, so one working call is all that is looked for.
    if (subject.before ? round > 0 && attempts.runs.some(isTelling) : attempts.isDone()) break;
    if (isExhausted(attempts.runs)) break;
    const seeds = await seedsAmong(unplanted, subject);
    const { turns, bySeed } = variationsOf(seeds, subject, clues, known);
    // Two variations are tried together once each has had a round by itself, and has not failed.
    const failed = new Set(
      attempts.runs.filter(({ after }) => after.error || after.stopped).map(({ candidate }) => keyOf(candidate)),
    );
    const pairs = pairsOf(singles.filter(({ candidate }) => !failed.has(keyOf(candidate))));
    singles = bySeed;
    queue = interleaved([pairs, turns, queue].map((list) => list.filter((one) => !attempts.isTried(one))));
    const found = await attempts.run(queue, (all) => all.length >= most || isExhausted(attempts.runs));
    unplanted = [...unplanted.filter(({ candidate }) => !seeds.some((seed) => seed.candidate === candidate)), ...found];
  }
}

/** Only while no change has shown, and none of the model's earlier calls still runs. */
async function askModel(attempts: Attempts, options: Search): Promise<void> {
  const { subject, hasTime } = options;
  const hasWritten = attempts.runs.some(({ candidate, verdict }) => candidate.origin === "generated" && verdict);
  const model = attempts.isDone() || hasWritten || !hasTime() ? undefined : await options.model();
  if (!model) return;
  const writer = await writerFor(subject, options, model);
  const written = await attempts.run(await writer.first());
  const failed = written.some(works) ? undefined : written.find(({ after }) => after.error);
  const repaired = failed ? await attempts.run(await writer.repair(failed.candidate, failed.after.error ?? "")) : [];
  if (!attempts.isDone()) await vary(attempts, [...written, ...repaired], ROUNDS.slice(0, 1), options);
}
