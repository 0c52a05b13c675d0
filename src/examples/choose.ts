import { distinct, groupBy, interleaved } from "../sets.js";
import { shorten } from "../text.js";
import { lengthOf } from "./candidates/candidate.js";
import { outcomeKey, resultsOf } from "./compare.js";
import { type Example, type Trial, VERDICTS } from "./example.js";
import { type Bench, type Lab, openBench, withBenches } from "./lab.js";
import { probesOf, reachOf } from "./places.js";
import type { Reply } from "./sandbox/protocol.js";
import { type Judged, showsChange } from "./search.js";
import type { Subject } from "./subject.js";

export interface Evidence {
  examples: Example[];
  trial: Trial;
}

const MOST = { repeated: 6, shown: 3, problems: 2 };
const ODD_VALUE = /\b(None|NULL|NA\w*|nan|[Ii]nf)\b/;

function othersRun({ before, after }: Judged, subject: Subject, lab: Lab): Subject[] {
  const marks = [...(before?.marks ?? []), ...after.marks];
  return lab.subjects.filter((other) => other !== subject && other.before && reachOf(other, marks).places.length > 0);
}

/** By verdict, and within one the call that is quickest to read and surest to be about this unit. */
function ranked(runs: Judged[], subject: Subject, lab: Lab): Judged[] {
  const cost = (run: Judged): number => {
    const { candidate, after, verdict } = run;
    const isBland =
      (verdict === "same" || verdict === "new") && (after.error || /^(function|object|none)$/.test(after.kind));
    const isOdd = candidate.origin !== "mined" && candidate.origin !== "synthetic" && ODD_VALUE.test(candidate.call);
    const extras =
      (candidate.origin === "mined" ? 0 : 60) +
      (isOdd ? 40 : 0) +
      (isBland ? 300 : 0) +
      (after.value === undefined && verdict === "differs" ? 100 : 0);
    return (
      VERDICTS.indexOf(verdict ?? "new") * 1e6 +
      lengthOf(candidate) +
      extras +
      150 * othersRun(run, subject, lab).length
    );
  };
  return runs.filter(({ verdict }) => verdict).sort((a, b) => cost(a) - cost(b));
}

/** The best of each verdict comes before the second of any, and none repeats what another shows. */
function varied(runs: Judged[]): Judged[] {
  const gist = (run: Judged): string => {
    const { before, after } = resultsOf(run);
    return `${run.verdict} ${run.verdict === "fails" ? "" : before} ${run.verdict === "works" ? "" : after}`.replace(
      /[-\d., ]+/g,
      "0",
    );
  };
  return interleaved([...groupBy(distinct(runs, gist), ({ verdict }) => verdict).values()]);
}

function shortlistOf(runs: Judged[]): Judged[] {
  const differing = runs.filter((run) => showsChange(run) || run.verdict === "accepts");
  const untested = varied(runs.filter(({ candidate, verdict }) => !candidate.tested && verdict !== "fails"));
  const same = runs.filter((run) => !differing.includes(run));
  return [
    ...new Set([...varied(differing).slice(0, MOST.repeated), ...untested.slice(0, 2), ...varied(same).slice(0, 2)]),
  ];
}

/**
 * Runs the best of each subject's runs twice more in fresh processes, and gives those that did the same again, with the
 * probes' values and what a test could assert.
 */
