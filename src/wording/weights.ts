import type { Fact } from "../changes/facts/fact.js";
import { codeIn, type FactKind, kindOf } from "../changes/facts/kinds.js";
import { hasBody } from "./effects.js";

// How much a fact tells a reviewer who has the diff too.

const WEIGHTS: Partial<Record<FactKind, number>> = {
  ...{ removed: 10, analysis: 9, default: 8, rewrite: 8, error: 7, parameter: 7, renamed: 7, condition: 6, return: 6 },
  ...{ constant: 5, argument: 4, step: 4, expression: 3, statement: 3, decorator: 3, moved: 2 },
};
/** Two quotes up to this length are compared at a glance. */
const GLANCE = 45;

/** What follows from an edit, and is told beside it. */
export function isConsequence(fact: Fact): boolean {
  return /^(broken|caller|interface|risk|hazard|output)$/.test(kindOf(fact)) || fact.type === "readers";
}

export function isMessage(fact: Fact): boolean {
  return fact.type === "transition" && fact.message !== undefined;
}

/** A file of the same name is read from another folder. */
function isSameFile(fact: Fact): boolean {
  if (fact.type !== "transition" || fact.role !== "read") return false;
  const [was, is] = [fact.before, fact.after].map(({ code }) => code?.match(/[^/"']+\.\w+(?=["'])/g)?.at(-1));
  return was !== undefined && was === is;
}

/** What a reviewer would be told first, in a conversation. */
export function weightOf(fact: Fact): number {
  if (isMessage(fact)) return 1;
  if (fact.isElsewhere || fact.type === "keywords") return 1.5;
  if (isSameFile(fact) || (fact.type === "presence" && fact.isLoose)) return 3.5;
  if (fact.type === "transition" && fact.idiom) return 8;
  if (fact.type === "parameterRenamed" || (fact.type === "parameter" && fact.isAdded)) return 9.5;
  if (fact.type === "delegates") return fact.moved > 0 || fact.names.length > 1 ? 7.9 : 2.5;
  if (fact.type === "hosts") return fact.isUnused ? 10 : 2.5;
  if (fact.type === "origin" && !fact.isCalled) return 6;
  if (fact.type === "passes" && fact.as) return fact.as === "made" ? 7 : 2.5;
  if (fact.type === "regrouped" && isEcho(fact)) return 5;
  if (fact.type === "members" || fact.type === "replaced") return 5;
  if ("role" in fact && fact.role === "write") return 5.5;
  if (fact.type === "presence" && /^(groups|missing)$/.test(fact.role)) return 5;
  if (fact.type === "presence" && fact.effect)
    return fact.effect.does === "says" ? 2 : fact.effect.does === "cleans" ? 8 : hasBody(fact.effect) ? 5 : 2.8;
  const isVague = fact.type === "presence" && /^(guarded|sideBranch|branch)$/.test(fact.role);
  return isVague ? 3 : (WEIGHTS[kindOf(fact)] ?? 0);
}

export function isBrief(fact: Fact): boolean {
  return codeIn(fact).every((text) => text.length <= GLANCE && !text.includes("…"));
}

/** It says no more than the changed lines do, and is no quicker to read. */
export function isEcho(fact: Fact): boolean {
  const isLong = !isBrief(fact);
  const isUnwieldy = codeIn(fact).some((text) => text.length > 1.5 * GLANCE || text.includes("…"));
  if (fact.isElsewhere || isSameFile(fact)) return true;
  switch (fact.type) {
    case "output":
      return fact.state === "stale";
    case "exit":
    case "members":
      return isUnwieldy;
    case "transition":
      if (fact.rows || fact.idiom) return false;
      if (fact.leadsTo) return isUnwieldy;
      // A label, a note or a path.
      if (fact.isConstant && /^r?["'].*[ /\\]/.test(fact.after.code ?? "") && kindOf(fact) !== "analysis") return true;
      if (fact.message || fact.role === "write" || fact.isUnnamed) return true;
      // A value that has only been given a name.
      if (
        fact.role === "argument" &&
        /^[\d"']/.test(fact.before.code ?? "") &&
        /^\p{L}[\w.]*$/u.test(fact.after.code ?? "")
      )
        return !fact.isConstant;
      if (/^(expression|constant|step|innerResult)$/.test(fact.role)) return !fact.isConstant || isLong;
      return fact.role === "value" ? !fact.isConstant : kindOf(fact) !== "analysis" && isLong && !fact.through;
    case "presence":
      if (fact.effect?.does === "cleans") return false;
      return fact.isLoose === true || /^(groups|write)$/.test(fact.role) || kindOf(fact) !== "analysis";
    case "regrouped":
      return fact.caveats.length === 0 && !fact.isEdited;
    case "replaced":
      return isLong;
    case "origin":
      return fact.after === "base" && fact.isCalled;
    case "delegates":
      return fact.moved === 0 && fact.names.length === 1;
    case "passes":
      return fact.as === "selected" || (fact.as ? fact.code.some((text) => text.includes("…")) : isLong);
    case "wrapped":
      return isUnwieldy || (!fact.condition && !fact.catches);
    default:
      return /^(renamed|statementMoved|hosted|imports|usage|respelt|annotations|rewrite|reordered|label|keywords?|takes)$/.test(
        fact.type,
      );
  }
}
