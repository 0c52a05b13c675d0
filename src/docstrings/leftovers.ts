import { editsBetween } from "../changes/edits.js";
import { type Doc, type Fault, type Splice, Unmendable } from "../languages/docs.js";
import type { Unit } from "../languages/language.js";
import type { Span } from "../languages/parser.js";
import { isCommentLine, lineAt, oneLine } from "../languages/source.js";
import { nodesOf, type Syntax } from "../languages/syntax.js";
import { distinct, without } from "../sets.js";
import { code } from "../text.js";
import { literalOf } from "./literals.js";
import { isInBody, isSameKind, parameterNames, renamesBetween } from "./parameters.js";

// Prose that still holds what a change took out of the code. Only the old code shows that it is stale.

const NUMBER =
  /(?<![\p{L}\d_.#/:$-])-?(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?(?:e-?\d+)?(?![\p{L}\d_/]|[.:-]\d)(?<percent> ?%)?/gu;
/** The line tells of the past, cites something, or is code that was commented out. */
const NOT_A_CLAIM =
  /\b(was|were|used to|previous(ly)?|formerly|originally|instead|version\w*|deprecated|e\.g|for example|et al)\b|<-|%>%|\|>|^\W*[\w.$]+ ?(=[^=]|\(.*\)\s*$)/i;
/** It numbers something, and measures nothing. */
const LABEL =
  /(\b(step|figure|fig|table|section|line|eq|equation|model|chapter|part|page|python|pep|issue)\.? ?|^\W*)$/i;

/** A longer line is data, and would be read again for each number in it. */
const LONGEST_LINE = 1000;

function commentsOn({ file: { source }, chunk }: Unit, line: number): Span[] {
  let first = line;
  while (first > chunk.startLine && isCommentLine(source, first - 1)) first--;
  return Array.from({ length: line - first + 1 }, (_, index) => source.comments.get(first + index) ?? []).flat();
}

/** The unit's documentation, and the comments on or right above these lines. */
function proseAbout(unit: Unit, lines: number[]): Span[] {
  const { source, language } = unit.file;
  const comments = [unit.startLine, ...lines].flatMap((line) => commentsOn(unit, line));
  const plain = comments.filter(({ start, end }) => !language.docs.isDocComment(source.text.slice(start, end)));
  return [...language.docs.proseOf(unit), ...distinct(plain, ({ start }) => start)];
}

function matchesIn(
  { file: { source } }: Unit,
  spans: Span[],
  pattern: RegExp,
): (Splice & { line: string; lead: string })[] {
  return spans.flatMap((span) =>
    [...source.text.slice(span.start, span.end).matchAll(pattern)].flatMap(({ 0: text, index }) => {
      const start = span.start + index;
      const row = lineAt(source, start) - 1;
      const from = Math.max(source.lineStarts[row] ?? 0, span.start);
      const line = source.text.slice(from, (source.lineStarts[row] ?? 0) + (source.lines[row]?.length ?? 0));
      if (line.length > LONGEST_LINE) return [];
      return { start, end: start + text.length, text, line, lead: source.text.slice(from, start) };
    }),
  );
}

function numberOf(node: Syntax | undefined): number | undefined {
  const literal = node && literalOf(node);
  return literal?.type === "number" ? literal.value : undefined;
}

function states(text: string, value: number): boolean {
  const number = Number(text.replace(/[,% ]/g, ""));
  return number === value || (text.endsWith("%") && Math.abs(number / 100 - value) < 1e-12);
}

function restated(text: string, old: number, value: number): string {
  const percent = text.match(/ ?%$/)?.[0] ?? "";
  const scaled = percent && !states(text.replace("%", ""), old) ? Number((value * 100).toPrecision(12)) : value;
  return (text.includes(",") ? scaled.toLocaleString("en", { maximumFractionDigits: 12 }) : String(scaled)) + percent;
}

/** `doc` tells one parameter's words from another's. */
export function numberFaults(unit: Unit, before: Unit, doc: Doc | undefined): Fault[] {
  const { source } = unit.file;
  const kept = new Set(nodesOf(unit.syntax).map(numberOf));
  const changes = editsBetween(before.syntax, unit.syntax).flatMap(({ before: was, after: is, within }) => {
    const [old, value] = [numberOf(was), numberOf(is)];
    // Prose is full of zeros and ones that are not the code's.
    const isTelling = old !== undefined && old !== 0 && Math.abs(old) !== 1 && !kept.has(old);
    return is && isTelling && value !== undefined
      ? [{ old, value, node: is, around: within.map(([, node]) => node) }]
      : [];
  });
  const earlier = proseAbout(before, before.lines);
  return distinct(changes, ({ old }) => old).flatMap(({ old, value, node, around }): Fault[] => {
    if (changes.some((other) => other.old === old && other.value !== value)) return [];
    if (!matchesIn(before, earlier, NUMBER).some(({ text }) => states(text, old))) return [];
    const parameter = around[0]?.type === "parameter" ? around[0].value : undefined;
    const others = doc?.entries.filter(({ names }) => parameter && !names.some(({ name }) => name === parameter)) ?? [];
    const lines = [node, ...around].map(({ start }) => lineAt(source, start));
    const found = matchesIn(unit, proseAbout(unit, lines), NUMBER).filter(
      ({ text, line, lead, start }) =>
        states(text, old) &&
        !NOT_A_CLAIM.test(line) &&
        !(LABEL.test(lead) && (/\w/.test(lead) || /^\W*\d+[.):]/.test(line))) &&
        !line.match(NUMBER)?.some((other) => states(other, value)) &&
        !others.some((entry) => entry.start <= start && start < entry.end),
    );
    const [first] = found;
    if (!first) return [];
    return [
      {
        kind: "stale",
        text: `Still says ${code(first.text)}, where the code now has ${code(oneLine(source, node))}`,
        at: first.start,
        mend: async () => found.map(({ start, end, text }) => ({ start, end, text: restated(text, old, value) })),
      },
    ];
  });
}

/** A parameter that is gone, and that the prose still names as code. */
export function mentionFaults(unit: Unit, before: Unit, doc: Doc): Fault[] {
  const [then, now] = [parameterNames(before), parameterNames(unit)];
  const renames = renamesBetween(then, now);
  const prose = unit.file.language.docs.proseOf(unit);
  return without(then, now).flatMap((old): Fault[] => {
    if (!/^[\w.]*\w$/.test(old) || isInBody(old, unit) || doc.takes(old) === "yes") return [];
    const pattern = new RegExp(
      String.raw`(?<=\x60|\\code\{|(?<!\w)\*)${old.replaceAll(".", "\\.")}(?=[\x60}*]| ?=)`,
      "g",
    );
    const own = doc.entries.filter(({ names }) => names.some(({ name }) => name === old));
    const found = matchesIn(unit, prose, pattern).filter(
      ({ line, start }) => !NOT_A_CLAIM.test(line) && !own.some((entry) => entry.start <= start && start < entry.end),
    );
    const name = renames.get(old);
    const isRenamed = name && /^[\w.]+$/.test(name) && isSameKind(old, name, before, unit);
    return found.slice(0, 1).map(({ start: at }) => ({
      kind: "stale",
      text: `Still speaks of ${code(old)}, which ${isRenamed ? `is now ${code(name)}` : "it no longer takes"}`,
      at,
      async mend() {
        if (!isRenamed) throw new Unmendable("it is part of a sentence that someone wrote");
        return found.map(({ start, end }) => ({ start, end, text: name }));
      },
    }));
  });
}
