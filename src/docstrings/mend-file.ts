import { type Author, type Splice, Unmendable } from "../languages/docs.js";
import type { Unit } from "../languages/language.js";
import { groupBy } from "../sets.js";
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

const PAST_LIMIT = "it is past a review's limit on fixes";

interface Mend {
  found: Found;
  splices: Splice[];
}

/** A draft with its faults, and the mends that led to it. */
interface Checked {
  draft: Draft;
  faults: Found[];
  mends: Mend[];
}

/** The first fault of each unit. One whose help page an earlier mend may change waits, since that may mend it too. */
function independent(faults: Found[]): Found[] {
  const [written, read] = [new Set<string>(), new Set<string>()];
  return faults.filter(({ unit }) => {
    const { own = unit.id, inherited = [] } = unit.file.language.docs.pagesOf?.(unit) ?? {};
    const isFree = !written.has(own) && !read.has(own) && !inherited.some((page) => written.has(page));
    written.add(own);
    for (const page of inherited) read.add(page);
    return isFree;
  });
}

/** Gives the reason that a mend did not do its job, or undefined. */
function judgeOf(before: Found[], after: Found[]): (found: Found) => string | undefined {
  const [was, is] = [groupBy(before, keyOf), groupBy(after, keyOf)];
  const spoilt = new Set(after.filter((one) => !was.has(keyOf(one))).map(({ unit }) => unit.id));
  return (found) => {
    const key = keyOf(found);
    if ((is.get(key)?.length ?? 0) >= (was.get(key)?.length ?? 0)) return "one edit does not put it right";
    const isSpoilt = found.fault.kind === "missing" && spoilt.has(found.unit.id);
    return isSpoilt ? "the model's words did not agree with the code" : undefined;
  };
}

/** Applies the mends together, and checks once. One that fails costs only itself, and is noted in `tried`. */
async function applied(mends: Mend[], from: Checked, workshop: Workshop): Promise<Checked> {
  const { tried, room } = workshop;
  const [first] = mends;
  const unchanged = { ...from, mends: [] };
  if (!first) return unchanged;
  let draft: Draft;
  try {
    if (room.characters < from.draft.text.length) throw new Unmendable(PAST_LIMIT);
    room.characters -= from.draft.text.length;
    draft = await spliced(
      from.draft,
      mends.flatMap(({ splices }) => splices),
    );
  } catch (error) {
    if (!(error instanceof Unmendable)) throw error;
    if (mends.length === 1) {
      tried.set(keyOf(first.found), error.message);
      return unchanged;
    }
    const one = await applied(mends.slice(0, mends.length >> 1), from, workshop);
    const other = await applied(mends.slice(mends.length >> 1), from, workshop);
    if (one.mends.length === 0) return other;
    const sound = [...one.mends, ...other.mends];
    // Where each half is sound and the two overlap, the second waits for the next round.
    return other.mends.length === 0 || sound.length === mends.length ? one : applied(sound, from, workshop);
  }
  const faults = await faultsIn(draft.file, workshop);
  const judge = judgeOf(from.faults, faults);
  const sound = mends.filter(({ found }) => {
    const reason = judge(found);
    if (reason) tried.set(keyOf(found), reason);
    return !reason;
  });
  return sound.length === mends.length ? { draft, faults, mends } : applied(sound, from, workshop);
}

async function mendOf(found: Found, { text }: Draft, workshop: Workshop): Promise<Mend[]> {
  workshop.onTry(found);
  try {
    if (workshop.room.characters < text.length) throw new Unmendable(PAST_LIMIT);
    return [{ found, splices: await found.fault.mend(workshop.authorFor(found.unit)) }];
  } catch (error) {
    if (!(error instanceof Unmendable)) throw error;
    workshop.tried.set(keyOf(found), error.message);
    return [];
  }
}

/** Mends in rounds, each with one fault of every unit, so that the file is parsed as often as one unit has faults. */
export async function mendFile(start: Draft, workshop: Workshop): Promise<Draft> {
  const { tried, project } = workshop;
  let state: Checked = { draft: start, faults: await faultsIn(start.file, workshop), mends: [] };
  for (;;) {
    const round = independent(state.faults.filter((found) => workshop.isWanted(found) && !tried.has(keyOf(found))));
    if (round.length === 0) return state.draft;
    const mends: Mend[] = [];
    for (const found of round) mends.push(...(await mendOf(found, state.draft, workshop)));
    state = await applied(mends, state, workshop);
    if (state.mends.length > 0) project.replace(state.draft.file);
    // A name that is documented twice is at fault twice.
    const left = new Set(state.faults.map(keyOf));
    for (const { found } of state.mends) if (!left.has(keyOf(found))) tried.set(keyOf(found), null);
  }
}
