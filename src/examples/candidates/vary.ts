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
import type { Clues } from "./clues.js";
import { withoutEach } from "./defaults.js";
import { othersFor, valuesFor } from "./other-values.js";
import { reshapingsOf } from "./reshape.js";
import type { Seed } from "./seeds.js";
import type { Snippet } from "./snippet.js";
import { inputsOf, usesIn } from "./uses.js";
import { further, siteAt, type Variation, variationBy } from "./variation.js";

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

function replaced(
  { candidate }: Seed,
  site: string,
  { start, end }: Span,
  texts: string[],
  steps: number,
): Variation[] {
  return texts.map((text) => variationBy({ seed: candidate, site, replacements: [{ start, end, text }], steps }));
}

/** Calls of the function that the candidate returns. */
export function applied(candidate: Candidate, language: Language): Candidate[] {
  const { samples } = language.examples.values;
  return interleaved(APPLIED.map((kind) => samples[kind] ?? [])).map((sample) => ({
    ...further(candidate, samples.array?.includes(sample) ? 2 : 3),
    call: `${candidate.call}(${sample})`,
  }));
}

/** Calls of the function that the seed returns, or of those in the list that it returns. */
function applications({ candidate, snippet, result, members }: Seed): Variation[] {
  const lists = (result === "function" ? [""] : members).map((member) =>
    applied({ ...candidate, call: candidate.call + member }, snippet.file.language),
  );
  return interleaved(lists).map((one) => ({ candidate: one }));
}

/** With a value for a parameter that the seed leaves at its default. */
function withOptions(
  seed: Seed,
  subject: Subject,
  valuesOf: (parameter: Parameter, callee: Unit) => string[],
): Variation[] {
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
      return replaced(seed, parameter.name, { start: end, end }, texts, parameter.default?.value === nothing ? 2 : 1);
    });
  });
  return interleaved(lists);
}

function withOtherLiterals(seed: Seed, subject: Subject, clues: Clues): Variation[] {
  const roots = [...inputsOf(seed.snippet, subject, seed.candidate), ...seed.snippet.statements];
  const literals = [...new Set(roots.flatMap(literalsIn))].slice(0, MOST_LITERALS);
  return interleaved(
    literals.map((node) => replaced(seed, siteAt(node), node, othersFor(node, clues, subject.unit), 1)),
  );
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

/**
 * Calls like the seeds, the likeliest to show the change first: all of them in `turns`, which is the order to run them
 * in, and again `bySeed`. `known` are all the calls that were mined.
 */
export function variationsOf(
  seeds: Seed[],
  subject: Subject,
  clues: Clues,
  known: Snippet[],
): { turns: Candidate[]; bySeed: Variation[] } {
  const passed = keywordsIn(known);
  const familiesOf = (seed: Seed): Variation[][] => {
    const options = (isRead: boolean): Variation[] =>
      withOptions(seed, subject, (parameter, callee) =>
        clues.read.has(parameter.name) === isRead
          ? valuesFor(parameter, callee, clues, passed.get(parameter.name) ?? [])
          : [],
      );
    const shorter = withoutEach(further(seed.candidate, 1), seed.snippet, subject);
    const omissions = (isRead: boolean): Variation[] =>
      shorter.flatMap(([name, candidate]) => (clues.read.has(name) === isRead ? [{ candidate }] : []));
    const { aimed, others } = reshapingsOf(seed, subject, clues);
    const literals = withOtherLiterals(seed, subject, clues);
    return [
      applications(seed),
      omissions(true),
      aimed,
      options(true),
      literals,
      others,
      options(false),
      omissions(false),
    ];
  };
  // Each seed starts at another point of its lists, so that a budget covers many variations and not one many times.
  const turned = (items: Variation[], index: number): Variation[] => {
    const turn = Math.floor((items.length * index) / seeds.length);
    return [...items.slice(turn), ...items.slice(0, turn)];
  };
  const all = seeds.map(familiesOf);
  const byFamily = (all[0] ?? []).map((_, family) => interleaved(all.map((own) => own[family] ?? []).map(turned)));
  const turns = interleaved(byFamily).map(({ candidate }) => candidate);
  return { turns: distinct(turns, keyOf), bySeed: all.flat(2) };
}

/** Of a long list of values, the first two and the last. Keys are names, not values. */
function literalsIn(node: Syntax): Syntax[] {
  if (isLiteral(node)) return [node];
  if (/^(definition|import)$/.test(node.type)) return [];
  const children = node.type === "pair" ? node.children.slice(-1) : node.children;
  const isList = children.length > 4 && children.every((child) => child.type !== "argument" || !child.value);
  return (isList ? [...children.slice(0, 2), ...children.slice(-1)] : children).flatMap(literalsIn);
}
