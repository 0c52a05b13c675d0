import type { Unit } from "../../languages/language.js";
import { oneLine } from "../../languages/source.js";
import type { Syntax } from "../../languages/syntax.js";
import { code, shorten } from "../../text.js";

export const QUOTE_LENGTH = 90;

/** The two versions of a unit. */
export interface Versions {
  before: Unit;
  after: Unit;
}

export function textOf(unit: Unit, node: Syntax): string {
  return oneLine(unit.file.source, node) || (node.children[0] ?? node).value;
}

/** A statement with a body is quoted by its head alone. */
export function quote(unit: Unit, node: Syntax): string {
  const whole = textOf(unit, node);
  const body = (node.type === "definition" ? node.children[0] : node)?.children.find((child) => child.type === "block");
  if (!body || (whole.length <= 70 && body.children.length === 1)) return code(shorten(whole, QUOTE_LENGTH));
  return code(`${shorten(oneLine(unit.file.source, { start: node.start, end: body.start }), QUOTE_LENGTH)} …`);
}

/** `old` → `new`. Long code loses what both versions start with, so that the difference is never what is cut off. */
export function arrow({ before, after }: Versions, [a, b]: [Syntax, Syntax]): string {
  const texts = [textOf(before, a), textOf(after, b)] as const;
  let same = 0;
  while (same < texts[0].length && texts[0][same] === texts[1][same]) same++;
  const long = texts.some((text) => text.length > QUOTE_LENGTH);
  const from = long && same > 40 ? Math.max(texts[0].lastIndexOf(" ", same - 15) + 1, same - 40) : 0;
  return texts.map((text) => code(shorten((from > 0 ? "…" : "") + text.slice(from), QUOTE_LENGTH))).join(" → ");
}
