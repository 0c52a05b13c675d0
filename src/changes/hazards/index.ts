import type { Snapshot } from "../../git/snapshot.js";
import type { Fact } from "../facts/fact.js";
import type { Match } from "../match.js";
import type { Hazard } from "./hazard.js";
import { undeclaredPackages } from "./packages.js";
import { absolutePaths } from "./paths.js";
import { unseededDraws } from "./randomness.js";

/** What these changes introduce that keeps the analysis from running the same way elsewhere, after the `credentials`. */
export async function hazardsOf(matches: Match[], head: Snapshot, credentials: Hazard[]): Promise<Map<Match, Fact[]>> {
  const edited = matches.filter(({ status, unit }) => status !== "cosmetic" && unit.chunk.runs);
  const hazards = [
    ...credentials,
    ...absolutePaths(edited),
    ...(await unseededDraws(edited, head)),
    ...(await undeclaredPackages(edited, head)),
  ];
  const facts = new Map<Match, Fact[]>();
  for (const { match, text } of hazards) facts.set(match, [...(facts.get(match) ?? []), { kind: "hazard", text }]);
  return facts;
}
