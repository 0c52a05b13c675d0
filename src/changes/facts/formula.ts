import { shorten } from "../../text.js";
import type { Fact } from "./fact.js";

/** A model formula in the notation that R and patsy share. Terms are keyed so that `a:b` is `b:a`. */
interface Formula {
  outcome: string;
  terms: Map<string, string>;
}

/** Each `*` doubles the terms. */
const MOST_FACTORS = 4;

const squeezed = (text: string): string => text.replace(/\s/g, "").replaceAll("'", '"');
const quoted = (text: string): string => shorten(text, 60);

/** The text with whatever is in brackets or quotes blanked out. */
function outermost(text: string): string {
  let depth = 0;
  const unquoted = text.replace(/"[^"]*"|'[^']*'|`[^`]*`/g, (part) => "_".repeat(part.length));
  return unquoted.replace(/./gs, (letter) => {
    if ("([{".includes(letter)) depth++;
    const shown = depth > 0 ? "_" : letter;
    if (")]}".includes(letter)) depth--;
    return shown;
  });
}

function split(text: string, separator: string): string[] {
  let start = 0;
  return outermost(text)
    .split(separator)
    .map(({ length }) => {
      start += length + 1;
      return text.slice(start - length - 1, start - 1).trim();
    });
}

/** Undefined where the terms cannot be listed for sure: `.`, `- x`, `(a + b)^2`, `a / b`, `0 + x`, `x | z`. */
function parse(text: string): Formula | undefined {
  const [outcome = "", right, ...more] = split(text, "~");
  if (right === undefined || more.length > 0 || /[-^/|%]|\*\*/.test(outermost(right))) return undefined;
  const terms = new Map<string, string>();
  for (const term of split(right, "+").filter((part) => part !== "1")) {
    const factors = split(term, "*").map((factor) => split(factor, ":"));
    const opaque = (part: string): boolean => /^(\.|\d*)$/.test(part) || (part.startsWith("(") && !part.includes("|"));
    if (factors.length > MOST_FACTORS || factors.flat().some(opaque)) return undefined;
    const crossed: string[][] = [[]];
    for (const factor of factors) crossed.push(...crossed.map((some) => [...some, ...factor]));
    for (const parts of crossed.slice(1)) terms.set(parts.map(squeezed).sort().join(":"), parts.join(":"));
  }
  return { outcome, terms };
}

/** Empty where the difference is not one of outcome or terms. `subject` holds the formula, if no model does. */
export function termFacts(subject: string | null, before: string, after: string): Fact[] {
  const [old, current] = [parse(before), parse(after)];
  if (!old || !current || (old.outcome === "") !== (current.outcome === "")) return [];
  const only = (a: Formula, b: Formula): string[] =>
    [...a.terms].flatMap(([key, term]) => (b.terms.has(key) ? [] : term));
  const told = (change: "outcome" | "drops" | "gains", terms: string[]): Fact[] =>
    terms.length > 0 ? [{ type: "terms", subject, change, terms: terms.map(quoted) }] : [];
  const outcomes = squeezed(old.outcome) === squeezed(current.outcome) ? [] : [old.outcome, current.outcome];
  return [...told("outcome", outcomes), ...told("drops", only(old, current)), ...told("gains", only(current, old))];
}
