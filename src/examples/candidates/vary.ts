import { type Cell, expressionAt, type Kind, walk } from "../../languages/examples.js";
import { argumentsOf } from "../../languages/flow.js";
import type { Unit } from "../../languages/language.js";
import { calleeName, isLiteral, nodesOf, type Parameter, parametersOf, type Syntax } from "../../languages/syntax.js";
import { distinct, interleaved } from "../../sets.js";
import type { Subject } from "../subject.js";
import { type Candidate, keyOf } from "./candidate.js";
import { boundariesOf, type Clues, constantsIn, numberAt, rounded } from "./clues.js";
import { edited, operand, type Replacement, type Snippet } from "./snippet.js";

/** A candidate that ran, with what the run told of it. */
export interface Seed {
  candidate: Candidate;
  snippet: Snippet;
  /** One for each of `inputsOf`. */
  kinds: Kind[];
  result: Kind | undefined;
}

const ZONES = ["America/New_York", "Asia/Tokyo"];
const ODD = /\b(None|NULL|nan|Inf)\b|\* NA/;
const MOST_LITERALS = 10;
const APPLIED: Kind[] = [
  "array",
  "number",
  "date",
  "time",
  "duration",
  "strings",
  "factor",
  "sequence",
  "string",
  "table",
];

interface Use {
  call: Syntax;
  /** What a pipe or a dot passes it. */
  subject: Syntax | undefined;
}

/** The calls of an entry, and of what an entry returned. */
function usesIn({ statements, file }: Snippet, { entries }: Subject, imports: string[]): Use[] {
  const uses: Use[] = [];
  for (const statement of statements) {
    walk(statement, (call, above) => {
      const [callee] = call.children;
      const isReturned = callee?.type === "call" || (statement === statements.at(-1) && above.length === 0);
      if (call.type !== "call" || !(entries.has(calleeName(call) ?? "") || isReturned)) return;
      if (above.some(({ type }) => /function|lambda/.test(type))) return;
      const receiver = callee?.type === "member" && callee.value === "." ? callee.children[0] : undefined;
      const isModule = receiver?.type === "name" && imports.some((line) => line.split(/[ .]/).includes(receiver.value));
      const piped = file.language.examples.mining.isPiped(call, above[0]) ? above[0]?.children[0] : undefined;
      uses.push({ call, subject: isModule ? undefined : (receiver ?? piped) });
    });
  }
  return uses;
}

export function inputsOf(snippet: Snippet, subject: Subject, { imports }: Candidate): Syntax[] {
  return usesIn(snippet, subject, imports).flatMap(({ call, subject: first }) => [
    ...(first ? [first] : []),
    ...argumentsOf(call).flatMap(({ keyword, value }) => (value && !keyword.startsWith("*") ? [value] : [])),
  ]);
}

function numbersFor(n: number, { near, far }: Clues): number[] {
  const digits = Math.floor(Math.log10(Math.abs(n) || 1)) + 1;
  const usual = [0, 1, -n, n + 1, n - 1, n + 0.5, n + 0.9, 10 ** digits - 1, 10 ** digits - 0.001, n * 1000, n / 1000];
  const edges = boundariesOf(near.numbers.slice(0, 8));
  const between = near.numbers.slice(0, 8).flatMap((edge) => [edge - 0.1, edge * 1.5, edge * 1.9, -edge]);
  return interleaved([edges, usual, between, boundariesOf(far.numbers.slice(0, 12))]).map(rounded);
}

function stringsFor(text: string, { near, far }: Clues): string[] {
  if (/^(UTC|GMT|[A-Z]\w+\/[A-Z]\w+)$/.test(text)) return ZONES;
  const usual = ["", `${text} ~`, text.toUpperCase(), ` ${text}`, `é${text}`, text + text];
  const joined = near.strings.slice(0, 4).flatMap((part) => [text + part, part + text]);
  return interleaved([near.strings.slice(0, 8), usual, joined, far.strings.slice(0, 8)]);
}

/** Other values for a literal, as code. */
function othersFor(node: Syntax, clues: Clues, unit: Unit): string[] {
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
function valuesFor({ name, default: fallback }: Parameter, unit: Unit, clues: Clues, passed: string[]): string[] {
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
        fallback && !isOpen ? othersFor(fallback, clues, unit) : guesses,
        [...compared.strings, ...compared.numbers].slice(0, 6).map(literal),
      ]),
    ),
  ];
}

function further(candidate: Candidate, steps: number): Candidate {
  return { ...candidate, distance: (candidate.distance ?? 0) + steps };
}

