import { type RawNode, rawField, type Span } from "../parser.js";
import { type Quirks, withLettersForLostBytes } from "../quirks.js";

/** R takes these for spaces, though not the no-break ones. */
const WIDE_SPACE = /[\u1680\u2000-\u2006\u2008-\u200A\u205F\u3000]/g;
const TOKEN =
  /\b[rR](?<quote>["'])(?<dashes>-*)[([{].*?(?:[)\]}]\k<dashes>\k<quote>|$)|(?<mark>["'`])(?:\\.|[^\\])*?(?:\k<mark>|\\?$)|#[^\n]*|%[^%\n]*%|\[\[?|\]/gs;
const ESCAPE = /^\\[abfnrtvxuU0-7\\"'` \n]/;
const COMPARISON = /^([<>]=?|[=!]=)$/;

function mask(written: string): { text: string; comments: Span[] } {
  const text = withLettersForLostBytes(written).replace(WIDE_SPACE, " ");
  const characters = text.split("");
  const open: string[] = [];
  let half: number | undefined;
  for (const { 0: token, index } of text.matchAll(TOKEN)) {
    if (token.startsWith("%")) characters.fill("_", index + 1, index + token.length - 1);
    if (token.startsWith("[")) open.push(token);
    if (token !== "]") continue;
    if (half === undefined) half = open.pop() === "[[" ? index : undefined;
    else {
      // R lets the two brackets that close `[[` stand apart.
      if (text.slice(half + 1, index).trim() === "") characters.fill(" ", half, index - 1).fill("]", index - 1, index);
      half = undefined;
    }
  }
  return { text: characters.join(""), comments: [] };
}

function overlookedError(node: RawNode, text: string): number | undefined {
  if (isMalformed(node, text)) return node.start;
  const holdsStatements = node.type === "program" || node.type === "braced_expression";
  let previous: RawNode | undefined;
  for (let at = 0; at < node.children.length; at++) {
    const child = node.children[at] as RawNode;
    if (!child.named) continue;
    if (holdsStatements && previous && !/[\n;]/.test(text.slice(previous.end, child.start))) return child.start;
    const error = overlookedError(child, text);
    if (error !== undefined) return error;
    previous = child;
  }
  return undefined;
}

const textOf = (raw: RawNode | undefined, text: string): string => (raw ? text.slice(raw.start, raw.end) : "");
const compares = (raw: RawNode | undefined): boolean => COMPARISON.test(rawField(raw, "operator")?.type ?? "");

function repeatsName({ children }: RawNode, text: string): boolean {
  const names = children.flatMap((child) =>
    child.named && child.type === "parameter" ? textOf(rawField(child, "name"), text) : [],
  );
  return new Set(names).size < names.length;
}

function isMalformed(node: RawNode, text: string): boolean {
  switch (node.type) {
    case "identifier":
      // An `else` that begins a line at the top level is read as a name.
      return /^(else$|in$|_.)/.test(textOf(node, text));
    case "extract_operator":
    case "namespace_operator":
      return !rawField(node, "rhs");
    case "parameters":
      return repeatsName(node, text);
    case "escape_sequence":
      return !ESCAPE.test(textOf(node, text));
    case "binary_operator":
      return compares(node) && compares(rawField(node, "lhs"));
    default:
      return false;
  }
}

export const quirks: Quirks = { mask, overlookedError };
