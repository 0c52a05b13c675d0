import { z } from "zod";
import type { Cache } from "../cache/store.js";
import { distinct } from "../sets.js";
import { type Cleared, strayFailures } from "./blame.js";
import { type Candidate, candidateSchema, keyOf } from "./candidates/candidate.js";
import type { Miner } from "./candidates/mine.js";
import { type Evidence, evidenceOf, shortlistOf } from "./choose.js";
import type { Judged } from "./compare.js";
import { confirm } from "./confirm.js";
import type { OfferedTests } from "./example.js";
import { offerTests } from "./offer.js";
import { type Batch, withRunners } from "./runner.js";
import { type Search, search } from "./search.js";
import type { Subject } from "./subject.js";
import { checkUnmasked } from "./unmasked.js";

export interface Examples {
  /** By the target's id. */
  evidence: Map<string, Evidence>;
  tests: OfferedTests[];
  warnings: string[];
}

/** What the batches of one review share. */
export interface Work extends Pick<Search, "model" | "traced" | "hasTime"> {
  result: Examples;
  cache: Cache;
  mine: Miner;
  offersTests: boolean;
  /** Other code changed too, so a unit's failing call need not be its own fault. */
  sharesBlame: boolean;
  cleared: Map<Subject, Cleared>;
  /** Is called as each subject's turn comes. */
  begin(): void;
  /** Is given every run of each unit. For benchmarks. */
  observe?: (subject: Subject, runs: Judged[], batch: Batch) => void;
}

const MOST_KEPT = { all: 20, generated: 6 };
const keptSchema = z.object({ version: z.literal(1), candidates: z.array(candidateSchema).max(MOST_KEPT.all) });

/** Searches, confirms what was found, and offers it as tests. The outcome is added to `work.result`. */
export async function examine(given: Batch, work: Work): Promise<void> {
  const { result, cache } = work;
  const mined = new Map<Subject, Candidate[]>();
  for (const subject of given.subjects) mined.set(subject, await work.mine(subject));
  const sources = new Set([...mined.values()].flat().flatMap(({ source }) => source ?? []));
  const batch = { ...given, sources: [...sources].filter(given.after.project.isTest) };

  const searched = new Map<Subject, Judged[]>();
  await withRunners(batch, "marks", async (runners) => {
    for (const [subject, own] of mined) {
      work.begin();
      const kept = (await cache.get("examples", subject.id, keptSchema))?.candidates ?? [];
      const runs = await search({ ...work, subject, runners, head: batch.after, mined: own, kept });
      searched.set(subject, runs);
      work.observe?.(subject, runs, batch);
    }
  });

  const found = new Map<Subject, { steady: Judged[]; all: Judged[] }>();
  const shortlists = new Map([...searched].map(([subject, runs]) => [subject, shortlistOf(runs, subject, batch)]));
  const confirmations = await confirm(shortlists, batch);
  await checkUnmasked(confirmations, batch);
  const strays = work.sharesBlame ? await strayFailures(confirmations, batch) : new Set<Judged>();
  for (const [subject, confirmed] of confirmations) {
    const all = searched.get(subject) ?? [];
    const steady = confirmed.steady.filter((run) => !strays.has(run));
    const evidence = evidenceOf(subject, all, { ...confirmed, steady }, batch, strays);
    result.evidence.set(subject.id, evidence);
    if (steady.length < confirmed.steady.length)
      work.cleared.set(subject, { without: evidence, with: evidenceOf(subject, all, confirmed, batch, strays) });
    found.set(subject, { steady, all });
    const candidates = worthKeeping(confirmed.steady, all);
    if (candidates.length > 0) await cache.set("examples", subject.id, { version: 1, candidates });
  }
  if (!work.offersTests) return;
  const { tests, warning } = await offerTests(found, batch, new Set(result.tests.map(({ path }) => path)));
  result.tests.push(...tests);
  if (warning) result.warnings.push(warning);
}

/** What was confirmed, and what cost a call of the model. */
function worthKeeping(steady: Judged[], all: Judged[]): Candidate[] {
  const generated = all.filter(({ candidate, verdict }) => candidate.origin === "generated" && verdict);
  const candidates = [...steady, ...generated.slice(0, MOST_KEPT.generated)].map(({ candidate }) => candidate);
  return distinct(candidates, keyOf).slice(0, MOST_KEPT.all);
}
