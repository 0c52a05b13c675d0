import type { Unit } from "../languages/language.js";
import { codeOf } from "../languages/units.js";
import { code, shorten, spansOf } from "../text.js";
import type { Question } from "./question.js";

const WORD = /[\p{L}_][\p{L}\d_]*/gu;
const NUMBER = /(?<![\p{L}\d_.])(?:\d{1,3}(?:,\d{3})+(?!\d)|\d[\d_]*(?:\.\d+)?(?:e[-+]?\d+)?|\.\d+)/giu;
/** Outside backticks, only these look like code: snake_case, camelCase, dotted names and calls. */
const LOOKS_LIKE_CODE =
  /[\p{L}\d]*_[\p{L}\d_]+|\b\p{L}+\p{Ll}\p{Lu}[\p{L}\d]*|\b\p{L}{2,}(?:[.$]\p{L}{2,}[\p{L}\d_]*)+|[\p{L}\d_]+(?=\((?!e?s\)))/gu;
/** Words for values and types that code can have without spelling them. */
const EVERYDAY = new Set([
  "none",
  "null",
  "na",
  "nas",
  "nan",
  "true",
  "false",
  "dataframe",
  "dataframes",
  "numpy",
  "scipy",
]);

function numbersIn(text: string): number[] {
  return (text.match(NUMBER) ?? []).map((number) => Number(number.replace(/[,_]/g, "")));
}

/** Says what the text names that neither version of the code holds. */
export function ungrounded(text: string, { unit, change }: Question): string | undefined {
  // Facts name the defaults that the code leaves unsaid.
  const defaults = (change?.facts ?? [])
    .flatMap((fact) => (fact.type === "transition" ? [fact.before, fact.after] : []))
    .flatMap(({ code: text, isDefault }) => (isDefault ? text : []));
  const source = [...[unit, ...(change ? [change.before] : [])].map(vocabularyOf), ...defaults].join("\n");
  const words = new Set(source.toLowerCase().match(WORD));
  const named = spansOf(text).flatMap((span) => (span.isCode ? [span.text] : (span.text.match(LOOKS_LIKE_CODE) ?? [])));
  const name = named
    .flatMap((span) => span.match(WORD) ?? [])
    .find((word) => !words.has(word.toLowerCase()) && !EVERYDAY.has(word.toLowerCase()));
  if (name) return `named ${code(shorten(name, 40))}, which is not in the code`;

  const numbers = [
    ...numbersIn(source),
    ...numbersIn(source.replaceAll(",", " ")),
    ...(source.match(/\d+/g) ?? []).map(Number),
  ];
  // 0.05 may be told as 5%.
  const known = (value: number): boolean =>
    numbers.includes(value) ||
    (new RegExp(`${value} ?(%|per ?cent)`).test(text) && numbers.some((other) => Math.abs(other * 100 - value) < 1e-9));
  const number = numbersIn(text).find((value) => !known(value));
  if (number !== undefined) return `gave the number ${number}, which is not in the code`;
  const prose = spansOf(text).map((span) => (span.isCode ? "" : span.text));
  if (/:\/\/|\bwww\.|\]\(/.test(prose.join(" "))) return "held a link";
  return /\b(LGTM|looks good|safe to merge|I approve|approved?[.!])/i.test(text) ? "gave a verdict" : undefined;
}

/** The code, with its name and with the libraries behind its aliases. */
function vocabularyOf(unit: Unit): string {
  const text = codeOf(unit).join("\n");
  const used = new Set(text.match(WORD));
  const libraries = [...unit.file.imports.values()].filter(({ local }) => used.has(local));
  return [unit.name, text, ...libraries.map(({ module, member }) => `${module} ${member ?? ""}`)].join("\n");
}
