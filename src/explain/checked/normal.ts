import { spansOf } from "../../text.js";

// The form in which a claim and a ground are compared. Only wordings that mean the same may share one.

const TOKEN = /[\p{L}_.][\p{L}\d_.]*[\p{L}\d_]|\d+(?:\.\d+)?(?:e-?\d+)?|[<>=!]=|\S/gu;

/** Tried in order, on prose alone. */
const SYNONYMS: [RegExp, string][] = [
  [/\b(?:the|an?|its|also)\b/g, ""],
  [/(?:\(|, )(?:was|previously|formerly)\b|\brather than\b|\bin place of\b/g, " instead of "],
  [/\b(?:is |be )?(?:at least|greater than or equal to|no less than)\b/g, " >= "],
  [/\b(?:is |be )?(?:at most|less than or equal to|no more than)\b/g, " <= "],
  [/\b(?:(?:is|be) (?:above|over|(?:greater|more|larger) than)|exceeds?)\b/g, " > "],
  [/\b(?:is|be) (?:below|under|(?:less|smaller) than)\b/g, " < "],
  [/\b(?:is equal to|equals)\b/g, " == "],
  [/\bis negative\b/g, " < 0 "],
  [/\b(?:if|whenever|where|in which|whose)\b/g, "when"],
  [/\bthrows\b/g, "raises"],
  [/\bstops with +error\b/g, "raises error"],
  [/\b(?:removes|excludes|discards|filters out|leaves out)\b/g, "drops"],
  [/\bretains\b/g, "keeps"],
  [/\baccepts\b/g, "takes"],
  [/\b(?:argument|parameter)s?\b/g, "parameter"],
  [/[(),:;“”]|\.(?=\s|$)/g, " "],
];

const SUBJECT = /^(?:it|(?:the|this) (?:function|method|code|block|script|edit|change))\b/;

export function tokensOf(code: string): string[] {
  return (
    code
      .replace(/\(\)$/, "")
      .replaceAll("'", '"')
      .replace(/\b(\d+)L\b/g, "$1")
      .match(TOKEN) ?? []
  );
}

/** It starts with "now" if the words say that something is new. `name` is the unit's, which may be their subject. */
export function normalForm(words: string, name: string): string {
  const opening = words
    .trim()
    .replace(/^\p{Lu}(?=\p{Ll}*\b)/u, (letter) => letter.toLowerCase())
    .replace(SUBJECT, "");
  let isNow = false;
  const tokens = spansOf(opening).flatMap(({ text, isCode }) => {
    if (isCode) return tokensOf(text);
    isNow ||= /\bnow\b/.test(text);
    const prose = text.replace(/ ?\bnow\b(?:,? it\b)?/g, "");
    return tokensOf(SYNONYMS.reduce((said, [pattern, same]) => said.replace(pattern, same), prose));
  });
  const isAboutUnit = tokens[0] === name && /^(no|\p{Ll}+s)$/u.test(tokens[1] ?? "") && tokens[1] !== "is";
  return [...(isNow ? ["now"] : []), ...tokens.slice(Number(isAboutUnit))].join(" ");
}
