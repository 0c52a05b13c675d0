import { isTold } from "../review/placement.js";
import { type Change, nameOf, type Report } from "../review/report.js";
import { code, count, list } from "../text.js";
import { changeKey, type SummaryMarker } from "./marker.js";

// What a push brought, going by what the summary's marker remembers of the review before it.

/** A larger request is not remembered, so that the marker stays small. */
const MOST_CHANGES = 100;

/** The first half stands for the unit, and the second for its code. */
const keyOf = (change: Change): string =>
  changeKey({ id: change.id, baseHash: "", headHash: "" }).slice(0, 6) + changeKey(change).slice(0, 6);

export function toldIn({ changes }: Report): string[] | undefined {
  const told = changes.filter(isTold);
  return told.length > MOST_CHANGES ? undefined : told.map(keyOf).sort();
}

export function earlierOf({ head }: Report, posted: SummaryMarker | undefined): SummaryMarker["earlier"] {
  if (posted?.head === head) return posted.earlier;
  return posted?.told && /^[\da-f]{7,64}$/.test(posted.head) ? { head: posted.head, told: posted.told } : undefined;
}

export function newsSince(earlier: SummaryMarker["earlier"], { changes }: Report): string | undefined {
  if (!earlier) return undefined;
  const unitOf = (key: string): string => key.slice(0, 6);
  const [known, units] = [new Set(earlier.told), new Set(earlier.told.map(unitOf))];
  const fresh = changes.filter((change) => isTold(change) && !known.has(keyOf(change)));
  const names = (isAgain: boolean): string =>
    list(
      fresh.flatMap((change) => (units.has(unitOf(keyOf(change))) === isAgain ? code(nameOf(change)) : [])),
      5,
    );
  const current = new Set(
    changes.filter((change) => isTold(change) || change.placement === "ignored").map((change) => unitOf(keyOf(change))),
  );
  const gone = [...units].filter((unit) => !current.has(unit)).length;
  const parts = [
    names(false) && `new changes to ${names(false)}`,
    names(true) && `further changes to ${names(true)}`,
    gone > 0 && `${count(gone, "earlier change")} no longer listed`,
  ].filter(Boolean);
  return `Since the review of ${code(earlier.head.slice(0, 7))}: ${parts.join("; ") || "nothing new to explain"}.`;
}
