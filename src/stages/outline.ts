import { credentialsInText, maskedAt } from "../credentials/text.js";
import { parseChunks } from "../languages/chunks.js";
import type { Document, ParsedChunk } from "../languages/language.js";
import { ParseFailure } from "../languages/parser.js";
import { isCommentLine, lineAt, type Source, sourceOf } from "../languages/source.js";
import type { Syntax } from "../languages/syntax.js";

/** Lines that share a stage. */
export interface Piece {
  /**
   * A `frame` is what a loop, a function or an `if` has beside its body: the header, the closing brace, a docstring.
   * A `line` is one that no statement holds, as in code that does not parse.
   */
  kind: "statement" | "frame" | "comment" | "line";
  lines: number[];
  /** The whole statement that it is part of. */
  extent: Extent;
  chunk: ParsedChunk;
}

export interface Extent {
  first: number;
  last: number;
  /** A call that holds a body among its arguments, and does work of its own beside it. */
  isCall?: boolean;
}

/** A file cut into pieces, which hold each non-blank line of its code once, in order. */
export interface Outline {
  source: Source;
  pieces: Piece[];
}

/** A notebook's magics reach the parser as comments, but they describe no code. */
const MAGIC = /^# [%!]/;

export async function outlineOf(document: Document): Promise<Outline> {
  const { source, chunks } = await parseChunks(document).catch((error: unknown) => {
    if (!(error instanceof ParseFailure)) throw error;
    const text = document.lines.join("\n");
    const source = sourceOf(maskedAt(text, credentialsInText(text)).split("\n"));
    return { source, chunks: document.chunks.map((chunk) => ({ ...chunk, statements: [] })) };
  });
  return outlineFrom(source, chunks);
}

export function outlineFrom(source: Source, chunks: ParsedChunk[]): Outline {
  const inOrder = chunks.toSorted((a, b) => a.startLine - b.startLine);
  return { source, pieces: inOrder.flatMap((chunk) => piecesOf(source, chunk)) };
}

function piecesOf(source: Source, chunk: ParsedChunk): Piece[] {
  const owners = new Map<number, Extent & { hasBody: boolean }>();
  function claim(statements: Syntax[]): void {
    let previous: (Extent & { hasBody: boolean }) | undefined;
    for (const statement of statements) {
      const [first, last] = [lineAt(source, statement.start), lineAt(source, statement.end - 1)];
      // `a; b` on one line cannot have two stages.
      const owner = previous?.last === first ? previous : { first, last, hasBody: false, isCall: isCall(statement) };
      const body = innerStatements(statement).filter((inner) => beginsLine(source, inner, first));
      Object.assign(owner, { last, hasBody: owner.hasBody || body.length > 0 });
      for (let line = first; line <= last; line++) owners.set(line, owner);
      claim(body);
      previous = owner;
    }
  }
  claim(chunk.statements);

  const pieces: Piece[] = [];
  for (let line = chunk.startLine; line <= chunk.endLine; line++) {
    const text = source.lines[line - 1]?.trim();
    if (!text) continue;
    const owner = owners.get(line);
    const isComment = owner
      ? owner.hasBody && isCommentLine(source, line)
      : text.startsWith("#") && !(chunk.cell && MAGIC.test(text));
    const last = pieces.at(-1);
    if (!owner || isComment) {
      pieces.push({ kind: isComment ? "comment" : "line", lines: [line], extent: { first: line, last: line }, chunk });
    } else if (last?.extent === owner) last.lines.push(line);
    else pieces.push({ kind: owner.hasBody ? "frame" : "statement", lines: [line], extent: owner, chunk });
  }
  return pieces;
}

function isCall(statement: Syntax): boolean {
  const value = statement.type === "assign" ? statement.children.at(-1) : statement;
  return value?.type === "call" || value?.type === "operator";
}

/** The statements of the outermost bodies in a node. */
function innerStatements(node: Syntax): Syntax[] {
  return node.type === "block" ? node.children : node.children.flatMap(innerStatements);
}

function beginsLine(source: Source, node: Syntax, headerLine: number): boolean {
  const line = lineAt(source, node.start);
  const indent = source.lines[line - 1]?.search(/[^\s(]/) ?? 0;
  return line > headerLine && node.start <= (source.lineStarts[line - 1] ?? 0) + indent;
}
