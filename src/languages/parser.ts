import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { Language as Grammar, Parser, type TreeCursor } from "web-tree-sitter";
import { LIMITS } from "../limits.js";

export interface Span {
  /** Offsets in UTF-16 code units, as `String.slice` takes them. */
  start: number;
  end: number;
}

/** A node as the grammar gives it, copied out of WebAssembly memory. */
export interface RawNode extends Span {
  type: string;
  field: string;
  named: boolean;
  children: RawNode[];
}

/** What all nodes of one type have in common. */
interface Kind extends Pick<RawNode, "type" | "named"> {
  isLeaf: boolean;
}

export class ParseFailure extends Error {
  constructor(
    message: string,
    /** Where the syntax error is; absent when a limit was passed. */
    readonly line?: number,
  ) {
    super(message);
  }
}

let runtime: Promise<void> | undefined;
let isStarted = false;
const parsers = new Map<string, Parser>();

/** After this, `parseRaw` can load a grammar as it first needs it. */
export function startParser(): Promise<void> {
  runtime ??= Parser.init().then(() => {
    isStarted = true;
  });
  return runtime;
}

function parserFor(grammar: string): Parser {
  const known = parsers.get(grammar);
  if (known) return known;
  if (!isStarted) throw new ParseFailure("the parser is not started");
  const compiled = new WebAssembly.Module(readFileSync(createRequire(import.meta.url).resolve(grammar)));
  const parser = new Parser().setLanguage(Grammar.loadSync(compiled));
  parsers.set(grammar, parser);
  return parser;
}

/** Throws if the grammar does not load. */
export async function loadGrammar(grammar: string): Promise<void> {
  await startParser();
  parserFor(grammar);
}

/** `text` is a part of a file, which starts at this offset and line. Positions come back as the file's. */
export function parseRaw(
  grammar: string,
  text: string,
  origin: { offset: number; line: number },
): { root: RawNode; comments: Span[] } {
  const parser = parserFor(grammar);
  const deadline = Date.now() + LIMITS.parseSeconds * 1000;
  const tree = parser.parse(text, null, { progressCallback: () => Date.now() > deadline });
  if (!tree) {
    parser.reset();
    throw new ParseFailure(`took more than ${LIMITS.parseSeconds} seconds to parse`);
  }
  const cursor = tree.walk();
  try {
    if (tree.rootNode.hasError) {
      const line = errorLine(cursor) + origin.line - 1;
      throw new ParseFailure(`syntax error near line ${line}`, line);
    }
    const comments: Span[] = [];
    return { root: copy(cursor, [], comments, origin.offset, 0), comments };
  } finally {
    cursor.delete();
    tree.delete();
  }
}

function errorLine(cursor: TreeCursor): number {
  let node = cursor.currentNode;
  for (;;) {
    const child = node.children.find((candidate) => candidate.hasError);
    if (!child) return node.startPosition.row + 1;
    node = child;
  }
}

function kindAt({ nodeType: type, nodeIsNamed: named }: TreeCursor): Kind {
  return { type, named, isLeaf: named ? /^(identifier|comment|integer)$/.test(type) : /^\W+$/.test(type) };
}

function copy(cursor: TreeCursor, kinds: Kind[], comments: Span[], offset: number, depth: number): RawNode {
  if (depth > LIMITS.nesting) throw new ParseFailure(`nested more than ${LIMITS.nesting} levels deep`);
  // Each question to the cursor is a call into WebAssembly, and together they cost more than the parse.
  const id = cursor.nodeTypeId;
  const kind = kinds[id] ?? kindAt(cursor);
  kinds[id] = kind;
  const node: RawNode = {
    type: kind.type,
    field: cursor.currentFieldName ?? "",
    named: kind.named,
    start: cursor.startIndex + offset,
    end: cursor.endIndex + offset,
    children: [],
  };
  if (!kind.isLeaf && cursor.gotoFirstChild()) {
    do {
      const child = copy(cursor, kinds, comments, offset, depth + 1);
      if (child.type === "comment") comments.push(child);
      else if (child.type !== "line_continuation") node.children.push(child);
    } while (cursor.gotoNextSibling());
    cursor.gotoParent();
  }
  return node;
}

export function rawField(node: RawNode | undefined, field: string): RawNode | undefined {
  return node?.children.find((child) => child.field === field);
}
