import type { Cache } from "../cache/store.js";
import { type BatchOptions, inBatches } from "../examples/batches.js";
import type { Candidate } from "../examples/candidates/candidate.js";
import { type Runner, withRunners } from "../examples/runner.js";
import type { Subject } from "../examples/subject.js";
import { saveTraced, tracedFrom } from "../examples/traced.js";
import type { Unit } from "../languages/language.js";
import type { Progress } from "../progress.js";
import { digest } from "../text.js";
import { callFinder, wordsOf, working } from "./calls.js";
import { type Code, subjectsFor } from "./code.js";
import type { Data } from "./data-files.js";
import { filtered } from "./filter.js";
import { calleesFirst, type Edge, edgesByName, linked } from "./graph.js";
import { questionOn, recordsOf } from "./records.js";
import { traceTests } from "./trace.js";

/** How the project's code is run. */
export type Sandbox = Pick<BatchOptions, "settings" | "data">;

export interface DataOptions {
  commit: string;
  /** Without it no code runs, so the edges come from names and no call is checked. */
  sandbox: Sandbox | undefined;
  cache: Cache;
  progress?: Progress;
}

const HELD_OUT = { share: 0.2, fewest: 10, most: 40 };

interface Observed {
  traced: Edge[];
  calls: Map<Unit, Candidate[]>;
  /** Those whose project loaded in the sandbox. */
  runnable: Set<Unit>;
  warnings: string[];
}

async function observe(code: Code, kept: Set<Unit>, { sandbox, progress }: DataOptions): Promise<Observed> {
  const seen: Observed = { traced: [], calls: new Map(), runnable: new Set(), warnings: [] };
  const subjects = subjectsFor(code.functions, code.head);
  const find = callFinder(code);

  async function findCalls(own: Subject[], runner?: Runner): Promise<void> {
    for (const subject of own.filter(({ unit }) => kept.has(unit) && !seen.calls.has(unit))) {
      seen.calls.set(subject.unit, await working(await find(subject), subject, code.head, runner));
      progress?.({ task: "Collecting calls", done: seen.calls.size, total: kept.size });
    }
  }

  if (sandbox) {
    const options = { ...sandbox, sides: { base: undefined, head: code.head }, warnings: seen.warnings };
    await inBatches(subjects, options, async (batch) => {
      seen.traced = seen.traced.concat(await traceTests(batch, code.tests, { warnings: seen.warnings, progress }));
      await withRunners(batch, "marks", ({ after }) => findCalls(batch.subjects, after));
      for (const { unit } of batch.subjects) seen.runnable.add(unit);
    });
  }
  await findCalls(subjects);
  return seen;
}

/** A fifth of the functions that have calls, made up with others. By the ids' digests, so later runs choose alike. */
function heldOutOf(functions: Unit[], { calls, runnable }: Observed): Unit[] {
  const ranked = functions
    .filter((unit) => runnable.size === 0 || runnable.has(unit))
    .map((unit) => ({ unit, rank: digest(unit.id), isCalled: (calls.get(unit) ?? []).length > 0 }))
    .sort((a, b) => (a.rank < b.rank ? -1 : 1));
  const called = ranked.filter(({ isCalled }) => isCalled);
  const chosen = called.slice(0, Math.min(Math.round(called.length * HELD_OUT.share), HELD_OUT.most));
  const others = ranked.filter(({ isCalled }) => !isCalled).slice(0, Math.max(0, HELD_OUT.fewest - chosen.length));
  return [...chosen, ...others].map(({ unit }) => unit);
}

/** Without the calls of a held-out function, even those that only set up another's. */
function withoutHeldOut(calls: Observed["calls"], heldOut: Unit[]): Observed["calls"] {
  const names = new Set(heldOut.map((unit) => unit.file.language.calledAs(unit)));
  const isFair = ({ setup, call }: Candidate, { file }: Unit): boolean =>
    !wordsOf([...setup, call].join(" "), file.language).some((word) => names.has(word));
  return new Map(
    [...calls].map(([unit, own]) => [unit, heldOut.includes(unit) ? [] : own.filter((call) => isFair(call, unit))]),
  );
}

/** The training data. What the trace shows is also kept for the prompts of later reviews. */
export async function dataOf(code: Code, options: DataOptions): Promise<Data> {
  const { kept, dropped } = filtered(code.functions);
  const seen = await observe(code, new Set(kept), options);
  if (seen.traced.length > 0) await saveTraced(options.cache, tracedFrom(linked(seen.traced, "callers")));
  const edges = [...seen.traced, ...edgesByName(code.functions)];
  const callers = linked(edges, "callers");
  const heldOut = heldOutOf(kept, seen);
  const records = recordsOf({
    functions: calleesFirst(kept, edges),
    callers,
    calls: withoutHeldOut(seen.calls, heldOut),
  });

  const sizeOf = (graph: Map<Unit, Unit[]>): number => [...graph.values()].reduce((sum, own) => sum + own.length, 0);
  const traced = sizeOf(linked(seen.traced, "callers"));
  const countOf = (wanted: string): number => records.filter(({ kind }) => kind === wanted).length;
  return {
    records,
    heldOut: heldOut.map((unit) => ({
      version: 1,
      id: unit.id,
      messages: questionOn(unit, callers.get(unit) ?? [], []),
    })),
    summary: {
      version: 1,
      commit: options.commit,
      functions: code.functions.length,
      dropped,
      runnable: seen.runnable.size,
      heldOut: heldOut.length,
      edges: { traced, byName: sizeOf(callers) - traced },
      records: { code: countOf("code"), pair: countOf("pair"), calls: countOf("calls") },
      warnings: seen.warnings,
    },
  };
}
