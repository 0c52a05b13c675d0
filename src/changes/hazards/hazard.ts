import type { Match } from "../match.js";

export interface Hazard {
  match: Match;
  text: string;
}
