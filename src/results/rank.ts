import { distance } from "./compare/numbers.js";
import { isChange, type ResultItem, type ResultKind, type Results } from "./result.js";

const KINDS: Record<ResultKind, number> = {
  model: 60,
  metric: 60,
  test: 55,
  table: 50,
  rows: 45,
  printed: 40,
  figure: 30,
};

export function hasOtherSize({ values, status }: ResultItem): boolean {
  return status === "changed" && values.some(({ name, before, after }) => name === "n" && before !== after);
}

/** A change of sign, of significance or of n comes first, and then the size of the change. */
function weightOf(item: ResultItem): number {
  const { kind, status, notes, values, source } = item;
  if (!isChange(item)) return status === "same" ? -2 : -1;
  const has = (...types: string[]): boolean => notes.some(({ type }) => types.includes(type));
  const turn = has("significance") ? 220 : has("sign") ? 200 : hasOtherSize(item) ? 100 : 0;
  const size = Math.min(1, distance(values[0]?.before, values[0]?.after));
  // A model that is known only by its predictions has no figure to lead with, and its scores do.
  const isMute = kind === "model" && values.length > 0 && values.every(({ before, after }) => before === after);
  const weight = has("withheld", "unread")
    ? 10
    : KINDS[isMute ? "printed" : kind] + (kind === "model" || kind === "test" ? turn : turn / 10) + 4 * size;
  return weight * (status === "changed" ? 1 : 0.5) * (source === "run" ? 1 : 0.1);
}

/** A run's verdict is its own. A committed file may be stale, or an input. */
export function resultsOf(committed: ResultItem[], ran: Omit<Results, "verdict"> | undefined): Results | null {
  if (!ran && committed.length === 0) return null;
  const deciding = ran?.items ?? committed;
  const isWhole =
    deciding.some(({ status }) => status === "same") &&
    deciding.every(({ status }) => status !== "failed" && status !== "unstable");
  const isAllThatIsLeft =
    deciding.length > 0 && deciding.every(({ status }) => status === "added" || status === "removed");
  const items = [...(ran?.items ?? []), ...committed].map((item) => ({ item, weight: weightOf(item) }));
  return {
    verdict: deciding.some(isChange) || isAllThatIsLeft ? "changed" : isWhole ? "same" : "incomplete",
    ran: [],
    ...ran,
    items: items.sort((a, b) => b.weight - a.weight).map(({ item }) => item),
  };
}
