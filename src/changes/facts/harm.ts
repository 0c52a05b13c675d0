import type { Misfit } from "../../program/binder.js";
import type { Cut } from "../../program/rules.js";

// The facts on what a change breaks or puts at risk.

export type CallProblem =
  Misfit | { problem: "removed" | "renamed" } | { problem: "shifted"; from: string; to: string };

/** Why some code fails. */
export type Failure =
  | { of: "name"; name: string; isDefinedLater: boolean; isNew?: true }
  | { of: "package"; library: string; names: string[]; isAttachedLater: boolean }
  | { of: "column"; name: string; fate: "renamed" | "dropped" | "not made"; by?: string; renamedTo?: string }
  | { of: "file"; name: string; movedTo?: string }
  | { of: "input"; name: string }
  | { of: "cut"; what: Cut["what"]; name: string };

/** What is not known, and could keep the code working. */
export type Doubt =
  | { of: "packages"; names: string[] }
  | { of: "data"; paths: string[] }
  /** `$` gives nothing; cells run in another order; `load()` and the like; another script; the package's exports. */
  | { of: "nothing" | "order" | "hidden" | "workspace" | "exports" };

export type Breakage =
  | { type: "failure"; failure: Failure; isHere: boolean; doubt?: Doubt }
  | { type: "breaksCaller"; caller: string; isFunction: boolean; path: string; problem: CallProblem; doubt?: Doubt }
  | { type: "brokenCall"; callee: string; problem: CallProblem; doubt?: Doubt }
  | {
      type: "interface";
      subject: string;
      form: "function" | "class" | "name";
      loss: "removed" | "renamed" | "unexported" | "refuses" | "shifts";
      names: string[];
    };

export type Hazard =
  | { hazard: "path"; paths: string[] }
  | { hazard: "unseeded"; callee: string }
  | { hazard: "package"; names: string[]; manifests: string[] }
  | { hazard: "credential"; change: "added" | "removed" | "changed" | "reused"; names: string[] }
  | { hazard: "comparesMissing"; code: string; isFilter: boolean; holds: "never" | "always" | "unknown" }
  | { hazard: "codes"; code: string }
  | { hazard: "leak"; name: string; on: "test rows" | "all rows" }
  | { hazard: "lostKey"; keys: string[] }
  | { hazard: "sides"; callee: string }
  | { hazard: "reference"; before: string | null; after: string | null }
  | { hazard: "overwritten"; name: string };
