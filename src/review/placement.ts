import { FACT_KINDS, isBreakage, isRewording } from "../changes/facts/kinds.js";
import { idsOf, isCode, type UnitChange } from "../changes/index.js";
import type { Unit } from "../languages/language.js";
import { isLiteral, nodesOf } from "../languages/syntax.js";
import { groupBy } from "../sets.js";
import type { Stage } from "../stages/stage.js";
import { isBrief, isEcho } from "../wording/weights.js";
import { themeOf } from "./reading-order.js";
import type { Change, Fact, Placement } from "./report.js";
import { type Swap, sharedSwaps } from "./swaps.js";

export interface Placed {
  change: UnitChange;
  placement: Placement;
  sameAs: string | null;
  /** The one word that it and the others of its group changed. */
  swap?: Swap;
  /** The model has something to add to the facts. */
  explainable: boolean;
}

/** In syntax nodes. A smaller addition or removal reads faster than any comment on it. */
const WORTH_EXPLAINING = 14;
const FEW_FACTS = 2;
/** What a change to a plot loses in importance, so that under the cap it gives way to one that can alter results. */
const STYLING = 25;

/** Decides where each change is told, and puts the most important first. */
export function place(
  changes: UnitChange[],
  stages: ReadonlyMap<Unit, Stage>,
  maxComments: number,
  ignored?: ReadonlySet<string>,
): Placed[] {
  const quiet = groupBy(
    changes,
    (change) => quietPlacement(change) ?? (idsOf(change).some((id) => ignored?.has(id)) ? "ignored" : undefined),
  );
  const removedClasses = new Set(
    changes.flatMap(({ status, unit }) =>
      status === "removed" && unit.form === "class" ? [`${unit.file.path} ${unit.name}`] : [],
    ),
  );
  const scores = new Map((quiet.get(undefined) ?? []).map((change) => [change, importance(change)]));
  const scoreOf = (change: UnitChange): number => scores.get(change) ?? 0;
  const swaps = sharedSwaps([...scores.keys()]);
  const groups = [...groupBy(scores.keys(), (change) => swaps.get(change) ?? editKey(change, removedClasses)).values()]
    .flatMap((members) => {
      const [lead, ...others] = members.sort((a, b) => scoreOf(b) - scoreOf(a));
      if (!lead) return [];
      const styling = lead.isAnalysis && stages.get(lead.unit) === "visualization" ? STYLING : 0;
      return { lead, others, rank: scoreOf(lead) + Math.min(others.length, 4) - styling };
    })
    .sort((a, b) => b.rank - a.rank);

  let room = maxComments;
  const told = groups.flatMap(({ lead, others }): Placed[] => {
    const earns = earnsComment(lead);
    return [
      {
        change: lead,
        // A line of a notebook's JSON is no place for a comment.
        placement: earns && lead.unit.chunk.form !== "cell" && room-- > 0 ? "inline" : "summary",
        sameAs: null,
        swap: swaps.get(lead),
        // Code that the change broke must never be described as if it worked.
        explainable:
          earns &&
          isCode(lead) &&
          (lead.status === "added" || lead.edits.length > 0) &&
          !lead.facts.some((fact) => fact.kind === "broken"),
      },
      ...others.map((change): Placed => ({ change, placement: "grouped", sameAs: lead.id, explainable: false })),
    ];
  });
  const rest = (["ignored", "housekeeping", "test", "silent"] as const).flatMap((placement) =>
    (quiet.get(placement) ?? []).map((change): Placed => ({ change, placement, sameAs: null, explainable: false })),
  );
  return [...told, ...rest];
}

/** Whether the change is told in full, by itself or in a group. */
export function isTold({ placement }: { placement: Placement }): boolean {
  return /^(inline|summary|grouped)$/.test(placement);
}

function quietPlacement(change: UnitChange): Placement | undefined {
  if (change.status === "cosmetic") return "silent";
  if (change.isTest) return "test";
  return change.chore ? "housekeeping" : undefined;
}

/** Equal for changes that made the same edit. `1` → `2` is the same edit only in the same surroundings. */
function editKey(change: UnitChange, removedClasses: Set<string>): string {
  const { status, before, after, edits, facts } = change;
  if (facts.some(isBreakage)) return change.id;
  const { unit } = change;
  if (facts.some(({ type }) => type === "runs")) return `runs ${unit.file.path} ${unit.chunk.startLine}`;
  if (status === "removed" && removedClasses.has(`${unit.file.path} ${unit.owner ?? unit.name}`))
    return `class ${unit.file.path} ${unit.owner ?? unit.name}`;
  if (status === "added" || status === "removed") return `${status} ${unit.name} ${unit.syntax.shape}`;
  if (edits.length === 0 || (after?.form === "function" && before?.name !== after.name)) return change.id;
  const shapes = new Set(edits.map((edit) => `${edit.before?.shape}>${edit.after?.shape}`));
  const needsContext = edits.some((edit) =>
    [edit.before, edit.after].some(
      (node) => node && (isLiteral(node) || node.type === "token" || node.type === "text"),
    ),
  );
  const context = facts.filter((fact) => (needsContext ? !fact.minor : /^(default|parameter)$/.test(fact.kind)));
  return JSON.stringify([[...shapes].sort(), context.map((fact) => fact.text)]);
}

