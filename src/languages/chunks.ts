import type { Document, ParsedChunk } from "./language.js";
import { ParseFailure } from "./parser.js";
import { parseMasking } from "./quirks.js";
import { lineAt, type Source, sourceOf } from "./source.js";

/**
 * Parses each chunk by itself, so that a syntax error costs only its own. Throws for a passed limit. Unless `strict`,
 * it keeps code that the language would reject but that still has a sound tree, such as a stray `else`.
 */
export async function parseChunks(
  document: Document,
  { strict = false } = {},
): Promise<{ source: Source; chunks: ParsedChunk[] }> {
  const source = sourceOf(document.lines);
  const chunks: ParsedChunk[] = [];
  for (const chunk of document.chunks) {
    const { language, startLine, endLine } = chunk;
    const text = source.lines.slice(startLine - 1, endLine).join("\n");
    const origin = { offset: source.lineStarts[startLine - 1] ?? 0, line: startLine };
    try {
      const { root, comments } = await parseMasking(language, text, origin);
      for (const comment of comments) source.comments.set(lineAt(source, comment.start), comment);
      const fault = strict ? language.quirks.overlookedError(root, source.text) : undefined;
      if (fault === undefined) chunks.push({ ...chunk, statements: language.normalise(root, source.text) });
      else chunks.push({ ...chunk, statements: [], errorLine: lineAt(source, fault) });
    } catch (error) {
      if (!(error instanceof ParseFailure) || error.line === undefined) throw error;
      chunks.push({ ...chunk, statements: [], errorLine: error.line });
    }
  }
  return { source, chunks };
}
