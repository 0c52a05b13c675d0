export const PROSE = ["checked", "free"] as const;
/** `checked` shows only the claims that something backs. `free` shows a model's own words. */
export type Prose = (typeof PROSE)[number];

export interface Explanation {
  text: string;
  model: string;
  /** The code was longer than the model's context, and it saw only a part. */
  trimmed?: true;
  /** A fact, the code or the authors' documentation backs each of its claims. */
  checked?: true;
  /** Of a checked one: the part that the rule's sentence and the facts do not say. It may be empty. */
  adds?: string;
}

/** What came of asking the model. Both fields are null where it was not asked, or could not answer. */
export interface Outcome {
  explanation: Explanation | null;
  /** Why the model's answer is not shown. */
  withheld: string | null;
}

export const UNBACKED = "nothing in the code or its documentation backs what the model said";

export const CUT_OFF = "the model's answer was cut off";

/** Whether it is kept, so that the model is not asked again. An answer that was cut off is left for a later run. */
export function isSettled({ explanation, withheld }: Outcome): boolean {
  return explanation !== null || (withheld !== null && withheld !== CUT_OFF);
}

/** The setting under which the model was asked. */
export function proseOf({ explanation, withheld }: Outcome): Prose {
  return explanation?.checked || withheld === UNBACKED ? "checked" : "free";
}

/** What is shown beside the rule's sentence. */
export function additionOf({ explanation }: Outcome): string {
  return explanation?.adds ?? explanation?.text ?? "";
}
