import type { Syntax } from "../languages/syntax.js";

/** A value as code and prose can both spell it. */
export type Literal =
  | { type: "number"; value: number }
  | { type: "string"; value: string }
  | { type: "flag"; value: boolean }
  | { type: "none"; value: null };

const NUMBER = /^[-+]?(\d[\d_]*|\d{1,3}(,\d{3})+)?(\.\d*)?(e[-+]?\d+)?L?$/i;

/** Of a bare word or number. */
export function literalNamed(word: string): Literal | undefined {
  if (/^(true|false)$/i.test(word) || word === "T" || word === "F") return { type: "flag", value: /^t/i.test(word) };
  if (/^(None|NULL)$/.test(word)) return { type: "none", value: null };
  const value = NUMBER.test(word) && /\d/.test(word) ? Number(word.replace(/[_,L]/g, "")) : Number.NaN;
  return Number.isNaN(value) ? undefined : { type: "number", value };
}

export function literalOf(node: Syntax): Literal | undefined {
  const [operand, other] = node.children;
  if (node.type === "string") return { type: "string", value: node.value };
  if (node.type === "operator" && operand?.type === "number" && !other) return literalNamed(node.value + operand.value);
  const isWord =
    node.type === "number" || node.type === "constant" || (node.type === "name" && node.value.length === 1);
  return isWord ? literalNamed(node.value) : undefined;
}
