import { isCommentLine, type Source } from "./source.js";

const RULER = /[-=#*~_+]{3,}/g;

/** Many statements on one line would otherwise each read a long comment again. */
const lastFound = new WeakMap<Source, { line: number; text: string }>();

/** The comment lines that stand right above a line. One blank line may come between. */
export function commentsAbove(source: Source, line: number): string {
  const known = lastFound.get(source);
  if (known?.line === line) return known.text;
  let last = line - 1;
  if (source.lines[last - 1]?.trim() === "") last--;
  let first = last + 1;
  while (isCommentLine(source, first - 1)) first--;
  const text = source.lines
    .slice(first - 1, Math.max(last, 0))
    .map((comment) => comment.trim())
    .join("\n");
  lastFound.set(source, { line, text });
  return text;
}

/** Code that was commented out, a note to a tool, or a legal notice. */
export const NOT_PROSE =
  /<-|%>%|\|>|^[\w.$[\]"']+ ?=[^=]|^[\w.$:]+\(.*[),+]$|^(?:import|from \S+ import|def|return) |^[!@%)}]|^(?:noqa|nolint|nocov|styler|fmt|type|pylint|pragma|ruff|todo|fixme)\b|copyright|licen[sc]e/i;

/** A shebang, an encoding, an editor's mode, a chunk's option or a stage. Prose may stand beside it. */
const DIRECTIVE = /^#!|-\*-|^#\|\s|^#\s*(?:codegloss\s*:|(?:en)?coding\s*[:=]\s*[\w.-]+$|vim?:\s*(?:set |\w+=))/i;

/** What plain comments say of the code under them, if anything. */
export function summariseComments(comments: string): string {
  const lines = comments
    .split("\n")
    .filter((line) => !DIRECTIVE.test(line))
    .map((line) => line.replace(/^#+'?/, "").replace(RULER, "").replace(/#+$/, "").trim());
  const paragraph = firstParagraph(lines);
  return paragraph.some((line) => NOT_PROSE.test(line)) ? "" : paragraph.join(" ");
}

export function firstParagraph(lines: string[], ends: RegExp = /^$/): string[] {
  const text = lines.slice(Math.max(lines.findIndex(Boolean), 0));
  const end = text.findIndex((line) => line === "" || ends.test(line));
  return end < 0 ? text : text.slice(0, end);
}
