import { maskedCode, type Reading } from "../credentials/code.js";
import type { Document, ParsedChunk } from "./language.js";
import { ParseFailure, type RawNode, type Span, startParser } from "./parser.js";
import { parseMasking } from "./quirks.js";
import { lineAt, type Source, sourceOf } from "./source.js";

export interface ParseOptions {
  /** Without it, code is kept that the language would reject but that still has a sound tree, such as a stray `else`. */
  strict?: boolean;
  /** Credentials that were found elsewhere. */
  known?: string[];
}

export interface ParsedChunks {
  source: Source;
  chunks: ParsedChunk[];
}

/**
 * Parses each chunk by itself, so that a syntax error costs only its own. Throws for a passed limit.
 * All code comes in through here, and leaves with its credentials masked, in the text and in the trees.
 */
export async function parseChunks(document: Document, options: ParseOptions = {}): Promise<ParsedChunks> {
  await startParser();
  return parseLoadedChunks(document, options);
}

/** As `parseChunks`, once the parser is started. */
export function parseLoadedChunks(document: Document, { strict = false, known = [] }: ParseOptions): ParsedChunks {
  const written = read(document, strict);
  const masked = maskedCode(written, known);
  const { source, chunks } = masked ? read({ ...document, lines: masked.text.split("\n") }, strict) : written;
  source.credentials = masked?.credentials ?? [];
  return { source, chunks };
}

function read(document: Document, strict: boolean): Reading {
  const source = sourceOf(document.lines);
  const chunks: ParsedChunk[] = [];
  const texts: Span[] = [];
  for (const chunk of document.chunks) {
    const { language, startLine, endLine } = chunk;
    const text = source.lines.slice(startLine - 1, endLine).join("\n");
    const origin = { offset: source.lineStarts[startLine - 1] ?? 0, line: startLine };
    try {
      const { root, comments } = parseMasking(language, text, origin);
      for (const comment of comments) source.comments.set(lineAt(source, comment.start), comment);
      const fault = strict ? language.quirks.overlookedError(root, source.text) : undefined;
      if (fault === undefined) chunks.push({ ...chunk, statements: language.normalise(root, source.text) });
      else chunks.push({ ...chunk, statements: [], errorLine: lineAt(source, fault) });
      for (const { start, end } of comments) texts.push({ start, end });
      addStrings(root, texts);
    } catch (error) {
      if (!(error instanceof ParseFailure) || error.line === undefined) throw error;
      chunks.push({ ...chunk, statements: [], errorLine: error.line });
      texts.push({ start: origin.offset, end: origin.offset + text.length });
    }
  }
  return { source, chunks, texts: texts.sort((a, b) => a.start - b.start) };
}

function addStrings({ type, start, end, children }: RawNode, into: Span[]): void {
  if (type === "string_content") into.push({ start, end });
  else for (let at = 0; at < children.length; at++) addStrings(children[at] as RawNode, into);
}
