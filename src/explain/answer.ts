import type { Answer } from "../models/model.js";
import { sentencesOf } from "../text.js";
import { isTaughtAnswer } from "./prompt.js";
import type { Question } from "./question.js";

const MOST_SENTENCES = 3;
const MOST_CHARACTERS = 600;
/** From the reminder in a second prompt, which a small model may copy. */
const ECHO = /earlier answer was refused|against the facts/;
/** Shots have one, which a small model may copy. */
const LABEL = /^[\s*-]*Purpose:\**/i;
/** A closing clause on what an edit is good for. A diff does not show that, so it is the model's guess. */
const MERIT =
  /,? (?:(?:which|and) )?(?:ensur(?:ing|es)|improv(?:ing|es)|enhanc(?:ing|es)|simplif(?:ying|ies)|mak(?:ing|es) (?:it|the \w+) (?:more|easier)|is (?:more|less|faster)|for (?:better|clarity|consistency)|to (?:improve|ensure))\b.*$/;
const PRAISE = / (?:correctly|properly)(?=[ ,.])/g;

/** The sentences to show, or why the answer has none. */
export function readAnswer(answer: Answer, { change }: Question): { text: string } | { problem: string } {
  if (answer.cutOff) return { problem: "was cut off" };
  if (/```|^\s*[{[<]/.test(answer.text)) return { problem: "was not plain sentences" };
  if (ECHO.test(answer.text) || isTaughtAnswer(answer.text.trim())) return { problem: "repeated its instructions" };
  const sentences = sentencesOf(answer.text.replace(LABEL, "").replace(/\s+/g, " ")).map((sentence) =>
    /[.!?]["')]?$/.test(sentence) ? sentence : `${sentence}.`,
  );
  const told = change ? sentences.map(withoutOpinion) : sentences;
  const single = told.find((sentence) => /\b(now|no longer|instead)\b/.test(sentence)) ?? told[0];
  const text = (change?.oneLine ? single : told.slice(0, MOST_SENTENCES).join(" ")) ?? "";
  if (!/\p{L}/u.test(text)) return { problem: "was empty" };
  return text.length > MOST_CHARACTERS ? { problem: "was too long" } : { text };
}

function withoutOpinion(sentence: string): string {
  const at = sentence.search(MERIT);
  const lead = sentence.slice(0, at);
  // "It now ensures that…" has no statement before the word.
  const isClause = at > 0 && lead.split(" ").length > 5 && lead.split("`").length % 2 === 1;
  return (isClause ? `${lead}.` : sentence).replace(PRAISE, "");
}
