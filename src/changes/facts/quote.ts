import type { Unit } from "../../languages/language.js";
import { oneLine } from "../../languages/source.js";
import { nodesOf, type Syntax } from "../../languages/syntax.js";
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

function bodiesOf(node: Syntax): Syntax[] {
  const holder = node.type === "definition" ? node.children[0] : node;
  return (
    holder?.children.filter(
      (child) => child.type === "block" || /^(elif|else|except|finally)_clause$/.test(child.type),
    ) ?? []
  );
}

/** What stands before a statement's body: `if (x > 0)`. */
export function headOf(unit: Unit, node: Syntax): string {
  const end = bodiesOf(node).find((body) => body.type === "block")?.start ?? node.end;
  return shorten(oneLine(unit.file.source, { start: node.start, end }), QUOTE_LENGTH);
}

/** A statement with a body is quoted by its head and the first thing that it does. */
export function quote(unit: Unit, node: Syntax): string {
  const bodies = bodiesOf(node);
  const [first, ...more] = bodies.find((body) => body.type === "block")?.children ?? [];
  if (!first) return code(shorten(textOf(unit, node), QUOTE_LENGTH));
  const start = headOf(unit, first);
  const goesOn = more.length > 0 || bodies.length > 1 || start !== textOf(unit, first);
  return code(`${headOf(unit, node)} ${shorten(start + (goesOn ? " …" : ""), 60)}`);
}

export function arrow({ before, after }: Versions, [a, b]: [Syntax, Syntax]): string {
  return contrast(textOf(before, a), textOf(after, b)).join(" → ");
}

/** Long code loses what both versions start with, so that the difference is never what is cut off. */
export function contrast(...texts: [string, string]): [string, string] {
  let same = 0;
  while (same < texts[0].length && texts[0][same] === texts[1][same]) same++;
  const long = texts.some((text) => text.length > QUOTE_LENGTH);
  const from = long && same > 40 ? Math.max(texts[0].lastIndexOf(" ", same - 15) + 1, same - 40) : 0;
  const cut = (text: string): string => code(shorten((from > 0 ? "…" : "") + text.slice(from), QUOTE_LENGTH));
  return [cut(texts[0]), cut(texts[1])];
}

/** A statement with `…` for the arguments that other facts tell. */
export function outline(unit: Unit, statement: Syntax, told: Set<Syntax>): string {
  const holes = nodesOf(statement).filter((node) => node.type === "argument" && told.has(node));
  if (holes.length === 0 || bodiesOf(statement).length > 0) return quote(unit, statement);
  const pieces: string[] = [];
  let start = statement.start;
  for (const hole of [...holes.sort((a, b) => a.start - b.start), { start: statement.end, end: statement.end }]) {
    if (hole.start >= start) pieces.push(oneLine(unit.file.source, { start, end: hole.start }));
    start = Math.max(start, hole.end);
  }
  const text = pieces.filter((piece) => piece !== ",").join("…");
  return code(shorten(text.replaceAll(",…", ", …"), QUOTE_LENGTH));
}
