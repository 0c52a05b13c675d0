import type { Source } from "../languages/source.js";
import { cluesOf, isCall } from "./clues.js";
import type { Outline, Piece } from "./outline.js";

// What the encoder reads of a piece. A trained encoder depends on every detail here and in clues.ts, so a change needs a new
// `ENCODER_VERSION`.

/** Of a piece, in characters. */
const MOST_READ = 4000;
const FIRST_WORDS = 9;
const LATER_CALLS = 9;
const COMMENT_WORDS = 14;

/** `name(` for a call, `name=` for an argument, other names as they are, and a few marks. `¶` follows a blank line. */
export type PieceWords = [own: string[], above: string[], below: string[]];

/** Each piece in a few words, with what the code above and below says of it, however far away that is. */
export function wordsOfPieces({ source, pieces }: Outline): PieceWords[] {
  const textOf = (piece: Piece): string => source.lines[(piece.lines[0] ?? 1) - 1]?.trim() ?? "";
  const code = pieces.map((piece) => (textOf(piece).startsWith("#") ? [] : codeWords(codeOf(source, piece), piece)));
  const clues = cluesOf(pieces, code);
  return pieces.map((piece, index) => {
    const [first = 1] = piece.lines;
    const gap = source.lines[first - 2]?.trim() ? [] : ["¶"];
    const mark = piece.kind !== "frame" ? ";" : first === piece.extent.first ? "{" : "}";
    const text = textOf(piece);
    const own = text.startsWith("#") ? commentWords(text, piece) : [mark, ...shortened(code[index] ?? [])];
    return [[...gap, ...own], clues[index]?.above ?? [], clues[index]?.below ?? []];
  });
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
