import type { Fact, Presence } from "../changes/facts/fact.js";
import { code, count } from "../text.js";
import { codes } from "./lists.js";

const NOUNS: Partial<Record<Presence["role"], string>> = {
  rows: "the row filter ",
  groups: "grouping by ",
  seed: "the seed ",
  read: "the reading of ",
  write: "the writing of ",
};

/** Code that came or went in one place, and that the other version has in another. */
export function elsewhereText(fact: Fact): string | undefined {
  const told = (what: string, isAdded: boolean): string =>
    isAdded
      ? `Adds ${what} here, and had it in another place before`
      : `Removes ${what} here, and has it in another place`;
  switch (fact.type) {
    case "presence":
      return told((NOUNS[fact.role] ?? "") + codes(fact.code, 3), fact.isAdded);
    case "exit":
      return told(`the test of ${code(fact.condition ?? "")}`, fact.isAdded);
    case "members":
    case "passes":
      return told(codes(fact.code, 3), fact.isAdded);
    case "imports":
      return told(`the import of ${codes(fact.names, 3)}`, fact.isAdded);
    default:
      return undefined;
  }
}

/** A step or a statement that both versions have, and where it is now. */
export function moveText(fact: Extract<Fact, { type: "stepMoved" | "statementMoved" }>): string {
  const past = fact.past ? ` to ${fact.past.isLater ? "after" : "before"} ${code(fact.past.code)}` : "";
  if (fact.type === "stepMoved") {
    const { before, after } = fact;
    return `Moves the step ${code(fact.code)}${before && after && before !== after ? ` from ${code(before)} to ${code(after)}` : past}`;
  }
  const head = fact.into ?? fact.outOf;
  const part = fact.isAnother ? "another " : fact.isElse ? `the ${code("else")} of ` : "";
  const place = head ? ` ${fact.into ? "into" : "out of"} ${part}${code(head)}` : past;
  return `Moves ${fact.isJoin ? "the join with " : ""}${code(fact.code)}${place}`;
}

/** Code that moved between the top level of a script and a function. */
export function hostingText(fact: Extract<Fact, { type: "hosted" | "hosts" }>): string {
  if (fact.type === "hosts")
    return `Holds ${count(fact.statements, "statement")} that stood at the top level of the script${fact.isUnused ? ", but nothing in the file calls it" : ""}`;
  const what = code(fact.code) + (fact.more > 0 ? ` and ${count(fact.more, "more statement")}` : "");
  const host = code(`${fact.subject}()`);
  if (fact.isReplaced) return `Removes ${what} from the top level, where the new ${host} takes over`;
  return `Moves ${what} ${fact.isInto ? "into the new" : "out of"} ${host}`;
}
