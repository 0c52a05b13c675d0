import { distinct, groupBy, interleaved } from "../sets.js";
import { shorten } from "../text.js";
import { lengthOf } from "./candidates/candidate.js";
import { type Judged, resultsOf, showsChange } from "./compare.js";
import type { Confirmed } from "./confirm.js";
import { type Example, type Origin, type Trial, VERDICTS } from "./example.js";
import { probesOf, reachOf } from "./places.js";
import type { Batch } from "./runner.js";
import type { Subject } from "./subject.js";

export interface Evidence {
  examples: Example[];
  trial: Trial;
}

const MOST = { repeated: 4, shown: 3, ofVerdict: 2, problems: 2 };
/** In characters of the call: a longer one that the repository makes is worth more than one that was made up. */
const ORIGIN_COSTS: Record<Origin, number> = { mined: 0, varied: 60, generated: 80, synthetic: 100 };

function othersRun({ before, after }: Judged, subject: Subject, batch: Batch): Subject[] {
  const marks = [...(before?.marks ?? []), ...after.marks];
  return batch.subjects.filter((other) => other !== subject && other.before && reachOf(other, marks).places.length > 0);
}

/** By verdict, and within one the call that is quickest to read and surest to be about this unit. */
function ranked(runs: Judged[], subject: Subject, batch: Batch): Judged[] {
  const cost = (run: Judged): number => {
    const { candidate, before, after, verdict } = run;
    const isBland = !showsChange(run) && (after.error || /^(function|object|none)$/.test(after.kind));
    const losesMissing = /, \d+ NA$/.test(before?.value ?? "") !== /, \d+ NA$/.test(after.value ?? "");
    // A call whose value changed says more than one that only warns or prints otherwise.
    const isSameValue = verdict === "differs" && !after.error && before?.checksum === after.checksum;
    const extras =
      (before && losesMissing ? -40 : 0) +
      ORIGIN_COSTS[candidate.origin] +
      50 * (candidate.distance ?? 0) +
      (isBland ? 300 : 0) +
      (isSameValue ? 100 : 0) +
      (after.value === undefined && verdict === "differs" ? 100 : 0);
    return (
      VERDICTS.indexOf(verdict ?? "new") * 1e6 +
      lengthOf(candidate) +
      extras +
      150 * othersRun(run, subject, batch).length
    );
  };
  return runs.filter(({ verdict }) => verdict).sort((a, b) => cost(a) - cost(b));
}

/** The best of each verdict comes before the second of any. A second must take another path, or other kinds of input. */
function varied(runs: Judged[], subject: Subject): Judged[] {
  const gist = (run: Judged): string => {
    const { before, after } = resultsOf(run);
    const results = `${run.verdict === "fails" ? "" : before} ${run.verdict === "works" ? "" : after}`;
    return `${run.verdict} ${results.replace(/[-\d., ]+/g, "0")}`;
  };
  const route = ({ verdict, before, after }: Judged): string =>
    JSON.stringify([
      verdict,
      [before, after].map((reply) => reachOf(subject, reply?.marks ?? []).places),
      after.inputs.filter((kind) => !/^(flag|number|string)$/.test(kind)),
    ]);
  const byVerdict = groupBy(distinct(distinct(runs, gist), route), ({ verdict }) => verdict);
  return interleaved([...byVerdict.values()].map((same) => same.slice(0, MOST.ofVerdict)));
}

/** The runs that may be shown or become tests. */
export function shortlistOf(all: Judged[], subject: Subject, batch: Batch): Judged[] {
  const distanceOf = ({ candidate }: Judged): number => candidate.distance ?? 0;
  const nearest = Math.min(...all.filter(showsChange).map(distanceOf));
  // Beside a plain call that shows the change, a far-fetched one is noise, unless a real call's kin has stopped working.
  // One that the old code already warned of did not quite work.
  const isBroken = ({ verdict, candidate, before }: Judged): boolean =>
    verdict === "fails" && candidate.origin === "varied" && !before?.warnings.length;
  const reachFor = (run: Judged): number =>
    run.verdict === "works" ? nearest : Math.max(nearest, 1) + Number(isBroken(run));
  const runs = ranked(
    all.filter((run) => distanceOf(run) <= reachFor(run)),
    subject,
    batch,
  );
  const differing = runs.filter((run) => showsChange(run) || run.verdict === "accepts");
  const same = runs.filter((run) => !differing.includes(run));
  const untested = (differing.length > 0 ? differing : same).filter(
    ({ candidate, verdict }) => !candidate.tested && verdict !== "fails",
  );
  const best = (some: Judged[], most: number): Judged[] => varied(some, subject).slice(0, most);
  return [...new Set([...best(differing, MOST.repeated), ...best(untested, 2), ...best(same, 1)])];
}

/** `strays` are the failing calls that another edit is to blame for. */
export function evidenceOf(
  subject: Subject,
  runs: Judged[],
  confirmed: Confirmed,
  batch: Batch,
  strays: ReadonlySet<Judged>,
): Evidence {
  const { steady, unsteady, secret } = confirmed;
  const changed = varied(steady.filter(showsChange), subject);
  const accepted = steady.filter(({ verdict }) => verdict === "accepts").slice(0, 1);
  const shown =
    // "No difference" cannot be said beside calls that were dropped for what they showed.
    changed.length + accepted.length > 0 || (secret.length > 0 && subject.before)
      ? [...changed, ...accepted].slice(0, MOST.shown)
      : ranked(steady, subject, batch).slice(0, 1);
  const stillWorks = runs.some(({ verdict, after }) => verdict && !after.error);
  const sites = probesOf(subject);
  const examples = ranked(shown, subject, batch).map((run): Example => {
    const { candidate, verdict = "same", after } = run;
    return {
      call: candidate.call,
      setup: [
        ...(candidate.standIn ? [`# in place of the file: ${candidate.standIn}`] : []),
        ...candidate.setup,
        ...(candidate.steps
          ? ["# only the changed steps run"]
          : subject.unit.form === "function"
            ? []
            : ["# the changed block runs here"]),
      ],
      ...resultsOf(run),
      differs: verdict !== "same" && verdict !== "new",
      verdict,
      origin: candidate.origin,
      source: candidate.source,
      probes: sites.flatMap(({ id, line, code }) =>
        after.probes[id]?.length ? [{ line, code, values: after.probes[id].map((value) => shorten(value, 120)) }] : [],
      ),
      alsoRuns: othersRun(run, subject, batch).map(({ unit }) => unit.name),
      ...(strays.has(run) && { causedElsewhere: true }),
      ...(verdict === "fails" && candidate.origin !== "mined" && stillWorks && { isCornerCase: true }),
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
      (after.needs && candidate.origin === "mined") ||
      (after.stopped && (candidate.origin === "mined" || (before && !before.stopped && !before.error))),
  );
  const byCause = [
    ...groupBy(
      notable,
      ({ problem, run }) => run.after.stopped ?? run.after.needs?.join() ?? run.after.error ?? problem,
    ).values(),
  ];
  const problems = [
    ...(unsteady.length > 0 && !examples.some(({ differs }) => differs)
      ? ["calls gave different results from one run to the next, and were dropped"]
      : []),
    ...(secret.length > 0 ? ["some results are computed from a credential, and are not shown"] : []),
    ...byCause.sort((a, b) => b.length - a.length).flatMap((same) => same[0]?.problem ?? []),
  ];
  return { examples, trial: { tried: runs.length, reached, problems: [...new Set(problems)].slice(0, MOST.problems) } };
}
