import type { Fact } from "../changes/facts/fact.js";
import { codeIn } from "../changes/facts/kinds.js";
import type { Outline } from "../changes/outline.js";
import { capitalised, code } from "../text.js";
import { clauseOf, isLikeParameter } from "./clauses.js";
import { deedsClause } from "./deeds.js";
import { isConsequence, isEcho, isMessage, weightOf } from "./weights.js";

export interface Sentence {
  /** The first is the main point. One that starts in lower case has the unit for its subject. */
  clauses: string[];
  /** The facts that it makes needless. */
  said: Set<Fact>;
}

const MOST = { clauses: 3, length: 260, headline: 200 };

/** The facts that the clause on this one tells as well. */
function saidWith(fact: Fact, all: Fact[]): Fact[] {
  if (fact.type === "parameter") return all.filter((other) => isLikeParameter(fact, other));
  if (fact.type === "delegates" && fact.moved > 0)
    return all.filter(({ type }) => type === "usage" || type === "rewrite");
  if (fact.type === "rewrite") return all.filter(({ type }) => type === "usage");
  // A call that is quoted need not be named again.
  const quoted = codeIn(fact).join();
  if (fact.type !== "wrapped")
    return all.filter(
      (other) => other.type === "delegates" && !other.moved && other.names.every((name) => quoted.includes(`${name}(`)),
    );
  const swapsTest =
    !fact.isAdded && fact.catches?.length && all.some((one) => one.type === "exit" && one.isAdded && one.condition);
  return all.filter(
    (other) =>
      (other.type === "presence" && other.role === "sideBranch" && ((fact.isAdded && fact.otherwise) || swapsTest)) ||
      (swapsTest && other.type === "exit" && other.isAdded && other.code !== null && other.condition),
  );
}

/** An edit, by its weightiest facts. */
export function sentenceOfEdit(facts: Fact[]): Sentence {
  const shown = facts.filter((fact) => !fact.minor);
  const own = shown.filter((fact) => !isConsequence(fact));
  const taken = own.flatMap((fact) => (fact.type === "parameter" && fact.isAdded ? fact.subject : []));
  // What a new parameter does comes right after its name.
  const usesNew = (fact: Fact): boolean =>
    taken.length > 0 && (clauseOf(fact, own, false).match(/[\w.]+/g) ?? []).some((word) => taken.includes(word));
  // What the code does now says more than what it has stopped doing.
  const isLoss = (fact: Fact): boolean => fact.type === "presence" && !fact.isAdded && isEcho(fact);
  const weights = new Map(
    own.map((fact) => [
      fact,
      Math.max(weightOf(fact) / (isLoss(fact) ? 2 : 1), usesNew(fact) ? 6.2 + weightOf(fact) / 10 : 0),
    ]),
  );
  const weigh = (fact: Fact | undefined): number => (fact && weights.get(fact)) ?? 0;
  const ranked = (own.length > 0 ? own : facts.slice(0, 1)).toSorted((a, b) => weigh(b) - weigh(a));
  const directions = new Set(
    own
      .filter((fact) => fact.type !== "regrouped" || !isEcho(fact))
      .map((fact) => ("rows" in fact && fact.rows?.keeps) || (isMessage(fact) ? "text" : fact)),
  );
  const sentence: Sentence = { clauses: [], said: new Set() };
  for (const fact of ranked) {
    if (sentence.said.has(fact)) continue;
    const isFirst = sentence.clauses.length === 0;
    const clause = clauseOf(fact, own, directions.size === 1 && (isFirst || isMessage(fact)));
    const isTooMuch =
      sentence.clauses.length >= MOST.clauses || [...sentence.clauses, clause].join().length > MOST.length;
    // A small edit beside the main one would only blur it.
    if (!isFirst && (isTooMuch || (weigh(fact) < Math.min(5, weigh(ranked[0])) && ranked.length > 2))) break;
    if (!isFirst && isEcho(fact) && !usesNew(fact) && sentence.clauses.length > 1) break;
    if (!sentence.clauses.includes(clause)) sentence.clauses.push(clause);
    // The new text of a message is still worth a look.
    for (const one of [...(isMessage(fact) ? [] : [fact]), ...saidWith(fact, own)]) sentence.said.add(one);
  }
  return sentence;
}

/** Code that only one version has, by what it does. Its facts on the same things are needless. */
export function sentenceOfWhole({ purpose, isComment, deeds }: Outline, facts: Fact[]): Sentence {
  const clause = deedsClause(deeds);
  const isSaid = (fact: Fact): boolean =>
    fact.type === "defines" ||
    fact.type === "takes" ||
    fact.type === "canRaise" ||
    (fact.type === "presence" && /^(groups|missing)$/.test(fact.role)) ||
    (fact.type === "join" && clause.includes(code(fact.table ?? "")) && !fact.keys) ||
    (fact.type === "presence" && (fact.role === "statement" || fact.code.every((one) => clause.includes(code(one)))));
  const clauses = [
    ...(purpose ? [`${isComment ? "Its comment says" : "Documented as"} “${purpose.replace(/\.$/, "")}”`] : []),
    ...(clause ? [clause] : []),
  ];
  return clauses.length > 0 ? { clauses, said: new Set(clause ? facts.filter(isSaid) : []) } : sentenceOfEdit(facts);
}

const hasOwnSubject = (clause: string): boolean => !/^[a-z]/.test(clause);

const inLowerCase = (text: string): string => text.charAt(0).toLowerCase() + text.slice(1);

/** Two plain clauses about the unit read as one. */
function joined([first = "", second = "", ...more]: string[]): string[] {
  const isPair = [first, second].every(
    (clause) => /^(now|no longer) /.test(clause) && !/, (and|unless|provided|for)|; /.test(clause),
  );
  return (isPair ? [`${first}, and ${second}`, ...more] : [first, second, ...more]).filter(Boolean);
}

export function sentenceText(clauses: string[]): string {
  return joined(clauses)
    .map((clause) => `${capitalised(clause)}.`)
    .join(" ");
}

/** The main clause or two with the name of their unit, to stand among others. */
export function headlineOf(name: string, clauses: string[]): string {
  const isShort = clauses.slice(0, 2).join().length <= MOST.headline;
  const [first = "", second] = joined(clauses.slice(0, isShort ? 2 : 1));
  const lead = !hasOwnSubject(first)
    ? `${name} ${first}`
    : first.includes(name)
      ? first
      : `In ${name}, ${inLowerCase(first)}`;
  return second ? `${lead}; ${hasOwnSubject(second) ? inLowerCase(second) : `it ${second}`}` : lead;
}
