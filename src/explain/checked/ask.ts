import type { Model } from "../../models/model.js";
import { distinct } from "../../sets.js";
import { CUT_OFF, type Outcome, UNBACKED } from "../outcome.js";
import { CHECKED_TOKENS, choosing, type Prompt } from "../prompt.js";
import type { Question } from "../question.js";
import { type Claim, judge } from "./claims.js";
import type { Ground } from "./ground.js";

export interface Checked extends Outcome {
  /** Those of its own answer, backed or not. They are for counting, and must not be shown. */
  claims: Claim[];
}

interface Choice {
  claims: Claim[];
  cutOff: boolean;
}

const MOST_CLAIMS = 3;
const NONE = "none";

/** Asks which of the offered grounds tells most. */
async function chosenBy(model: Model, { messages }: Prompt, answer: string, offered: Ground[]): Promise<Choice> {
  const choices = [...offered.map((_, at) => `[${at + 1}]`), NONE];
  const { text, cutOff } = await model.answer(choosing(messages, answer), 8, choices);
  const ground = offered[choices.indexOf(text)];
  return { claims: ground ? [{ text: ground.text, verdict: "backed", ground }] : [], cutOff };
}

/** The model writes, and only its claims that a ground backs are kept. If it used no offered ground, it picks one. */
export async function askChecked(
  question: Question,
  grounds: Ground[],
  prompt: Prompt,
  model: Model,
): Promise<Checked> {
  const answer = await model.answer(prompt.messages, CHECKED_TOKENS);
  if (answer.cutOff && !answer.text.trim()) return { explanation: null, withheld: CUT_OFF, claims: [] };
  const claims = judge(answer.text, grounds, question);
  const offered = grounds.filter(({ isOffered }) => isOffered);
  const mayChoose = offered.length > 0 && !claims.some(({ ground }) => ground?.isOffered);
  const choice = mayChoose ? await chosenBy(model, prompt, answer.text, offered) : undefined;
  const all = [...claims, ...(choice?.claims ?? [])];
  const kept = distinct(
    grounds.flatMap((ground) => all.filter((claim) => claim.ground === ground)),
    ({ ground }) => ground,
  );
  const [news, known] = [true, false].map((isNews) =>
    kept.filter(({ ground }) => ground?.isNews === isNews).slice(0, MOST_CLAIMS),
  ) as [Claim[], Claim[]];
  if (kept.length === 0)
    return { explanation: null, withheld: answer.cutOff || choice?.cutOff ? CUT_OFF : UNBACKED, claims };
  const textOf = (some: Claim[]): string => kept.flatMap((claim) => (some.includes(claim) ? claim.text : [])).join(" ");
  return {
    explanation: { text: textOf([...news, ...known]), model: model.name, checked: true, adds: textOf(news) },
    withheld: null,
    claims,
  };
}
