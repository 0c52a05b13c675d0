import { parse } from "yaml";
import { z } from "zod";
import type { Unit } from "../languages/language.js";
import type { Message, Model } from "../models/model.js";
import { readTemplate } from "../package-files.js";
import type { RankedShot } from "../shots/select.js";
import { code, shorten } from "../text.js";
import { withoutArrow } from "../wording/facts.js";
import { listingsOf } from "./listing.js";
import { INTENTS, type Question } from "./question.js";

const taught = z.object({
  system: z.string(),
  examples: z.array(z.object({ question: z.string(), answer: z.string() })),
});

const TEXT = z
  .object({
    change: taught,
    asked: taught,
    checked: taught.extend({ change: z.string(), choose: z.string() }),
    standing: z.object({
      system: z.string(),
      example: z.string(),
      intents: z.record(z.enum(INTENTS), z.object({ ask: z.string(), answer: z.string() })),
    }),
  })
  .parse(parse(readTemplate("prompts/prompts.yml")));

/** A small model may repeat a worked example's answer. Those that name code fail the check on names. */
export function isTaughtAnswer(text: string): boolean {
  return !text.includes("`") && TEXT.change.examples.some(({ answer }) => answer === text);
}

export const ANSWER_TOKENS = 120;
export const CHECKED_TOKENS = 60;
/** Kept free for what a retry or a choice adds. */
const RETRY_TOKENS = 60;
/** What a chat template puts round each message. */
const MESSAGE_TOKENS = 8;
/** Of the context. Reading the prompt is most of the time that an answer takes on a CPU. */
const SHOT_SHARE = 0.2;
const SHOT_LINES = 6;
const MOST_FACTS = 8;
const ASKED_LENGTH = 500;

export interface Prompt {
  messages: Message[];
  /** Those that fitted. */
  shots: RankedShot[];
  trimmed: boolean;
}

/** The code has first call on the context, and shots fill what is left. Undefined if not even a part of it fits. */
export function promptFor(question: Question, model: Pick<Model, "countTokens">, budget: number): Prompt | undefined {
  const sizeOf = (messages: Message[]): number =>
    messages.reduce(
      (sum, { content }) => sum + model.countTokens(content) + MESSAGE_TOKENS,
      ANSWER_TOKENS + RETRY_TOKENS,
    );
  for (const { text, trimmed } of listingsOf(question)) {
    // No tokenizer makes tokens this long on average, and counting a huge text is slow.
    const bare = text.length > budget * 12 ? Number.POSITIVE_INFINITY : sizeOf(messagesFor(question, text, []));
    if (bare > budget) continue;
    const most = Math.min(budget, bare + budget * SHOT_SHARE);
    let { shots } = question;
    while (sizeOf(messagesFor(question, text, shots)) > most) shots = shots.slice(1);
    return { messages: messagesFor(question, text, shots), shots, trimmed };
  }
  return undefined;
}

function messagesFor(question: Question, listing: string, shots: RankedShot[]): Message[] {
  const { unit, change, intent, asked, grounds } = question;
  const { name: language } = unit.file.language;
  const { ask, answer } = TEXT.standing.intents[intent];
  const documented = shots.map((shot) => `${fenced(excerpt(shot), language)}\nPurpose: ${shot.summary}`);
  const voice =
    shots.length > 0
      ? ["Other code in this project, as its authors describe it:", ...documented, "Now the code to explain."]
      : [];
  const facts = change?.facts.filter((fact) => !fact.minor && fact.kind !== "caller").slice(0, MOST_FACTS);
  const edit = facts ? ["What the edit changed:", ...facts.map((fact) => `- ${withoutArrow(fact)}`)] : [];
  const offered = grounds?.filter(({ isOffered }) => isOffered) ?? [];
  const notes = offered.length > 0 ? ["Notes:", ...offered.map(({ text }, at) => `[${at + 1}] ${text}`)] : [];
  const ofEdit = grounds ? [TEXT.checked.change] : [];
  const task = asked ? [`Question: ${JSON.stringify(shorten(asked, ASKED_LENGTH))}`] : change ? ofEdit : [ask];
  const subject = [heading(unit), fenced(listing, change ? "diff" : language), ...edit, ...notes, ...task].join("\n");
  const standing = { ...TEXT.standing, examples: [{ question: `${TEXT.standing.example}\n${ask}`, answer }] };
  const { system, examples } = grounds ? TEXT.checked : asked ? TEXT.asked : change ? TEXT.change : standing;
  return [
    { role: "system", content: system },
    ...examples.flatMap(({ question, answer }): Message[] => [
      { role: "user", content: question },
      { role: "assistant", content: answer },
    ]),
    { role: "user", content: [...voice, subject].join("\n\n") },
  ];
}

function heading(unit: Unit): string {
  return `${unit.file.language.title} ${unit.form === "statements" ? "script block" : `${unit.form} ${code(unit.name)}`}:`;
}

export function excerpt(shot: Pick<RankedShot, "code">): string {
  return [...shot.code.slice(0, SHOT_LINES), ...(shot.code.length > SHOT_LINES ? ["…"] : [])].join("\n");
}

export function fenced(text: string, language: string): string {
  const fence = "`".repeat((text.match(/`{3,}/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), 3));
  return `${fence}${language}\n${text}\n${fence}`;
}

export function choosing(messages: Message[], answer: string): Message[] {
  return [...messages, { role: "assistant", content: answer }, { role: "user", content: TEXT.checked.choose }];
}

export function withReminder(messages: Message[], problem: string): Message[] {
  const reminder = `\n\nAn earlier answer was refused because it ${problem}. Keep to what the code above shows.`;
  return messages.map((message) =>
    message === messages.at(-1) ? { ...message, content: message.content + reminder } : message,
  );
}
