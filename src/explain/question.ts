import type { Unit } from "../languages/language.js";
import type { RankedShot } from "../shots/select.js";
import type { WordedFact as Fact } from "../wording/facts.js";
import type { Ground } from "./checked/ground.js";

export const INTENTS = ["what", "why", "how", "usage", "property"] as const;
export type Intent = (typeof INTENTS)[number];

/** What the model is asked about. */
export interface Question {
  unit: Unit;
  /** The best one last. */
  shots: RankedShot[];
  intent: Intent;
  /** A reader's own words, which take the place of the intent. They are as untrusted as the code. */
  asked?: string;
  /** Absent for new code, and for code as it stands. */
  change?: { before: Unit; facts: Fact[]; oneLine: boolean };
  /** All that the answer may say. Without them, the model's own words are shown. */
  grounds?: Ground[];
}
