import type { Breakage, Hazard } from "./harm.js";
import type { Regrouping } from "./steps/regrouping.js";

export type { CallProblem, Doubt, Failure, Hazard } from "./harm.js";
export type { Caveat, Regrouping } from "./steps/regrouping.js";

// A fact is data. `wording/` makes the words, and nothing reads them back. Code is quoted as the repository has it.

/** One side of a transition. With no `code`, nothing is given there. */
export interface Side {
  code: string | null;
  isDefault?: true;
}

/** What a transition is of. */
export type Aspect =
  // Of an analysis.
  | (
      | "rows"
      | "oneCondition"
      | "table"
      | "keys"
      | "groups"
      | "join"
      | "formula"
      | "family"
      | "sample"
      | "weights"
      | "sides"
    )
  | ("read" | "write" | "seed" | "setting")
  // The function that does a job, and an option of one, which has a `subject` and a `callee`.
  | ("model" | "test" | "missingStep" | "splitStep")
  | ("how" | "pairing" | "correction" | "variances" | "level" | "missing" | "split" | "seedOption")
  // Of any code.
  | (
      | "argument"
      | "value"
      | "returns"
      | "innerResult"
      | "condition"
      | "error"
      | "caught"
      | "step"
      | "term"
      | "constant"
      | "expression"
    );

export interface Bound {
  operator: "<" | "<=" | ">" | ">=";
  value: string;
}

/** How a row filter changed. `keeps` is absent where the rows may be the same. */
export type RowChange = { keeps?: "fewer" | "more" } & (
  | { by: "bound"; subject: string; before: Bound; after: Bound }
  | { by: "values"; subject: string; code: string[] }
  | { by: "conditions" | "alternatives" | "missing"; isAdded: boolean; code: string[] }
  | { by: "part"; before: string; after: string }
);

/** What one statement does. */
export type Effect =
  | { does: "sets"; subject: string; code: string }
  /** It takes the missing values out. */
  | { does: "cleans"; subject: string }
  | { does: "updates" | "pipes"; subject: string; steps: string[] }
  | { does: "computes"; subject: string; from: string[]; by: string[] }
  | { does: "calls" | "runs" | "defines" | "returns" | "yields"; code: string | null }
  | { does: "says"; how: "warning" | "message"; code: string }
  | { does: "raises"; error?: string }
  | { does: "breaks" | "continues" }
  | { does: "imports"; names: string[] }
  | { does: "tests"; condition: string; body: Effect[]; otherwise: Effect[] }
  | { does: "loops"; variable?: string; over: string; body: Effect[] }
  | { does: "tries"; body: Effect[]; catches: string[] };

/** What a branch does when its condition holds. */
export interface Consequence {
  how: "return" | "raise" | "run";
  code: string | null;
  /** The class of what it raises. */
  error?: string;
}

/** The condition of the branch around an edit, and whether the edit is where that `holds`. */
export interface Guard {
  code: string;
  holds: boolean;
  /** The branch around that one. */
  outer?: Guard;
}

/** Code that something has moved past, so that this `isLater` than it now, or else earlier. */
export interface Crossing {
  code: string;
  isLater: boolean;
}

export type Idiom =
  /** A result that was only computed is kept in `subject`, or the other way round. */
  | { of: "storage"; isAdded: boolean; subject: string; code: string }
  /** A string gains or loses a space at its end, which may be all that changes. */
  | { of: "space"; isAdded: boolean; isAll: boolean };

export interface Transition {
  type: "transition";
  role: Aspect;
  /** The argument, variable or key whose value it is. */
  subject?: string;
  callee?: string;
  before: Side;
  after: Side;
  /** Both sides are literals. */
  isConstant?: true;
  /** The `subject` is the name of a parameter that the code does not spell, and that says nothing. */
  isUnnamed?: true;
  idiom?: Idiom;
  rows?: RowChange;
  /** Of a condition, with the `parts` that it gained or lost if it kept the others. */
  leadsTo?: Consequence & {
    parts?: { as: "allowed" | "required"; isAdded: boolean; code: string[] };
    effects?: Effect[];
  };
  under?: Guard;
  /** One side is a call on the other. */
  through?: { isAdded: boolean; value: string; code: string };
  /** It is only the text that something says. */
  message?: "warning" | "error" | "message" | "sentence";
}

/** Something that one version has and the other has not. */
export interface Presence {
  type: "presence";
  role:
    | ("rows" | "groups" | "read" | "write" | "seed" | "model" | "test" | "split" | "missing")
    | ("step" | "statement" | "guarded" | "branch" | "sideBranch" | "decorator" | "item");
  isAdded: boolean;
  code: string[];
  /** The variable that it makes, or is a part of. */
  subject?: string;
  /** Of a statement that the other version has nowhere. */
  effect?: Effect;
  under?: Guard;
  /** Of a filter whose rows are not all that goes on. */
  isLoose?: true;
  /** What becomes of missing values. */
  treats?: "drops" | "fills" | "empty rows" | "empty columns";
}

export interface Place {
  path: string;
  line: number;
  /** In a Jupyter notebook, whose lines mean nothing to a reader. */
  cell?: number;
}

export interface Size {
  rows: number;
  columns: number;
}

type Signature =
  | { type: "renamed"; before: string }
  | { type: "alias"; subject: string; isAdded: boolean }
  | { type: "moved"; before: string | null }
  | { type: "swapped"; subject: string }
  | {
      type: "default";
      subject: string;
      before: string | null;
      after: string | null;
      fallsBack?: true;
      choices?: [string, string];
    }
  /** One that `isRequired` has no default. One that `isNeeded` fails every call without it. */
  | { type: "parameter"; subject: string; isAdded: boolean; default?: string; isRequired?: true; isNeeded?: true }
  | { type: "parameterRenamed"; before: string; after: string; hasDots?: true }
  | { type: "parameterOrder"; before: string[]; after: string[] }
  | { type: "marker"; role: "keyword-only" | "positional-only"; names: string[] }
  | { type: "async"; isAdded: boolean }
  | { type: "annotations" }
  | { type: "field"; subject: string; before: string | null; after: string | null };

