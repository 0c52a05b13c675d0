import type { Cache } from "../cache/store.js";
import { type Interval, pairedGain } from "../eval/interval.js";
import { inBatches } from "../examples/batches.js";
import { candidatesIn } from "../examples/candidates/generate.js";
import { ANSWER_TOKENS, CALLS_ASKED } from "../examples/candidates/prompt.js";
import { withRunners } from "../examples/runner.js";
import { withAnswerCache } from "../models/answer-cache.js";
import { type Model, PromptTooLong } from "../models/model.js";
import type { Progress } from "../progress.js";
import { runsAndReaches } from "./calls.js";
import { type Code, subjectsFor } from "./code.js";
import type { Sandbox } from "./data.js";
import type { HeldOut } from "./data-files.js";

/** For one function: how many calls a model wrote, and how many of those ran and reached it. */
export interface Tally {
  written: number;
  working: number;
}

export interface Scores {
  functions: number;
  /** The calls that each model was asked for. */
  asked: number;
  base: Tally;
  tuned: Tally;
  /** In the share of the asked calls that work. */
  gain: Interval;
  wins: boolean;
}

/** One tally for each held-out function, in order. */
export async function tallied(
  opened: Model,
  heldOut: HeldOut[],
  { code, sandbox, cache, progress }: { code: Code; sandbox: Sandbox; cache: Cache; progress?: Progress },
): Promise<Tally[]> {
  const model = withAnswerCache(opened, cache);
  const answers = new Map<string, string>();
  for (const { id, messages } of heldOut) {
    const { text } = await model.answer(messages, ANSWER_TOKENS).catch((error: unknown) => {
      if (error instanceof PromptTooLong) return { text: "" };
      throw error;
    });
    answers.set(id, text);
    progress?.({ task: `Scoring ${model.name}`, done: answers.size, total: heldOut.length });
  }

  const { head } = code;
  const subjects = subjectsFor(
    code.functions.filter(({ id }) => answers.has(id)),
    head,
  );
  const tallies = new Map<string, Tally>();
  const warnings: string[] = [];
  await inBatches(subjects, { ...sandbox, sides: { base: undefined, head }, warnings }, (batch) =>
    withRunners(batch, "marks", async ({ after }) => {
      for (const subject of batch.subjects) {
        const calls = (await candidatesIn(answers.get(subject.id) ?? "", subject, [], head)).slice(0, CALLS_ASKED);
        let working = 0;
        for (const call of calls) if (await runsAndReaches(call, subject, after)) working++;
        tallies.set(subject.id, { written: calls.length, working });
      }
    }),
  );
  if (warnings.length > 0) throw new Error(`The models cannot be scored. ${warnings.join(" ")}`);
  return heldOut.map(({ id }) => tallies.get(id) ?? { written: 0, working: 0 });
}

/** A win is a gain in working calls that chance does not explain. A model cannot win by writing fewer, or only more. */
export function compared(before: Tally[], after: Tally[]): Scores {
  const sumOf = (tallies: Tally[]): Tally => ({
    written: tallies.reduce((sum, { written }) => sum + written, 0),
    working: tallies.reduce((sum, { working }) => sum + working, 0),
  });
  const sharesOf = (tallies: Tally[]): number[] => tallies.map(({ working }) => working / CALLS_ASKED);
  const [base, tuned] = [sumOf(before), sumOf(after)];
  const gain = pairedGain(sharesOf(after), sharesOf(before));
  const wins = gain.low > 0 && tuned.working * base.written >= base.working * tuned.written;
  return { functions: after.length, asked: after.length * CALLS_ASKED, base, tuned, gain, wins };
}
