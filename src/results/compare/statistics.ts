import { groupBy } from "../../sets.js";
import { shorten } from "../../text.js";
import { type Difference, FEWEST_ROWS, type Note, type ResultValue, resultValue } from "../result.js";
import type { Statistics } from "../run/records.js";
import { factorOf, isSpelt, wordsIn } from "../vocabulary.js";
import { distance, isClose } from "./numbers.js";
import { NAMES_PEOPLE } from "./records.js";
import { coarseValue, type Rules } from "./rules.js";

/** A model, a test or a score. `isFew`: it may come from under ten rows. */
export type Fitted = Statistics & { isFew: boolean };

type Term = Record<string, number | null | undefined>;

/** The term under which the probes sum up a model that has no estimates. */
const CHECKSUM = "#predictions";
const LEVEL = 0.05;
/** Two runs of an optimiser on the same rows, in another order, end within this share of a standard error. */
const CONVERGED = 1e-4;
/** A factor with fewer levels is a group, as `student` is with yes and no. */
const FEWEST_PEOPLE = 3;
const MOST_TERMS = 30;
/** Two groups of five leave a t-test eight. */
const FEWEST_DEGREES = FEWEST_ROWS - 2;

function termsOf(fitted: Fitted | undefined): Map<string, Term> {
  const groups = groupBy(fitted?.values ?? [], ([term]) => term);
  return new Map(
    [...groups].map(([term, cells]) => [term, Object.fromEntries(cells.map(([, name, value]) => [name, value]))]),
  );
}

function isAlike(
  old: Term | undefined,
  current: Term | undefined,
  isIterative: boolean,
  { tolerance }: Rules,
): boolean {
  if (!old || !current) return false;
  const slack = isIterative && tolerance === undefined;
  return Object.keys({ ...old, ...current }).every((name) => {
    const [a, b] = [old[name], current[name]];
    if (typeof a !== "number" || typeof b !== "number") return (a ?? null) === (b ?? null);
    // A small p-value magnifies any noise in its statistic.
    if (name === "p")
      return (
        isClose(a, b, tolerance) ||
        (a < LEVEL === b < LEVEL && isClose(Math.log(a), Math.log(b), tolerance ?? (slack ? 10 * CONVERGED : 1e-8), 1))
      );
    return (
      isClose(a, b, tolerance, old.error ?? 1) || (slack && Math.abs(a - b) <= CONVERGED * (old.error ?? Math.abs(a)))
    );
  });
}

/** Two levels that the code spells on both sides, as when "treated" and "control" swap their labels. */
function areOtherLevels(a: string, b: string, { vocabulary, reworded }: Rules): boolean {
  const shared = [...a].findIndex((letter, at) => letter !== b[at]);
  const isLevel = (term: string): boolean => {
    const [word = ""] = wordsIn(term.slice(shared));
    return vocabulary.strings.has(word) && !reworded.has(word);
  };
  return shared > 0 && isLevel(a) && isLevel(b);
}

/** Whether two hold the same numbers, whatever their terms are called and however they are ordered. */
export function haveSameNumbers(a: Fitted, b: Fitted, rules: Rules): boolean {
  if (a.n !== b.n || a.values.length !== b.values.length) return false;
  const [olds, news] = [termsOf(a), termsOf(b)];
  const renamed = [...olds].filter(([name]) => !news.has(name));
  const isIterative = a.isIterative || b.isIterative;
  return [...news].every(([name, term]) =>
    olds.has(name)
      ? isAlike(olds.get(name), term, isIterative, rules)
      : renamed.some(([former, old]) => !areOtherLevels(former, name, rules) && isAlike(old, term, isIterative, rules)),
  );
}

function isSignificant({ p, lower, upper }: Term): boolean | undefined {
  if (typeof p === "number") return p < LEVEL;
  return typeof lower === "number" && typeof upper === "number" ? lower * upper > 0 : undefined;
}

const isIntercept = (term: string): boolean => /^\(?(intercept|const)\)?$/i.test(term);

function turnsOf(term: string, old: Term | undefined, current: Term | undefined): Note[] {
  if (!old || !current || isIntercept(term)) return [];
  const [was, is] = [isSignificant(old), isSignificant(current)];
  return [
    ...((old.estimate ?? 0) * (current.estimate ?? 0) < 0 ? [{ type: "sign", term } as const] : []),
    ...(was !== undefined && is !== undefined && was !== is
      ? [{ type: "significance", term, isSignificant: is } as const]
      : []),
  ];
}

function isSmall({ n, degrees, isFew }: Fitted): boolean {
  return n === undefined ? isFew || (degrees ?? FEWEST_DEGREES) < FEWEST_DEGREES : n < FEWEST_ROWS;
}

