import { expressionAt, type Kind } from "../../languages/examples.js";
import type { Language, Unit } from "../../languages/language.js";
import type { Span } from "../../languages/parser.js";
import {
  argumentsOf,
  calleeName,
  isLiteral,
  nodesOf,
  type Parameter,
  parametersOf,
  type Syntax,
} from "../../languages/syntax.js";
import { distinct, interleaved } from "../../sets.js";
import type { Subject } from "../subject.js";
import { type Candidate, keyOf } from "./candidate.js";
import { boundariesOf, type Clues } from "./clues.js";
import { withoutEach } from "./defaults.js";
import { othersFor, valuesFor } from "./other-values.js";
import { edited, operand, type Snippet } from "./snippet.js";
import { usesIn } from "./uses.js";

/** A candidate that ran, with what the run told of it. */
export interface Seed {
  candidate: Candidate;
  snippet: Snippet;
  /** One for each of `inputsOf`. */
  kinds: Kind[];
  result: Kind | undefined;
}

const ODD = /\b(None|NULL|nan|Inf)\b|\* NA|^iter\(/;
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

export function inputsOf(snippet: Snippet, subject: Subject, { imports }: Candidate): Syntax[] {
  return usesIn(snippet, subject, imports).flatMap(({ call, subject: first }) => [
    ...(first ? [first] : []),
    ...argumentsOf(call).flatMap(({ keyword, value }) => (value && !keyword.startsWith("*") ? [value] : [])),
  ]);
}

function further(candidate: Candidate, steps: number): Candidate {
  const origin = candidate.origin === "mined" ? "varied" : candidate.origin;
  return { ...candidate, origin, tested: false, distance: (candidate.distance ?? 0) + steps };
}

function replaced({ candidate }: Seed, { start, end }: Span, texts: string[], steps: number): Candidate[] {
  return texts.map((text) => edited(further(candidate, steps), [{ start, end, text }]));
}

/** Calls of the function that the candidate returns. */
export function applied(candidate: Candidate, language: Language): Candidate[] {
  const { samples } = language.examples.values;
  return interleaved(APPLIED.map((kind) => samples[kind] ?? [])).map((sample) => ({
    ...further(candidate, samples.array?.includes(sample) ? 2 : 3),
    call: `${candidate.call}(${sample})`,
  }));
}

/** With a value for a parameter that the seed leaves at its default. */
function withOptions(
  seed: Seed,
  subject: Subject,
  valuesOf: (parameter: Parameter, callee: Unit) => string[],
): Candidate[] {
  const { source, language } = seed.snippet.file;
  const { keyword, nothing } = language.examples.values;
  const lists = usesIn(seed.snippet, subject, seed.candidate.imports).flatMap(({ call, subject: first }) => {
    const callee = subject.entries.get(calleeName(call) ?? "");
    if (!callee) return [];
    const given = argumentsOf(call);
    const taken = given.filter((item) => !item.keyword).length + Number(Boolean(first || callee.owner));
    const open = parametersOf(callee.syntax).filter(
      ({ name, default: fallback }, index, all) =>
        fallback &&
        (index >= taken || all.slice(0, index).some((earlier) => /^(\.\.\.|\*)/.test(earlier.name))) &&
        !given.some((item) => item.keyword === name),
    );
    const end = call.end - 1;
    const comma = /[(,]\s*$/.test(source.text.slice(call.start, end)) ? "" : ", ";
    return open.map((parameter) => {
      const texts = valuesOf(parameter, callee).map((value) => comma + keyword(parameter.name, value));
      return replaced(seed, { start: end, end }, texts, parameter.default?.value === nothing ? 2 : 1);
    });
  });
  return interleaved(lists);
}

function withOtherLiterals(seed: Seed, subject: Subject, clues: Clues): Candidate[] {
  const roots = [...inputsOf(seed.snippet, subject, seed.candidate), ...seed.snippet.statements];
  const literals = [...new Set(roots.flatMap(literalsIn))].slice(0, MOST_LITERALS);
  return interleaved(literals.map((node) => replaced(seed, node, othersFor(node, clues, subject.unit), 1)));
}

/** With an argument emptied, lengthened, reversed or given a missing value. */
function reshaped(seed: Seed, subject: Subject, clues: Clues): Candidate[] {
  const { file } = seed.snippet;
  const { reshapings, tablesFor, sequence, literal } = file.language.examples.values;
  const edges = boundariesOf(clues.near.numbers.slice(0, 2)).sort((a, b) => a - b);
  const lists = inputsOf(seed.snippet, subject, seed.candidate).map((input, index) => {
    const kind = seed.kinds[index] ?? "object";
    const own = kind === "table" ? tablesFor([subject.unit]).reshapings : reshapings[kind];
    const forms = (own ?? []).map((form) => form.split("§").join(operand(file, input)));
    const thresholds = /^(array|sequence)$/.test(kind) && edges.length > 0 ? [sequence(edges.map(literal))] : [];
    return [...thresholds, ...forms].flatMap((text) =>
      replaced(seed, input, [text], /^(number|string)$/.test(kind) || ODD.test(text) ? 2 : 1),
    );
  });
  return interleaved(lists);
}

/** The values that these calls give to each named argument. */
function keywordsIn(known: Snippet[]): Map<string, string[]> {
  const passed = new Map<string, string[]>();
  for (const { file, statements } of known) {
    for (const {
      type,
      value,
      children: [node],
    } of statements.flatMap((statement) => nodesOf(statement))) {
      if (type !== "argument" || !value || !node) continue;
      passed.set(value, [...new Set(passed.get(value)).add(expressionAt(file, node))]);
    }
  }
  return passed;
}

/** Calls like the seeds, the likeliest to show the change first. `known` are all the calls that were mined. */
export function variationsOf(seeds: Seed[], subject: Subject, clues: Clues, known: Snippet[]): Candidate[] {
  const passed = keywordsIn(known);
  const options =
    (isRead: boolean) =>
    (seed: Seed): Candidate[] =>
      withOptions(seed, subject, (parameter, callee) =>
        clues.read.has(parameter.name) === isRead
          ? valuesFor(parameter, callee, clues, passed.get(parameter.name) ?? [])
          : [],
      );
  const omissions =
    (isRead: boolean) =>
    ({ candidate, snippet }: Seed): Candidate[] =>
      withoutEach(further(candidate, 1), snippet, subject).flatMap(([name, shorter]) =>
        clues.read.has(name) === isRead ? [shorter] : [],
      );
  const families: ((seed: Seed) => Candidate[])[] = [
    ({ candidate, snippet, result }) => (result === "function" ? applied(candidate, snippet.file.language) : []),
    omissions(true),
    options(true),
    (seed) => withOtherLiterals(seed, subject, clues),
    (seed) => reshaped(seed, subject, clues),
    options(false),
    omissions(false),
  ];
  // Each seed starts at another point of its lists, so that a budget covers many variations and not one many times.
  const turned = (items: Candidate[], index: number): Candidate[] => {
    const turn = Math.floor((items.length * index) / seeds.length);
    return [...items.slice(turn), ...items.slice(0, turn)];
  };
  return distinct(interleaved(families.map((family) => interleaved(seeds.map(family).map(turned)))), keyOf);
}

/** Of a long list of values, the first two and the last. Keys are names, not values. */
function literalsIn(node: Syntax): Syntax[] {
  if (isLiteral(node)) return [node];
  if (/^(definition|import)$/.test(node.type)) return [];
  const children = node.type === "pair" ? node.children.slice(-1) : node.children;
  const isList = children.length > 4 && children.every((child) => child.type !== "argument" || !child.value);
  return (isList ? [...children.slice(0, 2), ...children.slice(-1)] : children).flatMap(literalsIn);
}