/** Calls like the seeds, the likeliest to show the change first. `known` are all the calls that were mined. */
export function variationsOf(seeds: Seed[], subject: Subject, clues: Clues, known: Snippet[]): Candidate[] {
  const { unit, entries } = subject;
  const { values } = unit.file.language.examples;
  const passed = (name: string): string[] => {
    const given = known.flatMap(({ file, statements }) =>
      statements
        .flatMap((statement) => nodesOf(statement))
        .flatMap(({ type, value, children: [node] }) =>
          type === "argument" && value === name && node ? [expressionAt(file, node)] : [],
        ),
    );
    return [...new Set(given)];
  };
  const offers = new Map<Syntax, string[]>();

  const families = seeds.map(({ candidate, snippet, kinds, result }) => {
    const { file } = snippet;
    const seed: Candidate = {
      ...candidate,
      origin: candidate.origin === "mined" ? "varied" : candidate.origin,
      tested: false,
    };
    const change = (span: Omit<Replacement, "text">, texts: string[], steps = 1): Candidate[] =>
      texts.map((text) => edited(further(seed, steps), [{ start: span.start, end: span.end, text }]));

    const options = (isRead: boolean): Candidate[] =>
      interleaved(
        usesIn(snippet, subject, candidate.imports).flatMap(({ call, subject: first }) => {
          const callee = entries.get(calleeName(call) ?? "");
          const given = argumentsOf(call);
          const taken = given.filter(({ keyword }) => !keyword).length + Number(Boolean(first || callee?.owner));
          const open = (callee ? parametersOf(callee.syntax) : []).filter(
            ({ name, default: fallback }, index, all) =>
              fallback &&
              (index >= taken || all.slice(0, index).some((earlier) => /^(\.\.\.|\*)/.test(earlier.name))) &&
              clues.read.has(name) === isRead &&
              !given.some(({ keyword }) => keyword === name),
          );
          const end = call.end - 1;
          const comma = /[(,]\s*$/.test(file.source.text.slice(call.start, end)) ? "" : ", ";
          return open.map((parameter) => {
            const texts =
              offers.get(parameter.node) ?? valuesFor(parameter, callee ?? unit, clues, passed(parameter.name));
            offers.set(parameter.node, texts);
            return change(
              { start: end, end },
              texts.map((value) => comma + values.keyword(parameter.name, value)),
              parameter.default?.value === values.nothing ? 2 : 1,
            );
          });
        }),
      );

    const inputs = inputsOf(snippet, subject, candidate);
    const reshaped = inputs.map((input, index) => {
      const forms = (values.reshapings[kinds[index] ?? "object"] ?? []).map((form) =>
        form.split("§").join(operand(file, input)),
      );
      const edges = boundariesOf(clues.near.numbers.slice(0, 2)).sort((a, b) => a - b);
      const isNumeric = /^(array|sequence)$/.test(kinds[index] ?? "") && edges.length > 0;
      const texts = [...(isNumeric ? [values.sequence(edges.map(values.literal))] : []), ...forms];
      return texts.flatMap((text) =>
        change(input, [text], /^(number|string)$/.test(kinds[index] ?? "") || ODD.test(text) ? 2 : 1),
      );
    });
    const literals = distinct([...inputs, ...snippet.statements].flatMap(literalsIn), (node) => node).slice(
      0,
      MOST_LITERALS,
    );
    const applied = result === "function" ? interleaved(APPLIED.map((kind) => values.samples[kind] ?? [])) : [];
    return [
      applied.map((sample) => ({
        ...further(seed, values.samples.array?.includes(sample) ? 1 : 2),
        call: `${seed.call}(${sample})`,
      })),
      options(true),
      interleaved(literals.map((node) => change(node, othersFor(node, clues, unit)))),
      interleaved(reshaped),
      options(false),
    ];
  });
  // Each seed starts at another point of its lists, so that a budget covers many variations and not one many times.
  const byFamily = (families[0] ?? []).map((_, family) =>
    interleaved(
      families.map((lists, index) => {
        const items = lists[family] ?? [];
        const turn = Math.floor((items.length * index) / families.length);
        return [...items.slice(turn), ...items.slice(0, turn)];
      }),
    ),
  );
  return distinct(interleaved(byFamily), keyOf);
}

/** Of a long list of values, the first two and the last. Keys are names, not values. */
function literalsIn(node: Syntax): Syntax[] {
  if (isLiteral(node)) return [node];
  if (/^(definition|import)$/.test(node.type)) return [];
  const children = node.type === "pair" ? node.children.slice(-1) : node.children;
  const isList = children.length > 4 && children.every((child) => child.type !== "argument" || !child.value);
  return (isList ? [...children.slice(0, 2), ...children.slice(-1)] : children).flatMap(literalsIn);
}
