import type { Aspect, Guard, Side, Transition } from "../changes/facts/fact.js";
import { code } from "../text.js";
import { codes, either } from "./lists.js";

// The words that say what a fact is of, and where it applies.

const LABELS: Record<Exclude<Aspect, "argument" | "value" | "setting">, string> = {
  rows: "Row filter",
  oneCondition: "Row filter, one condition",
  table: "Joined table",
  keys: "Join keys",
  groups: "Grouping",
  join: "Join",
  formula: "Model formula",
  family: "Model family",
  sample: "Model data",
  weights: "Model weights",
  sides: "Test sides",
  read: "File read",
  write: "File written",
  seed: "Seed",
  model: "Model",
  test: "Test",
  missingStep: "Missing values",
  splitStep: "Split",
  how: "Join type",
  pairing: "Test pairing",
  correction: "Correction",
  variances: "Equal variances",
  level: "Level",
  missing: "Missing values",
  split: "Split",
  seedOption: "Seed",
  returns: "Returns",
  innerResult: "Result of an inner function",
  condition: "Condition",
  error: "Error raised",
  caught: "Error caught",
  step: "Step",
  term: "Term",
  constant: "Constant",
  expression: "Changes",
};

export function placeOf({ subject, callee }: { subject?: string; callee?: string }): string {
  return [subject, callee].flatMap((name) => (name ? code(name) : [])).join(" in ");
}

export function labelOf(fact: Transition): string {
  if (fact.role === "argument" || fact.role === "setting") return placeOf(fact);
  if (fact.role === "value" || fact.role === "term")
    return `${fact.role === "term" ? "Term" : "Value"} of ${placeOf(fact)}`;
  if (fact.role === "constant" && fact.callee) return placeOf(fact);
  return LABELS[fact.role] + (fact.callee ? ` (${placeOf(fact)})` : "");
}

export function sideOf({ role }: Transition, { code: text, isDefault }: Side): string {
  if (text === null) return "not given";
  return role === "join" ? text : code(text) + (isDefault ? " (default)" : "");
}

/** Of more branches than this around an edit, only the nearest is named, and as a place. */
const MOST_GUARDS = 2;

const chainOf = (guard: Guard | undefined): Guard[] => (guard ? [...chainOf(guard.outer), guard] : []);

export function guardText({ under }: Pick<Transition, "under">): string {
  const guards = chainOf(under);
  if (under && guards.length > MOST_GUARDS)
    return `, in the ${under.holds ? "branch" : `${code("else")} of the branch`} on ${code(under.code)}`;
  const [met = [], unmet = []] = [true, false].map((value) =>
    guards.flatMap((one) => (one.holds === value ? one.code : [])),
  );
  return (
    (met.length > 0 ? `, provided that ${codes(met)}` : "") +
    (unmet.length > 0 ? `, unless ${either(unmet, MOST_GUARDS)}` : "")
  );
}
