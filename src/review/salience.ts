import { isBreakage } from "../changes/facts/kinds.js";
import { distinct } from "../sets.js";
import { isConsequence, isEcho, isMessage, weightOf } from "../wording/weights.js";
import { themeOf } from "./reading-order.js";
import type { Change, ChangeGroup, Trait } from "./report.js";

// Which changes a request is about, and which only come along.

/** From this on, a change is shown beside the main ones, and not folded away. */
const NOTABLE = 8;
/** The same, for one of which the diff says as much. */
const WEIGHTY = 12;
const MOST_OPEN = 8;

const sizeOf = ({ changedLines: { base, head } }: Change): number => Math.max(base.length, head.length, 1);

/** Edited code calls it, or has handed it some of its work. */
function isHelper({ name, traits = [] }: Change, all: Change[]): boolean {
  const isDescribed = traits.includes("described") || traits.includes("checks");
  return all.some(({ facts }) =>
    facts.some((fact) => fact.type === "delegates" && (fact.moved > 0 || !isDescribed) && fact.names.includes(name)),
  );
}

function newsOf({ lead, scope, members = [lead] }: ChangeGroup, all: Change[]): number {
  if (members.every((member) => isHelper(member, all))) return 0;
  const has = (trait: Trait): boolean => members.some(({ traits }) => traits?.includes(trait));
  if (lead.form === "function" && has("sets columns")) return 14;
  if (scope === "file") return 9;
  if (lead.form !== "statements") return /^[._]/.test(lead.name) ? 5 : has("described") ? 10 : 7;
  const hasResult = members.some(({ facts }) =>
    facts.some((fact) => fact.type === "presence" && /^(read|write|model|test)$/.test(fact.role)),
  );
  return (hasResult ? 6 : members.some(({ downstream }) => downstream.length > 0) ? 4 : 0) + (has("described") ? 2 : 0);
}

function editOf({ facts, remark, downstream, form }: Change): number {
  const own = facts.filter((fact) => !fact.minor && !isConsequence(fact));
  const weight = Math.max(0, ...own.map((fact) => weightOf(fact) * (isEcho(fact) ? 0.7 : 1)));
  if (own.length > 0 && own.every(isMessage)) return weight;
  const reach = form !== "statements" || downstream.some(({ kind }) => kind === "model" || kind === "file") ? 2 : 0;
  return weight + reach + (remark ? 2 : 0);
}

export function salienceOf(group: ChangeGroup, all: Change[]): number {
  const { lead, others, members = [lead] } = group;
  if (lead.facts.some(isBreakage) || lead.examples.some(({ verdict }) => verdict === "fails")) return 100;
  if (lead.facts.some(({ kind }) => kind === "risk")) return 30;
  const size = Math.min(Math.log2([...members, ...others].reduce((sum, one) => sum + sizeOf(one), 0)), 5);
  const own =
    lead.status === "added"
      ? newsOf(group, all)
      : lead.status === "removed"
        ? lead.form === "statements"
          ? 1
          : 5
        : editOf(lead);
  const isSeen = lead.examples.some(({ differs }) => differs) || lead.facts.some(({ kind }) => kind === "hazard");
  return own + size + (isSeen ? NOTABLE : 0) - (themeOf(lead) === "presentation" ? 4 : 0);
}

export function bySalience(groups: ChangeGroup[], all: Change[]): ChangeGroup[] {
  const scores = new Map(groups.map((group) => [group, salienceOf(group, all)]));
  return groups.toSorted((a, b) => (scores.get(b) ?? 0) - (scores.get(a) ?? 0));
}

/** Those that a summary shows without a click. */
export function mainOf(groups: ChangeGroup[], all: Change[]): Set<ChangeGroup> {
  const isNotable = (group: ChangeGroup): boolean => {
    const { placement, status, facts, remark, traits, examples, explanation } = group.lead;
    const addsMore = examples.length > 0 || (explanation !== null && !explanation.checked);
    const isPlain =
      status === "added"
        ? !traits?.includes("described")
        : !remark && facts.every((fact) => !fact.said || isEcho(fact));
    return placement === "inline" || addsMore || salienceOf(group, all) >= (isPlain ? WEIGHTY : NOTABLE);
  };
  return new Set(
    distinct(bySalience(groups, all).filter(isNotable), ({ lead }) => lead.sentence ?? lead.id).slice(0, MOST_OPEN),
  );
}
