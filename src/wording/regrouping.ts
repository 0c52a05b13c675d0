import type { Caveat, Fact, Regrouping } from "../changes/facts/fact.js";
import { code } from "../text.js";
import { codes } from "./lists.js";

// Steps that were split or merged. The words say what moved, and never that the result is the same.

const NOUNS = { filter: "row filter", check: "check", step: "step" };
const NUMBERS = ["two", "three", "four"];

const numberOf = ({ length }: string[]): string => NUMBERS[length - 2] ?? String(length);

const inTurn = (steps: string[]): string => (steps.length > 3 ? codes(steps, 3) : steps.map(code).join(", then "));

function caveatText(caveat: Caveat): string {
  switch (caveat.of) {
    case "order":
      return `${code(caveat.code)} now comes ${caveat.isLater ? "after" : "before"} ${code(caveat.past)}`;
    case "rows":
      return `${code(caveat.code)} is ${caveat.isLater ? "now" : "no longer"} worked out on just the rows that meet ${code(caveat.other)}`;
    case "column":
      return `${code(caveat.code)} ${caveat.isLater ? "now" : "no longer"} comes in a later step than ${code(caveat.other)}, whose column it reads`;
    case "name":
      return `${code(caveat.code)} ${caveat.isLater ? "now" : "no longer"} comes in a later step than ${code(caveat.other)}, with which it shares a name`;
    case "sort":
      return `the rows are now sorted first by ${code(caveat.after)} (was ${code(caveat.before)})`;
    case "missing":
      return `with ${code("[")}, rows where a condition is ${code("NA")} can come out differently`;
    case "message":
      return "the text of the error changes";
  }
}

function moveText({ of, before, after, moved, isEdited, isMoved }: Regrouping): string {
  const noun = NOUNS[of];
  if (isEdited) return `Now filters its rows by ${inTurn(after)}, instead of ${inTurn(before)}`;
  if (isMoved) return `Moves a ${noun}`;
  if (moved)
    return `Moves ${codes(moved, 3)} to another ${noun}${after.length === 1 ? `, which is now ${codes(after)}` : ""}`;
  if (before.length > 1) return `Merges ${numberOf(before)} ${noun}s into one: ${codes(after)}`;
  if (after.length === 1) return `Replaces ${codes(before)} with ${codes(after)}`;
  return `Splits a ${noun} in ${numberOf(after)}: ${inTurn(after)}`;
}

export function regroupingText(fact: Regrouping): string {
  return [moveText(fact), ...fact.caveats.map(caveatText)].join("; ");
}

export function overlapText({
  isAdded,
  code: own,
  other,
  isGuarded,
  isUnsure,
}: Extract<Fact, { type: "overlap" }>): string {
  const cover = (own === other ? "it" : code(other)) + (isGuarded ? " in some cases" : "");
  if (isUnsure)
    return `${isAdded ? "Adds" : "Removes"} the condition ${code(own)} in one place, and ${isAdded ? "the old code filtered" : "now filters"} by ${cover} in another`;
  return isAdded
    ? `Adds the condition ${code(own)} in one place, but the old code already filtered by ${cover}`
    : `Removes the condition ${code(own)} in one place, but still filters by ${cover}`;
}
