import type { Unit } from "../../languages/language.js";
import { lineOf } from "../../languages/lines.js";
import { oneLine } from "../../languages/source.js";
import type { Syntax } from "../../languages/syntax.js";
import { distinct } from "../../sets.js";
import { shorten } from "../../text.js";
import { wranglingOf } from "../blocks.js";
import { tablesIn } from "../columns.js";
import { tableReadsOf } from "../places.js";
import { scriptOf } from "../scripts.js";
import { changedSteps, stepsText } from "../steps.js";
import type { Subject } from "../subject.js";
import { awkwardLayoutsFor } from "./awkward-tables.js";
import { type Candidate, keyOf } from "./candidate.js";
import { FILE, settingOf } from "./synthesise.js";
import { type Layout, layoutsFor } from "./tables.js";

function allLayoutsFor(names: string[], units: Unit[]): Layout[] {
  return [...layoutsFor(names, units), ...awkwardLayoutsFor(names, units)];
}

/** The variables that these statements take from the analysis above them. */
function takenBy(statements: Syntax[], { file }: Unit): string[] {
  const set = new Set<string>();
  return statements.flatMap((statement) => {
    const { reads, binds } = lineOf(statement, file);
    const taken = reads.filter((name) => !set.has(name) && scriptOf(file).results.has(name));
    for (const name of binds) set.add(name);
    return taken;
  });
}

/** Inputs for a wrangling block: a table for each variable that it takes, and for the file that it reads. */
export function blockInputs(subject: Subject): Candidate[] {
  const wrangling = wranglingOf(subject);
  if (!wrangling) return [];
  const { statements, result } = wrangling;
  const { unit, before = unit } = subject;
  const taken = [...new Set([...takenBy(statements.after, unit), ...takenBy(statements.before, before)])];
  const used = [unit, before].flatMap(tablesIn);
  const reads = tableReadsOf(subject, "after");
  const names = [...(reads.length > 0 ? [FILE] : []), ...taken];
  // A made-up number or model would make the result mean nothing.
  if (names.length === 0 || reads.length > 1 || taken.some((name) => !used.includes(name))) return [];
  const call = result ?? shorten(oneLine(unit.file.source, statements.after.at(-1) ?? unit.syntax), 200);
  const candidates = allLayoutsFor(names, [unit, before]).map((layout) => ({
    ...settingOf(taken, layout, unit),
    call,
  }));
  return distinct(candidates, keyOf);
}

/** Inputs for the changed steps of a pipeline: the table that enters them, and those that they join. */
export function stepInputs(subject: Subject): Candidate[] {
  const steps = changedSteps(subject);
  if (!steps) return [];
  const { before, after } = steps.units;
  const used = [after, before].flatMap(tablesIn);
  const names = [...new Set([steps.input, ...used])];
  const call = shorten(
    stepsText(steps, "after").replace(/\s*\n\s*(\.?)/g, (_, dot) => dot || " "),
    1000,
  );
  const candidates = allLayoutsFor(names, [after, before]).map((layout) => settingOf(names, layout, after));
  return distinct(
    candidates.map((setting) => ({ ...setting, call, steps: true })),
    keyOf,
  );
}
