import { diffArrays } from "diff";
import { languages } from "../../languages/index.js";
import { shorten } from "../../text.js";
import { type Difference, FEWEST_ROWS, type Note, type ResultValue, resultValue, SAME } from "../result.js";
import { isLabel, wordsIn } from "../vocabulary.js";
import { isClose } from "./numbers.js";
import { coarsened, type Rules } from "./rules.js";

/** Printed or written text. */
export interface Lines {
  text: string;
  /** The words of the strings in the statement that printed it. Undefined where that is not known. */
  labels?: string[];
  /** It may come from under ten rows, or from a single one. */
  isFew: boolean;
}

const NUMBER =
  /(?<![\p{L}\d_.])-?(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:\.\d+(?:e[+-]?\d+)?|(?:e[+-]?\d+)?(?![\p{L}\d]))|(?<![\p{L}\d_.])-?\.\d+/giu;
/** A number, a word, a comparison or the stars of significance. */
const TOKEN = new RegExp(`${NUMBER.source}|[\\p{L}\\d]+|(?<= )[<>]=?(?= )|(?<=[\\d) ])\\*{1,3}(?= |$)`, "gimu");
/** As in `d$age`, where a printout quotes the code. */
const TABLE_BEFORE_COLUMN = /(?<![\w.])[a-z][\w.]*\$(?=[a-z])/gi;
const MOST = { lines: 10, length: 160, edits: 2000, repeats: 9 };

const numberOf = (text: string): number => Number(text.replaceAll(",", ""));
export const numbersIn = (text: string): string[] => text.match(NUMBER) ?? [];
export const skeletonOf = (line: string): string => line.replace(NUMBER, "#").replace(/\s+/g, " ");

export const wordingOf = ({ labels = [] }: Pick<Lines, "labels">): string => labels.toSorted().join();

export function linesIn(text: string): string[] {
  const bare = languages.reduce(
    (rest, { analysis }) => rest.replace(analysis.echo, ""),
    `${text.replace(/\r\n?/g, "\n")}\n`,
  );
  return bare.split("\n").flatMap((line) => line.trim().replace(/^"([^"]*)"$/, "$1") || []);
}

/** What a text says beside the code's own words: its numbers, and the words that came from the data. */
export function contentOf(text: string, rules: Rules, ownWords: string[] = []): (string | number)[] {
  const own = new Set(ownWords);
  return (linesIn(text).join("\n").replace(TABLE_BEFORE_COLUMN, "").toLowerCase().match(TOKEN) ?? []).flatMap(
    (token) => {
      if (/^[-.\d]/.test(token) && !Number.isNaN(numberOf(token))) return numberOf(token);
      if (/^[<>*]/.test(token)) return own.size > 0 ? [] : token;
      return own.has(token) || rules.reworded.has(token) ? [] : token;
    },
  );
}

/** The largest difference between two contents, or undefined if it is more than noise. */
export function noiseBetween(a: (string | number)[], b: (string | number)[], rules: Rules): number | undefined {
  if (a.length !== b.length) return undefined;
  let most = 0;
  for (const [at, old] of a.entries()) {
    const current = b[at];
    if (old === current) continue;
    if (typeof old !== "number" || typeof current !== "number" || !isClose(old, current, rules.tolerance, 1))
      return undefined;
    most = Math.max(most, Math.abs(old - current));
  }
  return most;
}

/** Which lines hold only the code's words, and numbers that can pass for statistics. */
function postable({ text, labels, isFew }: Lines, rules: Rules): (line: string) => boolean {
  if (rules.show === "values") return () => true;
  const lines = linesIn(text);
  const repeats = new Map<string, number>();
  for (const skeleton of lines.map(skeletonOf)) repeats.set(skeleton, (repeats.get(skeleton) ?? 0) + 1);
  return (line) => {
    const [skeleton, numbers] = [skeletonOf(line), line.match(NUMBER) ?? []];
    const words = wordsIn(skeleton);
    if (!isLabel(skeleton, rules.vocabulary) || line.length > MOST.length) return false;
    if (numbers.length === 0) return words.some((word) => labels?.includes(word));
    // Numbers side by side are a row of a table, and so is a line that is printed again and again.
    const isRow = /# *[ &|] *#|#[,;]#/.test(skeleton) || (repeats.get(skeleton) ?? 0) > MOST.repeats;
    const isNamed = words.length > 0 && (!labels || lines.length === 1 || words.some((word) => labels.includes(word)));
    const isAlone = lines.length === 1 && numbers.length === 1;
    return !isFew && !isRow && (isNamed || isAlone) && !numbers.some(rules.isRecord);
  };
}

