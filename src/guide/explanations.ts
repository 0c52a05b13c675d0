import { CUT_OFF } from "../explain/outcome.js";
import type { Unit } from "../languages/language.js";
import { explainUnits, type StandingOptions } from "../review/standing.js";
import { distinct, groupBy } from "../sets.js";
import type { Classifier } from "../sources/classify.js";
import { count } from "../text.js";
import { codeKey } from "./keys.js";
import type { Note } from "./marker.js";

export type Explained = NonNullable<Note["explained"]>;

/** The heading of a section may stand over a function, and says nothing of it. */
export function summaryOf({ form, file, documentation }: Unit): string {
  const isHeading = form !== "statements" && /^#.*[-=#]{4}$/.test(documentation);
  return isHeading ? "" : file.language.summarise(documentation);
}

/** A comment over a block is often only a heading, so a block is explained too. */
function needsModel(unit: Unit): boolean {
  return unit.form === "statements" || !summaryOf(unit);
}

/**
 * What the model says of each unit: from the notes where the code is the same, else anew, else as it was of the older
 * code. `notes` are those of this tree, and then those of any newer one.
 */
export async function explanationsFor(
  all: Unit[],
  notes: Note[],
  classifier: Classifier,
  options: Omit<StandingOptions, "targets" | "intent">,
): Promise<{ explained: Map<Unit, Explained>; warnings: string[] }> {
  const { config, openModel } = options;
  const isChecked = config.prose === "checked";
  const fits = (note: Explained | undefined): boolean => !!note && !note.cutOff && !!note.checked === isChecked;
  const units = all.filter(needsModel);
  const keys = new Map(units.map((unit) => [unit, codeKey(unit)]));
  const known = notes.flatMap(({ id, explained }) => (explained ? [{ id, explained }] : []));
  const byKey = groupBy(known, ({ explained }) => explained.key);
  const explained = new Map<Unit, Explained>();
  for (const [unit, key] of keys) {
    const any = byKey.get(key) ?? [];
    const fitting = any.filter((note) => fits(note.explained));
    // One written under the other setting is kept until a model replaces it.
    const same = fitting.length > 0 ? fitting : any;
    const told = same.filter((note) => note.explained.text !== null);
    const note = told.find(({ id }) => id === unit.id) ?? told[0] ?? same[0];
    if (note) explained.set(unit, note.explained);
  }

  // Blocks of one name are numbered, so a note may have passed to another id along with its code.
  const inUse = new Set([...explained].map(([unit, { key }]) => `${unit.id.replace(/~\d+$/, "")} ${key}`));
  const isLeft = ({ id, explained }: (typeof known)[number]): boolean =>
    explained.text !== null && !inUse.has(`${id.replace(/~\d+$/, "")} ${explained.key}`);
  const older = new Map(known.filter(isLeft).map((note) => [note.id, note.explained]));
  const rank = (unit: Unit): number => {
    if (explained.get(unit)?.cutOff) return 3;
    return older.has(unit.id) ? 0 : unit.form === "statements" || unit.file.language.isPublic(unit) ? 1 : 2;
  };
  const open = units.filter((unit) => !fits(explained.get(unit))).sort((a, b) => rank(a) - rank(b));
  const wanted = distinct(open, (unit) => keys.get(unit));
  const asked = openModel ? wanted.slice(0, config.maxExplanations) : [];

  const { entries, warnings } = await explainUnits(asked, classifier, { ...options, intent: "what", isAlone: true });
  const answers = new Map(asked.map((unit, index) => [keys.get(unit), entries[index]]));
  for (const unit of open) {
    const key = keys.get(unit) ?? "";
    const { explanation, withheld } = answers.get(key) ?? {};
    const fresh = (explanation || withheld) && {
      key,
      text: explanation?.text ?? null,
      model: explanation?.model ?? "",
      ...(isChecked && { checked: true as const }),
      ...(withheld === CUT_OFF && { cutOff: true as const }),
    };
    const kept = fresh || explained.get(unit) || older.get(unit.id);
    if (kept) explained.set(unit, kept);
  }
  if (asked.length > 0 && asked.length < wanted.length) {
    warnings.push(
      `The guide has ${count(wanted.length - asked.length, "unit")} left to explain (maxExplanations). The next run goes on.`,
    );
  }
  return { explained, warnings };
}
