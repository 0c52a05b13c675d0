import { diffArrays } from "diff";
import type { Unit } from "../languages/language.js";
import { isCommentLine, lineAt, linesOf } from "../languages/source.js";
import type { Syntax } from "../languages/syntax.js";
import { credentialsOf } from "../languages/units.js";
import type { Edit } from "./edits.js";
import type { Match } from "./match.js";

export interface ChangedLines {
  base: number[];
  head: number[];
}

/** The lines whose text changed and that hold an edit, which leaves out what a formatter touched on the way. */
export function changedLinesOf({ before, after }: Match, edits: Edit[]): ChangedLines {
  if (!before || !after) return { base: codeLines(before), head: codeLines(after) };
  if (edits.length === 0) {
    const renamed = before.name === after.name ? [] : [after.startLine];
    return {
      base: replacedCredentials(before, after),
      head: [...new Set([...renamed, ...replacedCredentials(after, before)])],
    };
  }
  const [base, head] = [codeLines(before), codeLines(after)];
  const comparator = (a: number, b: number): boolean =>
    before.file.source.lines[a - 1] === after.file.source.lines[b - 1];
  const runs = diffArrays(base, head, { comparator, maxEditLength: 4000 });
  const side = (unit: Unit, index: 0 | 1, differing: number[]): number[] => {
    const edited = new Set(
      edits.flatMap((edit) => placeOf(edit, index)).flatMap((node) => linesOf(unit.file.source, node)),
    );
    return differing.filter((line) => edited.has(line));
  };
  const deleted = runs?.flatMap((run) => (run.removed ? run.value : [])) ?? base;
  const added = runs?.flatMap((run) => (run.added ? run.value : [])) ?? head;
  const lines = { base: side(before, 0, deleted), head: side(after, 1, added) };
  return lines.base.length + lines.head.length > 0 ? lines : { base: deleted, head: added };
}

function replacedCredentials(unit: Unit, other: Unit): number[] {
  const others = credentialsOf(other);
  const own = credentialsOf(unit).filter(({ written }, index) => written !== others[index]?.written);
  return [...new Set(own.map(({ start }) => lineAt(unit.file.source, start)))];
}

/** Where one side has no node for an edit, the expression round it changed; a list of statements did not. */
function placeOf(edit: Edit, side: 0 | 1): Syntax[] {
  const node = side === 0 ? edit.before : edit.after;
  const parent = edit.within[0]?.[side];
  if (node) return [node];
  return parent && parent.type !== "block" ? [parent] : [];
}

function codeLines(unit: Unit | undefined): number[] {
  const source = unit?.file.source;
  return source ? unit.lines.filter((line) => source.lines[line - 1]?.trim() && !isCommentLine(source, line)) : [];
}
