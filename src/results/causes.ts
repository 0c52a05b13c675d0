import { posix } from "node:path";
import { otherFile } from "../changes/unread.js";
import { holdsCode } from "../languages/document.js";
import { without } from "../sets.js";
import type { Finding } from "./compare/runs.js";
import type { Note } from "./result.js";
import { type Edit, onlyRenames, withDependents } from "./revert.js";
import type { Observation, Run } from "./run/records.js";
import { wordsIn } from "./vocabulary.js";

// Finds the edit behind each changed result, by taking edits back and running again.

/** A result that changed, or a step that only head fails. */
export type Effect = Finding | { failedStep: number };

export interface Blame {
  edits: Edit[];
  note?: Note;
}

export interface Trials {
  edits: Edit[];
  base: Run;
  head: Run;
  /** The most runs. */
  budget: number;
  runWithout(edits: Edit[]): Promise<Run>;
  compare(before: Run, after: Run): Promise<Finding[]>;
}

/** What taking some edits back does to an effect. It is `unknown` if the run failed before it got there. */
type Outcome = "undone" | "unmoved" | "moved" | "unknown";

async function outcomesOf(run: Run, { base, head, compare }: Trials): Promise<(effect: Effect) => Outcome> {
  const fromBase = new Map((await compare(base, run)).map((finding) => [finding.before, finding]));
  const toHead = new Map((await compare(run, head)).map((finding) => [finding.after, finding]));
  const failsAt = (one: Run, step: number): string | undefined =>
    one.failures.find((failure) => failure.step === step)?.message;
  return (effect) => {
    if ("failedStep" in effect) {
      const message = failsAt(run, effect.failedStep);
      return message === undefined ? "undone" : message === failsAt(head, effect.failedStep) ? "unmoved" : "unknown";
    }
    const [old, current] = [effect.before && fromBase.get(effect.before), effect.after && toHead.get(effect.after)];
    if (effect.before ? old?.status === "same" : current && !current.before) return "undone";
    if (effect.after ? current?.status === "same" : old && !old.after) return "unmoved";
    return old || current ? "moved" : "unknown";
  };
}

/** How likely the flow makes it that this edit reaches these results. Under 1, hardly. */
function suspicionOf({ change, path }: Edit, results: Observation[], runs: Run[]): number {
  const isNamed = runs.some(({ vocabulary }) =>
    wordsIn(posix.basename(path)).every((word) => vocabulary.strings.includes(word)),
  );
  if (holdsCode(path) ? !runs.some(({ code }) => code.includes(path)) : !isNamed && otherFile(path).kind !== "data")
    return -1;
  if (!change) return isNamed ? 4.5 : 1.5;
  const { downstream, chore, after, facts } = change;
  const holds = (one: Observation): boolean =>
    one.path === path &&
    after !== undefined &&
    one.line !== null &&
    after.startLine <= one.line &&
    one.line <= after.endLine;
  const isReached = results.some((one) => holds(one) || downstream.some(({ name }) => name === one.name));
  return (
    (isReached ? 3 : downstream.length > 0 ? 1.5 : 1) +
    (facts.some(({ kind }) => kind === "analysis") ? 1 : 0) -
    (chore ? 3 : 0)
  );
}

/** Of edits that only work together, those that are more than the housekeeping around them. */
function telling(edits: Edit[]): Edit[] {
  const own = edits.filter((edit) => !edit.change?.chore && !onlyRenames(edit));
  return own.length > 0 ? own : edits;
}

/** `steady` are the effects whose old value a run gave again, which shows that it is no chance. */
export async function causesOf(
  effects: Effect[],
  trials: Trials,
): Promise<{ blames: Map<Effect, Blame>; steady: Set<Effect> }> {
  const { edits } = trials;
  const blames = new Map<Effect, Blame>();
  const steady = new Set<Effect>();
  const open = new Map(effects.map((effect) => [effect, { cleared: new Set<Edit>(), moving: [] as Edit[] }]));
  const results = effects.flatMap((effect) => ("failedStep" in effect ? [] : (effect.after ?? effect.before ?? [])));
  const scores = new Map(
    edits.map((edit) => [
      edit,
      suspicionOf(edit, results, [trials.base, trials.head]) + 0.3 - withDependents(edit, edits).length / 100,
    ]),
  );
  const ranked = edits.toSorted((a, b) => (scores.get(b) ?? 0) - (scores.get(a) ?? 0));
  // The likeliest go one by one. The rest go together, and are halved only if that matters.
  const likely = ranked.filter((edit) => (scores.get(edit) ?? 0) >= 1).length;
  const alone = likely < trials.budget ? likely : Math.ceil(trials.budget / 3);
  const queue = [...ranked.slice(0, alone).map((edit) => [edit]), ranked.slice(alone)].filter(
    (group) => group.length > 0,
  );
  const settle = (effect: Effect, found: Edit[]): void => {
    blames.set(effect, { edits: telling(found) });
    open.delete(effect);
  };

  const tried = new Set<string>();
  if (edits.length === 1) for (const effect of effects) settle(effect, edits);
  for (let group = queue[0]; group && open.size > 0 && tried.size < trials.budget; group = queue[0]) {
    queue.shift();
    const taken = [...new Set(group.flatMap((edit) => withDependents(edit, edits)))];
    const key = String(taken.map((edit) => edits.indexOf(edit)).sort());
    if (tried.has(key)) continue;
    const rest = without(edits, taken);
    // With nothing left of the change, the run would be base's.
    const outcomeOf =
      rest.length === 0 ? (): Outcome => "undone" : await outcomesOf(await trials.runWithout(taken), trials);
    if (rest.length > 0) tried.add(key);
    let matters = false;
    for (const [effect, { cleared, moving }] of open) {
      const outcome = outcomeOf(effect);
      if (outcome === "undone" && rest.length > 0) steady.add(effect);
      if (outcome === "unmoved") for (const edit of taken) cleared.add(edit);
      else matters = true;
      if (outcome === "undone" && group.length === 1) settle(effect, without(taken, cleared));
      else if (outcome === "moved" && group.length === 1) moving.push(...group);
      // The one edit that was left gives head's value by itself.
      else if (outcome === "unmoved" && rest.length === 1) settle(effect, rest);
    }
    const half = Math.ceil(group.length / 2);
    if (matters && group.length > 1) queue.unshift(group.slice(0, half), group.slice(half));
  }
  for (const [effect, { moving }] of open)
    blames.set(effect, {
      edits: moving,
      note: { type: queue.length > 0 && moving.length < 2 ? "cause not found" : "no single cause" },
    });
  return { blames, steady };
}
