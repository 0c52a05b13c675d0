export interface Message {
  role: "system" | "user" | "assistant";
  content: string;
}

export interface Answer {
  text: string;
  /** The model ran out of tokens before it finished. */
  cutOff: boolean;
}

/** A language model that is held open. Decoding is greedy, so that equal prompts give equal answers. */
export interface Model {
  /** As readers see it, and as `--model` takes it, but without a local folder's parents. */
  name: string;
  /** Changes whenever the weights do, as far as their server tells. */
  digest: string;
  /** The prompt and the answer must fit in this many tokens together. */
  contextTokens: number;
  /** Exact where the tokenizer is at hand, and otherwise on the high side. */
  countTokens(text: string): number;
  /**
   * May be called many times at once: the engine bounds its own parallel work. With `choices`, none of which may
   * begin another, the answer is one of them, or else empty and cut off.
   */
  answer(messages: Message[], maxTokens: number, choices?: string[]): Promise<Answer>;
  close(): Promise<void>;
}

/** The engine cannot answer. The message is one line with the cause and the remedy, fit to post: no path, no secret. */
export class ModelUnavailable extends Error {}

/** This one prompt does not fit the context. Others may. */
export class PromptTooLong extends Error {}