export async function confirm(
  searched: Map<Subject, Judged[]>,
  lab: Lab,
): Promise<Map<Subject, { steady: Judged[]; unsteady: Judged[] }>> {
  const jobs = [...searched].flatMap(([subject, runs]) =>
    shortlistOf(ranked(runs, subject, lab)).map((run) => ({ subject, run })),
  );
  const repeat = async (
    bench: Bench | undefined,
    subject: Subject,
    run: Judged,
    side: "before" | "after",
  ): Promise<Reply | undefined> => {
    const first = run[side];
    if (!bench || !first) return undefined;
    const [reply, again] = [
      await bench.run(subject, run.candidate, side === "after"),
      await bench.run(subject, run.candidate),
    ];
    return [reply, again].every((other) => outcomeKey(other) === outcomeKey(first)) ? reply : undefined;
  };
  const repeats = await withBenches(lab, "probes", async ({ before, after }) => {
    const done = [];
    for (const { subject, run } of jobs) {
      const [old, current] = await Promise.all([
        repeat(before, subject, run, "before"),
        repeat(after, subject, run, "after").catch(() => undefined),
      ]);
      done.push({ subject, run, holds: old !== undefined || !run.before, current });
    }
    return done;
  });
  // A probe can itself change a result, where code looks at its own expressions.
  const doubtful = repeats.filter(({ holds, current }) => holds && !current);
  if (doubtful.length > 0) {
    const plain = await openBench(lab, "after", "marks");
    try {
      for (const item of doubtful) item.current = await repeat(plain, item.subject, item.run, "after");
    } finally {
      await plain.close();
    }
  }

  return new Map(
    [...searched.keys()].map((subject) => {
      const own = repeats.filter((item) => item.subject === subject);
      const unsteady = own.flatMap(({ run, holds, current }) => (holds && current ? [] : [run]));
      // A random result can repeat by chance, so one that did not repeat puts all that took its path in doubt.
      const paths = new Set(unsteady.map(({ after }) => String(after.marks)));
      const steady = own.flatMap(({ run, holds, current }) =>
        holds && current && !paths.has(String(run.after.marks)) ? [{ ...run, after: current }] : [],
      );
      return [subject, { steady, unsteady }];
    }),
  );
}

export function evidenceOf(
  subject: Subject,
  runs: Judged[],
  confirmed: { steady: Judged[]; unsteady: Judged[] },
  lab: Lab,
): Evidence {
  const { steady, unsteady } = confirmed;
  const changed = steady.filter(showsChange);
  const accepted = steady.filter(({ verdict }) => verdict === "accepts").slice(0, 1);
  const shown =
    changed.length + accepted.length > 0 ? [...changed, ...accepted].slice(0, MOST.shown) : steady.slice(0, 1);
  const sites = probesOf(subject);
  const examples = ranked(shown, subject, lab).map((run): Example => {
    const { candidate, verdict = "same", after } = run;
    return {
      call: candidate.call,
      setup: [...(candidate.standIn ? [`In place of the file: ${candidate.standIn}`] : []), ...candidate.setup],
      ...resultsOf(run),
      differs: verdict !== "same" && verdict !== "new",
      verdict,
      origin: candidate.origin,
      source: candidate.source,
      probes: sites.flatMap(({ id, line, code }) =>
        after.probes[id]?.length ? [{ line, code, values: after.probes[id].map((value) => shorten(value, 120)) }] : [],
      ),
      alsoRuns: othersRun(run, subject, lab).map(({ unit }) => unit.name),
    };
  });

  const counted = runs.filter(
    (run) => run.verdict && (shown.some(({ verdict }) => verdict !== "same") || !showsChange(run)),
  );
  const reached = examples.length > 0 ? counted.length : 0;
  const lost = runs.flatMap((run) => (!run.verdict && run.problem ? [{ problem: run.problem, run }] : []));
  // Where other calls ran, only a call that the repository makes, or that the change stopped, is worth a word.
  const notable = lost.filter(
    ({ run: { candidate, before, after } }) =>
      reached === 0 ||
      (after.stopped && (candidate.origin === "mined" || (before && !before.stopped && !before.error))),
  );
  const byCause = [...groupBy(notable, ({ problem, run }) => run.after.stopped ?? run.after.error ?? problem).values()];
  const problems = [
    ...(unsteady.length > 0 && !examples.some(({ differs }) => differs)
      ? ["calls gave different results from one run to the next, and were dropped"]
      : []),
    ...byCause.sort((a, b) => b.length - a.length).flatMap((same) => same[0]?.problem ?? []),
  ];
  return { examples, trial: { tried: runs.length, reached, problems: problems.slice(0, MOST.problems) } };
}
