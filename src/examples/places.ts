import { type Wrap, walk } from "../languages/examples.js";
import type { ParsedFile, Unit } from "../languages/language.js";
import { deedsOf } from "../languages/lines.js";
import type { Span } from "../languages/parser.js";
import { lineAt, oneLine } from "../languages/source.js";
import { calleeName, childrenOfType, isLiteral, nodesOf, type Syntax } from "../languages/syntax.js";
import { distinct } from "../sets.js";
import { shorten } from "../text.js";
import type { Subject } from "./subject.js";

export type SideName = "before" | "after";

/** A mark's id is its subject's index times this, plus one of the numbers below or the number of a changed place. */
const MARKS_EACH = 1000;
const ENTERED = 0;
/** Added to a changed place that raises an error. */
const RAISES = 500;
const MOST_PROBES = 4;
const TABLE_READER = /csv|tsv|table|delim|fread|vroom|xls|excel|parquet|feather|sav|spss|dta|stata|sas|rds|fwf/i;

export interface Reach {
  entered: boolean;
  /** The changed places that ran. */
  places: number[];
  raised: boolean;
}

export function reachOf({ index }: Subject, marks: number[]): Reach {
  const own = marks.filter((id) => Math.floor(id / MARKS_EACH) === index).map((id) => id % MARKS_EACH);
  return {
    entered: own.length > 0,
    places: own.filter((id) => id !== ENTERED),
    raised: own.some((id) => id >= RAISES),
  };
}

export function covers(outer: Span, inner: Span): boolean {
  return outer.start <= inner.start && inner.end <= outer.end;
}

function unitAt({ unit, before }: Subject, side: SideName): Unit | undefined {
  return side === "after" ? unit : before;
}

/** For each edit, the smallest node of this side that holds it, then that node's ancestors. */
export function editedPaths(subject: Subject, side: SideName): Syntax[][] {
  const root = unitAt(subject, side)?.syntax;
  return subject.edits.flatMap((edit) => {
    const parent = edit.within[0]?.[side === "after" ? 1 : 0];
    const span = edit[side] ?? (parent?.type === "block" ? undefined : parent);
    if (!root || !span) return [];
    const path = [root];
    for (let inner: Syntax | undefined = root; inner && inner !== span; ) {
      inner = inner.children.find((child) => covers(child, span));
      if (inner) path.unshift(inner);
    }
    return path.some(({ type }) => type === "annotation") ? [] : [path];
  });
}

export function firstStatementOf({ syntax }: Unit): Syntax | undefined {
  return (childrenOfType(syntax, "block")[0] ?? syntax).children[0];
}

/** Marks for the start of the unit, and for each statement that an edit lies in or holds. */
export function marksOf(subject: Subject, side: SideName): Wrap[] {
  const unit = unitAt(subject, side);
  if (!unit) return [];
  const { isPlace, mark } = unit.file.language.examples.instruments;
  const first = firstStatementOf(unit);
  const changed = new Set(subject.before || !first ? [] : [first]);
  for (const path of editedPaths(subject, side)) {
    const [node] = path;
    const place = path.find((item, index) => path[index + 1] && isPlace(item, path[index + 1] ?? item));
    if (node?.type !== "block") changed.add(place ?? first ?? unit.syntax);
    // The function itself stands for a parameter that only the other side has.
    if (node && node !== unit.syntax) {
      const holdsEdit = subject.edits.some((edit) => edit[side] && covers(edit[side], node));
      if (holdsEdit) walk(node, (inner, [parent]) => parent && isPlace(inner, parent) && changed.add(inner));
    }
  }
  const id = (number: number): number => subject.index * MARKS_EACH + number;
  return [
    first && mark(first, id(ENTERED)),
    ...[...changed]
      .slice(0, RAISES - 1)
      .map((place, index) => mark(place, id(index + 1 + (place.type === "raise" ? RAISES : 0)))),
  ].flatMap((wrap) => wrap ?? []);
}

/** A mark for code that is known to have changed. */
export function changedMark({ unit, index }: Subject, place: Syntax): Wrap | undefined {
  return unit.file.language.examples.instruments.mark(place, index * MARKS_EACH + 1);
}

export interface ProbeSite {
  id: number;
  line: number;
  code: string;
  wrap: Wrap;
}

/** The smallest expression round each edit that has a value worth seeing. */
export function probesOf(subject: Subject): ProbeSite[] {
  const { file } = subject.unit;
  const { probed, probe } = file.language.examples.instruments;
  const spans = editedPaths(subject, "after").flatMap((path) => {
    const [node] = path;
    const value =
      node?.children.find(({ role }) => role === "condition") ??
      (/^(assign|return)$/.test(node?.type ?? "") && node?.children.at(-1));
    const climbed = value ? [value, ...path] : path;
    for (const [index, item] of climbed.entries()) {
      if (item.type === "block") break;
      const isCallee = climbed[index + 1]?.type === "call" && climbed[index + 1]?.children[0] === item;
      const isPlain = nodesOf(item).every((part) => part.type !== "name") || isLiteral(item);
      const span = isCallee || isPlain ? undefined : probed(item, climbed.slice(index + 1));
      if (span && !climbed.slice(index + 1).some(({ type }) => type === "raise")) return [{ span, item }];
    }
    return [];
  });
  return distinct(spans, ({ span }) => `${span.start} ${span.end}`)
    .slice(0, MOST_PROBES)
    .map(({ span, item }, index) => {
      const id = subject.index * MARKS_EACH + index;
      return {
        id,
        line: lineAt(file.source, item.start),
        code: shorten(oneLine(file.source, item), 100),
        wrap: probe(span, id),
      };
    });
}

/** The calls that read a table from a file. One that the change edits is left alone: a stand-in would hide the edit. */
export function tableReadsOf(subject: Subject, side: SideName): Syntax[] {
  const unit = unitAt(subject, side);
  if (!unit) return [];
  const { isPiped } = unit.file.language.examples.mining;
  const body = childrenOfType(unit.syntax, "block")[0] ?? unit.syntax;
  const edited = editedPaths(subject, side).flatMap((path) => path.slice(1));
  const piped = new Set<Syntax>();
  walk(body, (node, [parent]) => isPiped(node, parent) && piped.add(node));
  return deedsOf(body, unit.file)
    .flatMap(({ job, call }) => (job === "read" && TABLE_READER.test(calleeName(call) ?? "") ? [call] : []))
    .filter((call) => !piped.has(call) && !edited.some(({ start, end }) => start === call.start && end === call.end));
}

/** The text of a span, with the wraps that lie in it. Of two on one span, the earlier is the outer. */
export function wrapped(file: ParsedFile, span: Span, wraps: Wrap[]): string {
  const inside = wraps.filter((wrap) => covers(span, wrap)).toSorted((a, b) => a.start - b.start || b.end - a.end);
  const insertions = [
    ...inside.toReversed().map(({ end, after }) => ({ at: end, text: after, next: end })),
    ...inside.map(({ start, end, before, replaces }) => ({ at: start, text: before, next: replaces ? end : start })),
  ].sort((a, b) => a.at - b.at);
  let [text, position] = ["", span.start];
  for (const { at, text: inserted, next } of insertions) {
    text += file.source.text.slice(position, at) + inserted;
    position = next;
  }
  return text + file.source.text.slice(position, span.end);
}
