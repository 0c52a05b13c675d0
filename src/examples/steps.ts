import { textAt, type Wrap } from "../languages/examples.js";
import type { Unit } from "../languages/language.js";
import { deedsOf } from "../languages/lines.js";
import { type Syntax, syntax, withChildren } from "../languages/syntax.js";
import { tablesIn } from "./columns.js";
import { changedMark, type SideName, wrapped } from "./places.js";
import { constantsFor } from "./scripts.js";
import type { Subject } from "./subject.js";

/** The changed steps of a pipeline, to be run by themselves where the whole of it cannot be. */
export interface Steps {
  /** The variable for the table that enters the first of them. */
  input: string;
  /** Each side's unit, with only those steps for its syntax. */
  units: Record<SideName, Unit>;
  /** Where the steps begin in each side's file. */
  starts: Record<SideName, number>;
}

const INPUT = "rows";
/** A step that only sets how the next ones work. */
const GROUPS = /^\W*(group_?by|rowwise|rolling|resample)\b/;

/** Each start of a chain, from its source to the whole of it, and the code that each adds to the one before. */
function chainAt(node: Syntax, { file }: Unit): { starts: Syntax[]; added: string[] } {
  const starts = file.language.examples.mining.startsOf(node);
  const added = starts.map(({ start, end }, index) => textAt(file, { start: starts[index - 1]?.end ?? start, end }));
  return { starts, added: added.map((text) => text.replace(/\s+/g, "")) };
}

/** The chain with a name in the place of its start. */
function fed(node: Syntax, source: Syntax, name: string): Syntax {
  const input = syntax("name", source, name);
  if (node.end <= source.end) return input;
  const [first, ...rest] = node.children.filter(({ end }) => end > source.end);
  if (!first) return node;
  return withChildren(node, first.start < source.end ? [fed(first, source, name), ...rest] : [input, first, ...rest]);
}

function stepsBetween(pair: [Syntax, Syntax], before: Unit, after: Unit): Steps | undefined {
  const [old, current] = [chainAt(pair[0], before), chainAt(pair[1], after)];
  const shortest = Math.min(old.added.length, current.added.length);
  let [shared, tail] = [0, 0];
  while (shared < shortest && old.added[shared] === current.added[shared]) shared++;
  while (shared + tail < shortest && old.added.at(-1 - tail) === current.added.at(-1 - tail)) tail++;
  // A column may be picked between the grouping and its use.
  const previous = shared - (current.added[shared - 1]?.startsWith("[") ? 2 : 1);
  const first = previous > 0 && GROUPS.test(current.added[previous] ?? "") ? previous : shared;

  const [oldSource, source] = [old.starts[first - 1], current.starts[first - 1]];
  const [oldLast, last] = [old.starts.at(-1 - tail), current.starts.at(-1 - tail)];
  if (!oldSource || !source || !oldLast || !last || after.file.imports.has(source.value)) return undefined;
  const input = source.type === "name" ? source.value : INPUT;
  const units = {
    before: { ...before, syntax: fed(oldLast, oldSource, input) },
    after: { ...after, syntax: fed(last, source, input) },
  };
  const acts = ({ syntax, file }: Unit): boolean => deedsOf(syntax, file).length > 0;
  const sides = Object.values(units);
  const isWrangling = sides.some((side) => tablesIn(side).includes(input)) && !sides.some(acts);
  return isWrangling ? { input, units, starts: { before: oldSource.end, after: source.end } } : undefined;
}

/** Of the first edit that lies in a pipeline over a table. A package's functions are only ever run whole. */
export function changedSteps({ unit, before, edits, home }: Subject): Steps | undefined {
  if (!before || home.packaged || !unit.chunk.runs) return undefined;
  for (const edit of edits) {
    const own: [Syntax, Syntax][] = edit.before && edit.after && !edit.step ? [[edit.before, edit.after]] : [];
    for (const pair of [...own, ...edit.within].toReversed()) {
      const steps = stepsBetween(pair, before, unit);
      if (steps) return steps;
    }
  }
  return undefined;
}

/** One expression, on one side. */
export function stepsText({ input, units, starts }: Steps, side: SideName, wraps: Wrap[] = []): string {
  const { file, syntax } = units[side];
  return input + (syntax.end > starts[side] ? wrapped(file, { start: starts[side], end: syntax.end }, wraps) : "");
}

/** With the constants that the steps read, and a mark to say that they ran. */
export function stepsCode(steps: Steps, side: SideName, subject: Subject, wraps: Wrap[]): string {
  const { file, syntax } = steps.units[side];
  const mark = changedMark(subject, syntax);
  const constants = constantsFor([syntax], file, syntax.start).map((statement) => textAt(file, statement));
  return [...constants, `${mark?.before}${stepsText(steps, side, wraps)}${mark?.after}`].join("\n");
}
