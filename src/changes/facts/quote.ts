import type { Unit } from "../../languages/language.js";
import type { Span } from "../../languages/parser.js";
import { oneLine } from "../../languages/source.js";
import type { Argument, Block, Call, Node } from "../../program/tree.js";
import { argumentsIn, subjectOf } from "../../program/walk.js";
import { shorten } from "../../text.js";
import type { Pair } from "../diff/edit.js";
import type { Transition } from "./fact.js";

export const QUOTE_LENGTH = 90;
/** A row filter is what a reviewer most wants to see whole. */
export const FILTER_LENGTH = 200;

/** The two versions of a unit. */
export interface Versions {
  before: Unit;
  after: Unit;
}

export function textOf({ file }: Pick<Unit, "file">, node: Span): string {
  return oneLine(file.source, node);
}

/** A step without the steps before it, where it is written after them. */
export function ownSpan(call: Call): Span {
  return subjectOf(call)?.isSubject ? call.own : call;
}

export function titleOf({ name, style }: Call): string {
  return style === "brackets" ? "[" : `${name}()`;
}

export function bodiesOf(node: Node): Block[] {
  const inner = node.kind === "assignment" && node.value?.start === node.start ? node.value : node;
  if (inner.kind === "compound") return [inner.body, ...inner.clauses.map(({ body }) => body)];
  if (inner.kind === "function" || inner.kind === "class") return [inner.body];
  const isStatement = (inner.kind === "branch" || inner.kind === "loop") && inner.body.start > inner.start;
  return isStatement ? [inner.body, ...(inner.otherwise ? [inner.otherwise] : [])] : [];
}

/** What stands before a statement's body: `if (x > 0)`. */
export function headOf(unit: Pick<Unit, "file">, node: Node): string {
  return shorten(textOf(unit, { start: node.start, end: bodiesOf(node)[0]?.start ?? node.end }), QUOTE_LENGTH);
}

/** A statement with a body is quoted by its head and the first thing that it does. */
export function quote(unit: Pick<Unit, "file">, node: Node): string {
  const bodies = bodiesOf(node);
  const [first, ...more] = bodies[0]?.statements ?? [];
  if (!first) return shorten(textOf(unit, node), QUOTE_LENGTH);
  const start = headOf(unit, first);
  const goesOn = more.length > 0 || bodies.length > 1 || start !== textOf(unit, first);
  return `${headOf(unit, node)} ${shorten(start + (goesOn ? " …" : ""), 60)}`;
}

/** A quote of the first statement, marked if there are `more`. */
export function goingOn(text: string, more: boolean): string {
  return more && !text.endsWith("…") ? `${text} …` : text;
}

/** Long code loses what both versions start with, so that the difference is never what is cut off. */
export function contrast(texts: Pair<string>, most = QUOTE_LENGTH): Pair<string> {
  let same = 0;
  while (same < texts[0].length && texts[0][same] === texts[1][same]) same++;
  const long = texts.some((text) => text.length > most);
  const from = long && same > 40 ? Math.max(texts[0].lastIndexOf(" ", same - 15) + 1, same - 40) : 0;
  const cut = (text: string): string => shorten((from > 0 ? "…" : "") + text.slice(from), most);
  return [cut(texts[0]), cut(texts[1])];
}

export function sidesOf({ before, after }: Versions, [a, b]: Pair<Span>): Pick<Transition, "before" | "after"> {
  const [old, current] = contrast([textOf(before, a), textOf(after, b)]);
  return { before: { code: old }, after: { code: current } };
}

/** The values of arguments, with their keywords only where those tell them apart. */
export function valuesOf(unit: Pick<Unit, "file">, given: Argument[]): string {
  const isKeyed = ({ role, formal }: Argument): boolean =>
    given.length > 1 || role === "leftKeys" || role === "rightKeys" || formal?.name === "level";
  return given.map((argument) => textOf(unit, (!isKeyed(argument) && argument.value) || argument)).join(", ");
}

/** A long path loses its middle, since its end names the file. */
export function pathOf(unit: Unit, call: Call): string {
  const text = valuesOf(unit, argumentsIn(call, "path"));
  const end = text.slice(text.lastIndexOf("/"));
  return text.length > QUOTE_LENGTH && end.length > 2 && end.length < 60
    ? `${shorten(text, 28)}${end}`
    : shorten(text, QUOTE_LENGTH);
}

/** A statement with `…` for the arguments that other facts tell. */
export function outline(unit: Unit, statement: Node, holes: Span[], most = QUOTE_LENGTH): string {
  if (holes.length === 0 || bodiesOf(statement).length > 0) return quote(unit, statement);
  const pieces: string[] = [];
  let { start } = statement;
  for (const hole of [...holes.toSorted((a, b) => a.start - b.start), { start: statement.end, end: statement.end }]) {
    if (hole.start >= start) pieces.push(textOf(unit, { start, end: hole.start }));
    start = Math.max(start, hole.end);
  }
  const text = pieces.filter((piece) => piece !== ",").join("…");
  return shorten(text.replaceAll(",…", ", …"), most);
}
