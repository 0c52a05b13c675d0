import type { Unit } from "../languages/language.js";
import type { Model } from "../models/model.js";
import { interleaved } from "../sets.js";
import { wranglingOf } from "./blocks.js";
import { type Candidate, isDirect, keyOf } from "./candidates/candidate.js";
import { cluesOf } from "./candidates/clues.js";
import { writerFor } from "./candidates/generate.js";
import { seedsAmong } from "./candidates/seeds.js";
import { snippetOf } from "./candidates/snippet.js";
import { blockInputs, synthesised } from "./candidates/synthesise.js";
import { variationsOf } from "./candidates/vary.js";
import { type Judged, judge, type Run, showsChange } from "./compare.js";
import type { Bench } from "./lab.js";
import { reachOf } from "./places.js";
import type { Side, Subject } from "./subject.js";

export interface Search {
  subject: Subject;
  benches: { before: Bench | undefined; after: Bench };
  head: Side;
  mined: Candidate[];
  /** What an earlier review of this unit found. */
  kept: Candidate[];
  /** Undefined where there is none, or it has failed. */
  model(): Promise<Model | undefined>;
  hasTime(): boolean;
}

/** The variations in each round. A later round runs only while no difference has shown. */
const ROUNDS = [200, 300, 300];
const MOST = { callers: 3, stops: 4 };

function works({ verdict, after }: Judged): boolean {
  return verdict !== undefined && !after.error;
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

/** Tries candidates, the cheapest kind first, and gives every run. */
export async function search(options: Search): Promise<Judged[]> {
  const { subject, benches, head, mined, kept } = options;
  const runs: Judged[] = [];
  const tried = new Set<string>();

  async function attempt(candidates: Candidate[], most = Number.POSITIVE_INFINITY): Promise<Judged[]> {
    const start = runs.length;
    for (const candidate of candidates) {
      const batch = runs.slice(start);
      if (batch.length >= most || batch.filter(isStopped).length >= MOST.stops || !options.hasTime()) break;
      if (tried.has(keyOf(candidate))) continue;
      tried.add(keyOf(candidate));
      const old = subject.before && benches.before?.run(subject, candidate);
      const [before, after] = await Promise.all([old, benches.after.run(subject, candidate)]);
      const run = { candidate, before, after };
      runs.push({ ...run, ...judge(run, subject) });
    }
    return runs.slice(start);
  }
  const isDone = (): boolean => runs.some(subject.before ? showsChange : ({ verdict }) => verdict);

  /** Tries one at a time, until `isEnough`. */
  async function attemptUntil(candidates: Candidate[], isEnough: () => boolean): Promise<void> {
    for (const candidate of candidates)
      if (!isEnough() && runs.filter(isStopped).length < MOST.stops) await attempt([candidate]);
  }

  const wrangling = wranglingOf(subject);
  if (wrangling) {
    const inputs = blockInputs(subject, wrangling);
    await attempt(inputs.slice(0, 2));
    await attemptUntil(inputs, () => isDone() || !runs.some(works));
    return runs;
  }

  await attempt(mined.filter((candidate) => isDirect(candidate, subject)));
  if (!isDone()) await attempt(mined);
  for (const unit of waysInto(subject)) {
    if (runs.some(works)) break;
    const { likely, blind } = await synthesised(unit, subject, head);
    await attempt(likely);
    await attemptUntil(blind, () => runs.some(works));
  }
  if (runs.some(works))
    for (const run of runs.filter((run) => isWrongGuess(run, subject))) Object.assign(run, { verdict: undefined });

  const clues = cluesOf(subject);
  const known = (await Promise.all(mined.map((candidate) => snippetOf(subject.unit.file.language, candidate)))).flatMap(
    (snippet) => snippet ?? [],
  );
  const planted = new Set<Judged>();
  let queue: Candidate[] = [];
  async function vary(from: Judged[], most: number): Promise<void> {
    const seeds = await seedsAmong(
      from.filter((run) => !planted.has(run)),
      subject,
      planted,
    );
    queue = interleaved([
      variationsOf(seeds, subject, clues, known),
      queue.filter((candidate) => !tried.has(keyOf(candidate))),
    ]);
    await attempt(queue, most);
  }
  for (const [round, most] of ROUNDS.entries()) {
    // New code has nothing to differ from, so one working call is all that is looked for.
    if (isDone() && (round > 0 || !subject.before)) break;
    await vary([...runs], most);
  }

  // Varying these too would make each review of the same code find something new.
  const again = await attempt(kept);
  const model =
    isDone() || again.some(({ candidate, verdict }) => candidate.origin === "generated" && verdict)
      ? undefined
      : await options.model();
  if (!model || !options.hasTime()) return runs;
  const writer = await writerFor(subject, mined, head, model);
  const written = await attempt(await writer.first());
  const failed = written.find(({ after }) => after.error);
  if (failed && !written.some(works))
    written.push(...(await attempt(await writer.repair(failed.candidate, failed.after.error ?? ""))));
  queue = [];
  if (!isDone()) await vary(written, ROUNDS[0] ?? 0);
  return runs;
}
