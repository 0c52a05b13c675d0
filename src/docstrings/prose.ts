import type { Unit } from "../languages/language.js";
import type { Span } from "../languages/parser.js";
import { isCommentLine, lineAt } from "../languages/source.js";
import { distinct } from "../sets.js";

/** One sentence of documentation or of a comment. Comment marks are spaces, so that offsets hold. */
export interface Sentence {
  start: number;
  text: string;
}

/** A longer line is data, and would be read again for each number in it. */
const LONGEST = 1000;
/** After a stop, at a blank line, and before a line that starts anew. */
const BREAK =
  /(?<=(?<!\b(?:e\.g|i\.e|al|vs|cf|Fig|No))[.!?])(?=\s)|(?=\n[ \t]*(?:\n|[-*@:]|\d+[.)] |\w+ ?: ))|(?<![,:(]|\b(?:the|of|by|to|in|per|and|from|as))(?=\n[ \t]*[A-Z][a-z])/;

function commentsOn({ file: { source }, chunk }: Unit, line: number): Span[] {
  let first = line;
  while (first > chunk.startLine && isCommentLine(source, first - 1)) first--;
  return Array.from({ length: line - first + 1 }, (_, index) => source.comments.get(first + index) ?? []).flat();
}

/** The unit's documentation, and the comments on or right above these lines. */
export function sentencesAbout(unit: Unit, lines: number[]): Sentence[] {
  const { source, language } = unit.file;
  const comments = lines.flatMap((line) => commentsOn(unit, line));
  const plain = comments.filter(({ start, end }) => !language.docs.isDocComment(source.text.slice(start, end)));
  const passages: Span[] = [];
  for (const { start, end } of distinct(plain, (span) => span.start).sort((a, b) => a.start - b.start)) {
    const last = passages.at(-1);
    const goesOn =
      last &&
      isCommentLine(source, lineAt(source, last.start)) &&
      /^\n[ \t]*$/.test(source.text.slice(last.end, start));
    if (goesOn) last.end = end;
    else passages.push({ start, end });
  }
  return [...language.docs.proseOf(unit), ...passages].flatMap(({ start, end }) => {
    const text = source.text.slice(start, end).replace(/^[ \t]*#+'?/gm, (mark) => " ".repeat(mark.length));
    let at = start;
    const sentences = text.split(BREAK).map((piece): Sentence => {
      at += piece.length;
      return { start: at - piece.length, text: piece };
    });
    return sentences.filter((sentence) => sentence.text.length <= LONGEST);
  });
}

/** It tells of the past, gives an example, or is code that was commented out. */
export const NO_CLAIM =
  /\b(was|were|used to|previous(ly)?|formerly|originally|instead|version\w*|deprecated|e\.g|for example|such as|et al)\b|<-|%>%|\|>|^\W*[\w.$]+ ?(=[^=]|\(.*\)\s*$)/im;
