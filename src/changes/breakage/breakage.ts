import type { Spot } from "../../program/flow/findings.js";
import type { Doubt, Failure } from "../facts/fact.js";
import type { Match } from "../match.js";

export interface Breakage {
  /** It names no line, since a fact outlives a shift of lines in prompts and in posted comments. */
  failure: Failure;
  doubt?: Doubt;
  /** Where the code fails. */
  spots: Spot[];
  /** The code, in head or in base, that makes it fail. */
  causes: (Spot | Match)[];
  /** The cause itself no longer does what it was meant to. */
  spoilsCause?: boolean;
}