/** The lines that differ, each with its other version if it has one. */
function changedLines(olds: string[], news: string[]): [string | undefined, string | undefined][] {
  const parts = diffArrays(olds, news, { maxEditLength: MOST.edits }) ?? [];
  const [gone, come] = (["removed", "added"] as const).map((side) =>
    parts.flatMap((part) => (part[side] ? part.value : [])),
  ) as [string[], string[]];
  const pairs = come.map((line): [string | undefined, string] => {
    const at = gone.findIndex((old) => skeletonOf(old) === skeletonOf(line));
    return [at < 0 ? undefined : gone.splice(at, 1)[0], line];
  });
  for (const pair of pairs) pair[0] ??= gone.shift();
  return [...pairs, ...gone.map((old): [string, undefined] => [old, undefined])];
}

function valuesOf(old: string | undefined, current: string | undefined): ResultValue[] {
  const line = current ?? old ?? "";
  const [olds, news] = [old, current].map((one) => one?.match(NUMBER)?.map(numberOf) ?? []) as [number[], number[]];
  const labels = line.split(NUMBER).map((part) => part.replace(/^[^\p{L}]+|[^\p{L}\d)]+$/gu, ""));
  return Array.from({ length: Math.max(olds.length, news.length) }, (_, at) =>
    resultValue("", labels[at] || labels[at + 1] || "value", olds[at], news[at]),
  ).filter(({ before, after }) => before !== after);
}

/** A whole number that moved by no more than the rows did may be their count, and is kept. Any other is a sum. */
function coarseLines(pair: (string | undefined)[]): (string | undefined)[] {
  const [olds = [], news = []] = pair.map((line) => numbersIn(line ?? "").map(numberOf));
  return pair.map((line) => {
    let at = -1;
    return line?.replace(NUMBER, (text) => {
      at++;
      const isSum = Math.abs((olds[at] ?? Number.NaN) - (news[at] ?? Number.NaN)) >= FEWEST_ROWS;
      return text.includes(".") || isSum ? `${coarsened(numberOf(text))}` : text;
    });
  });
}

/** `isRewritten`: the code that prints it changed, so its own words may differ. */
export function compareLines(
  before: Lines | undefined,
  after: Lines | undefined,
  rules: Rules,
  isRewritten = false,
): Difference {
  if (before && after) {
    // Code that has kept its words and prints others has chosen between them.
    const isReworded = isRewritten && wordingOf(before) !== wordingOf(after);
    const own = isReworded ? [before, after].flatMap(({ labels = [] }) => labels) : [];
    const most =
      before.text === after.text
        ? 0
        : noiseBetween(contentOf(before.text, rules, own), contentOf(after.text, rules, own), rules);
    if (most !== undefined)
      return most > 0 ? { ...SAME, notes: [{ type: "noise", most: Number(most.toPrecision(2)) }] } : SAME;
  }
  const [mayShowOld, mayShowNew] = [before, after].map((side) => side && postable(side, rules));
  const all = changedLines(linesIn(before?.text ?? ""), linesIn(after?.text ?? ""));
  const shown = all
    .filter(([old, current]) => (!old || mayShowOld?.(old)) && (!current || mayShowNew?.(current)))
    .slice(0, MOST.lines);
  const rounded = rules.isCoarse && rules.show !== "values" ? shown.map(coarseLines) : shown;
  const isCoarse = String(rounded) !== String(shown);
  const told = rounded.map((pair) => pair.map((line) => line && shorten(line, MOST.length)));
  const notes = told.map(([old, current]): Note => ({ type: "line", before: old ?? null, after: current ?? null }));
  if (isCoarse) notes.push({ type: "coarse" });
  if (shown.length === 0) notes.push({ type: "withheld" });
  const status = !before ? "added" : after ? "changed" : "removed";
  return { status, values: told.flatMap(([old, current]) => valuesOf(old, current)), notes };
}
