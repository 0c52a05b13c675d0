import pLimit from "p-limit";
import { type Answer, type Message, type Model, ModelUnavailable, PromptTooLong } from "../model.js";
import { choiceIn, type Reply, readingOf } from "./reply.js";
import { defused, estimateTokens } from "./tokens.js";

/** What a model that must think may spend on it, beside the tokens of its answer. */
export const THINKING_TOKENS = 2048;
/** So many answers in a row that are lost to thinking show that the model is at fault, and not one prompt. */
const MOST_LOST = 3;
/** No token is longer, so an answer past this has ignored its limit. */
const MOST_CHARACTERS_PER_TOKEN = 32;
/** Around a choice: its quotes, and the spaces that a grammar allows. */
const CHOICE_MARGIN = 4;

const PROBE: Message[] = [{ role: "user", content: "Answer in one word. What is the capital of France?" }];
const PROBE_TOKENS = 512;
const LOST: Answer = { text: "", cutOff: true };

export interface ChatRequest {
  messages: Message[];
  maxTokens: number;
  choices?: string[];
  /** False asks for no thinking, and true for as little as the model offers. */
  thinks: boolean;
}

/** One model on a server, whatever its protocol. */
export interface Served extends Pick<Model, "name" | "digest" | "contextTokens" | "close"> {
  /** The server, as messages name it. */
  label: string;
  /** The tokens that the server holds for one request. What it has beyond `contextTokens` is for thinking. */
  window: number;
  /** False where the server says that the model does not think. */
  mayThink: boolean;
  /** For a server that does not hold an answer to its choices. */
  choicesRemedy: string;
  chat(request: ChatRequest): Promise<Reply>;
}

/** Keeps the promises of `Model` for a server: the budget, the choices, and an answer that is free of thinking. */
export function remoteModel(served: Served, parallel: number): Model {
  const { name, digest, contextTokens, close } = served;
  const converse = conversationWith(served);
  const limit = pLimit(parallel);
  let lastFailure: ModelUnavailable | undefined;

  async function answer(messages: Message[], maxTokens: number, choices?: string[]): Promise<Answer> {
    // Some servers cut a long prompt whatever they are told, so the budget is kept here as well.
    assertFits(messages, maxTokens, contextTokens);
    const failureWhenQueued = lastFailure;
    return limit(async () => {
      // Otherwise a hung server costs one whole time-out for each request that was waiting.
      if (lastFailure !== failureWhenQueued) throw lastFailure;
      try {
        return await converse(messages.map(defused), maxTokens, choices);
      } catch (error) {
        if (error instanceof ModelUnavailable) lastFailure = error;
        throw error;
      }
    });
  }

  return { name, digest, contextTokens, countTokens: estimateTokens, answer, close };
}

function assertFits(messages: Message[], maxTokens: number, room: number): void {
  const tokens = messages.reduce((sum, message) => sum + estimateTokens(message.content), 0);
  if (tokens + maxTokens > room) {
    throw new PromptTooLong(`About ${tokens} tokens and an answer of ${maxTokens} do not fit in ${room}.`);
  }
}

/** Asks for no thinking, and makes room for it once the model has shown that it cannot do without. */
function conversationWith(served: Served): Model["answer"] {
  const { name, label, window } = served;
  const allowance = Math.min(THINKING_TOKENS, Math.floor(window / 2));
  const mustThink = { toWrite: false, toChoose: false };
  let probing: Promise<void> | undefined;
  let lost = 0;

  /** A template may open the thought itself. Cut off before its closing tag, that would pass for an answer. */
  async function probe(): Promise<void> {
    const reply = await served.chat({ messages: PROBE, maxTokens: Math.min(PROBE_TOKENS, allowance), thinks: false });
    mustThink.toWrite ||= reply.cutOff || readingOf(reply, true).hasThought;
    // A model that cannot finish even this gets one more chance, so that a short review ends with the remedy too.
    if (reply.cutOff) lost = MOST_LOST - 1;
  }

  /** Undefined if the tokens ran out before the thinking did. */
  async function afterThinking(messages: Message[], maxTokens: number, choices?: string[]): Promise<Reply | undefined> {
    assertFits(messages, maxTokens + allowance, window);
    const reply = await served.chat({ messages, maxTokens: maxTokens + allowance, choices, thinks: true });
    const { text, hasThought } = readingOf(reply, true);
    const isWhole = !reply.cutOff || (hasThought && text.trim() !== "") || (choices && choiceIn(reply, choices));
    lost = isWhole ? 0 : lost + 1;
    if (lost < MOST_LOST) return isWhole ? reply : undefined;
    const remedy = "Choose a model that can answer without thinking, such as an instruct one.";
    throw new ModelUnavailable(
      `${name} thinks for more than ${allowance} tokens before it answers. ${mustThink.toWrite ? remedy : served.choicesRemedy}`,
    );
  }

  async function write(messages: Message[], maxTokens: number): Promise<Answer> {
    let thinks = mustThink.toWrite;
    let reply = thinks ? undefined : await served.chat({ messages, maxTokens, thinks: false });
    if (!reply || readingOf(reply, false).hasThought) {
      thinks = true;
      mustThink.toWrite = true;
      reply = await afterThinking(messages, maxTokens);
    }
    if (!reply) return LOST;
    const { text } = readingOf(reply, thinks);
    return text.length > maxTokens * MOST_CHARACTERS_PER_TOKEN ? LOST : { text, cutOff: reply.cutOff };
  }

  async function choose(messages: Message[], wanted: number, choices: string[]): Promise<Answer> {
    // Held to words that it would not have picked, a model may spell them out a byte at a time.
    const maxTokens = Math.max(wanted, ...choices.map((choice) => Buffer.byteLength(choice) + CHOICE_MARGIN));
    if (!mustThink.toChoose) {
      const reply = await served.chat({ messages, maxTokens, choices, thinks: false });
      const text = choiceIn(reply, choices);
      if (text !== undefined) return { text, cutOff: false };
      const { text: begun, hasThought } = readingOf(reply, true);
      const isOnCourse = choices.some((choice) => JSON.stringify(choice).startsWith(begun.trim()));
      if (reply.cutOff && isOnCourse && !hasThought) return LOST;
      // Some servers apply the constraint only once a thought has ended, and so never if there is none.
      mustThink.toChoose ||= served.mayThink || hasThought;
      mustThink.toWrite ||= hasThought;
    }
    if (mustThink.toChoose) {
      const reply = await afterThinking(messages, maxTokens, choices);
      if (!reply) return LOST;
      const text = choiceIn(reply, choices);
      if (text !== undefined) return { text, cutOff: false };
    }
    throw new ModelUnavailable(`${label} did not hold ${name} to the answers offered. ${served.choicesRemedy}`);
  }

  return async (messages, maxTokens, choices) => {
    if (choices) return choose(messages, maxTokens, choices);
    if (served.mayThink && !mustThink.toWrite) {
      probing ??= probe().catch((error: unknown) => {
        probing = undefined;
        throw error;
      });
      await probing;
    }
    return write(messages, maxTokens);
  };
}
