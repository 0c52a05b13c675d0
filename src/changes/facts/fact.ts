/** From the kind that a reviewer most needs to see to the one that they need least. */
export const FACT_KINDS = [
  "broken",
  "caller",
  "interface",
  "removed",
  "renamed",
  "moved",
  "default",
  "parameter",
  "hazard",
  "analysis",
  "output",
  "rewrite",
  "condition",
  "constant",
  "error",
  "argument",
  "return",
  "step",
  "expression",
  "statement",
  "decorator",
  "call",
  "library",
  "spelling",
  "annotation",
] as const;

export type FactKind = (typeof FACT_KINDS)[number];

export interface Fact {
  kind: FactKind;
  /** Markdown, with all that comes from the repository inside code spans. */
  text: string;
  /** Other facts already tell this, so comments leave it out. */
  minor?: true;
}

/** A comment lists this many, and then only the calls and libraries that they do not show. */
export const FACTS_SHOWN = 6;

export function isBreakage(fact: Fact): boolean {
  return fact.kind === "broken" || fact.kind === "caller";
}

/** The code is written another way, and does the same. */
export function isRewording({ kind }: Fact): boolean {
  return kind === "renamed" || kind === "spelling" || kind === "annotation";
}

export function inOrder(facts: Fact[]): Fact[] {
  const unique = [...new Map(facts.map((fact) => [fact.text, fact])).values()];
  return unique.sort((a, b) => FACT_KINDS.indexOf(a.kind) - FACT_KINDS.indexOf(b.kind));
}
