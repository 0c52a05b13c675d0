import { type Reply, stoppedBy } from "../sandbox/protocol.js";
import { type Judged, judge, outcomeKey, type Run, showsChange } from "./compare.js";
import { type Batch, type Runner, withRunners } from "./runner.js";
import type { Subject } from "./subject.js";

export interface Confirmed {
  /** With the probes' values, and what a test could assert. */
  steady: Judged[];
  unsteady: Judged[];
  /** Their results depend on a credential. */
  secret: Judged[];
}

interface Item {
  subject: Subject;
  /** The search's, then one from each fresh interpreter. */
  runs: Run[];
  first: Judged;
}

function agree(a: Reply | undefined, b: Reply | undefined): boolean {
  return (a && outcomeKey(a)) === (b && outcomeKey(b));
}

/** The first isolated result of this side that another interpreter gave too. */
function settled(replies: (Reply | undefined)[]): { reply: Reply | undefined } | undefined {
  if (replies.some((reply) => reply?.stopped)) return undefined;
  const index = replies.findIndex((reply, i) => i > 0 && replies.some((other, j) => j !== i && agree(reply, other)));
  return index > 0 ? { reply: replies[index] } : undefined;
}

function outcomeOf({ subject, runs, first }: Item): Judged | undefined {
  const [before, after] = [settled(runs.map((run) => run.before)), settled(runs.map((run) => run.after))];
  const run = before && after?.reply && { candidate: first.candidate, before: before.reply, after: after.reply };
  return run && { ...run, ...judge(run, subject) };
}

async function repeat(items: Item[], batch: Batch, instrumentation: "marks" | "probes"): Promise<void> {
  await withRunners(batch, instrumentation, async (runners) => {
    for (const { subject, runs, first } of items) {
      const isolated = async (runner: Runner): Promise<Reply> => {
        const reply = await runner.run(subject, first.candidate, true);
        // A difference is run twice, since a random result with few values often repeats once.
        const isSteady = !showsChange(first) || agree(reply, await runner.run(subject, first.candidate, true));
        return isSteady ? reply : stoppedBy("unreadable");
      };
      const [before, after] = await Promise.all([
        first.before && runners.before && isolated(runners.before),
        isolated(runners.after),
      ]);
      runs.push({ candidate: first.candidate, before, after });
    }
  });
}

/** Runs each call again, by itself and in a fresh interpreter. Only a result that two interpreters gave is kept. */
export async function confirm(shortlists: Map<Subject, Judged[]>, batch: Batch): Promise<Map<Subject, Confirmed>> {
  const items = [...shortlists].flatMap(([subject, runs]) =>
    runs.map((first): Item => ({ subject, first, runs: [first] })),
  );
  await repeat(items, batch, "probes");
  // An earlier example may have left state behind, or a probe may have changed code that looks at its own expressions.
  const doubtful = items.filter((item) => !outcomeOf(item));
  if (doubtful.length > 0) await repeat(doubtful, batch, "marks");

  return new Map(
    [...shortlists.keys()].map((subject) => {
      const own = items.filter((item) => item.subject === subject);
      const unsteady = own.filter((item) => !outcomeOf(item)).map(({ first }) => first);
      // One call that did not repeat puts in doubt all that took its path.
      const paths = new Set(unsteady.map(({ after }) => String(after.marks)));
      const steady = own.flatMap((item) => (paths.has(String(item.first.after.marks)) ? [] : (outcomeOf(item) ?? [])));
      return [subject, { steady: steady.filter(({ verdict }) => verdict), unsteady, secret: [] }];
    }),
  );
}
