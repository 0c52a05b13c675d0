// Just enough of Python's tokens to tell code from strings and comments, for text that does not parse yet.

/** One that is not closed runs to the end of its line, or of the text. */
const quoted = (quote: string): string =>
  `${quote}{3}(?:\\\\.|[^\\\\])*?(?:${quote}{3}|\\\\?$)|${quote}(?:\\\\.|[^\\\\\\n${quote}])*${quote}?`;

const TOKEN = new RegExp(
  `(?<string>(?:\\b\\w{1,2})?(?:${quoted('"')}|${quoted("'")}))|#[^\\n]*|\\\\\\n|\\w+|[^ ]`,
  "gs",
);

export interface Token {
  text: string;
  start: number;
  isString: boolean;
  /** How many brackets are open after it. */
  depth: number;
}

export function* tokensFrom(text: string, start = 0): Generator<Token> {
  const pattern = new RegExp(TOKEN);
  pattern.lastIndex = start;
  let depth = 0;
  for (const { 0: token, index, groups } of text.matchAll(pattern)) {
    if ("([{".includes(token)) depth++;
    if (")]}".includes(token)) depth--;
    yield { text: token, start: index, isString: groups?.string !== undefined, depth };
  }
}

/** Where the statement that starts here ends, after any lines that its brackets, strings and backslashes take in. */
export function endOfLogicalLine(text: string, start: number): number {
  for (const token of tokensFrom(text, start)) if (token.text === "\n" && token.depth <= 0) return token.start;
  return text.length;
}
