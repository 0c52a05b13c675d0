import type { Snapshot } from "../git/snapshot.js";
import { LIMITS } from "../limits.js";
import { groupBy } from "../sets.js";
import type { Classifier } from "../sources/classify.js";
import type { Skipped } from "../sources/read.js";
import { count } from "../text.js";
import { breakagesOf } from "./breakage/index.js";
import { type Affected, impactsOf } from "./downstream/index.js";
import { projectOf } from "./downstream/project.js";
import { type Edit, editsBetween } from "./edits.js";
import { type Fact, inOrder } from "./facts/fact.js";
import { factsOf } from "./facts/index.js";
import { type ChangedFiles, changedFiles } from "./files.js";
import { changedCredentials } from "./hazards/credentials.js";
import { hazardsOf } from "./hazards/index.js";
import { type Chore, choreOf } from "./housekeeping.js";
import { type ChangedLines, changedLinesOf } from "./lines.js";
import { type Match, matchUnits } from "./match.js";

export type { Affected };

export interface UnitChange extends Match {
  edits: Edit[];
  facts: Fact[];
  changedLines: ChangedLines;
  chore: Chore | undefined;
  isTest: boolean;
  /** It is removed because its whole file is. */
  goesWithFile: boolean;
  /** What it may affect, the most telling first. */
  downstream: Affected[];
}

export interface Changes extends ChangedFiles {
  changes: UnitChange[];
}

/** Every unit that differs between two snapshots, with its facts, by path and line. */
export async function changesBetween(base: Snapshot, head: Snapshot, classifier: Classifier): Promise<Changes> {
  const files = await changedFiles(base, head, classifier);
  const { pairs, skipped } = files;
  const isTest = (match: Match): boolean => classifier.isTest(match.unit.file.path);
  const kinds = groupBy(pairs, ({ before, after }) => classifier.isTest((after ?? before)?.path ?? ""));
  const matches = withinLimit(
    [false, true].flatMap((test) => matchUnits(kinds.get(test) ?? []).sort(byPlace)),
    skipped,
  );

  const code = matches.filter((match) => !isTest(match));
  const project = projectOf(
    head,
    classifier,
    pairs.flatMap(({ after }) => after ?? []),
  );
  const breakages = await breakagesOf(matches, pairs, { base: projectOf(base, classifier, []), head: project });
  const credentials = await changedCredentials(code, files, { base, head, isTest: classifier.isTest });
  files.warnings.push(...credentials.warnings);
  const hazards = await hazardsOf(code, head, credentials.hazards);
  const renames = new Map(
    code.flatMap(({ before, after }) =>
      before && after && after.form !== "statements" && before.name !== after.name
        ? [[before.file.language.calledAs(before), after.file.language.calledAs(after)] as const]
        : [],
    ),
  );
  const removed = code.flatMap(({ status, unit }) =>
    status === "removed" && unit.form !== "statements" && unit.file.language.isPublic(unit) ? [unit] : [],
  );
  const deleted = new Set(pairs.flatMap(({ before, after }) => (after ? [] : [before])));
  const changes = matches.map((match): UnitChange => {
    const { status, before, after } = match;
    const edits = status === "modified" && before && after ? editsBetween(before.syntax, after.syntax) : [];
    const broken = breakages.get(match);
    return {
      ...match,
      edits,
      facts: isTest(match)
        ? []
        : inOrder([...(broken ?? []), ...(hazards.get(match) ?? []), ...factsOf(match, edits, removed)]),
      changedLines: changedLinesOf(match, edits),
      chore: broken || hazards.has(match) ? undefined : choreOf(match, edits, renames),
      isTest: isTest(match),
      goesWithFile: deleted.has(match.unit.file),
      downstream: [],
    };
  });
  for (const [change, { downstream, facts }] of await impactsOf(changes.filter(isTelling), pairs, project, {
    base,
    head,
  })) {
    change.downstream = downstream;
    change.facts = inOrder([...change.facts, ...facts]);
  }
  return { ...files, changes };
}

/** It is more than formatting, housekeeping or a test. */
export function isTelling({ status, isTest, chore }: UnitChange): boolean {
  return status !== "cosmetic" && !isTest && !chore;
}

function byPlace({ unit: a }: Match, { unit: b }: Match): number {
  if (a.file.path !== b.file.path) return a.file.path < b.file.path ? -1 : 1;
  return a.startLine - b.startLine;
}

/** Reformatted and moved units cost next to nothing, so they do not count. */
function withinLimit(matches: Match[], skipped: Skipped[]): Match[] {
  const over = new Set(
    matches.filter(({ status }) => status !== "cosmetic" && status !== "moved").slice(LIMITS.changedUnits),
  );
  for (const [path, left] of groupBy(over, (match) => match.unit.file.path)) {
    skipped.push({
      path,
      reason: `${count(left.length, "change")} past the limit of ${count(LIMITS.changedUnits, "changed unit")}`,
    });
  }
  return matches.filter((match) => !over.has(match));
}
