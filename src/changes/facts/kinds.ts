import { distinct } from "../../sets.js";
import type { Fact, Presence, Transition } from "./fact.js";

/** From the kind that a reviewer most needs to see to the one that they need least. */
export const FACT_KINDS = [
  ...["broken", "caller", "interface", "risk", "removed", "renamed", "moved", "default", "parameter", "hazard"],
  ...["analysis", "output", "rewrite", "condition", "constant", "error", "argument", "return", "step", "expression"],
  ...["statement", "decorator", "call", "library", "spelling", "annotation"],
] as const;
export type FactKind = (typeof FACT_KINDS)[number];

/** A comment lists this many, and then only the calls and libraries that they do not show. */
export const FACTS_SHOWN = 6;

const TRANSITIONS: Partial<Record<Transition["role"], FactKind>> = {
  argument: "argument",
  value: "expression",
  returns: "return",
  innerResult: "return",
  condition: "condition",
  error: "error",
  caught: "error",
  step: "step",
  term: "analysis",
  constant: "constant",
  expression: "expression",
};
const PRESENCES: Partial<Record<Presence["role"], FactKind>> = {
  step: "step",
  statement: "statement",
  guarded: "condition",
  branch: "condition",
  sideBranch: "condition",
  decorator: "decorator",
  item: "expression",
};

export function kindOf(fact: Fact): FactKind {
  switch (fact.type) {
    case "transition":
      return fact.isConstant && (fact.role === "argument" || fact.role === "value")
        ? "constant"
        : (TRANSITIONS[fact.role] ?? "analysis");
    case "presence":
      return PRESENCES[fact.role] ?? "analysis";
    case "failure":
      return fact.doubt ? "risk" : fact.isHere ? "broken" : "caller";
    case "breaksCaller":
    case "brokenCall":
      return fact.doubt ? "risk" : fact.type === "brokenCall" ? "broken" : "caller";
    case "interface":
    case "hazard":
    case "renamed":
    case "moved":
    case "default":
    case "output":
    case "rewrite":
    case "removed":
      return fact.type;
    case "alias":
      return fact.isAdded ? "renamed" : "removed";
    case "lostSupport":
      return "removed";
    case "delegates":
      return "call";
    case "parameter":
    case "parameterRenamed":
    case "parameterOrder":
    case "marker":
    case "async":
    case "field":
      return "parameter";
    case "takes":
      return fact.parameters.length > 0 ? "parameter" : "statement";
    case "join":
    case "tablesSwapped":
    case "terms":
    case "conditions":
    case "overlap":
    case "origin":
    case "loads":
    case "runs":
    case "readers":
    case "swapped":
      return "analysis";
    case "regrouped":
      return fact.of === "check" ? "condition" : fact.of === "filter" || fact.caveats.length > 0 ? "analysis" : "step";
    case "tool":
    case "stepMoved":
      return "step";
    case "passes":
    case "keyword":
    case "keywords":
    case "label":
    case "valuesSwapped":
    case "reordered":
      return "argument";
    case "members":
      return fact.as !== "items" ? "condition" : fact.callee ? "argument" : "expression";
    case "armsSwapped":
    case "wrapped":
      return "condition";
    case "replaced":
      return fact.raises ? "error" : "statement";
    case "exit":
      return fact.how === "raise" ? "error" : "return";
    case "fields":
      return "return";
    case "canRaise":
    case "refusal":
      return "error";
    case "statementMoved":
    case "hosted":
    case "hosts":
    case "imports":
    case "defines":
      return "statement";
    case "usage":
      return fact.role;
    case "respelt":
      return "spelling";
    case "annotations":
      return "annotation";
  }
}

export function isBreakage({ kind }: { kind: FactKind }): boolean {
  return kind === "broken" || kind === "caller";
}

/** It tells what follows from an import that came, went or moved. */
export function isOfImport({ type }: Fact): boolean {
  return type === "origin" || type === "loads";
}

/** The code is written another way, and does the same. */
export function isRewording({ kind }: { kind: FactKind }): boolean {
  return kind === "renamed" || kind === "spelling" || kind === "annotation";
}

export function inOrder(facts: Fact[]): Fact[] {
  const rankOf = (fact: Fact): number => FACT_KINDS.indexOf(kindOf(fact));
  return distinct(facts, (fact) => JSON.stringify(fact)).sort((a, b) => rankOf(a) - rankOf(b));
}

/** The names and the code that a fact holds. */
export function codeIn(fact: object): string[] {
  return Object.entries(fact).flatMap(([key, value]): string[] => {
    if (
      /^(type|role|kind|text|change|how|as|of|by|keeps|message|leadsTo|under|kept|beside|effect|otherwise|idiom|treats|caveats|past|head)$/.test(
        key,
      )
    )
      return [];
    return typeof value === "string" ? [value] : value && typeof value === "object" ? codeIn(value) : [];
  });
}
