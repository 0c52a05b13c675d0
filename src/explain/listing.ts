import { diffArrays } from "diff";
import { codeOf } from "../languages/units.js";
import { shorten } from "../text.js";
import type { Question } from "./question.js";

const LONGEST_LINE = 300;

export interface Listing {
  text: string;
  trimmed: boolean;
}

/** The unit's code, as a diff if it changed, from whole down to ever less of what surrounds the change. */
export function* listingsOf({ unit, change }: Question): Generator<Listing> {
  const current = codeOf(unit);
  const runs =
    change &&
    diffArrays(codeOf(change.before), current, { comparator: (a, b) => a.trim() === b.trim(), maxEditLength: 4000 });
  const whole: string[] = [];
  const changed: number[] = [];
  for (const { added, removed, value } of runs ?? [{ added: false, removed: false, value: current }]) {
    for (const line of value) {
      if ((added || removed) && changed.at(-1) !== whole.length) changed.push(whole.length);
      whole.push(runs ? (added ? "+" : removed ? "-" : " ") + line : line);
    }
  }
  const lines = whole.map((line) => shorten(line, LONGEST_LINE));
  yield { text: lines.join("\n"), trimmed: whole.some((line) => line.length > LONGEST_LINE) };

  const around = (centres: number[], radius: number): Listing => {
    const near = (centre: number): number[] => Array.from({ length: 2 * radius + 1 }, (_, i) => centre - radius + i);
    const kept = new Set([0, ...centres].flatMap(near));
    const shown = lines.flatMap((line, index) => (kept.has(index) ? [line] : kept.has(index - 1) ? ["…"] : []));
    return { text: shown.join("\n"), trimmed: true };
  };
  for (const radius of [160, 80, 40, 20, 10, 5, 2]) yield around(changed, radius);
  for (let most = changed.length >> 1; most > 0; most >>= 1) yield around(changed.slice(0, most), 1);
}
