import type { Unit } from "../languages/language.js";
import type { StandingOptions } from "../review/standing.js";
import { groupBy } from "../sets.js";
import type { Classifier } from "../sources/classify.js";
import type { Note } from "./marker.js";

export type Ran = NonNullable<Note["ran"]>;

/** Each function's example: from the notes while all that it rests on is the same, and otherwise from a run. */
export async function examplesFor(
  units: Unit[],
  known: { notes: Note[]; keyOf: (unit: Unit) => string },
  classifier: Classifier,
  options: Omit<StandingOptions, "targets" | "intent">,
): Promise<{ ran: Map<Unit, Ran>; warnings: string[] }> {
  const { config, examples: settings } = options;
  const notes = groupBy(
    known.notes.filter(({ ran }) => ran),
    ({ id }) => id,
  );
  const ran = new Map<Unit, Ran>();
  for (const unit of units.filter(({ id }) => notes.has(id))) {
    const key = known.keyOf(unit);
    const kept = notes.get(unit.id)?.find((note) => note.ran?.key === key)?.ran;
    if (kept) ran.set(unit, kept);
  }
  if (!settings || !(settings.enabled ?? config.examples.enabled)) return { ran, warnings: [] };

  const paths = new Set(options.snapshot.entries.keys());
  const isOffered = (unit: Unit): boolean =>
    unit.file.language.isPublic(unit) || !unit.file.language.examples.homeOf(unit.file, paths).packaged;
  const rank = (unit: Unit): number => (notes.has(unit.id) ? 0 : 1);
  const open = units.filter((unit) => !ran.has(unit) && isOffered(unit)).sort((a, b) => rank(a) - rank(b));
  const { shownExamples } = await import("../examples/documented.js");
  const { shown, warnings } = await shownExamples({ ...options, units: open, classifier, settings });
  for (const [unit, draft] of shown) {
    const lines = draft ? unit.file.language.examples.showing.transcript(draft.statements, draft.outputs) : [];
    ran.set(unit, { key: known.keyOf(unit), lines });
  }
  return { ran, warnings };
}
