import type { Message } from "../model.js";

export const DEFAULT_CONTEXT = 8192;

/** For want of the server's tokenizer. Digits and punctuation count one each, since code and data are dense with them. */
export function estimateTokens(text: string): number {
  const pieces = text.match(/ ?[A-Z]?[a-z]{1,5}| ?[A-Z]{1,2}| {2,8}| ?[!-/:-@[-`{-~]|\p{ASCII}/gu)?.length ?? 0;
  return pieces + Buffer.byteLength(text.replace(/\p{ASCII}/gu, ""));
}

/** A count that errs low: one token for each word that stands between spaces. */
export function fewestTokens(text: string): number {
  return text.split(/\s+/).filter((word) => /[A-Za-z\d]/.test(word)).length;
}

/** Servers read `<|im_end|>` in a message as the end of the turn. A zero-width space keeps it text. */
export function defused(message: Message): Message {
  const control = /<(?=[|｜][^\s|｜]+[|｜]>|(start|end)_of_turn>|\|(turn|channel)>|(turn|channel)\|>|\/?think>)/g;
  return { ...message, content: message.content.replace(control, "<\u200b") };
}