/** Even in new or removed code of one line, this is more than the reviewer can read off the diff. */
function hasConsequences(
  { status, facts, downstream }: Pick<Change, "status" | "facts" | "downstream">,
  form: Unit["form"],
): boolean {
  // New code alters what was there only by filtering or joining a table in place.
  const isOwnWork = (fact: Fact): boolean =>
    form !== "statements" || (fact.type === "presence" && (fact.role === "read" || fact.subject !== undefined));
  return facts.some(
    (fact) =>
      isBreakage(fact) ||
      fact.kind === "hazard" ||
      fact.kind === "risk" ||
      fact.type === "loads" ||
      (fact.type === "origin" && !isEcho(fact)) ||
      (fact.kind === "analysis" && !isEcho(fact) && downstream.length > 0 && !(status === "added" && isOwnWork(fact))),
  );
}

function earnsComment(change: UnitChange): boolean {
  const { status, unit, facts } = change;
  // A deleted file is told in one line, beside what that breaks.
  if (change.goesWithFile) return facts.some((fact) => isBreakage(fact) || /^(hazard|risk)$/.test(fact.kind));
  if (hasConsequences(change, unit.form)) return true;
  const isSlight = (fact: Fact): boolean =>
    isRewording(fact) || (fact.type === "transition" && fact.message !== undefined);
  if (facts.every((fact) => fact.minor || isSlight(fact)) || (status === "removed" && unit.form !== "statements"))
    return false;
  if (status === "added" || status === "removed") return nodesOf(unit.syntax).length >= WORTH_EXPLAINING;
  return true;
}

function weightOf(fact: Fact): number {
  if (isBreakage(fact)) return 100;
  if (isRewording(fact) || fact.kind === "moved") return 0;
  return 40 - FACT_KINDS.indexOf(fact.kind);
}

/** What can alter a result that someone already relies on comes before what is new. */
function importance(change: UnitChange): number {
  const { status, unit, facts, downstream } = change;
  const exposed = unit.form === "statements" || unit.file.language.isPublic(unit) || downstream.length > 0;
  const size = Math.min(Math.log2(nodesOf(unit.syntax).length), 8);
  if (status === "added" && !hasConsequences(change, unit.form)) return (exposed ? 22 : 10) + size;
  const strongest = facts.reduce((most, fact) => Math.max(most, weightOf(fact)), 0);
  if (status === "removed" && !hasConsequences(change, unit.form)) return 36;
  return strongest + Math.min(facts.filter((fact) => !fact.minor).length, 5) + (exposed ? 8 : 0);
}

/** A small edit that is easy to pass over, and alters what a function or an analysis computes. */
function altersResults({ status, form, facts, downstream }: Change): boolean {
  const isOnData = (fact: Fact): boolean =>
    fact.type === "transition"
      ? /^(value|expression|constant)$/.test(fact.role) && !fact.message && isBrief(fact)
      : fact.type === "presence" &&
        !fact.isAdded &&
        /^(statement|step)$/.test(fact.role) &&
        fact.effect?.does !== "says";
  const matters = form === "function" || downstream.some(({ kind }) => kind === "model" || kind === "file");
  const shown = facts.filter(({ minor }) => !minor);
  return status === "modified" && matters && shown.length <= FEW_FACTS && shown.some(isOnData);
}

/** It could only repeat what stands right above it, or tell how a plot looks. */
function isEmpty(change: Change, isRepeated: boolean): boolean {
  const { status, examples, facts, form } = change;
  const isIdle = facts.every((fact) => fact.minor || isEcho(fact)) && !isRepeated && !altersResults(change);
  const isSlight = (isIdle || (form === "statements" && themeOf(change) === "presentation")) && examples.length === 0;
  return status === "added" || isSlight;
}

/** Takes back the comments that are empty, or that another has said word for word. */
export function withoutEmptyComments(changes: Change[]): Change[] {
  const said = new Set<string | null>();
  const repeats = groupBy(changes, ({ sameAs }) => sameAs);
  return changes.map((change) => {
    const { placement, sentence, explanation, examples } = change;
    if (placement !== "inline") return change;
    const isNeedless =
      isEmpty(change, (repeats.get(change.id)?.length ?? 0) > 1) || (said.has(sentence) && examples.length === 0);
    if (isNeedless && (!explanation || explanation.checked) && !hasConsequences(change, change.form))
      return { ...change, placement: "summary" };
    said.add(sentence);
    return change;
  });
}
