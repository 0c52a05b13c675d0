import type { Cache } from "../cache/store.js";
import type { Verdict } from "../explain/checked/claims.js";
import { explain } from "../explain/index.js";
import type { Question } from "../explain/question.js";
import { withAnswerCache } from "../models/answer-cache.js";
import type { Model } from "../models/model.js";
import type { Progress } from "../progress.js";
import type { Claims } from "./report.js";

/** Only the model's own words are counted, since a reference to a note cannot be false. */
export async function claimsOf(
  model: Model,
  questions: Question[],
  { cache, progress }: { cache: Cache; progress?: Progress },
): Promise<Claims> {
  const cached = withAnswerCache(model, cache);
  const verdicts: Record<Verdict, number> = { backed: 0, unbacked: 0, contradicted: 0 };
  let explained = 0;
  for (const [at, question] of questions.entries()) {
    const { explanation, claims = [] } = await explain(question, cached);
    for (const { verdict, isReference } of claims) if (!isReference) verdicts[verdict]++;
    if (explanation) explained++;
    progress?.({ task: `Checking the claims of ${model.name}`, done: at + 1, total: questions.length });
  }
  return { model: model.name, asked: questions.length, explained, ...verdicts };
}
