import { ParseFailure, parseRaw, type RawNode, type Span } from "./parser.js";

/** Where a tree-sitter grammar and the language's own parser disagree. */
export interface Quirks {
  /**
   * Rewrites the valid code that the grammar rejects, and keeps every offset, so that names and values are still read
   * from the text as written. `comments` are those that it blanked.
   */
  mask(text: string): { text: string; comments: Span[] };
  /** The offset of the first syntax error that the grammar lets pass. */
  overlookedError(root: RawNode, text: string): number | undefined;
}

/** As `parseRaw`, with a second try on the masked text. An error is reported where the first try found it. */
export function parseMasking(
  { grammar, quirks }: { grammar: string; quirks: Quirks },
  text: string,
  origin: { offset: number; line: number },
): { root: RawNode; comments: Span[] } {
  try {
    return parseRaw(grammar, text, origin);
  } catch (error) {
    if (!(error instanceof ParseFailure) || error.line === undefined) throw error;
    const masked = quirks.mask(text);
    if (masked.text === text) throw error;
    let root: RawNode;
    let comments: Span[];
    try {
      ({ root, comments } = parseRaw(grammar, masked.text, origin));
    } catch {
      throw error;
    }
    const blanked = masked.comments.map(({ start, end }) => ({
      start: start + origin.offset,
      end: end + origin.offset,
    }));
    return { root, comments: [...comments, ...blanked] };
  }
}

/** A letter that was saved in another encoding may stand in a name. */
export function withLettersForLostBytes(text: string): string {
  return text.replaceAll("\uFFFD", "x");
}
