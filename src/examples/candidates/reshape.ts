import { type Kind, textAt } from "../../languages/examples.js";
import type { ParsedFile } from "../../languages/language.js";
import { argumentsOf, isLiteral, nodesOf, type Syntax } from "../../languages/syntax.js";
import { interleaved } from "../../sets.js";
import type { Subject } from "../subject.js";
import { boundariesOf, type Clues, numberAt } from "./clues.js";
import type { Seed } from "./seeds.js";
import { operand, type Replacement } from "./snippet.js";
import { inputsOf } from "./uses.js";
import { siteAt, type Variation, variationBy } from "./variation.js";

// Variations of a whole vector or table: emptied, lengthened, reversed, or with gaps.

const ODD = /\b(None|NULL|nan|Inf)\b|\* NA|^iter\(/;
const MOST = { lists: 4, items: 12, size: 1000 };

/** `form` is the code that makes it, without the seed's own. */
type Reshaping = Variation & { form: string };

function ofInputs(seed: Seed, subject: Subject, clues: Clues): Reshaping[] {
  const { file } = seed.snippet;
  const { reshapings, tablesFor, sequence, literal } = file.language.examples.values;
  const edges = boundariesOf(clues.near.numbers.slice(0, 2)).sort((a, b) => a - b);
  const lists = inputsOf(seed.snippet, subject, seed.candidate).map((input, index) => {
    const kind = seed.kinds[index] ?? "object";
    const own = kind === "table" ? tablesFor([subject.unit]).reshapings : reshapings[kind];
    const thresholds = /^(array|sequence)$/.test(kind) && edges.length > 0 ? [sequence(edges.map(literal))] : [];
    return [...thresholds, ...(own ?? [])].map((form) => {
      const replacements = [{ ...input, text: form.split("§").join(operand(file, input)) }];
      const steps = /^(number|string)$/.test(kind) || ODD.test(form) ? 2 : 1;
      return { form, ...variationBy({ seed: seed.candidate, site: siteAt(input), replacements, steps }) };
    });
  });
  return interleaved(lists);
}

/** The lists that are written out, a table's columns too, with other items and the same length. */
function ofLists({ candidate, snippet }: Seed, { near }: Clues): Reshaping[] {
  const { itemsOf, literal, missingNumber } = snippet.file.language.examples.values;
  const lists = snippet.statements
    .flatMap((statement) => nodesOf(statement))
    .map((node) => ({ node, items: itemsOf(node) ?? [] }))
    .filter(({ items }) => items.length > 2 && items.length <= MOST.items && items.every(isLiteral));
  const forms = lists.slice(0, MOST.lists).map(({ node, items }) => {
    const isNumeric = items.every((item) => numberAt(item) !== undefined);
    const gap = isNumeric ? missingNumber : literal(null);
    const edges = isNumeric ? boundariesOf(near.numbers.slice(0, 4)).map(literal) : near.strings.map(literal);
    const fill = (form: string, places: Syntax[], texts: string[]): Reshaping => {
      const replacements = places.map((item, index) => ({ ...item, text: texts[index % texts.length] ?? gap }));
      return { form, ...variationBy({ seed: candidate, site: siteAt(node), replacements, steps: 1 }) };
    };
    return [
      fill(gap, items.slice(1, 2), [gap]),
      ...(edges.length > 0 ? [fill("", items, edges)] : []),
      fill(gap, items.toSpliced(1, 1), [gap]),
      fill(gap, items.slice(0, 1), [gap]),
    ];
  });
  return interleaved(forms);
}

/** A short vector is easier to read with its items than with the code that repeats them. */
function writtenOut(input: Syntax, size: number, file: ParsedFile): Replacement | undefined {
  const { itemsOf, sequence } = file.language.examples.values;
  const [list, another] = nodesOf(input).filter((node) => itemsOf(node));
  const items = (list && itemsOf(list)) ?? [];
  const known = items.filter(({ type }) => type !== "constant").map((item) => textAt(file, item));
  const isWhole = list === input || argumentsOf(input)[0]?.value === list;
  if (!list || another || !isWhole || !items.every(isLiteral) || known.length === 0 || size > MOST.items)
    return undefined;
  return { ...list, text: sequence(Array.from({ length: size }, (_, at) => known[at % known.length] ?? "")) };
}

/** Where the changed code counts, all the vectors and tables at each length near its constants. */
function resized(seed: Seed, subject: Subject, { near, words }: Clues): Variation[] {
  const { file } = seed.snippet;
  const { counts, resizings, tablesFor } = file.language.examples.values;
  if (!words.some((word) => counts.test(word))) return [];
  const formOf = (kind: Kind = "object"): string | undefined =>
    kind === "table" ? tablesFor([subject.unit]).resizing : resizings[kind];
  const inputs = inputsOf(seed.snippet, subject, seed.candidate).flatMap((input, index) => {
    const form = formOf(seed.kinds[index]);
    return form ? [{ input, form }] : [];
  });
  const sizes = boundariesOf(near.numbers.filter((n) => Number.isInteger(n) && n > 1 && n <= MOST.size).slice(0, 3));
  return (inputs.length > 0 ? sizes : []).map((size) => {
    const replacements = inputs.map(({ input, form }) => {
      const text = form.replaceAll("#", String(size)).split("§").join(operand(file, input));
      return writtenOut(input, size, file) ?? { ...input, text };
    });
    return variationBy({ seed: seed.candidate, site: "size", replacements, steps: 1 });
  });
}

/** Those that are `aimed` meet what the changed code speaks of, as a gap meets `na.rm`. */
export function reshapingsOf(seed: Seed, subject: Subject, clues: Clues): Record<"aimed" | "others", Variation[]> {
  const aims = subject.unit.file.language.examples.values.aims.flatMap(([word, form]) =>
    clues.words.some((one) => word.test(one)) ? [form] : [],
  );
  const isAimed = ({ form }: Reshaping): boolean => aims.some((aim) => aim.test(form));
  const all = interleaved([ofInputs(seed, subject, clues), ofLists(seed, clues)]);
  return {
    aimed: interleaved([all.filter(isAimed), resized(seed, subject, clues)]),
    others: all.filter((one) => !isAimed(one)),
  };
}
