import { NOT_PROSE } from "../languages/comments.js";
import type { ParsedFile, Unit } from "../languages/language.js";
import { isCommentLine } from "../languages/source.js";
import { jaccard } from "../sets.js";
import { sentencesOf, words } from "../text.js";

// What the authors wrote along with a change. It is quoted as theirs, and nothing is concluded from it.

export interface Remark {
  of: "new comment" | "comment" | "documentation";
  texts: string[];
}

const [LEAST_WORDS, MOST_LENGTH, MOST_COMMENTS, MOST_LINES] = [3, 170, 3, 200];
/** A sentence that shares this much with an old one is only reworded. */
const REWORDED = 0.6;

/** A ruler, a note to self, dead code or a directive to a tool. */
export const NO_DESCRIPTION = /[-=#*~]{3}|<-|^(todo|fixme|note|noqa|nolint|nocov|pylint|type:|deprecated)\b|^\W/i;
/** Part of a statement, or a byline. */
const CODE = /[(,{+]$|= *[\w.]+\(|^author/i;

function firstSentence(lines: string[], least = LEAST_WORDS): string | undefined {
  const [first = ""] = sentencesOf(lines.join(" ").replaceAll("`", "").replace(/\s+/g, " ").trim());
  const text = first.replace(/[.:\s]+$/, "");
  const isProse =
    !NO_DESCRIPTION.test(text) &&
    !NOT_PROSE.test(text) &&
    !CODE.test(text) &&
    (text.match(/\p{L}{2,}/gu) ?? []).length >= least;
  return isProse && text.split(" ").length >= least && text.length <= MOST_LENGTH ? text : undefined;
}

const bare = (line: string): string => line.replace(/^\s*(#+'?|[ru]?"""|[ru]?''')|("""|''')\s*$/g, "").trim();

/** The comment at the end of a line, or else those right above it. */
function commentOn({ source }: ParsedFile, line: number): string[] {
  const own = source.comments.get(line);
  if (own) return [bare(source.text.slice(own.start, own.end))];
  let first = line;
  while (first > 1 && isCommentLine(source, first - 1)) first--;
  const above = source.lines.slice(first - 1, line - 1);
  return above.some((text) => /^\s*#+'/.test(text)) ? [] : above.map(bare).filter((text) => /\p{L}/u.test(text));
}

function isFresh(text: string, old: string): boolean {
  const own = new Set(words(text.toLowerCase()));
  const lines = old.toLowerCase().split("\n").map(bare);
  const flat = (some: string): string => some.replace(/[^\p{L}\d]+/gu, "");
  return (
    !flat(lines.join("")).includes(flat(text.toLowerCase())) &&
    lines.every((line) => jaccard(own, new Set(words(line))) < REWORDED)
  );
}

/** The runs of lines that came to a function's documentation, ahead of its examples. */
function passagesIn(before: Unit, after: Unit): string[][] {
  const known = new Set(before.documentation.split("\n").map(bare));
  const lines = after.documentation.split("\n").map(bare);
  const end = lines.findIndex((line) => /^(@examples|>>>|Examples?:?$|References$)/.test(line));
  const passages: string[][] = [[]];
  for (const [at, line] of lines.slice(0, end < 0 ? undefined : end).entries()) {
    const isHeader = /^(\S+ : |\.\. |@(?!param|return))/.test(line);
    if (known.has(line) || isHeader || !line || /^[@:]/.test(line)) passages.push([]);
    // One that goes on from an old line is half a sentence.
    const goesOn = passages.at(-1)?.length === 0 && /^\p{Ll}/u.test(line) && /[\p{L},]$/u.test(lines[at - 1] ?? "");
    if (!known.has(line) && !isHeader && line && !goesOn)
      passages.at(-1)?.push(line.replace(/^[@:]param (\S+?):? /, "$1: ").replace(/^@returns? /, "Returns: "));
  }
  return passages;
}

function commentsIn({ source }: ParsedFile): string {
  return [...source.comments.values()].map(({ start, end }) => source.text.slice(start, end)).join("\n");
}

/** What the authors newly say on the edited `lines` or in the function's documentation, or else beside the only edit. */
export function remarkOn(before: Unit, after: Unit, lines: number[]): Remark | undefined {
  const [olds, news] = [commentsIn(before.file), commentsIn(after.file)];
  const isNew = (text: string): boolean =>
    olds.includes(text) ? news.split(text).length > olds.split(text).length : isFresh(text, olds);
  const all = [
    ...new Set(lines.slice(0, MOST_LINES).flatMap((line) => firstSentence(commentOn(after.file, line)) ?? [])),
  ];
  const fresh = all.filter(isNew);
  const documented = (after.form === "statements" ? [] : passagesIn(before, after))
    .flatMap((passage) => firstSentence(passage, 5) ?? [])
    .find((sentence) => isFresh(sentence, before.documentation));
  // Many comments each tell one step, while documentation tells the whole.
  if (documented && fresh.length !== 1) return { of: "documentation", texts: [documented] };
  const texts = fresh.filter((_, at) => at < MOST_COMMENTS && fresh.slice(0, at + 1).join().length <= MOST_LENGTH);
  if (texts.length > 0) return { of: "new comment", texts };
  // One with a number may give the value that the edit replaced.
  const [only = 0, ...more] = lines;
  const isBeside =
    more.length === 0 && after.file.source.comments.has(only) && all.length > 0 && !/\d/.test(all.join());
  return isBeside ? { of: "comment", texts: all } : undefined;
}

/** What a file says of itself at its top. */
export function preambleOf({ source }: ParsedFile): string | undefined {
  const lines = source.lines.slice(0, 30).filter((line) => !/^#!|^#.*coding[:=]|^\s*#\W*$/.test(line));
  const start = lines.findIndex((line) => line.trim());
  const isDocstring = /^[ru]?("""|''')/.test(lines[start] ?? "");
  const end = lines.findIndex((line, at) =>
    isDocstring ? at > start && !bare(line) && bare(lines[at - 1] ?? "") : at >= start && !/^#(?!')/.test(line),
  );
  // A comment that code follows at once is about that code.
  return end > start && (isDocstring || !lines[end]?.trim())
    ? firstSentence(lines.slice(start, end).map(bare))
    : undefined;
}
