import type { Source } from "../languages/source.js";
import type { Outline, Piece } from "./outline.js";

// What the encoder reads of a piece. A trained encoder depends on every detail here, so a change needs a new
// `ENCODER_VERSION`.

/** Of a piece, in characters. */
const MOST_READ = 4000;
const FIRST_WORDS = 9;
const LATER_CALLS = 9;
const COMMENT_WORDS = 14;

/**
 * Each piece in a few words: `name(` for a call, `name=` for an argument, other names as they are, and a few marks.
 * `¶` follows a blank line. `@` and a call say where the first variable that the piece reads came from, however far
 * back that was, since `summary(x)` is analysis for a model and wrangling for data.
 */
export function wordsOfPieces({ source, pieces }: Outline): string[][] {
  const origins = new Map<string, string>();
  return pieces.map((piece) => {
    const [first = 1] = piece.lines;
    const gap = source.lines[first - 2]?.trim() ? [] : ["¶"];
    const text = source.lines[first - 1]?.trim() ?? "";
    if (text.startsWith("#")) return [...gap, ...commentWords(text, piece)];
    const words = codeWords(codeOf(source, piece), piece);
    const arrow = words.indexOf("=");
    const value = words.slice(arrow + 1);
    const origin = value.map((word) => origins.get(word)).find(Boolean);
    const made = value.find(isCall) ?? origin;
    if (arrow > 0 && made && words.slice(0, arrow).every((word) => !/[[$(]/.test(word))) {
      for (const name of words.slice(0, arrow)) origins.set(name, made);
    }
    return [...gap, piece.kind === "frame" ? "{" : ";", ...shortened(words), ...(origin ? ["@", origin] : [])];
  });
}

function isCall(word: string): boolean {
  return word.endsWith("(");
}

function codeOf(source: Source, { lines }: Piece): string {
  return lines
    .map((line) => {
      const start = source.lineStarts[line - 1] ?? 0;
      return source.lines[line - 1]?.slice(
        0,
        Math.min((source.comments.get(line)?.start ?? Infinity) - start, MOST_READ),
      );
    })
    .join("\n")
    .slice(0, MOST_READ);
}

const patterns = new Map<string, RegExp>();

function codeWords(code: string, { chunk: { language } }: Piece): string[] {
  const pattern =
    patterns.get(language.name) ??
    new RegExp(
      `(?<text>"[^"\\n]*"|'[^'\\n]*')|(?<name>${language.identifier})(?<mark> ?\\(| *=(?!=))?|<-|%>%|[=!<>]=|[-=~$()[\\]]`,
      "gu",
    );
  patterns.set(language.name, pattern);
  const words: string[] = [];
  let depth = 0;
  for (const { 0: token, groups } of code.matchAll(pattern)) {
    const [name, mark] = [groups?.name?.toLowerCase().slice(0, 40), groups?.mark?.trim() ?? ""];
    if (groups?.text) words.push(...textWords(groups.text));
    else if (name) words.push(...(mark === "=" && depth === 0 ? [name, "="] : [name + mark]));
    else if (token === "<-" || (token === "=" && depth === 0)) words.push("=");
    else if (/^([~$[]|%>%)$/.test(token)) words.push(token);
    if (token === "(" || token === "[" || mark === "(") depth++;
    if (token === ")" || token === "]") depth = Math.max(depth - 1, 0);
  }
  return words;
}

function textWords(quoted: string): string[] {
  const text = quoted.slice(1, -1).toLowerCase();
  const extension = text.match(/\.[a-z]\w{0,6}$/)?.[0];
  if (/^#[\da-f]{6}/.test(text)) return ["#rgb"];
  return extension ? ['"', extension] : ['"', ...(text.match(/\p{L}{2,20}/gu) ?? []).slice(0, 2)];
}

/** A long statement is known by how it starts and by what it calls, above all at the end of a pipeline. */
function shortened(words: string[]): string[] {
  const distinct = [...new Set(words)];
  const later = distinct.slice(FIRST_WORDS);
  if (later.length <= 3) return distinct;
  const calls = later.filter(isCall);
  if (calls.length > LATER_CALLS) calls.splice(LATER_CALLS - 4, calls.length - LATER_CALLS);
  return [...distinct.slice(0, FIRST_WORDS), ...calls];
}

function commentWords(line: string, piece: Piece): string[] {
  const text = line.slice(0, 300);
  const opening = text.match(/^(#'|##|# %+(?=\w))/)?.[0] ?? "#";
  const ruled = /[-=*~_+]{3}|\S.*###/.test(text) ? ["---"] : [];
  // An apostrophe opens no string, and a bracket after a space makes no call.
  const prose = text.replace(/^#+'?|(?<=\p{L})'(?=\p{L})|(?<= )\(|\.(?= |$)/gu, "");
  return [opening, ...ruled, ...codeWords(prose.replace(/[=~]{3,}/g, ""), piece).slice(0, COMMENT_WORDS)];
}
