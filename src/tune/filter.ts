import type { Unit } from "../languages/language.js";
import { childrenOfType } from "../languages/syntax.js";
import { codeOf, hashOf } from "../languages/units.js";

export type Flaw = "empty" | "oversized" | "outlier" | "duplicate";

const MOST = { lines: 80, characters: 3000, lineLength: 200 };
/** Below this share of letters, a function is a table of numbers. */
const FEWEST_LETTERS = 0.3;
const PLACEHOLDER = /^(pass|\.\.\.|NULL|return( None)?|invisible\((NULL)?\)|raise NotImplementedError.*)$/s;

function flawOf(unit: Unit): Flaw | undefined {
  const lines = codeOf(unit);
  const body = childrenOfType(unit.syntax, "block")[0]?.children;
  if (body?.every(({ start, end }) => PLACEHOLDER.test(unit.file.source.text.slice(start, end)))) return "empty";
  if (lines.length > MOST.lines || lines.join("\n").length > MOST.characters) return "oversized";
  const marks = lines.join("").replace(/\s/g, "");
  const letters = marks.match(/\p{L}/gu)?.length ?? 0;
  const isOdd = lines.some(({ length }) => length > MOST.lineLength) || letters < marks.length * FEWEST_LETTERS;
  return isOdd ? "outlier" : undefined;
}

/** The functions that are worth learning, and how many were dropped for each reason. */
export function filtered(functions: Unit[]): { kept: Unit[]; dropped: Record<Flaw, number> } {
  const dropped = { empty: 0, oversized: 0, outlier: 0, duplicate: 0 };
  const seen = new Set<string>();
  const kept = functions.filter((unit) => {
    const key = `${unit.name} ${hashOf(unit)}`;
    const flaw = flawOf(unit) ?? (seen.has(key) ? "duplicate" : undefined);
    seen.add(key);
    if (flaw) dropped[flaw]++;
    return !flaw;
  });
  return { kept, dropped };
}
