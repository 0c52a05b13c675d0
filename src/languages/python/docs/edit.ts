import { type DocEntry, type Splice, UNCLEAR_END, Unmendable } from "../../docs.js";
import type { Span } from "../../parser.js";
import { joined } from "./compose.js";
import { type Docstring, marginAt, type Part } from "./docstring.js";

export function partsOn({ parts }: Docstring, ...kinds: Part["kind"][]): Part[] {
  return parts.filter(({ kind }) => kinds.includes(kind));
}

/** Sphinx gives a parameter's type in a field of its own. */
export function typeFieldsOf(docstring: Docstring, { names }: DocEntry): DocEntry[] {
  return partsOn(docstring, "type")
    .flatMap(({ entries }) => entries)
    .filter((field) => field.names.every(({ name }) => names.some((other) => other.name === name)));
}

/** Takes out whole lines, and of the gaps on either side keeps the one that the rest needs. */
export function removal({ source, start, end }: Docstring, span: Span, followsHeading = false): Splice {
  const gapBefore = source.text.slice(start, span.start).match(/(?<!\s)\s*$/)?.[0] ?? "";
  const gapAfter = source.text.slice(span.end, end).match(/^\s*/)?.[0] ?? "";
  const next = span.end + gapAfter.length;
  const isLevel = next < end && marginAt(source, next) === marginAt(source, span.start);
  return isLevel && (followsHeading || gapBefore.split("\n").length > gapAfter.split("\n").length)
    ? { start: span.start, end: next, text: "" }
    : { start: span.start - gapBefore.length, end: span.end, text: "" };
}

/** Spans with only white space between them go as one, since their removals would overlap. */
function removals(docstring: Docstring, spans: Span[]): Splice[] {
  const runs: Span[] = [];
  for (const { start, end } of spans.toSorted((a, b) => a.start - b.start)) {
    const last = runs.at(-1);
    if (last && !docstring.source.text.slice(last.end, start).trim()) last.end = end;
    else runs.push({ start, end });
  }
  return runs.map((run) => removal(docstring, run));
}

/** Whole sections. Throws `Unmendable` if they may hold more than their entries. */
export function partRemovals(docstring: Docstring, parts: Part[]): Splice[] {
  if (parts.some(({ entries }) => entries.some(({ isOpenEnded }) => isOpenEnded))) throw new Unmendable(UNCLEAR_END);
  return removals(docstring, parts);
}

/** The last entry takes its heading with it, unless other lines need that. */
export function entryRemoval(docstring: Docstring, entry: DocEntry): Splice[] {
  const part = docstring.parts.find(({ entries }) => entries.some((other) => other === entry));
  if (!part || part.entries.some((other) => other === entry && other.isOpenEnded)) throw new Unmendable(UNCLEAR_END);
  const heading = docstring.source.text.slice(part.start, entry.start);
  const isAlone = part.entries.length === 1 && (!part.vague || (part.style === "numpy" && /[-=]{3}\s*$/.test(heading)));
  if (isAlone) return removals(docstring, [{ start: part.start, end: entry.end }, ...typeFieldsOf(docstring, entry)]);
  // The blank line before a closing note is what tells it from an entry.
  const [first, second] = part.entries;
  return [removal(docstring, entry, first === entry && !!second && !second.mayBeProse)];
}

export function linesAfter({ source }: Docstring, { start, end }: Span, lines: string[]): Splice {
  return { start: end, end, text: joined(["", ...lines], marginAt(source, start)) };
}

export function linesBefore({ source }: Docstring, { start }: Span, lines: string[]): Splice {
  const margin = marginAt(source, start);
  return { start, end: start, text: `${joined(lines, margin)}\n${margin}` };
}
