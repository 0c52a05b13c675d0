import { Template } from "@huggingface/jinja";
import { Tokenizer } from "@huggingface/tokenizers";
import { z } from "zod";
import { causeOf } from "../cause.js";
import type { Message } from "../model.js";
import { parseJson, UnusableModel } from "./source.js";

/** A noncharacter, which Unicode reserves for a program's own use. No token spans one. */
const BREAK = "\uffff";
/** Some templates write today's date, and the same question would then get another answer tomorrow. */
const TODAY = /strftime_now\([^)]*\)/g;
const SOME_DAY = '"01 July 2025"';

const tokenText = z
  .union([z.string(), z.object({ content: z.string() }).transform((token) => token.content)])
  .nullish();
const tokenizerConfigSchema = z.looseObject({
  chat_template: z.union([z.string(), z.array(z.object({ name: z.string(), template: z.string() }))]).nullish(),
  bos_token: tokenText,
  eos_token: tokenText,
});
const tokenizerSchema = z.looseObject({
  added_tokens: z.array(z.looseObject({ id: z.int(), content: z.string(), special: z.boolean().optional() })),
});
const stopsSchema = z.object({ eos_token_id: z.union([z.int(), z.array(z.int())]).nullish() });

/** Turns conversations into tokens and back. */
export interface Chat {
  stops: Set<number>;
  count(text: string): number;
  tokensOf(text: string): number[];
  /** A last message from the assistant is left open, for the model to continue. */
  encode(messages: Message[]): number[];
  /** The text that `tokens` add after `prompt`. */
  decode(prompt: number[], tokens: number[]): string;
}

export function createChat(files: Record<string, string | undefined>): Chat {
  const read = <T>(file: string, schema: z.ZodType<T>): T => parseJson(file, files[file], schema);
  const config = read("tokenizer_config.json", tokenizerConfigSchema);
  const definition = read("tokenizer.json", tokenizerSchema);
  const tokenizer = blaming("tokenizer", () => new Tokenizer(definition, config));
  const source =
    files["chat_template.jinja"] ??
    (Array.isArray(config.chat_template)
      ? config.chat_template.find(({ name }) => name === "default")?.template
      : config.chat_template);
  if (!source) throw new UnusableModel("it has no chat template, as an instruct model would");
  const template = blaming("chat template", () => new Template(source.replace(TODAY, SOME_DAY)));

  const stops = ["config.json", "generation_config.json"]
    .flatMap((file) => (files[file] === undefined ? [] : (read(file, stopsSchema).eos_token_id ?? [])))
    .concat(tokenizer.token_to_id(config.eos_token ?? "") ?? []);
  // Qwen does not mark all of its control tokens as special.
  const controls = definition.added_tokens
    .filter(({ special, content }) => special || /^<.+>$/.test(content))
    .map(({ content }) => content.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&"));
  const controlStart = new RegExp(`(?=${controls.join("|") || BREAK}).`, "gsu");

  /** Code may well hold `<|im_end|>`. Encoded in two parts, it stays text. */
  const asText = (content: string): string => content.replace(controlStart, `$&${BREAK}`);
  const tokensOf = (text: string): number[] =>
    text.split(BREAK).flatMap((part) => tokenizer.encode(part, { add_special_tokens: false }).ids);
  const textOf = (tokens: number[]): string =>
    tokenizer.decode(tokens, { skip_special_tokens: true, clean_up_tokenization_spaces: false });

  return {
    stops: new Set(stops),
    count: (text) => tokensOf(asText(text)).length,
    tokensOf,
    encode(conversation) {
      const messages = conversation.map(({ role, content }) => ({ role, content: asText(content) }));
      const begun = messages.at(-1)?.role === "assistant" ? messages.pop()?.content : "";
      const { bos_token, eos_token } = config;
      const variables = { messages, add_generation_prompt: true, bos_token, eos_token, enable_thinking: false };
      return tokensOf(blaming("chat template", () => template.render(variables)) + begun);
    },
    decode(prompt, tokens) {
      // Some tokenizers drop the space before a first word, so the answer is not decoded alone.
      const lead = prompt.slice(-1);
      return textOf([...lead, ...tokens]).slice(textOf(lead).length);
    },
  };
}

function blaming<T>(part: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw new UnusableModel(`its ${part} fails (${causeOf(error)})`);
  }
}
