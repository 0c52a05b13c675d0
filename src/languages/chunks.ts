import type { Document, ParsedChunk } from "./language.js";
import { ParseFailure, parseRaw } from "./parser.js";
import { lineAt, type Source, sourceOf } from "./source.js";

/** Parses each chunk by itself, so that a syntax error costs only its own. Throws for a passed limit. */
export async function parseChunks(document: Document): Promise<{ source: Source; chunks: ParsedChunk[] }> {
  const source = sourceOf(document.lines);
  const chunks: ParsedChunk[] = [];
  for (const chunk of document.chunks) {
    const { language, startLine, endLine } = chunk;
    const text = source.lines.slice(startLine - 1, endLine).join("\n");
    const origin = { offset: source.lineStarts[startLine - 1] ?? 0, line: startLine };
    try {
      const { root, comments } = await parseRaw(language.grammar, text, origin);
      for (const comment of comments) source.comments.set(lineAt(source, comment.start), comment);
      chunks.push({ ...chunk, statements: language.normalise(root, source.text) });
    } catch (error) {
      if (!(error instanceof ParseFailure) || error.line === undefined) throw error;
      chunks.push({ ...chunk, statements: [], errorLine: error.line });
    }
  }
  return { source, chunks };
}
