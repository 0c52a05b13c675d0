export interface Explanation {
  text: string;
  model: string;
  /** The code was longer than the model's context, and it saw only a part. */
  trimmed?: true;
}

/** What came of asking the model. Both fields are null where it was not asked, or could not answer. */
export interface Outcome {
  explanation: Explanation | null;
  /** Why the model's answer is not shown. */
  withheld: string | null;
}
