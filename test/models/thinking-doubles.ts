import { completion, serveOpenAi } from "./openai-double.js";
import { reply, serveOllama } from "./support.js";

export const SAID = "It halves its input.";

/** A word is a token, and the thought uses them up first. */
function generated(thoughtTokens, answer, limit) {
  const words = answer.split(" ");
  return {
    thought: "Hmm. ".repeat(Math.min(thoughtTokens, limit)),
    isClosed: thoughtTokens < limit,
    answer: words.slice(0, Math.max(0, limit - thoughtTokens)).join(" "),
    cutOff: thoughtTokens + words.length > limit,
  };
}

const inContent = ({ thought, isClosed, answer }, opening = "") =>
  `${opening}${thought}${isClosed ? `\n</think>\n\n${answer}` : ""}`;

/**
 * An Ollama whose model thinks in one of these ways:
 * - `switch`, as Qwen3.5: `think: false` is obeyed. Before 0.31.2, `format` is then ignored.
 * - `levels`, as gpt-oss: true and false are ignored, and only the level "low" is short.
 * - `always`: it thinks whatever it is told.
 * - `spills`, as some Qwen3 tags: under `think: false` the thought lands in the content, with no opening tag.
 * - `unknown`: an imported model that Ollama knows no thinking of, so that its tags stay in the content.
 */
export function serveThinkingOllama(way, { version = "0.24.0", thoughtTokens = 200, shown = {} }: any = {}) {
  const capabilities = way === "unknown" ? ["completion"] : ["completion", "thinking"];
  const model_info = { "general.architecture": way === "levels" ? "gptoss" : "qwen3" };
  function chat(response, _count, { think, format, messages, options }) {
    if (think && way === "unknown") return reply(response, { error: '"m" does not support thinking' }, 400);
    if (typeof think === "string" && way !== "levels" && !shown.thinking) {
      return reply(response, { error: `think value "${think}" is not supported for this model` }, 400);
    }
    const isRaw = !think && (way === "spills" || way === "unknown");
    const isSilent = (way === "switch" && !think) || (isRaw && format);
    const own = /forever/.test(messages.at(-1).content) ? 5000 : thoughtTokens;
    const length = isSilent ? 0 : way === "levels" && think !== "low" ? 5000 : own;
    const isIgnored = way === "switch" && !think && version.localeCompare("0.31.2", "en", { numeric: true }) < 0;
    const made = generated(length, format && !isIgnored ? JSON.stringify(format.enum[0]) : SAID, options.num_predict);
    const message =
      isRaw && !isSilent
        ? { content: inContent(made, way === "unknown" ? "<think>\n" : "") }
        : { content: made.answer, thinking: made.thought || undefined };
    return reply(response, { message, done: true, done_reason: made.cutOff ? "length" : "stop" });
  }
  return serveOllama({ version, shown: { capabilities, model_info, ...shown }, chat });
}

/**
 * The same for OpenAI's protocol:
 * - `switch`: `enable_thinking: false` is obeyed.
 * - `levels`, as gpt-oss on vLLM: the effort "none" is refused, and only "low" is short.
 * - `spills`, as vLLM with no reasoning parser: the thought is in the content, with no opening tag.
 * - `lmstudio`: only the effort "none" stops it, and a constrained answer is filed as thinking.
 */
export function serveThinkingOpenAi(way, options = {}) {
  function chat(response, _count, { reasoning_effort: effort, chat_template_kwargs, response_format, max_tokens }) {
    if (way === "levels" && effort === "none") return reply(response, { error: { message: "No such effort" } }, 400);
    const choice = response_format && JSON.stringify(response_format.json_schema.schema.enum[0]);
    if (choice && way === "lmstudio") return reply(response, completion({ content: "", reasoning_content: choice }));
    const isSilent = {
      switch: chat_template_kwargs?.enable_thinking === false,
      spills: choice,
      lmstudio: effort === "none",
    }[way];
    const made = generated(
      isSilent ? 0 : way === "levels" && effort !== "low" ? 5000 : 200,
      choice ?? SAID,
      max_tokens,
    );
    const message =
      way === "spills" && !isSilent
        ? { content: inContent(made) }
        : { content: made.answer || null, reasoning: made.thought || null };
    return reply(response, completion(message, made.cutOff ? "length" : "stop"));
  }
  return serveOpenAi({ kind: way === "lmstudio" ? way : "vllm", chat, ...options });
}
