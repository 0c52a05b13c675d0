import { diffArrays } from "diff";
import { codeOf } from "../languages/units.js";
import { shorten } from "../text.js";
import type { Question } from "./question.js";

const LONGEST_LINE = 300;

export interface Listing {
  text: string;
  trimmed: boolean;
}

/** The unit's code, or its diff, from whole down to ever less of what surrounds the change. */
export function* listingsOf({ unit, change }: Question): Generator<Listing> {
  const current = codeOf(unit);
  const old = change && codeOf(change.before);
  const runs = old && diffArrays(old, current, { comparator: (a, b) => a.trim() === b.trim(), maxEditLength: 4000 });
  const whole =
    runs?.flatMap((run) => run.value.map((line) => (run.added ? "+" : run.removed ? "-" : " ") + line)) ?? current;
  const lines = whole.map((line) => shorten(line, LONGEST_LINE));
  yield { text: lines.join("\n"), trimmed: whole.some((line) => line.length > LONGEST_LINE) };

  const changed = lines.flatMap((line, index) => (runs && /^[+-]/.test(line) ? [index] : []));
  const around = (centres: number[], radius: number): Listing => {
    const kept = new Set(
      [0, ...centres].flatMap((centre) => Array.from({ length: 2 * radius + 1 }, (_, i) => centre - radius + i)),
    );
    const shown = lines.flatMap((line, index) => (kept.has(index) ? [line] : kept.has(index - 1) ? [" …"] : []));
    return { text: shown.join("\n"), trimmed: true };
  };
  for (const radius of [160, 80, 40, 20, 10, 5, 2]) yield around(changed, radius);
  for (let most = changed.length >> 1; most > 0; most >>= 1) yield around(changed.slice(0, most), 1);
}
