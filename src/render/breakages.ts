import { isPlaced, type Place } from "../changes/breakage/breakage.js";
import type { Change, Report } from "../review/report.js";
import { groupBy } from "../sets.js";
import { code, list } from "../text.js";
import { factLines, nameOf } from "./wording.js";

const MOST_CALLERS = 3;
const MOST_PLACES = 4;

/** Each breakage once: code that does not parse, code that fails, and last what fails outside the repository. */
export function breakagesOf(report: Report): string[] {
  const files = report.skipped
    .filter((file) => file.broken)
    .map((file) => `${code(file.path)} does not parse: ${file.reason}`);
  const changes = report.changes.toSorted((a, b) => a.path.localeCompare(b.path, "en") || a.startLine - b.startLine);
  const interfaces = changes.flatMap(({ facts, before, path }) =>
    facts.flatMap(({ kind, text }) => (kind === "interface" ? [`${text} (${code(before?.path ?? path)})`] : [])),
  );
  return [...new Set([...files, ...changes.flatMap(failuresOf), ...interfaces])];
}

function failuresOf(change: Change): string[] {
  const cause = `${change.status === "removed" ? "Removing" : "The change to"} ${code(nameOf({ ...change, ...change.before }))}`;
  const facts = groupBy(change.facts.filter(isPlaced), ({ text }) => text.startsWith("Breaks "));
  const calls = (facts.get(true) ?? []).map(({ kind, text, places }) => ({
    kind,
    text: `${cause} breaks${text.slice("Breaks".length)} (${positionsOf(places)})`,
  }));
  const others = (facts.get(false) ?? []).map(({ text, places }) => {
    const files = [...groupBy(places, ({ path }) => path)].map(([path, own]) => `${code(path)}, ${positionsOf(own)}`);
    return `${text} (${[...files.slice(0, MOST_PLACES), ...(files.length > MOST_PLACES ? ["…"] : [])].join("; ")})`;
  });
  return [...others, ...factLines(calls, MOST_CALLERS)];
}

function positionsOf(places: Place[]): string {
  const numbers = [...new Set(places.map(({ cell, line }) => cell ?? line))].sort((a, b) => a - b);
  const noun = places[0]?.cell ? "cell" : "line";
  return `${noun}${numbers.length > 1 ? "s" : ""} ${list(numbers.map(String), MOST_PLACES)}`;
}