type Analysis =
  | { type: "join"; isAdded: boolean; how?: string; table?: string; keys?: string }
  /** The table that was joined to the other is now the `first`. */
  | { type: "tablesSwapped"; first: string; second: string }
  | { type: "terms"; subject: string | null; change: "outcome" | "drops" | "gains"; terms: string[] }
  | { type: "conditions"; isAdded: boolean; code: string[]; rows?: RowChange }
  | Regrouping
  /**
   * A filter gained or lost a condition, and the `other` version has it or a stricter one on the same table, perhaps
   * only in a branch. If that `isUnsure`, it is one that may say the same.
   */
  | { type: "overlap"; isAdded: boolean; code: string; other: string; isGuarded?: true; isUnsure?: true }
  | { type: "tool"; role: "filter" | "join" | "grouping" | "seed" | "read" | "write"; before: string; after: string }
  | { type: "origin"; subject: string; isCalled: boolean; before: string | null; after: string | null }
  /** An import that does more than give names. `runs` is the code in the module that does, if it is the repository's. */
  | { type: "loads"; isAdded: boolean; module: string; runs?: string }
  | { type: "runs"; isAdded: boolean }
  | { type: "readers"; paths: string[] }
  | { type: "output"; path: string; state: "stale" | "new" | "changed"; before?: Size; after?: Size };

type Code =
  | { type: "passes"; isAdded: boolean; code: string[]; callee: string; as?: "made" | "selected" }
  | {
      type: "members";
      isAdded: boolean;
      code: string[];
      subject: string;
      callee?: string;
      as: "items" | "required" | "allowed";
    }
  | { type: "label"; callee: string; before: string; after: string }
  | { type: "reordered"; subject: string; of: "arguments" | "entries" }
  | { type: "stepMoved"; code: string; before: string | null; after: string | null; past?: Crossing }
  /** The arms of a branch have swapped their `bodies` or their `places`. Each side is its first condition. */
  | { type: "armsSwapped"; of: "bodies" | "places"; before: string; after: string }
  | { type: "valuesSwapped"; code: string[]; callee?: string }
  /** `into` and `outOf` are the heads of the statements around it, where those differ. One `isAnother` with the same head. */
  | {
      type: "statementMoved";
      code: string;
      into?: string;
      outOf?: string;
      isElse?: true;
      isAnother?: true;
      isJoin?: true;
      past?: Crossing;
    }
  /** Some arguments are given by name, where they were given by position, or the other way round. */
  | { type: "keywords"; callee: string }
  | { type: "replaced"; before: string; after: string; raises: boolean; head?: string; effect?: Effect; under?: Guard }
  | {
      type: "wrapped";
      isAdded: boolean;
      code: string;
      isLater: boolean;
      /** The first of the statements that stayed. */
      kept: string;
      condition?: string;
      catches?: string[];
      /** What the new branch assigns, where the other one is all that there was. */
      beside?: { sets: string[]; from: string[] };
      /** What the other branch of an `if` does, and whether all that it replaces is in the first. */
      otherwise?: { effects: Effect[]; isAsBefore: boolean };
    }
  | (Consequence & {
      type: "exit";
      isAdded: boolean;
      condition?: string;
      isInner?: true;
      /** The other version may return the same, further down. */
      isEarly?: true;
      under?: Guard;
    })
  /** A new error, unless `subject` has one of these values, or with no subject unless one of these holds. */
  | { type: "refusal"; error?: string; subject?: string; code: string[] }
  | { type: "fields"; lost: string[]; gained: string[]; under?: Guard }
  | { type: "keyword"; callee: string; before: string; after: string; isColumn?: true }
  | { type: "imports"; isAdded: boolean; names: string[]; module?: string; isInside?: true }
  | { type: "rewrite"; statements: number; kept: number; fresh: number }
  /** It calls functions that are new, into which some of its statements have `moved`. */
  | { type: "delegates"; names: string[]; moved: number }
  /** A statement and some `more` moved from a script into a new function, or out of one that is removed. One that `isReplaced` did not arrive as it was. */
  | { type: "hosted"; subject: string; isInto: boolean; code: string; more: number; isReplaced?: true }
  /** It is that new function, and `isUnused` if the rest of its file never names it. */
  | { type: "hosts"; statements: number; isUnused?: true }
  | { type: "usage"; role: "call" | "library"; change: "gained" | "lost" | "has"; names: string[] }
  | { type: "lostSupport"; names: string[] }
  | { type: "respelt"; how: "variable"; before: string; after: string }
  | { type: "respelt"; how: "names"; callee: string }
  | { type: "respelt"; how: "otherwise" };

/** On a unit that only one version has. */
type Whole =
  | { type: "removed"; subject: string }
  | { type: "takes"; parameters: string[]; calls?: string[] }
  | { type: "canRaise"; errors: (string | null)[] }
  | { type: "defines"; subject: string; bases: string[] };

export type Fact = (
  | Transition
  | Presence
  | Breakage
  | ({ type: "hazard" } & Hazard)
  | Signature
  | Analysis
  | Code
  | Whole
) & {
  /** Other facts already tell this, so comments leave it out. */
  minor?: true;
  /** The other version has this code too, so that it came or went here says nothing of what the unit does. */
  isElsewhere?: true;
  /** Where the code fails. Of the facts that tell one breakage, the one that the summary lists has them. */
  places?: Place[];
};
