import type { Answer } from "../models/model.js";
import { sentencesOf } from "../text.js";
import type { Question } from "./question.js";

const MOST_SENTENCES = 3;
const MOST_CHARACTERS = 600;
/** From the reminder in a second prompt, which a small model may copy. */
const ECHO = /earlier answer was refused|against the facts/;

/** The sentences to show, or why the answer has none. */
export function readAnswer(answer: Answer, { change }: Question): { text: string } | { problem: string } {
  if (answer.cutOff) return { problem: "was cut off" };
  if (/```|^\s*[{[<]/.test(answer.text)) return { problem: "was not plain sentences" };
  if (ECHO.test(answer.text)) return { problem: "repeated its instructions" };
  const [purpose = [], altered = []] = answer.text
    .replace(/^[\s*-]*Purpose:\**/i, "")
    .split(/(?:^|\s)[*-]*\s*Change:\**/)
    .map((part) =>
      sentencesOf(part.replace(/\s+/g, " ")).map((sentence) =>
        /[.!?]["')]?$/.test(sentence) ? sentence : `${sentence}.`,
      ),
    );
  const sentences = altered.length > 0 ? [...purpose.slice(0, 1), ...altered] : purpose;
  const single = altered[0] ?? purpose.find((sentence) => /\b(now|no longer|instead)\b/.test(sentence)) ?? purpose[0];
  const text = (change?.oneLine ? single : sentences.slice(0, MOST_SENTENCES).join(" ")) ?? "";
  if (!/\p{L}/u.test(text)) return { problem: "was empty" };
  return text.length > MOST_CHARACTERS ? { problem: "was too long" } : { text };
}
