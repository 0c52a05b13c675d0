import { type Author, Unmendable } from "../languages/docs.js";
import type { Unit } from "../languages/language.js";
import { type Examination, type Found, faultsIn, keyOf } from "./faults.js";
import type { Project } from "./project.js";
import { type Draft, spliced } from "./splice.js";

export interface Workshop extends Examination {
  project: Project;
  isWanted(found: Found): boolean;
  authorFor(unit: Unit): Author;
  /** By `keyOf`: the faults that were tried, with why each was left, or null. None is tried again. */
  tried: Map<string, string | null>;
  /** What may still be parsed again. */
  room: { characters: number };
  onTry(found: Found): void;
}

function timesIn(all: Found[], found: Found): number {
  return all.filter((one) => keyOf(one) === keyOf(found)).length;
}

function confirm(found: Found, before: Found[], after: Found[]): void {
  const was = before.map(keyOf);
  if (timesIn(after, found) >= timesIn(before, found)) throw new Unmendable("one edit does not put it right");
  if (
    found.fault.kind === "missing" &&
    after.some((one) => one.unit.id === found.unit.id && !was.includes(keyOf(one)))
  ) {
    throw new Unmendable("the model's words did not agree with the code");
  }
}

/** Mends one fault at a time, each on a fresh parse, so that one which fails costs only itself. */
export async function mendFile(start: Draft, workshop: Workshop): Promise<Draft> {
  const { tried, project, room } = workshop;
  let draft = start;
  let open = await faultsIn(draft.file, workshop);
  for (let index = 0; index < open.length; index++) {
    const found = open[index] as Found;
    if (!workshop.isWanted(found) || tried.has(keyOf(found))) continue;
    workshop.onTry(found);
    try {
      if (room.characters < draft.text.length) throw new Unmendable("it is past a review's limit on mends");
      const splices = await found.fault.mend(workshop.authorFor(found.unit));
      room.characters -= draft.text.length;
      const next = await spliced(draft, splices);
      const left = await faultsIn(next.file, workshop);
      confirm(found, open, left);
      [draft, open, index] = [next, left, -1];
      project.replace(draft.file);
      // A name that is documented twice is at fault twice.
      if (timesIn(left, found) === 0) tried.set(keyOf(found), null);
    } catch (error) {
      if (!(error instanceof Unmendable)) throw error;
      tried.set(keyOf(found), error.message);
    }
  }
  return draft;
}
