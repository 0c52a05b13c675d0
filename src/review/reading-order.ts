import { posix } from "node:path";
import { isBreakage } from "../changes/facts/kinds.js";
import { distinct } from "../sets.js";
import type { Stage } from "../stages/stage.js";
import { type Change, type ChangeGroup, changeGroupsOf, type Report } from "./report.js";

/** In the order in which they are read. */
export const THEMES = ["broken", "analysis", "behaviour", "new", "removed", "presentation"] as const;
export type Theme = (typeof THEMES)[number];

/** What decides the results comes before how they are kept. */
const STAGE_RANKS: Partial<Record<Stage, number>> = { load: 1, saving: 2, library: 3, comment: 3 };

export function themeOf({ status, facts, stage, isAnalysis, examples, downstream }: Change): Theme {
  if (facts.some(isBreakage) || examples.some(({ verdict }) => verdict === "fails")) return "broken";
  const reachesResults = downstream.some(({ kind }) => kind === "model" || kind === "file");
  if (status === "added" && !reachesResults) return "new";
  const isOnData = facts.some(
    ({ kind }) => (kind === "analysis" && isAnalysis) || kind === "output" || kind === "hazard",
  );
  if (status === "removed" && !(isOnData && reachesResults)) return "removed";
  if (isOnData || reachesResults) return "analysis";
  const isText = facts.every((fact) => fact.minor || (fact.type === "transition" && fact.message));
  return isText || (isAnalysis && stage === "visualization") ? "presentation" : "behaviour";
}

/** Lower is read sooner: by theme, then what was seen to differ, then what reaches a model, then by stage. */
function ranksOf(change: Change): number[] {
  const { facts, examples, downstream, stage, isAnalysis } = change;
  const isSeen = facts.some(({ kind }) => kind === "output") || examples.some(({ differs }) => differs);
  const reach = downstream.some(({ kind }) => kind === "model") ? 2 : Math.min(downstream.length, 1);
  return [THEMES.indexOf(themeOf(change)), Number(!isSeen), -reach, (isAnalysis && stage && STAGE_RANKS[stage]) || 0];
}

/** The changes in a file or a cell that came or went, and of which there is no more to say, as one. */
function withWholes(groups: ChangeGroup[], { wholes }: Pick<Report, "wholes">): ChangeGroup[] {
  const isPlain = ({ lead }: ChangeGroup): boolean =>
    (lead.placement === "summary" || lead.status === "added") &&
    (!lead.explanation || lead.explanation.checked === true) &&
    lead.examples.length === 0 &&
    !lead.facts.some(({ kind }) => /^(broken|caller|risk)$/.test(kind));
  const plain = new Map(groups.filter(isPlain).map((group) => [group.lead.id, group]));
  const replaced = new Map<ChangeGroup, ChangeGroup[]>();
  for (const { scope, ids, sentence, headline } of wholes) {
    const members = ids.flatMap((id) => plain.get(id) ?? []);
    const [first] = members;
    if (
      !first ||
      (members.length < 2 &&
        !(scope === "file" && (first.lead.status === "removed" || first.lead.form === "statements")))
    )
      continue;
    const { lead } = first;
    const [start, end] = [lead, members.at(-1)?.lead ?? lead];
    const range = start.cell ? `cells ${start.cell}–${end.cell}` : `lines ${start.startLine}–${end.endLine}`;
    const isCell = lead.cell !== null && start.cell === end.cell;
    const name = scope === "file" ? posix.basename(lead.path) : isCell ? `cell ${lead.cell}` : range;
    const facts = members.flatMap((member) => member.lead.facts).filter(({ kind }) => /^(hazard|output)$/.test(kind));
    const inside = new Set(members.map((member) => member.lead.name));
    const reached = members.flatMap((member) => (scope === "file" ? [] : member.lead.downstream));
    const whole = {
      name,
      kind: "block",
      isAnalysis: false,
      explanation: null,
      withheld: null,
      sentence,
      headline,
      facts: distinct(facts, ({ text }) => text),
      downstream: distinct(reached, (one) => one.name).filter(
        (one) => !inside.has(one.name) && !sentence.includes(one.name),
      ),
    } satisfies Partial<Change>;
    for (const member of members) replaced.set(member, []);
    replaced.set(first, [
      { lead: { ...lead, ...whole }, others: [], scope, members: members.map((member) => member.lead) },
    ]);
  }
  return groups.flatMap((group) => replaced.get(group) ?? group);
}

/** All that is told. Within one rank, the most important change comes first. */
export function inReadingOrder(report: Pick<Report, "changes" | "wholes">): ChangeGroup[] {
  const groups = withWholes([...changeGroupsOf(report, "inline"), ...changeGroupsOf(report, "summary")], report);
  const ranked = groups.map((group) => ({ group, ranks: ranksOf(group.lead) }));
  ranked.sort((a, b) => a.ranks.map((rank, at) => rank - (b.ranks[at] ?? 0)).find(Boolean) ?? 0);
  return ranked.map(({ group }) => group);
}
