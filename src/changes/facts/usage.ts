import { entitiesOf } from "../../languages/entities.js";
import type { Unit } from "../../languages/language.js";
import { nodesOf, type Syntax } from "../../languages/syntax.js";
import { without } from "../../sets.js";
import { code, list } from "../../text.js";
import { FACTS_SHOWN, type Fact, inOrder } from "./fact.js";
import type { Versions } from "./quote.js";

const MOST_NAMES = 6;

export function namesOf(names: string[]): string {
  return list(names.map(code), MOST_NAMES);
}

/** Calls and libraries that the unit gained or lost altogether. Those that `told` shows or `covered` holds are minor. */
export function usageFacts({ before, after }: Versions, told: Fact[], covered: Set<Syntax>): Fact[] {
  const [olds, news] = [entitiesOf(before), entitiesOf(after)];
  const own = [before, after].map((unit) => (unit.form === "class" ? unit.name : (unit.owner ?? "")));
  const oldCalls = without([...olds.function, ...olds.class], own);
  const newCalls = without([...news.function, ...news.class], own);
  const shown = inOrder(told)
    .filter((fact) => !fact.minor)
    .slice(0, FACTS_SHOWN)
    .map((fact) => fact.text)
    .join("\n");
  const implied = new Set([...covered].map((node) => node.value));
  const fact = (kind: "call" | "library", lead: string, names: string[]): Fact[] => {
    if (names.length === 0) return [];
    const text = `${lead} ${namesOf(names.map((name) => (kind === "call" ? `${name}()` : name)))}`;
    return [
      names.every((name) => shown.includes(name) || implied.has(name)) ? { kind, text, minor: true } : { kind, text },
    ];
  };
  return [
    ...fact("call", "Now calls", without(newCalls, oldCalls)),
    ...fact("call", "No longer calls", without(oldCalls, newCalls)),
    ...fact("library", "Now uses", without(news.library, olds.library)),
    ...fact("library", "No longer uses", without(olds.library, news.library)),
  ];
}

/** Public code that this request removes and that the unit relied on: a feature that goes away. */
export function lostSupportFacts({ before, after }: Versions, removed: Unit[]): Fact[] {
  const names = (unit: Unit): string[] =>
    nodesOf(unit.syntax).flatMap((node) => (node.type === "name" ? [node.value] : []));
  const { file } = before;
  const lost = new Set(removed.length > 0 ? without(names(before), names(after)) : []);
  const used = removed.filter(
    (unit) => lost.has(unit.name) && unit.file.language === file.language && file.language.sees(file, unit),
  );
  if (used.length === 0) return [];
  return [
    { kind: "removed", text: `No longer uses ${namesOf(used.map((unit) => unit.name))}, which this change removes` },
  ];
}
