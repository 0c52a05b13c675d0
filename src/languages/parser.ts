import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { Language as Grammar, type Node, Parser } from "web-tree-sitter";
import { LIMITS } from "../limits.js";
import { type Exports, type Walker, walkerOf } from "./walker.js";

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
/** Starting the runtime fills this with its exports. */
const wasm: Exports = {};
const parsers = new Map<string, Parser>();

/** After this, `parseRaw` can load a grammar as it first needs it. */
export function startParser(): Promise<void> {
  runtime ??= Parser.init(wasm).then(() => {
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
  const failure = tree.rootNode.hasError && errorLine(tree.rootNode) + origin.line - 1;
  const kinds = kindsOf(tree.language);
  const walker = walkerOf(tree, wasm);
  try {
    if (failure !== false) throw new ParseFailure(`syntax error near line ${failure}`, failure);
    const comments: Span[] = [];
    return { root: copy(walker, kinds, comments, origin.offset, 0), comments };
  } finally {
    walker.close();
    tree.delete();
  }
}

function errorLine(root: Node): number {
  let node = root;
  for (;;) {
    const child = node.children.find((candidate) => candidate.hasError);
    if (!child) return node.startPosition.row + 1;
    node = child;
  }
}

/** A grammar's types and fields, by their ids. */
interface Kinds {
  types: Kind[];
  fields: (string | null)[];
}

const kindsByGrammar = new WeakMap<Grammar, Kinds>();

function kindsOf(grammar: Grammar): Kinds {
  const kindOf = (type = "", id: number): Kind => {
    const named = grammar.nodeTypeIsNamed(id);
    return { type, named, isLeaf: named ? /^(identifier|comment|integer)$/.test(type) : /^\W+$/.test(type) };
  };
  const kinds = kindsByGrammar.get(grammar) ?? { types: Array.from(grammar.types, kindOf), fields: grammar.fields };
  kindsByGrammar.set(grammar, kinds);
  return kinds;
}

const NO_CHILDREN: RawNode[] = [];

function copy(walker: Walker, kinds: Kinds, comments: Span[], offset: number, depth: number): RawNode {
  if (depth > LIMITS.nesting) throw new ParseFailure(`nested more than ${LIMITS.nesting} levels deep`);
  const kind = kinds.types[walker.type()] as Kind;
  const node: RawNode = {
    type: kind.type,
    field: kinds.fields[walker.field()] ?? "",
    named: kind.named,
    start: walker.start() + offset,
    end: walker.end() + offset,
    children: NO_CHILDREN,
  };
  if (!kind.isLeaf && walker.down()) {
    const children: RawNode[] = [];
    do {
      const child = copy(walker, kinds, comments, offset, depth + 1);
      if (child.type === "comment") comments.push(child);
      else if (child.type !== "line_continuation") children.push(child);
    } while (walker.next());
    walker.up();
    node.children = children;
  }
  return node;
}

export function rawField(node: RawNode | undefined, field: string): RawNode | undefined {
  const children = node?.children ?? NO_CHILDREN;
  for (let at = 0; at < children.length; at++) if (children[at]?.field === field) return children[at];
  return undefined;
}
