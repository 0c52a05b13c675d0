import { groupBy } from "../../sets.js";

export type Pair<T> = { before?: T; after?: T };

/** Pairs what has an equal key, in order. With `isUnique`, only where one on each side has it. */
export type Rule<T> = { key(item: T): string | undefined; isUnique?: true } | { isSame(before: T, after: T): boolean };

const MOST_COMPARISONS = 250_000;

/** Each rule gets what the earlier ones left. The pairs are in the order of `news`, and what has gone comes last. */
export function paired<T>(olds: T[], news: T[], rules: Rule<T>[]): Pair<T>[] {
  const former = new Map<T, T>();
  const left = new Set(olds);
  const pair = (before: T | undefined, after: T): void => {
    if (before !== undefined && left.delete(before)) former.set(after, before);
  };
  for (const rule of rules) {
    const open = news.filter((item) => !former.has(item));
    if ("isSame" in rule) {
      if (open.length * left.size <= MOST_COMPARISONS)
        for (const item of open)
          pair(
            [...left].find((old) => rule.isSame(old, item)),
            item,
          );
      continue;
    }
    const candidates = groupBy(left, rule.key);
    for (const [key, own] of groupBy(open, rule.key)) {
      const same = key === undefined ? [] : (candidates.get(key) ?? []);
      if (!rule.isUnique || (own.length === 1 && same.length === 1))
        for (const [at, item] of own.entries()) pair(same[at], item);
    }
  }
  return [...news.map((after) => ({ before: former.get(after), after })), ...[...left].map((before) => ({ before }))];
}
