import type { Snapshot } from "../../git/snapshot.js";
import type { Fact } from "../facts/fact.js";
import type { Match } from "../match.js";

/** What these changes introduce that keeps the analysis from running the same way elsewhere. */
export async function hazardsOf(_matches: Match[], _head: Snapshot): Promise<Map<Match, Fact[]>> {
  return new Map();
}
