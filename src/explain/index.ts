import type { Cache } from "../cache/store.js";
import { withAnswerCache } from "../models/answer-cache.js";
import { type Model, ModelUnavailable, PromptTooLong } from "../models/model.js";
import type { Progress } from "../progress.js";
import type { RankedShot } from "../shots/select.js";
import { readAnswer } from "./answer.js";
import { askChecked } from "./checked/ask.js";
import type { Claim } from "./checked/claims.js";
import { contradiction } from "./contradiction.js";
import { ungrounded } from "./grounding.js";
import type { Outcome } from "./outcome.js";
import { ANSWER_TOKENS, promptFor, withReminder } from "./prompt.js";
import type { Question } from "./question.js";

export interface Explained extends Outcome {
  /** Those that the model was shown. */
  shots: RankedShot[];
  /** With grounds: all that it claimed. They are for counting, and must not be shown. */
  claims?: Claim[];
}

/** Answers what it can. If the model fails, the questions that are left get no entry, and `warning` says why. */
export async function explainAll(
  questions: Question[],
  options: { openModel: () => Promise<Model>; cache: Cache; progress?: Progress },
): Promise<{ answers: Map<Question, Explained>; warning?: string }> {
  const answers = new Map<Question, Explained>();
  let model: Model | undefined;
  let done = 0;
  const advance = (by: number): void => {
    done += by;
    options.progress?.({ task: `Explaining with ${model?.name}`, done, total: questions.length });
  };
  try {
    const opened = withAnswerCache(await options.openModel(), options.cache);
    model = opened;
    advance(0);
    const results = await Promise.allSettled(
      questions.map((question) =>
        explain(question, opened)
          .then(({ claims: _, ...answer }) => answers.set(question, answer))
          .finally(() => advance(1)),
      ),
    );
    for (const result of results) if (result.status === "rejected") throw result.reason;
    return { answers };
  } catch (error) {
    if (!(error instanceof ModelUnavailable)) throw error;
    return {
      answers,
      warning: `${answers.size > 0 ? "Some explanations are missing" : "No explanations"}: ${error.message}`,
    };
  } finally {
    await model?.close();
  }
}

/** With grounds, only what they back is kept. Without, an answer that fails a check is asked for once more, then withheld. */
export async function explain(question: Question, model: Model, budget = model.contextTokens): Promise<Explained> {
  const prompt = promptFor(question, model, budget);
  if (!prompt) return { explanation: null, withheld: "the code does not fit the model's context", shots: [] };
  const { messages, shots, trimmed } = prompt;
  let problem: string | undefined;
  try {
    if (question.grounds) return { ...(await askChecked(question, question.grounds, prompt, model)), shots };
    for (let attempt = 0; attempt < 2; attempt++) {
      const answer = readAnswer(
        await model.answer(problem ? withReminder(messages, problem) : messages, ANSWER_TOKENS),
        question,
      );
      problem =
        "problem" in answer
          ? answer.problem
          : (ungrounded(answer.text, question) ?? contradiction(answer.text, question));
      if ("text" in answer && !problem) {
        return {
          explanation: { text: answer.text, model: model.name, ...(trimmed && { trimmed }) },
          withheld: null,
          shots,
        };
      }
    }
  } catch (error) {
    if (!(error instanceof PromptTooLong)) throw error;
    // The engine's own count of tokens was higher than ours.
    return explain(question, model, Math.floor(budget / 2));
  }
  return { explanation: null, withheld: `the model's answer ${problem}`, shots };
}
