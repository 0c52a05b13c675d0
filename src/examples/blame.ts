import { code, list } from "../text.js";
import type { Evidence } from "./choose.js";
import type { Judged } from "./compare.js";
import type { Confirmed } from "./confirm.js";
import type { Example } from "./example.js";
import { type Batch, openRunner } from "./runner.js";
import type { Subject } from "./subject.js";

// One broken function makes the calls of every changed function around it fail too. Which is to blame is found by
// experiment: a unit is cleared if its call fails in the same way with the unit's own edit undone.

/** The evidence of a unit that was cleared of some failures: without them, and with them. */
export interface Cleared {
  without: Evidence;
  with: Evidence;
}

/** Each costs a fresh interpreter. */
const MOST_UNDONE = 8;

/** The failing calls that their own unit's edit has no part in. */
export async function strayFailures(found: Map<Subject, Confirmed>, batch: Batch): Promise<Set<Judged>> {
  const strays = new Set<Judged>();
  const failing = [...found]
    .map(([subject, { steady }]) => ({ subject, runs: steady.filter(({ verdict }) => verdict === "fails") }))
    .filter(({ runs }) => runs.length > 0);
  for (const { subject, runs } of failing.slice(0, MOST_UNDONE)) {
    const runner = await openRunner(batch, "after", { undone: subject });
    try {
      for (const run of runs) {
        const { error } = await runner.run(subject, run.candidate, true);
        if (error === run.after.error) strays.add(run);
      }
    } finally {
      await runner.close();
    }
  }
  return strays;
}

function failuresIn({ examples }: Evidence): Example[] {
  return examples.filter(({ verdict }) => verdict === "fails");
}

/**
 * Leaves each failure with the unit that caused it. One whose cause has no example of its own, such as a changed
 * constant, stays with the first unit that met it.
 */
export function settleBlame(evidence: Map<string, Evidence>, cleared: Map<Subject, Cleared>, all: Subject[]): void {
  const failuresOf = (subject: Subject): Example[] => {
    const own = evidence.get(subject.id);
    return own ? failuresIn(own) : [];
  };
  const guilty = all.filter((subject) => failuresOf(subject).length > 0);
  for (const [subject, own] of cleared) {
    const others = all.filter((other) => other !== subject);
    const tellersOf = ({ after, alsoRuns }: Example): Subject[] =>
      others.filter(
        (other) =>
          failuresOf(other).some((told) => told.after === after) ||
          (guilty.includes(other) && alsoRuns.includes(other.unit.name)),
      );
    const tellers = failuresIn(own.with)
      .filter(({ causedElsewhere }) => causedElsewhere)
      .map(tellersOf);
    if (tellers.some(({ length }) => length === 0)) evidence.set(subject.id, own.with);
    else if (own.without.examples.length === 0) {
      const names = list([...new Set(tellers.flat().map(({ unit }) => code(unit.name)))], 3);
      const problems = [`its calls end in the failure that is shown under ${names}`];
      evidence.set(subject.id, { examples: [], trial: { ...own.without.trial, problems } });
    }
  }
}
