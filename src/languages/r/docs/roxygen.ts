import { type DocEntry, type DocName, UNCLEAR_END, Unmendable } from "../../docs.js";
import type { Span } from "../../parser.js";
import { isCommentLine, type Source } from "../../source.js";

export const ROXYGEN = /^[ \t]*#+'/;

/** From its `@` to the end of its last line of text. The title and description are a tag with no name. */
export interface Tag extends Span {
  name: string;
  /** All of the span, with spaces for comment marks and for plain comments. */
  text: string;
  /** What follows its name, on one line. */
  value: string;
}

export interface Block {
  tags: Tag[];
  /** The offset of its first line, or of the code's where there is no block. */
  start: number;
  /** What starts each line, with its indentation. */
  margin: string | undefined;
}

/** roxygen2 takes every such line since the last expression, across blank lines and plain comments. */
export function blockAbove(source: Source, line: number, top: number): Block {
  let first = line;
  while (first > top && (isCommentLine(source, first - 1) || !source.lines[first - 2]?.trim())) first--;
  while (first < line && !ROXYGEN.test(source.lines[first - 1] ?? "")) first++;
  const lines = source.lines.slice(first - 1, line - 1);
  const start = source.lineStarts[first - 1] ?? 0;
  const masked = lines
    .map((text) =>
      ROXYGEN.test(text) ? text.replace(ROXYGEN, (mark) => " ".repeat(mark.length)) : " ".repeat(text.length),
    )
    .join("\n");
  const starts = [...masked.matchAll(/^([ \t]*)@[A-Za-z]/gm)].map(({ 1: lead = "", index }) => index + lead.length);
  const tags = [masked.search(/\S/), ...starts].flatMap((from, index): Tag[] => {
    const text = masked.slice(Math.max(from, 0), starts[index]).trimEnd();
    const [lead = "", name = ""] = index > 0 ? (/^@(\w+)/.exec(text) ?? []) : [];
    const value = text.slice(lead.length).replace(/\s+/g, " ").trim();
    return text ? [{ name, text, value, start: start + from, end: start + from + text.length }] : [];
  });
  return { tags, start, margin: lines[0]?.match(ROXYGEN)?.[0] };
}

export function valuesOf({ tags }: Block, names: RegExp): string[] {
  return tags.filter(({ name }) => names.test(name)).map(({ value }) => value);
}

/** roxygen2 ends the names at a space, but people write `x, y` too. So a name after one counts if it is in `formals`. */
export function entriesOf({ tags }: Block, formals: ReadonlySet<string>): DocEntry[] {
  return tags.flatMap(({ name: tag, text, start, end }) => {
    const [head, lead = "", list = ""] =
      (tag === "param" && /^(@param\s+)((?:[^\s,]+,[ \t]*)*[^\s,]+)/.exec(text)) || [];
    if (!head) return [];
    const gap = list.search(/\s/);
    const names = [...list.matchAll(/[^\s,`]*[^\s,`:]/g)].flatMap(({ 0: written, index }): DocName[] => {
      const name = written.replace(/^\\l?dots(\{\})?$|^…$/, "...");
      const from = start + lead.length + index;
      return gap >= 0 && gap < index && !formals.has(name) ? [] : [{ name, start: from, end: from + written.length }];
    });
    return [{ start, end, names, text, description: text.slice(head.length).replace(/\s+/g, " ").trim() }];
  });
}

/** How a paragraph starts that goes on about a parameter. */
const GOES_ON =
  /^([^A-Z]|(If|When|Defaults?|By default|Otherwise|Alternatively|This|These|It|Its|Can|May|Must|Should|Set|Use|Supply|One of|Either|Ignored|Only|For|The default)\b)/;

/**
 * To roxygen2 a tag ends at the next one, but people put closing words after their last `@param`. A later paragraph is
 * the entry's own if it is indented, or is a list that a colon announced.
 */
export function ownPartOf({ start, text, names }: DocEntry, source: Source): Span {
  // A line of a code block that starts with `@` has cut the entry short.
  if (text.split("```").length % 2 === 0) throw new Unmendable(UNCLEAR_END);
  const column = start - source.text.lastIndexOf("\n", start) - 1;
  const breaks = [...text.matchAll(/\n(?:[ \t]*\n)+([ \t]*)(?=\S)/g)];
  const loose = breaks.find(({ 0: gap, 1: indent = "", index }) => {
    const isList = /^([*-] |\d\. |\\(item|enumerate|describe)|\})/.test(text.slice(index + gap.length));
    return indent.length <= column && !(isList && /:[ \t]*\n/.test(text.slice(0, index + 1)));
  });
  if (!loose) return { start, end: start + text.length };
  const [own, rest] = [text.slice(0, loose.index).trimEnd(), text.slice(loose.index).trim()];
  const isLast = !/^[\s#']*@param\b/.test(source.text.slice(start + text.length, start + text.length + 200));
  const words = rest.split(/[^\w.]+|\.(?!\w)/);
  if (!isLast || own.endsWith(":") || GOES_ON.test(rest) || names.some(({ name }) => words.includes(name))) {
    throw new Unmendable(UNCLEAR_END);
  }
  return { start, end: start + own.length };
}
