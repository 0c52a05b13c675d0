import { isBreakage } from "../changes/facts/kinds.js";
import type { Stage } from "../stages/stage.js";
import { type Change, type ChangeGroup, changeGroupsOf, type Report } from "./report.js";

/** What decides the results comes before how they are shown. */
const STAGE_RANKS: Record<Stage, number> = {
  wrangling: 2,
  analysis: 2,
  load: 3,
  saving: 4,
  library: 5,
  comment: 5,
  visualization: 6,
};

/** Lower is read sooner: what is broken, then changed results, then by stage. */
function readingRank({ facts, stage, examples }: Pick<Change, "facts" | "stage" | "examples">): number {
  if (facts.some(isBreakage) || examples.some(({ verdict }) => verdict === "fails")) return 0;
  if (facts.some((fact) => fact.kind === "output") || examples.some(({ differs }) => differs)) return 1;
  return STAGE_RANKS[stage ?? "wrangling"];
}

/** All that is told. Within one rank, the most important change comes first. */
export function inReadingOrder(report: Report): ChangeGroup[] {
  const groups = [...changeGroupsOf(report, "inline"), ...changeGroupsOf(report, "summary")];
  return groups.sort((a, b) => readingRank(a.lead) - readingRank(b.lead));
}
