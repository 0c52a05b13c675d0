import { parse } from "yaml";
import { z } from "zod";
import type { Unit } from "../languages/language.js";
import type { Message, Model } from "../models/model.js";
import { readTemplate } from "../package-files.js";
import type { RankedShot } from "../shots/select.js";
import { code } from "../text.js";
import { listingsOf } from "./listing.js";
import { INTENTS, type Question } from "./question.js";

const TEXT = z
  .object({
    change: z.object({ system: z.string(), examples: z.array(z.object({ question: z.string(), answer: z.string() })) }),
    standing: z.object({ system: z.string(), intents: z.record(z.enum(INTENTS), z.string()) }),
  })
  .parse(parse(readTemplate("prompts/prompts.yml")));

export const ANSWER_TOKENS = 120;
/** Kept free for what a retry adds. */
const RETRY_TOKENS = 60;
/** What a chat template puts round each message. */
const MESSAGE_TOKENS = 8;
const SHOT_LINES = 8;
const MOST_FACTS = 8;

export interface Prompt {
  messages: Message[];
  /** Those that fitted. */
  shots: RankedShot[];
  trimmed: boolean;
}

/** The code has first call on the context, and shots fill what is left. Undefined if not even a part of it fits. */
export function promptFor(
  question: Question,
  model: Pick<Model, "contextTokens" | "countTokens">,
  budget = model.contextTokens,
): Prompt | undefined {
  const fits = (messages: Message[]): boolean =>
    messages.reduce(
      (sum, { content }) => sum + model.countTokens(content) + MESSAGE_TOKENS,
      ANSWER_TOKENS + RETRY_TOKENS,
    ) <= budget;
  for (const { text, trimmed } of listingsOf(question)) {
    // No tokenizer makes tokens this long on average, and counting a huge text is slow.
    if (text.length > budget * 12 || !fits(messagesFor(question, text, []))) continue;
    let { shots } = question;
    while (!fits(messagesFor(question, text, shots))) shots = shots.slice(1);
    return { messages: messagesFor(question, text, shots), shots, trimmed };
  }
  return undefined;
}

function messagesFor({ unit, change, intent }: Question, listing: string, shots: RankedShot[]): Message[] {
  const documented = shots.map((shot) => `${fenced(excerpt(shot), unit.file.language.name)}\nPurpose: ${shot.summary}`);
  const voice = shots.length > 0 ? ["Other code in this project, as its authors describe it:", ...documented] : [];
  if (!change) {
    const subject = `${heading(unit)}\n${fenced(listing, unit.file.language.name)}\n${TEXT.standing.intents[intent]}`;
    return [
      { role: "system", content: TEXT.standing.system },
      { role: "user", content: [...voice, subject].join("\n\n") },
    ];
  }
  const facts = change.facts.filter((fact) => !fact.minor && fact.kind !== "caller").slice(0, MOST_FACTS);
  const subject = [heading(unit), fenced(listing, "diff"), "Facts:", ...facts.map((fact) => `- ${fact.text}`)].join(
    "\n",
  );
  return [
    { role: "system", content: TEXT.change.system },
    ...TEXT.change.examples.flatMap(({ question, answer }): Message[] => [
      { role: "user", content: question },
      { role: "assistant", content: answer },
    ]),
    { role: "user", content: [...voice, subject].join("\n\n") },
  ];
}

function heading(unit: Unit): string {
  return `${unit.file.language.title} ${unit.form === "statements" ? "script block" : `${unit.form} ${code(unit.name)}`}:`;
}

function excerpt(shot: RankedShot): string {
  return [...shot.code.slice(0, SHOT_LINES), ...(shot.code.length > SHOT_LINES ? ["…"] : [])].join("\n");
}

function fenced(text: string, language: string): string {
  const fence = "`".repeat((text.match(/`{3,}/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), 3));
  return `${fence}${language}\n${text}\n${fence}`;
}

export function withReminder(messages: Message[], problem: string): Message[] {
  const reminder = `\n\nAn earlier answer was refused because it ${problem}. Keep to what the code above shows.`;
  return messages.map((message) =>
    message === messages.at(-1) ? { ...message, content: message.content + reminder } : message,
  );
}