/** What may be told of a term: all, only its test, or not even its name. */
function opennessOf(term: string, sides: Fitted[], people: Set<string>, rules: Rules): "all" | "test" | "none" {
  if (term === CHECKSUM) return "none";
  if (rules.show === "values" || term === "") return "all";
  const supports = sides.flatMap(({ support }) =>
    support && Object.hasOwn(support, term) ? (support[term] ?? 0) : [],
  );
  // One person may have many rows, and the intercept stands for the first of them.
  if (people.size >= FEWEST_PEOPLE && (people.has(term) || isIntercept(term))) return "none";
  if (supports.length > 0 && Math.min(...supports) >= FEWEST_ROWS) return "all";
  if (supports.length === 0 && /^(\d{1,3}|other terms|Residual)$/.test(term)) return "all";
  if (!isSpelt(term, rules.vocabulary)) return "none";
  // With no count of its rows, only a plain variable is sure to be no level of a factor.
  const isVariable =
    isIntercept(term) || wordsIn(term).every((word) => rules.vocabulary.names.has(word) || isIntercept(word));
  return supports.length === 0 && (isVariable || sides[0]?.kind === "metric") ? "all" : "test";
}

export function compareStatistics(before: Fitted | undefined, after: Fitted | undefined, rules: Rules): Difference {
  const sides = [before, after].filter((side) => side !== undefined);
  const isSame = before !== undefined && after !== undefined && haveSameNumbers(before, after, rules);
  const status = isSame ? "same" : !before ? "added" : after ? "changed" : "removed";
  const sizes = [
    resultValue("", "n", before?.n, after?.n),
    resultValue("", "rows given", before?.given, after?.given),
  ].filter(
    (value, at, [n]) =>
      (value.before ?? value.after) !== null && (at === 0 || value.before !== n?.before || value.after !== n?.after),
  );
  if (rules.show !== "values" && sides.some(isSmall))
    return { status, values: sizes, notes: isSame ? [] : [{ type: "withheld" }] };

  const [olds, news] = [termsOf(before), termsOf(after)];
  const isIterative = sides.some((side) => side.isIterative);
  const names = [...new Set([...news.keys(), ...olds.keys()])];
  const people = new Set(names.filter((name) => NAMES_PEOPLE.test(factorOf(name, rules.vocabulary) ?? "")));
  const terms = names.map((name) => {
    const [old, current] = [olds.get(name), news.get(name)];
    const hasMoved = !isSame && !isAlike(old, current, isIterative, rules);
    const turns = hasMoved ? turnsOf(shorten(name, 60), old, current) : [];
    const main = ["estimate", "value", "p", "sd", "median"].find((one) => one in { ...old, ...current }) ?? "";
    const errors =
      old?.error && current ? Math.abs((old.estimate ?? 0) - (current.estimate ?? 0)) / old.error : undefined;
    const size =
      errors === undefined
        ? distance(old?.[main], current?.[main])
        : (2 * errors) / (1 + errors) + distance(old?.error, current?.error);
    const isAside = isIntercept(name) || (name === "" && news.size + olds.size > 2);
    const rank = hasMoved ? 1 + 10 * turns.length + (isAside ? 0 : 3) + size : Number(!isAside) / 2;
    return { name, old, current, hasMoved, turns, rank, openness: opennessOf(name, sides, people, rules) };
  });
  const told = terms
    .filter(({ openness }) => openness !== "none")
    .sort((a, b) => b.rank - a.rank)
    .slice(0, MOST_TERMS);
  const values = told.flatMap(({ name, old, current, openness }): ResultValue[] =>
    Object.keys({ ...current, ...old })
      .filter((statistic) => openness === "all" || /^(p|statistic)$/.test(statistic))
      .map((statistic) => resultValue(shorten(name, 60), statistic, old?.[statistic], current?.[statistic]))
      .filter((value) => (value.before ?? value.after) !== null),
  );
  const notes = told.flatMap(({ turns }) => turns);
  const hidden = terms.filter(
    ({ name, openness, hasMoved }) => openness === "none" && hasMoved && name !== CHECKSUM,
  ).length;
  if (hidden > 0 && before && after) notes.push({ type: "rare", terms: hidden });
  const hasOtherTerms = terms.some(({ old }) => !old) && terms.some(({ current }) => !current);
  if (!isSame && hasOtherTerms && before?.n === after?.n && isAlike(olds.get(""), news.get(""), isIterative, rules))
    notes.push({ type: "recoded" });
  const gaps = isSame
    ? values.map((value) => Math.abs((value.before ?? value.after ?? 0) - (value.after ?? value.before ?? 0)))
    : [];
  if (gaps.some(Boolean)) notes.push({ type: "noise", most: Number(Math.max(...gaps).toPrecision(2)) });
  // With no term but its intercept, a model is a mean.
  const isMean = sides.every(({ kind }) => kind === "model") && terms.every(({ name }) => !name || isIntercept(name));
  const isCoarse = rules.isCoarse && rules.show !== "values" && isMean && terms.some(({ name }) => name) && !isSame;
  if (isCoarse) notes.push({ type: "coarse" });
  return { status, values: [...sizes, ...(isCoarse ? values.map(coarseValue) : values)], notes };
}
