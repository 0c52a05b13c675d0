// The fact on steps that were split or merged.

/** Why steps that do the same things may still give another result. */
export type Caveat =
  /** A part has moved `past` other code on its table. */
  | { of: "order"; code: string; past: string; isLater: boolean }
  /** A part now follows the `other`, or no longer does, and depends on the rows, the column or the name that this gives. */
  | { of: "rows" | "column" | "name"; code: string; other: string; isLater: boolean }
  /** Another key leads the order. */
  | { of: "sort"; before: string; after: string }
  /** R's brackets make a row of `NA` where a condition is `NA`. */
  | { of: "missing" }
  /** What a check says when it fails differs. */
  | { of: "message" };

/** One step became several, or several became one, or one took another form, or parts have `moved` between them. */
export interface Regrouping {
  type: "regrouped";
  of: "filter" | "check" | "step";
  before: string[];
  after: string[];
  moved?: string[];
  /** The conditions differ too. */
  isEdited?: true;
  /** It is one filter, in another place. */
  isMoved?: true;
  caveats: Caveat[];
}
