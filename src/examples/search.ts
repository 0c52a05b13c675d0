import type { Model } from "../models/model.js";
import { distinct, groupBy, interleaved } from "../sets.js";
import { wranglingOf } from "./blocks.js";
import { type Candidate, isDirect, keyOf, lengthOf } from "./candidates/candidate.js";
import { cluesOf } from "./candidates/clues.js";
import { writerFor } from "./candidates/generate.js";
import { snippetOf } from "./candidates/snippet.js";
import { blockInputs, synthesised } from "./candidates/synthesise.js";
import { type Seed, variationsOf } from "./candidates/vary.js";
import { type Judgement, judge, type Run } from "./compare.js";
import type { Bench } from "./lab.js";
import { reachOf } from "./places.js";
import type { Side, Subject } from "./subject.js";

export type Judged = Run & Judgement;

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
const MOST = { seeds: 8, stops: 4 };

export function showsChange({ verdict }: Judgement): boolean {
  return verdict === "fails" || verdict === "differs" || verdict === "works";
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
      const stops = batch.filter(({ before, after }) => before?.stopped || after.stopped).length;
      if (batch.length >= most || stops >= MOST.stops || !options.hasTime()) break;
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
  const works = ({ verdict, after }: Judged): boolean => verdict !== undefined && !after.error;

  const wrangling = wranglingOf(subject);
  if (wrangling) return attempt(blockInputs(subject, wrangling));

  await attempt(mined.filter((candidate) => isDirect(candidate, subject)));
  if (!isDone()) await attempt(mined);
  if (!runs.some(works)) {
    const { isPublic } = subject.unit.file.language;
    const callers = [...subject.entries.values()].flatMap((unit) =>
      unit && unit !== subject.unit && isPublic(unit) ? [unit] : [],
    );
    for (const unit of isPublic(subject.unit) ? [subject.unit] : [...callers.slice(0, 3), subject.unit]) {
      if (!runs.some(works)) await attempt(await synthesised(unit, subject, head));
    }
  }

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

/** Short calls that got into the function, as unlike each other as can be. */
async function seedsAmong(runs: Judged[], subject: Subject, planted: Set<Judged>): Promise<Seed[]> {
  const placesOf = ({ before, after }: Judged): string =>
    [before, after].map((reply) => reachOf(subject, reply?.marks ?? []).places).join(";");
  const rank = (run: Judged): number =>
    lengthOf(run.candidate) +
    (isDirect(run.candidate, subject) ? 0 : 300) +
    60 * (run.candidate.distance ?? 0) +
    (run.verdict ? 0 : 200) +
    (run.after.error ? 400 : 0) +
    (run.after.kind === "function" ? 40 : 0);
  const usable = runs
    .filter(({ before, after }) =>
      [before, after].some(
        (reply) => reply && !reply.foreign && (reachOf(subject, reply.marks).entered || reply.kind === "function"),
      ),
    )
    .filter(({ before, after, verdict }) => !before?.stopped && !after.stopped && (verdict || !after.error))
    .sort((a, b) => rank(a) - rank(b));
  const shapeOf = ({ candidate, after }: Judged): string =>
    [candidate.call.match(/[\w.]+(?=\(| ?=)/g), after.inputs].join();
  const direct = usable.filter(({ candidate, verdict }) => verdict && isDirect(candidate, subject));
  const byPlaces = [
    ...groupBy(
      direct.length >= MOST.seeds / 2 ? usable.filter(({ candidate }) => isDirect(candidate, subject)) : usable,
      (run) => `${placesOf(run)} ${run.after.kind}`,
    ).values(),
  ];
  const chosen = [...new Set([...interleaved(byPlaces.map((same) => distinct(same, shapeOf))), ...usable])].slice(
    0,
    MOST.seeds,
  );
  const seeds: Seed[] = [];
  for (const run of chosen) {
    const { candidate, after } = run;
    planted.add(run);
    const snippet = await snippetOf(subject.unit.file.language, candidate);
    if (snippet) seeds.push({ candidate, snippet, kinds: after.inputs, result: after.error ? undefined : after.kind });
  }
  return seeds;
}
