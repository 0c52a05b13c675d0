import { distinct } from "../../sets.js";
import { FEWEST_ROWS, resultValue } from "../result.js";
import type { ObservationOf, Run } from "../run/records.js";
import { paired } from "./pairs.js";
import type { Finding } from "./runs.js";

type Rows = ObservationOf<"rows">;

const MOST_TOLD = 6;

const variableOf = ({ step, path, owner, name, isNamed }: Rows): string | undefined =>
  isNamed ? JSON.stringify([step, path, owner, name]) : undefined;

export function countsIn({ observations }: Run): Set<number> {
  return new Set(
    observations
      .flatMap((one) => (one.kind === "rows" ? [one.out, one.given] : "n" in one ? one.n : []) ?? [])
      .filter((n) => n !== undefined),
  );
}

/**
 * The rows that each step leaves. Splitting or reordering filters alters the counts on the way and no result, so a
 * count is told only if some other result changed, or if a table ends with a count that the other side never had.
 */
export function compareRows(base: Run, head: Run, hasOtherChanges: boolean): Finding[] {
  const [olds, news] = [base, head].map(({ observations }) => observations.filter((one) => one.kind === "rows")) as [
    Rows[],
    Rows[],
  ];
  const [oldCounts, newCounts] = [countsIn(base), countsIn(head)];
  const [oldEnds, newEnds] = [olds, news].map((all) => new Map(all.map((one) => [variableOf(one), one]))) as [
    Map<unknown, Rows>,
    Map<unknown, Rows>,
  ];
  const isNovel = (before: Rows | undefined, after: Rows | undefined): boolean =>
    before?.out !== after?.out &&
    ((before && !newCounts.has(before.out)) || (after && !oldCounts.has(after.out))) === true;
  const endsOtherwise = (one: Rows): boolean => {
    const ends = [oldEnds, newEnds].map((side) => (one.isNamed ? side.get(variableOf(one)) : undefined));
    return ends.every(Boolean) && isNovel(ends[0], ends[1]);
  };

  const findings = paired<Rows>(olds, news, [
    { key: (one) => `${one.step} ${one.name} ${one.shape} ${one.given} ${one.out}` },
    { key: (one) => one.pass && `${one.step} ${one.shape} ${one.pass}` },
    { key: (one) => one.pass && `${one.step} ${one.path} ${one.owner} ${one.isStep} ${one.pass}`, isUnique: true },
    { key: (one) => `${one.step} ${one.shape}` },
    { key: (one) => `${one.step} ${one.isStep} ${one.given} ${one.out}` },
    { key: (one) => `${one.step} ${one.path} ${one.owner} ${one.isStep} ${one.out}` },
    { key: (one) => variableOf(one) && `${variableOf(one)} ${one.isStep}` },
    { key: (one) => (one.isStep ? `${one.step} ${one.path} ${one.owner}` : undefined), isUnique: true },
    { key: variableOf },
  ]).map(({ before, after }) => {
    const one = (after ?? before) as Rows;
    // Where a step came or went, its table is compared with what that held in the end.
    const [old, current] = [
      before ?? (one.isNamed && newEnds.get(variableOf(one)) === one ? oldEnds.get(variableOf(one)) : undefined),
      after ?? (one.isNamed && oldEnds.get(variableOf(one)) === one ? newEnds.get(variableOf(one)) : undefined),
    ];
    const isEdited = before?.shape !== after?.shape;
    const differs = old && current ? old.out !== current.out : one.isStep && one.given !== one.out;
    const values = [
      resultValue("", "rows", old?.out, current?.out),
      resultValue("", "rows in", before?.given, after?.given),
    ];
    // A few rows that no step picked are a table of results, which is compared where it is printed or written.
    const isData = one.isStep || Math.max(old?.out ?? 0, current?.out ?? 0) >= FEWEST_ROWS;
    const isTold = differs
      ? isData && ((hasOtherChanges && isNovel(old, current)) || endsOtherwise(one))
      : isEdited && one.isStep && !!before && !!after;
    const finding: Finding = {
      before,
      after,
      kind: "rows",
      status: !differs && before && after ? "same" : old && current ? "changed" : after ? "added" : "removed",
      values: values.filter((value) => (value.before ?? value.after) !== null),
      notes: [],
    };
    return {
      finding,
      isEdited,
      isTold: isTold && (differs || finding.status === "same"),
      counts: `${old?.out} ${current?.out}`,
    };
  });

  // The same rows pass through many steps. They are told where they are first dropped.
  const undone = (side: "before" | "after"): Set<unknown> =>
    new Set(
      findings.flatMap(({ finding }) =>
        finding.status === "same" && finding[side]?.kind === "rows" ? finding[side].given : [],
      ),
    );
  const [oldInputs, newInputs] = [undone("before"), undone("after")];
  // A filter that is split in two has a new first half, and the second leaves what the whole did.
  const isHalf = ({ before, after }: Finding): boolean =>
    (!before && after?.kind === "rows" && newInputs.has(after.out)) ||
    (!after && before?.kind === "rows" && oldInputs.has(before.out));
  const candidates = findings.filter(({ isTold, finding }) => isTold && !isHalf(finding));
  const edited = distinct(
    candidates.filter(({ isEdited }) => isEdited),
    ({ counts, finding }) => (finding.status === "same" ? finding : counts),
  );
  const [first] = candidates.filter(
    ({ isEdited, counts }) => !isEdited && !edited.some((one) => one.counts === counts),
  );
  const isDownstream =
    first && edited.some((one) => one.finding.status !== "same" && findings.indexOf(one) < findings.indexOf(first));
  const told = new Set([...edited.slice(0, MOST_TOLD), ...(first && !isDownstream ? [first] : [])]);
  return findings.map((one) => ({ ...one.finding, isSilent: !told.has(one) }));
}
