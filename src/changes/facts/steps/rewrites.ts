import type { Unit } from "../../../languages/language.js";
import { allOf, allOfKind, holds } from "../../../program/walk.js";
import type { Pair } from "../../diff/edit.js";
import type { Fact, Transition } from "../fact.js";
import { textOf } from "../quote.js";
import { namesIn } from "./parts.js";
import { areSame, type Step } from "./tables.js";
import { isFilter, partsIn, partText, stepText, testText, type Version } from "./version.js";

// A filter that was edited while it was split or merged. Comparing trees pairs it with just one of its successors.

const ASSIGNED = /^[\w.]+ ?(<-|=(?!=)) ?/;

const namesOf = (step: Step): string[] => partsIn(step).flatMap(({ part }) => namesIn(part, step.source));

/** The filters of both versions that a changed one stands for, if one side has several. */
function filtersAround(fact: Transition, units: Pair<Unit>, versions: Pair<Version>): Pair<Step[]> | undefined {
  const changed = ([0, 1] as const).map((side) =>
    versions[side].steps.filter(
      (step) =>
        isFilter(step) &&
        !step.isInHelper &&
        !versions[1 - side]?.steps.some((other) => other.shape === step.shape && areSame(other.table, step.table)),
    ),
  );
  const [old, current] = [fact.before, fact.after].map(({ code }, side) =>
    changed[side]?.find((step) => testText(step) === code && holds((units[side] as Unit).syntax, step.node)),
  );
  if (!old || !current) return undefined;
  const around = (own: Step, other: Step, side: 0 | 1): Step[] =>
    (changed[side] ?? []).filter(
      (step) =>
        step === own ||
        (step.table === own.table &&
          step.guard === own.guard &&
          namesOf(step).some((name) => namesOf(other).includes(name))),
    );
  const steps: Pair<Step[]> = [around(old, current, 0), around(current, old, 1)];
  return steps[0].length > 1 !== steps[1].length > 1 ? steps : undefined;
}

/** The tests that a comprehension gained or lost, where the other version has them in another one. */
function movedTests({ before, after }: Transition, versions: Pair<Version>): Fact | undefined {
  const [olds = [], news = []] = [before, after].map(({ code }) => code?.split(" and "));
  const isAdded = news.length > olds.length;
  const [more, fewer] = isAdded ? [news, olds] : [olds, news];
  const code = more.filter((text) => !fewer.includes(text));
  const countIn = (version: Version, text: string): number =>
    new Set(
      version.statements
        .flatMap((statement) => allOfKind(statement, "comprehension"))
        .flatMap((node) => allOf(node))
        .filter((node) => node.end - node.start >= text.length && textOf(version, node) === text)
        .map(({ start }) => start),
    ).size;
  const hasMoved = (text: string): boolean =>
    countIn(versions[0], text) > 0 && countIn(versions[0], text) === countIn(versions[1], text);
  return code.length > 0 && fewer.every((text) => more.includes(text)) && code.every(hasMoved)
    ? { type: "presence", role: "rows", isAdded, code, isElsewhere: true }
    : undefined;
}

/** Tells such filters together, so that "instead of" never names a condition that a second filter still asks for. */
export function withRewrites(facts: Fact[], units: Pair<Unit>, versions: () => Pair<Version>): Fact[] {
  const quoted: Pair<string[]> = [[], []];
  const told = facts.map((fact): Fact => {
    if (fact.type !== "transition" || fact.rows) return fact;
    if (fact.role === "condition" && !fact.leadsTo) return movedTests(fact, versions()) ?? fact;
    const steps = fact.role === "rows" ? filtersAround(fact, units, versions()) : undefined;
    if (!steps) return fact;
    for (const side of [0, 1] as const)
      quoted[side].push(
        ...steps[side].flatMap((step) => [stepText(step), testText(step), ...partsIn(step).map(partText)]),
      );
    const [before = [], after = []] = steps.map((own) => own.map(testText));
    return { type: "regrouped", of: "filter", before, after, isEdited: true, caveats: [] };
  });
  const isQuoted = (fact: Fact): boolean =>
    (fact.type === "overlap" || (fact.type === "presence" && /^(rows|step|statement)$/.test(fact.role))) &&
    [fact.code].flat().every((text) => quoted[fact.isAdded ? 1 : 0].includes(text.replace(ASSIGNED, "")));
  return told.filter((fact) => !isQuoted(fact));
}
