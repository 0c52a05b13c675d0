import type { Aspect, Fact } from "../changes/facts/fact.js";

/** A refactoring has transitions of these too, since any code can be put another way. */
const GENERAL: Aspect[] = ["value", "returns", "innerResult", "condition", "expression", "step", "term", "error"];

function altersBehaviour(fact: Fact): boolean {
  if (fact.isElsewhere) return false;
  switch (fact.type) {
    case "transition":
      return Boolean(fact.isConstant || fact.through || fact.leadsTo?.parts) || !GENERAL.includes(fact.role);
    case "presence":
      return !/^(statement|guarded|branch|decorator)$/.test(fact.role);
    case "exit":
      return fact.isAdded && !fact.isEarly;
    case "default":
      // A call may give the very value that is now written out.
      return !fact.fallsBack && !`${fact.before}${fact.after}`.includes("(");
    default:
      return /^(passes|members|terms|conditions|join|refusal|wrapped|stepMoved)$/.test(fact.type);
  }
}

/** Whether a change's facts say that it behaves otherwise, so that some call should show it. */
export function expectsDifference(facts: Fact[]): boolean {
  const told = facts.filter(({ type }) => !/^(usage|respelt|annotations|imports)$/.test(type));
  // Code that only comes, or only goes, takes the place of none.
  const isOneWay = [true, false].some((way) => told.every((fact) => fact.type === "presence" && fact.isAdded === way));
  return told.length > 0 && (isOneWay || told.some(altersBehaviour));
}
