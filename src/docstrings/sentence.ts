import { MASK } from "../credentials/names.js";
import { ungrounded } from "../explain/grounding.js";
import type { Ask } from "../languages/docs.js";
import type { Unit } from "../languages/language.js";
import type { Answer } from "../models/model.js";
import { sentencesOf, spansOf } from "../text.js";

const MOST_CHARACTERS = 240;
/**
 * What may be written is listed, since each tool has its own ways to run text: `>>>` for doctest, a directive for
 * Sphinx, and a tag, a macro or a span that starts with `r` for roxygen2. Quotes and backslashes could end a docstring.
 */
const PROSE = /^[\p{L}\d ,.;'"()/+=_$-]*$/u;
const SPAN = /^(?! )[\p{L}\d ,.:'"()[\]/+*=<>!_$-]{1,50}(?<! )$/u;
const RUNS = /`\s*rd?\s|"""|'''|>>>|(^| )\.\.( |$)/i;
/** Openings that say nothing, and what a small model echoes of its prompt. */
const PREAMBLE =
  /^(?:(?:summary|description|answer|returns?|yields?|raises)\s*:\s*|(?:this|the) (?:`[^`]*` )?(?:function|method)(?: `[^`]*`)? (?:is |(?=\w+s\b)))/i;
const ECHO = /earlier answer|one sentence|^(describe|summari[sz]e|what|when does)\b|\?$/i;

function withoutLead(text: string, ask: Ask): string {
  const lead =
    /^(?:the )?(?:(?:parameter|argument) )?`?([\w.*]+)`?(?: parameter| argument)?(?: \([^)]*\))?(?::| -| is| represents) (?=.* )/i;
  const [found, name] = lead.exec(text) ?? [];
  const rest = found && "name" in ask && name === ask.name ? text.slice(found.length) : text;
  const verb = /^(?:it |(?:this|the) (?:function|method) )?(?:returns|yields) /i;
  if (ask.about === "raises") return rest.replace(/^(?:it |the function )?raises (?:an? )?`?\w+`? (?=if |when )/i, "");
  return (ask.about === "returns" || ask.about === "yields" ? rest.replace(verb, "") : rest).replace(PREAMBLE, "");
}

/** The first sentence, in the characters that documentation may hold. Undefined if it needs others. */
export function plainSentence(text: string, unit: Unit): string | undefined {
  const tidy = text
    .replace(/[‘’]/g, "'")
    .replace(/[“”]/g, '"')
    .replace(/``|\\code\{([^{}]*)\}/g, (_, inner) => (inner ? `\`${inner}\`` : "`"))
    .replace(/`[^`]*`|(?<=\d) ?%/g, (found) => (found.startsWith("`") ? found : " percent"))
    .replace(/\s+/g, " ");
  const first = sentencesOf(tidy)[0] ?? "";
  const sentence = first.replace(/^\p{Ll}(?=\p{Ll}*[ ,.-])/u, (letter) => letter.toUpperCase()).replace(/[.,;]?$/, ".");
  const spans = spansOf(sentence);
  const isPlain = spans.every((span) => (span.isCode ? SPAN : PROSE).test(span.text));
  // The file may declare an encoding that has no other letters.
  const isEncodable = (sentence.match(/[^ -~]/gu) ?? []).every((letter) => unit.file.source.text.includes(letter));
  const fits = /^[\p{L}`].*[\p{L}`]/u.test(sentence) && sentence.length <= MOST_CHARACTERS;
  return isPlain && isEncodable && fits && !RUNS.test(sentence) && !sentence.includes("``") && !sentence.includes(MASK)
    ? sentence
    : undefined;
}

/** The sentence to write, or why the answer has none. */
export function readSentence(answer: Answer, ask: Ask, unit: Unit): { text: string } | { problem: string } {
  const line = withoutLead(answer.text.trim().split(/\n\s*\n|\n(?=\W)/)[0] ?? "", ask);
  if (answer.cutOff && sentencesOf(line).length < 2 && answer.text.trim().endsWith(line))
    return { problem: "was too long" };
  // A default in words is one more thing to go stale, and small models get it wrong.
  const text = plainSentence(
    line.replace(/\s*\([^()]*\bdefault[^()]*\)|,\s*(?:with a |which |by )?default.*/gi, ""),
    unit,
  );
  if (!text) return { problem: "was not one plain sentence" };
  if (ECHO.test(text.slice(0, -1))) return { problem: "repeated its instructions" };
  if (ask.about === "parameter" && /\bdefaults?\b/i.test(text) && !/default/i.test(ask.name)) {
    return { problem: "stated a default" };
  }
  if (/^(returns|yields)$/.test(ask.about) && unit.file.language.docs.noResult?.test(text)) {
    return { problem: "said that there is no result" };
  }
  const problem = ungrounded(text, { unit, shots: [], intent: "what" });
  return problem ? { problem } : { text };
}
