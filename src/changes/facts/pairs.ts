import { groupBy } from "../../sets.js";
import type { Fact, Transition } from "./fact.js";

// Two facts of one unit that are one edit: what went and came again, or two things that took each other's places.

/** Joins that went in one place and came in another. */
function withMoves(facts: Fact[]): Fact[] {
  const twinOf = (fact: Fact): Fact | undefined =>
    facts.find(
      (other) =>
        fact.type === "join" &&
        other.type === "join" &&
        other.isAdded !== fact.isAdded &&
        (["how", "table", "keys"] as const).every((field) => other[field] === fact[field]),
    );
  return facts.flatMap((fact): Fact[] => {
    if (fact.type !== "join" || !twinOf(fact)) return [fact];
    return fact.isAdded ? [{ type: "statementMoved", code: fact.table ?? "", isJoin: true }] : [];
  });
}

/** Code that came and went in one unit, as a decorator does that changes places. */
function withReorderings(facts: Fact[]): Fact[] {
  const quoteOf = (fact: Fact): string | undefined => {
    if (fact.type === "statementMoved") return fact.code;
    const isPlain = fact.type === "presence" && /^(statement|branch|decorator|item)$/.test(fact.role);
    return isPlain && !fact.effect && !fact.code.join().includes("…") ? fact.code.join() : undefined;
  };
  const byCode = groupBy(facts, quoteOf);
  return facts.flatMap((fact): Fact[] => {
    const code = quoteOf(fact);
    const [one, other, more] = code === undefined ? [] : (byCode.get(code) ?? []);
    if (!code || fact.type !== "presence" || !one || !other || more) return [fact];
    const twin = fact === one ? other : one;
    if (twin.type !== "presence") return [];
    return twin.isAdded === fact.isAdded ? [fact] : fact.isAdded ? [{ type: "statementMoved", code }] : [];
  });
}

/** A join whose table became the one that it starts from, and the other way round. */
function withSwappedTables(facts: Fact[]): Fact[] {
  const table = facts.find((fact): fact is Transition => fact.type === "transition" && fact.role === "table");
  const [first, second] = [table?.before.code, table?.after.code];
  const start = facts.find(
    (fact) =>
      fact.type === "transition" && fact.role !== "table" && fact.before.code === second && fact.after.code === first,
  );
  if (!first || !second || !start) return facts;
  return facts.flatMap((fact): Fact[] =>
    fact === table ? [{ type: "tablesSwapped", first, second }] : fact === start ? [] : [fact],
  );
}

/** Arguments that only gained their names, or lost them. */
function withNamings(facts: Fact[]): Fact[] {
  const passed = facts.flatMap((fact) => (fact.type === "passes" && !fact.as ? fact : []));
  const unnamed = (text: string): string => text.replace(/^[\w.]+ ?= ?/, "");
  return facts.flatMap((fact): Fact[] => {
    if (fact.type !== "passes" || fact.as) return [fact];
    const others = passed.flatMap((other) =>
      other.callee === fact.callee && other.isAdded !== fact.isAdded ? other.code : [],
    );
    const isNamed = (text: string): boolean =>
      others.some(
        (other) => unnamed(other) === unnamed(text) && (other === unnamed(other)) !== (text === unnamed(text)),
      );
    const code = fact.code.filter((text) => !isNamed(text));
    const naming: Fact[] = code.length < fact.code.length ? [{ type: "keywords", callee: fact.callee }] : [];
    return code.length > 0 ? [{ ...fact, code }, ...naming] : naming;
  });
}

/** Items that left one list and came to it again. */
function withReorderedItems(facts: Fact[]): Fact[] {
  const keyOf = (fact: Fact): unknown =>
    fact.type === "members" && fact.as === "items" && !fact.code.join().includes("…")
      ? JSON.stringify([fact.subject, fact.callee, fact.code.toSorted()])
      : fact;
  return [...groupBy(facts, keyOf).values()].flatMap((same): Fact[] => {
    const [one, other, more] = same;
    const isPair = one?.type === "members" && other?.type === "members" && one.isAdded !== other.isAdded && !more;
    return isPair ? [{ type: "reordered", subject: one.subject, of: "entries" }] : same;
  });
}

/** A quote of two versions of some code, with no name for what it is. */
const isBare = (fact: Fact): fact is Transition =>
  fact.type === "transition" && (fact.isUnnamed === true || /^(expression|constant)$/.test(fact.role)) && !fact.through;

/** `a` became `b` in one place and `b` became `a` in another, or one quote is there twice. */
function withMirrors(facts: Fact[]): Fact[] {
  const keyOf = ({ callee }: Transition, ...sides: Transition["before"][]): string =>
    JSON.stringify([callee, ...sides.map(({ code }) => code)]);
  const bare = groupBy(facts.filter(isBare), (fact) => keyOf(fact, fact.before, fact.after));
  const told = new Set<string>();
  return facts.flatMap((fact): Fact[] => {
    if (!isBare(fact) || fact.minor) return [fact];
    const { before, after, callee } = fact;
    const [key, mirror] = [keyOf(fact, before, after), keyOf(fact, after, before)];
    if (!before.code || !after.code || key === mirror) return [fact];
    if (told.has(key) || told.has(mirror)) return [];
    told.add(key);
    return [
      bare.has(mirror) ? { type: "valuesSwapped", code: [before.code, after.code], ...(callee && { callee }) } : fact,
    ];
  });
}

export function paired(facts: Fact[]): Fact[] {
  const steps = [withMoves, withReorderings, withReorderedItems, withSwappedTables, withMirrors, withNamings];
  return steps.reduce((left, step) => step(left), facts);
}
