import type { ParsedChunk } from "../languages/language.js";
import type { Span } from "../languages/parser.js";
import type { Credential, Source } from "../languages/source.js";
import { credentialsByForm, spansOf } from "./forms.js";
import { isOdd, MASK, SCHEME } from "./names.js";
import { credentialsByLabel, type Finding, merged } from "./text.js";
import { credentialsByPlace } from "./tree.js";

interface Found extends Finding {
  /** It is a whole number, so its mask needs quotes. */
  isBare?: boolean;
  byForm?: boolean;
}

export interface Reading {
  source: Source;
  chunks: ParsedChunk[];
  /** What is no code, in order: the contents of strings, the comments, and the chunks that do not parse. */
  texts: Span[];
}

/** The parts of a span that lie in `texts`, a line at a time, so that a mask changes no quote and no line number. */
function clipped(found: Found, { source, texts }: Reading): Found[] {
  let [low, high] = [0, texts.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((texts[middle]?.end ?? 0) <= found.start) low = middle + 1;
    else high = middle;
  }
  const parts: Found[] = [];
  for (let text = texts[low]; text && text.start < found.end; text = texts[++low]) {
    const start = Math.max(text.start, found.start);
    const own = source.text.slice(start, Math.min(text.end, found.end));
    parts.push(...spansOf(/\S(?:.*\S)?/g, own, start).map((span) => ({ ...found, ...span })));
  }
  return parts;
}

function byPlace(reading: Reading): Found[] {
  return credentialsByPlace(reading.chunks.flatMap(({ statements }) => statements)).flatMap(({ name, literal }) => {
    const { start, end } = literal;
    if (literal.type === "number") return { start, end, name, isBare: true };
    return clipped({ start, end, name }, reading).flatMap((part) => {
      const from = part.start + (reading.source.text.slice(part.start, part.end).match(SCHEME)?.[0].length ?? 0);
      return from < part.end ? { ...part, start: from } : [];
    });
  });
}

function occurrencesOf(values: Iterable<string>, text: string): Span[] {
  return [...values].flatMap((value) => {
    const spans: Span[] = [];
    for (let at = text.indexOf(value); at >= 0; at = text.indexOf(value, at + value.length))
      spans.push({ start: at, end: at + value.length });
    return spans;
  });
}

/** Past this, a file is a list of keys, and looking for each one elsewhere in it would take too long. */
export const MOST_TRACED = 200;

/**
 * The text with a mask for each credential, or undefined if it has none. `known` are those of other files and
 * versions, which may stand here under a name that says nothing.
 */
export function maskedCode(reading: Reading, known: string[]): { text: string; credentials: Credential[] } | undefined {
  const { text } = reading.source;
  const byLabel = reading.texts.flatMap(({ start, end }) =>
    credentialsByLabel(text.slice(start, end)).map((found) => ({
      ...found,
      start: start + found.start,
      end: start + found.end,
    })),
  );
  const byForm = credentialsByForm(text).flatMap((span) => clipped({ ...span, byForm: true }, reading));
  const first: Found[] = [...byPlace(reading), ...byLabel, ...byForm];
  const values = new Set([
    ...known,
    ...first
      .map(({ start, end }) => text.slice(start, end))
      .filter(isOdd)
      .slice(0, MOST_TRACED),
  ]);
  const found = merged([...first, ...occurrencesOf(values, text).flatMap((span) => clipped(span, reading))]);
  if (found.length === 0) return undefined;

  let masked = "";
  const credentials = found.map(({ start, end, name, isBare, byForm = false }, index): Credential => {
    masked += text.slice(found[index - 1]?.end ?? 0, start);
    const from = masked.length;
    masked += isBare ? `"${MASK}"` : MASK;
    return { start: from, end: masked.length, name, byForm, written: text.slice(start, end) };
  });
  return { text: masked + text.slice(found.at(-1)?.end), credentials };
}
