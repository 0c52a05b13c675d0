import type { Unit } from "../../../languages/language.js";
import type { Syntax } from "../../../languages/syntax.js";
import { code, list, shorten } from "../../../text.js";
import { contrast, QUOTE_LENGTH, textOf, type Versions } from "../quote.js";
import type { Comparison } from "./compare.js";
import { valueIn } from "./find.js";

/** The conditions that a row must all meet. */
function partsOf(given: Syntax[]): Syntax[] {
  return given
    .flatMap((node) => valueIn(node) ?? [])
    .flatMap((value) => (value.type === "operator" && value.value === "&" ? value.children : [value]));
}

export function sameConditions({ before, after }: Comparison): boolean {
  const [olds, news] = [before, after].map(({ given }) =>
    partsOf(given)
      .map(({ shape }) => shape)
      .sort()
      .join(),
  );
  return olds === news;
}

/** For a filter too long to quote whole: only the conditions that differ. Empty if none stayed. */
export function conditionChanges(versions: Versions, { before, after }: Comparison): string[] {
  const [olds, news] = [partsOf(before.given), partsOf(after.given)];
  const only = (unit: Unit, parts: Syntax[], others: Syntax[]): string[] => {
    const known = new Set(others.map(({ shape }) => shape));
    return parts.filter(({ shape }) => !known.has(shape)).map((part) => textOf(unit, part));
  };
  const [gone, come] = [only(versions.before, olds, news), only(versions.after, news, olds)];
  if (gone.length === olds.length) return [];
  if (gone.length === 1 && come.length === 1) {
    return [`Row filter, one condition: ${contrast(gone.join(), come.join()).join(" → ")}`];
  }
  const told = (verb: string, parts: string[]): string[] => {
    const quoted = parts.map((part) => code(shorten(part, QUOTE_LENGTH)));
    return parts.length > 0
      ? [`Row filter ${verb} the condition${parts.length > 1 ? "s" : ""} ${list(quoted, 3)}`]
      : [];
  };
  return [...told("drops", gone), ...told("gains", come)];
}
