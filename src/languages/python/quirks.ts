import type { RawNode, Span } from "../parser.js";
import { type Quirks, withLettersForLostBytes } from "../quirks.js";
import { compileError } from "./compile-errors.js";
import { type Token, tokensFrom } from "./lexer.js";

/** What may stand before a `*` that unpacks. */
const BEFORE_UNPACKING = /^([=,:;\n]|return|yield|in|)$/;
/** In an annotation, the grammar takes `name[` for a generic type, which has no slice and is not indexed or called. */
const NO_GENERIC_TYPE = /^\[[^[\]]*(:|\] *[-+*/[(])/;
const LOOKAHEAD = 200;
const CLAUSE = /^(elif|else|except|except_group|finally)_clause$/;

function mask(written: string): { text: string; comments: Span[] } {
  const text = withLettersForLostBytes(written);
  const comments: Span[] = [];
  let [masked, previous] = ["", ""];
  for (const token of tokensFrom(text)) {
    const end = token.start + token.text.length;
    if (token.text.startsWith("#")) comments.push({ start: token.start, end });
    masked += " ".repeat(token.start - masked.length) + standIn(token, previous, text.slice(end, end + LOOKAHEAD));
    previous = token.text;
  }
  return { text: masked.padEnd(text.length), comments };
}

function standIn({ text, isString, depth }: Token, before: string, after: string): string {
  // The grammar ends a block at a comment or a continued line that is indented less than it.
  if (text.startsWith("#") || (text === "\n" && depth > 0)) return " ".repeat(text.length);
  // In bytes these are no escapes, and it loses the character after them.
  if (isString) return /^b['"]/i.test(text) ? text.replace(/\\./gs, (pair) => pair.replace(/\\[NuU]/, "__")) : text;
  // Outside brackets it unpacks only a name.
  if (text === "*" && depth === 0 && BEFORE_UNPACKING.test(before) && /^ *[-[({"']/.test(after)) return "~";
  // It has a rule of its own for this module, without `*`.
  if (text === "__future__") return "_".repeat(text.length);
  return /^[:>]$/.test(before) && /^\w/.test(text) && NO_GENERIC_TYPE.test(after) ? "0".repeat(text.length) : text;
}

/** The grammar takes any indentation, and a block with nothing in it. */
function layoutError(node: RawNode, text: string): number | undefined {
  const parts = node.children.filter((child) => child.named);
  const holdsStatements = node.type === "block" || node.type === "module";
  if (node.type === "block" && parts.length === 0) return node.start;
  const aligned = holdsStatements ? parts : [node, ...parts.filter((part) => CLAUSE.test(part.type))];
  const indents = aligned.length > 1 ? aligned.map((part) => indentOf(part, text)) : [];
  const expected = indents.find((indent) => indent !== undefined);
  const stray = aligned[indents.findIndex((indent) => indent !== undefined && indent !== expected)];
  for (const part of parts) {
    if (part === stray) return part.start;
    const error = /^block$|_(statement|definition|clause)$/.test(part.type) ? layoutError(part, text) : undefined;
    if (error !== undefined) return error;
  }
  return undefined;
}

/** In columns, as Python counts tabs and form feeds. Undefined for what begins no logical line. */
function indentOf({ start }: RawNode, text: string): number | undefined {
  let first = start;
  while (/[ \t\f]/.test(text[first - 1] ?? "")) first--;
  if (first > 0 && (text[first - 1] !== "\n" || text[first - 2] === "\\")) return undefined;
  const advance = (column: number, blank: string): number =>
    blank === "\f" ? 0 : blank === "\t" ? column + 8 - (column % 8) : column + 1;
  return [...text.slice(first, start)].reduce(advance, 0);
}

export const quirks: Quirks = {
  mask,
  overlookedError: (root, text) => layoutError(root, text) ?? compileError(root, text),
};
