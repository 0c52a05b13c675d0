import type { Bound, RowChange } from "../changes/facts/fact.js";
import { code } from "../text.js";
import { codes, either } from "./lists.js";

const BOUNDS = { ">": "above", ">=": "at least", "<": "below", "<=": "at most" };
const TIMES = { ">": "after", ">=": "on or after", "<": "before", "<=": "on or before" };

function boundText({ operator, value }: Bound): string {
  return `${(/^["']\d{4}-/.test(value) ? TIMES : BOUNDS)[operator]} ${code(value)}`;
}

/** How a filter changed. It `leads` with the direction only where no other edit could turn that round. */
export function rowsClause(change: RowChange, leads: boolean): string {
  const lead = leads && change.keeps ? `keeps ${change.keeps} rows: ` : "";
  switch (change.by) {
    case "bound": {
      const { subject, before, after } = change;
      if (before.operator[0] !== after.operator[0])
        return `reverses a filter: it now keeps the rows where ${code(subject)} is ${boundText(after)} (was ${BOUNDS[before.operator]})`;
      const was = before.operator === after.operator ? code(before.value) : boundText(before);
      return lead
        ? `${lead}${code(subject)} must now be ${boundText(after)} (was ${was})`
        : `now keeps the rows where ${code(subject)} is ${boundText(after)} (was ${was})`;
    }
    case "values": {
      const rows = `where ${code(change.subject)} is ${either(change.code, 4)}`;
      const isMore = change.keeps === "more";
      return lead
        ? `${lead}those ${rows} ${isMore ? "now" : "no longer"} pass`
        : `${isMore ? "now also" : "no longer"} keeps the rows ${rows}`;
    }
    case "part":
      return `now filters its rows by ${code(change.after)} instead of ${code(change.before)}`;
    case "missing":
      return `${change.isAdded ? "now also" : "no longer"} drops the rows where ${either(change.code, 4)} is missing`;
    case "alternatives":
      return `${lead || "Its filter changes: "}${either(change.code, 3)} is ${change.isAdded ? "now also" : "no longer"} enough to pass`;
    case "conditions":
      return `${lead ? `${lead}they` : "Rows"} ${change.isAdded ? "must now also" : "no longer have to"} meet ${codes(change.code, 3)}`;
  }
}
