import type { Candidate } from "../examples/candidates/candidate.js";
import { CALLS_ASKED, promptOf, relatedCode, section } from "../examples/candidates/prompt.js";
import { firstStatementOf } from "../examples/places.js";
import type { Unit } from "../languages/language.js";
import { classOf, codeOf } from "../languages/units.js";
import type { Message } from "../models/model.js";
import { DEFAULT_CONTEXT, defused, estimateTokens } from "../models/remote/tokens.js";
import { answerOf } from "./calls.js";

/** One line of the training data. */
export interface TrainingRecord {
  version: 1;
  kind: "code" | "pair" | "calls";
  text: string;
  /** For `calls`, the whole conversation, of which only the last message is learnt. */
  messages?: Message[];
}

export interface Lessons {
  /** Callees first. */
  functions: Unit[];
  callers: ReadonlyMap<Unit, Unit[]>;
  /** None for a function that is held out. */
  calls: ReadonlyMap<Unit, Candidate[]>;
}

/** A class's definition is repeated at least this often. */
const FUNCTIONS_EACH = 10;

/** What a review would ask about the function, had its first statement changed. */
export function questionOn(unit: Unit, callers: Unit[], known: Candidate[]): Message[] {
  const mustRun = [firstStatementOf(unit)?.start ?? []].flat();
  return promptOf({ unit, callers, known, mustRun }, { contextTokens: DEFAULT_CONTEXT, countTokens: estimateTokens });
}

function shown(unit: Unit): string {
  return section("The function", codeOf(unit), unit.file.language);
}

function codeRecord(units: Unit[]): TrainingRecord {
  const sections = units.flatMap((unit, index) => {
    const [owner, previous] = [classOf(unit), units[index - 1]];
    return [...(owner && owner !== (previous && classOf(previous)) ? [relatedCode(owner)] : []), shown(unit)];
  });
  return { version: 1, kind: "code", text: sections.join("\n\n") };
}

/** How the function is used: by its tests, or else by one caller. */
function usesOf(unit: Unit, lessons: Lessons): TrainingRecord[] {
  const [callers, calls] = [lessons.callers.get(unit) ?? [], lessons.calls.get(unit) ?? []];
  const [first, second] = [calls.slice(0, CALLS_ASKED), calls.slice(CALLS_ASKED)];
  // An answer of one call would teach the model to stop early.
  const asked = [
    { known: [], answer: first },
    { known: first, answer: second },
  ].filter(({ answer }) => answer.length > 1);
  if (asked.length === 0) {
    const text = (caller: Unit): string => `${shown(unit)}\n\n${relatedCode(caller)}`;
    return callers.slice(0, 1).map((caller) => ({ version: 1, kind: "pair", text: text(caller) }));
  }
  return asked.map(({ known, answer }) => {
    const reply: Message = { role: "assistant", content: answerOf(answer, unit.file.language) };
    const messages = [...questionOn(unit, callers, known), reply].map(defused);
    return { version: 1, kind: "calls", text: `${messages.at(-2)?.content}\n\n${reply.content}`, messages };
  });
}

export function recordsOf(lessons: Lessons): TrainingRecord[] {
  const records: TrainingRecord[] = [];
  for (let start = 0; start < lessons.functions.length; start += FUNCTIONS_EACH) {
    const units = lessons.functions.slice(start, start + FUNCTIONS_EACH);
    records.push(codeRecord(units), ...units.flatMap((unit) => usesOf(unit, lessons)));
  }
  return records;
}
