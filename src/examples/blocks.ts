import type { Wrap } from "../languages/examples.js";
import type { Unit } from "../languages/language.js";
import { deedsOf, lineOf, pathsRunBy } from "../languages/lines.js";
import type { Syntax } from "../languages/syntax.js";
import { covers, editedPaths, type SideName, wrapped } from "./places.js";
import { constantsFor } from "./scripts.js";
import { type Subject, statementsIn } from "./subject.js";

/** What of a changed block is run: its wrangling, and none of its plots, models or writes. */
export interface Wrangling {
  statements: Record<SideName, Syntax[]>;
  /** The variable that the change reaches last. Absent where the last statement shows its own value. */
  result: string | undefined;
}

function wrangles(statement: Syntax, { file }: Unit): boolean {
  const isQuiet =
    pathsRunBy(statement, file).length === 0 && deedsOf(statement, file).every(({ job }) => job === "read");
  return isQuiet && !file.language.isDeclaration(statement) && !file.language.examples.isDormant(statement);
}

export function wranglingOf(subject: Subject): Wrangling | undefined {
  const { unit, before } = subject;
  if (unit.form !== "statements" || !before || !unit.chunk.runs || subject.home.packaged) return undefined;
  const sideOf = (side: SideName, block: Unit): { all: Syntax[]; last: Syntax | undefined } => {
    const all = statementsIn(block).filter((statement) => wrangles(statement, block));
    const edited = editedPaths(subject, side).flatMap((path) => path.slice(0, 1));
    return { all, last: all.findLast((statement) => edited.some((node) => covers(statement, node))) };
  };
  const [old, current] = [sideOf("before", before), sideOf("after", unit)];
  const setBy = (statement: Syntax | undefined, { file }: Unit): string[] => {
    const line = statement && lineOf(statement, file);
    return line ? [...line.binds, ...line.updates] : [];
  };
  const result = [...setBy(current.last, unit), ...setBy(old.last, before)].at(0);
  const upTo = ({ all }: typeof old, block: Unit): Syntax[] =>
    all.slice(0, all.findLastIndex((statement) => setBy(statement, block).includes(result ?? "")) + 1);
  if (result) return { result, statements: { before: upTo(old, before), after: upTo(current, unit) } };
  const isShown = (last: Syntax | undefined): last is Syntax => last !== undefined && !last.type.endsWith("_statement");
  if (!isShown(old.last) || !isShown(current.last)) return undefined;
  const through = ({ all }: typeof old, last: Syntax): Syntax[] => all.slice(0, all.indexOf(last) + 1);
  return { result, statements: { before: through(old, old.last), after: through(current, current.last) } };
}

/** Statements whose last gives the block's result. */
export function blockCode({ statements, result }: Wrangling, side: SideName, block: Unit, wraps: Wrap[]): string {
  const { file } = block;
  const own = statements[side];
  const code = [...constantsFor(own, file, block.syntax.children[0]?.start), ...own].map((statement) => {
    const text = wrapped(file, statement, wraps);
    const spansLines = text.includes("\n") && !/^(assign|\w+_statement)$/.test(statement.type);
    return spansLines ? `(${text})` : text;
  });
  return [...code, ...(result ? [result] : [])].join("\n");
}
