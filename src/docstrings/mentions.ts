import { type Doc, type Fault, question, type Splice } from "../languages/docs.js";
import type { Unit } from "../languages/language.js";
import { without } from "../sets.js";
import { code } from "../text.js";
import { OTHER_CODE } from "./attribution.js";
import { NO_CLAIM, sentencesAbout } from "./prose.js";
import { isInBody, isPassedOn } from "./removal.js";
import { parameterNames, renamesBetween } from "./renames.js";

const THINGS =
  "column|col|variable|field|element|component|entry|entries|key|attribute|slot|function|method|package|module|class|built-?in|named|called";
/** As in "columns `a`, `b` and". */
const THING_BEFORE = new RegExp(
  String.raw`\b(?:${THINGS})s?:?(?:\s|,|\b(?:and|or)\b|(?:\x60+|\\code\{)[\w.]+(?:\x60+|\}))*(?:\x60+|\\code\{|\*)$`,
  "i",
);
const THING_AFTER = new RegExp(String.raw`^\W*(?:${THINGS})s?\b`);
/** As in "a data frame with `k` and `error`". */
const HOLDER = /\b(?:list|data[ .]?frame|tibble|table|dict\w*|tuple|object)\W*\s(?:with|containing|holding)\b/i;
/** It says that the parameter is gone. */
const TELLS_OF_CHANGE = /\b(?:no longer|renamed|replaced (?:by|with)|(?:is now|has been) (?:called|removed))\b/i;

/** The name can also be a column's, a symbol's, or that of another function or its argument. */
function mayBeAnothers(lead: string, rest: string): boolean {
  const sentence = lead + rest;
  const isSymbol = /:\w+:\x60$/.test(lead) || /^\*(?:[- ](?:value|statistic|test|score)|\s*[=<>])/.test(rest);
  const isLabel = /(?:^\s*[-*] +|\\item ?\{?)(?:`+|\\code\{|\*+)$/.test(lead) && /^[`}*]+\s*(?:[:({-]|$)/.test(rest);
  const isArgument = /^ ?=/.test(rest) || /\b(argument|parameter)\b|['’]s\b/.test(sentence);
  return (
    THING_BEFORE.test(lead) ||
    THING_AFTER.test(rest) ||
    isSymbol ||
    isLabel ||
    (HOLDER.test(lead) && /^\W+(?:$|and\b|or\b)|^\S*,/.test(rest)) ||
    /^[`}*]+-\p{L}/u.test(rest) ||
    /^\s*@seealso\b/.test(lead) ||
    (isArgument && OTHER_CODE.test(sentence))
  );
}

/** A parameter that a change took away, and that the prose still names as code. */
export function mentionFaults(unit: Unit, before: Unit, doc: Doc): Fault[] {
  const gone = without(parameterNames(before), parameterNames(unit));
  if (gone.length === 0) return [];
  const renames = renamesBetween(before, unit);
  const sentences = sentencesAbout(unit, []).filter(({ text }) => !NO_CLAIM.test(text) && !TELLS_OF_CHANGE.test(text));
  return gone.flatMap((old): Fault[] => {
    if (!/^[\w.]*\w$/.test(old) || isInBody(old, unit) || doc.takes(old) === "yes") return [];
    if (!renames.has(old) && isPassedOn(old, before, unit)) return [];
    const escaped = old.replaceAll(".", "\\.");
    const pattern = new RegExp(String.raw`(?<=\x60|\\code\{|(?<!\w)\*)${escaped}(?=[\x60}*]| ?=)`, "g");
    const own = doc.entries.filter(({ names }) => names.some(({ name }) => name === old));
    const name = renames.get(old) ?? "";
    const isOwn = (offset: number): boolean => own.some(({ start, end }) => start <= offset && offset < end);
    // "Where *n* is the length", or a result of the same name.
    const definition = new RegExp(String.raw`\bwhere\s+\W*${escaped}\W*\s(?:is|are)\b|^\s*${escaped} ?: `, "m");
    const hasOwnMeaning = sentences.some(
      ({ start, text }) => definition.test(text) && !isOwn(start + text.trimEnd().length - 1),
    );
    const found = sentences
      .flatMap(({ start, text }) =>
        [...text.matchAll(pattern)].map(({ index }) => {
          const [lead, rest] = [text.slice(0, index), text.slice(index + old.length)];
          const isSure = /^[\w.]+$/.test(name) && !hasOwnMeaning && !mayBeAnothers(lead, rest);
          return { start: start + index, end: start + index + old.length, text: name, isSure };
        }),
      )
      .filter(({ start }) => !isOwn(start));
    const sure: Splice[] = found.filter(({ isSure }) => isSure);
    const doubtful = found.find(({ isSure }) => !isSure);
    const claim = `Still speaks of ${code(old)}, which`;
    return [
      ...(sure[0]
        ? [{ kind: "stale", text: `${claim} is now ${code(name)}`, at: sure[0].start, mend: async () => sure } as const]
        : []),
      ...(doubtful ? [question(`${claim} it no longer takes. Is the sentence still true?`, doubtful.start)] : []),
    ];
  });
}
