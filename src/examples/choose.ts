import { distinct, groupBy, interleaved } from "../sets.js";
import { shorten } from "../text.js";
import { lengthOf } from "./candidates/candidate.js";
import { resultsOf } from "./compare.js";
import type { Confirmed } from "./confirm.js";
import { type Example, type Trial, VERDICTS } from "./example.js";
import type { Lab } from "./lab.js";
import { probesOf, reachOf } from "./places.js";
import { type Judged, showsChange } from "./search.js";
import type { Subject } from "./subject.js";

export interface Evidence {
  examples: Example[];
  trial: Trial;
}

const MOST = { repeated: 4, shown: 3, problems: 2 };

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
    const extras =
      (candidate.origin === "mined" ? 0 : 60) +
      50 * (candidate.distance ?? 0) +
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

/** The runs that may be shown or become tests. */
export function shortlistOf(all: Judged[], subject: Subject, lab: Lab): Judged[] {
  const distanceOf = ({ candidate }: Judged): number => candidate.distance ?? 0;
  const nearest = Math.min(...all.filter(showsChange).map(distanceOf));
  // Beside a plain call that shows the change, a far-fetched one is noise, unless it has stopped working.
  const isPlain = (run: Judged): boolean => distanceOf(run) <= Math.max(nearest, 1) + (run.verdict === "fails" ? 1 : 0);
  const runs = ranked(all.filter(isPlain), subject, lab);
  const differing = runs.filter((run) => showsChange(run) || run.verdict === "accepts");
  const same = runs.filter((run) => !differing.includes(run));
  const untested = varied(
    (differing.length > 0 ? differing : same).filter(
      ({ candidate, verdict }) => !candidate.tested && verdict !== "fails",
    ),
  );
  return [
    ...new Set([...varied(differing).slice(0, MOST.repeated), ...untested.slice(0, 2), ...varied(same).slice(0, 1)]),
  ];
}

export function evidenceOf(subject: Subject, runs: Judged[], confirmed: Confirmed, lab: Lab): Evidence {
  const { steady, unsteady } = confirmed;
  const changed = steady.filter(showsChange);
  const accepted = steady.filter(({ verdict }) => verdict === "accepts").slice(0, 1);
  const shown =
    changed.length + accepted.length > 0
      ? [...changed, ...accepted].slice(0, MOST.shown)
      : ranked(steady, subject, lab).slice(0, 1);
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
