import type { Span } from "./parser.js";

/** Where a mask stands in the text. */
export interface Credential extends Span {
  /** The variable, argument, key or header that holds it. */
  name: string | undefined;
  /** It is in an issuer's own form, and so hardly made up for a test. */
  byForm: boolean;
  /** The secret itself: for comparing, and for the sandbox's last check. It must never be shown or stored. */
  written: string;
}

/** A file's text, with `\n` for line ends and a mask in place of each credential. */
export interface Source {
  text: string;
  lines: string[];
  lineStarts: number[];
  /** By the line that each is on. */
  comments: Map<number, Span>;
  credentials: Credential[];
}

/** The parser fills in the comments. */
export function sourceOf(lines: string[]): Source {
  let offset = 0;
  const lineStarts = lines.map((line) => {
    offset += line.length + 1;
    return offset - line.length - 1;
  });
  return { text: lines.join("\n"), lines, lineStarts, comments: new Map(), credentials: [] };
}

export function lineAt({ lineStarts }: Source, offset: number): number {
  let [low, high] = [0, lineStarts.length];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if ((lineStarts[middle] ?? 0) <= offset) low = middle;
    else high = middle;
  }
  return low + 1;
}

export function linesOf(source: Source, span: Span): number[] {
  const first = lineAt(source, span.start);
  const last = lineAt(source, Math.max(span.start, span.end - 1));
  return Array.from({ length: last - first + 1 }, (_, index) => first + index);
}

export function isCommentLine(source: Source, line: number): boolean {
  const comment = source.comments.get(line);
  return comment !== undefined && source.text.slice(source.lineStarts[line - 1], comment.start).trim() === "";
}

/** A span's code on one line, without its comments. */
export function oneLine(source: Source, span: Span): string {
  const pieces = linesOf(source, span).map((line) => {
    const start = source.lineStarts[line - 1] ?? 0;
    const end = source.comments.get(line)?.start ?? start + (source.lines[line - 1]?.length ?? 0);
    return source.text.slice(Math.max(start, span.start), Math.min(end, span.end)).trim();
  });
  return pieces
    .filter(Boolean)
    .join("\n")
    .replace(/ ?\\\n/g, "\n")
    .replace(/(?<=[([])\n|,?\n(?=[)\]])/g, "")
    .replaceAll("\n", " ");
}
