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

/** Code that moved between the top level of a script and a function. */
export function hostingText(fact: Extract<Fact, { type: "hosted" | "hosts" }>): string {
  if (fact.type === "hosts")
    return `Holds ${count(fact.statements, "statement")} that stood at the top level of the script${fact.isUnused ? ", but nothing in the file calls it" : ""}`;
  const what = code(fact.code) + (fact.more > 0 ? ` and ${count(fact.more, "more statement")}` : "");
  const host = code(`${fact.subject}()`);
  if (fact.isReplaced) return `Removes ${what} from the top level, where the new ${host} takes over`;
  return `Moves ${what} ${fact.isInto ? "into the new" : "out of"} ${host}`;
}
