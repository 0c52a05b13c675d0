import type { Cell } from "../../languages/examples.js";
import type { Unit } from "../../languages/language.js";
import { isLiteral, nodesOf, type Parameter, type Syntax } from "../../languages/syntax.js";
import { interleaved } from "../../sets.js";
import { boundariesOf, type Clues, type Constants, constantsIn, numberAt, rounded } from "./clues.js";
import { likelyValues } from "./guesses.js";
import { matchesOf } from "./patterns.js";

const ZONES = ["America/New_York", "Asia/Tokyo"];
const DATE_START = /^\d{4}-\d\d-\d\d/;
const DAY = 86_400_000;

function numbersFor(n: number, { near, far }: Clues): number[] {
  const digits = Math.floor(Math.log10(Math.abs(n) || 1)) + 1;
  const usual = [0, 1, -n, n + 1, n - 1, n + 0.5, n + 0.9, 10 ** digits - 1, 10 ** digits - 0.001, n * 1000, n / 1000];
  const edges = boundariesOf(near.numbers.slice(0, 8));
  const between = near.numbers.slice(0, 8).flatMap((edge) => [edge - 0.1, edge * 1.5, edge * 1.9, -edge]);
  return interleaved([edges, usual, between, boundariesOf(far.numbers.slice(0, 12))]).map(rounded);
}

/** The dates that the code names and their neighbours, and this one moved by as many days as the code counts. */
function datesFor(date: string, { numbers, strings }: Constants): string[] {
  const moved = (from: string, days: number): string[] =>
    new Date(Date.parse(from) + days * DAY).toJSON()?.match(DATE_START) ?? [];
  const named = strings.filter((text) => DATE_START.test(text));
  const spans = [...boundariesOf(numbers.slice(0, 4)), 1, 31, 366].filter(Number.isInteger);
  return interleaved([
    named.flatMap((other) => [0, -1, 1].flatMap((days) => moved(other.slice(0, 10), days))),
    spans.flatMap((days) => [...moved(date, days), ...moved(date, -days)]),
    [""],
  ]);
}

function stringsFor(text: string, { near, far }: Clues): string[] {
  if (/^(UTC|GMT|[A-Z]\w+\/[A-Z]\w+)$/.test(text)) return ZONES;
  if (text.length === 10 && DATE_START.test(text)) return datesFor(text, near);
  const matches = near.strings.slice(0, 4).flatMap(matchesOf);
  const recased = [...near.strings, ...far.strings]
    .slice(0, 4)
    .flatMap((part) => [part.toLowerCase(), part.toUpperCase()]);
  const usual = ["", `${text} ~`, text.toUpperCase(), ` ${text}`, `é${text}`, text + text];
  const joined = near.strings.slice(0, 4).flatMap((part) => [text + part, part + text]);
  return interleaved([matches, near.strings.slice(0, 8), usual, joined, recased, far.strings.slice(0, 8)]);
}

/** Other values for a literal, as code. */
export function othersFor(node: Syntax, clues: Clues, unit: Unit): string[] {
  const { literal } = unit.file.language.examples.values;
  const number = numberAt(node);
  const flag = [true, false].find((value) => literal(value) === node.value);
  let cells: Cell[] = node.type === "constant" && flag !== undefined ? [!flag] : [];
  if (number !== undefined) cells = numbersFor(number, clues).filter((other) => other !== number);
  if (node.type === "string") cells = stringsFor(node.value, clues).filter((other) => other !== node.value);
  const isInteger = (cell: Cell): boolean => node.value.endsWith("L") && Number.isInteger(cell);
  return [...new Set(cells)].map((cell) => literal(cell) + (isInteger(cell) ? "L" : ""));
}

/** Values for a parameter that the call leaves out. `passed` are those that other calls give it. */
export function valuesFor(parameter: Parameter, unit: Unit, clues: Clues, passed: string[]): string[] {
  const { name, default: fallback } = parameter;
  const { literal, itemsOf, samples } = unit.file.language.examples.values;
  const comparisons = nodesOf(unit.syntax).filter(
    ({ type, children }) =>
      type !== "block" &&
      children.some((child) => [child, ...child.children].some((node) => node.type === "name" && node.value === name)),
  );
  const compared = constantsIn(comparisons.filter(({ type }) => /operator|call/.test(type)));
  const choices = (fallback && itemsOf(fallback)?.filter(({ type }) => type === "string")) ?? [];
  const isOpen =
    !fallback || (fallback.type === "constant" ? othersFor(fallback, clues, unit).length === 0 : !isLiteral(fallback));
  const isFlag = [true, false].map(literal).includes(fallback?.value ?? "");
  const guesses = /^(tz|time_?zone)$/.test(name)
    ? ZONES.map(literal)
    : [
        ...[2, 0, "a", true].map(literal),
        ...(samples.array?.slice(0, 1) ?? []),
        ...(samples.function?.slice(0, 1) ?? []),
      ];
  return [
    ...new Set(
      interleaved([
        passed.slice(0, 4),
        choices.map(({ value }) => literal(value)),
        isOpen || fallback?.type === "string" ? likelyValues(parameter, unit).slice(0, 6) : [],
        fallback && !isOpen ? othersFor(fallback, clues, unit) : guesses,
        [...compared.strings, ...(isFlag ? [] : compared.numbers)].slice(0, 6).map(literal),
      ]),
    ),
  ];
}
