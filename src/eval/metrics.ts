import { stemmer } from "stemmer";

export const METRICS = ["bleu", "rougeL", "meteor"] as const;
export type Metric = (typeof METRICS)[number];

/** Lower-cased runs of letters and digits. On ASCII text these are the tokens of Python's `rouge_score`. */
export function wordsOf(text: string): string[] {
  return text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
}

/** Each from 0 to 1. */
export function scoresOf(reference: string, answer: string): Record<Metric, number> {
  const pair = [wordsOf(reference), wordsOf(answer)] as const;
  return { bleu: bleu(...pair), rougeL: rougeL(...pair), meteor: meteor(...pair) };
}

/** Sentence BLEU-4, with one added to the counts of the longer n-grams: NLTK's smoothing method 2. */
function bleu(reference: string[], answer: string[]): number {
  const gramsOf = (words: string[], n: number): string[] =>
    words.slice(n - 1).map((_, at) => words.slice(at, at + n).join(" "));
  const precisions = [1, 2, 3, 4].map((n) => {
    const [unused, grams] = [gramsOf(reference, n), gramsOf(answer, n)];
    const matched = grams.filter((gram) => unused.includes(gram) && unused.splice(unused.indexOf(gram), 1));
    const smoothing = n > 1 ? 1 : 0;
    return (matched.length + smoothing) / (Math.max(grams.length, 1) + smoothing);
  });
  if (precisions[0] === 0) return 0;
  const brevity = Math.exp(Math.min(0, 1 - reference.length / answer.length));
  return brevity * precisions.reduce((product, precision) => product * precision) ** (1 / 4);
}

/** The F1 of the longest common subsequence. */
export function rougeL(reference: string[], answer: string[]): number {
  let above: number[] = [];
  for (const word of reference) {
    const row: number[] = [];
    for (const [at, other] of answer.entries()) {
      row.push(word === other ? (above[at - 1] ?? 0) + 1 : Math.max(above[at] ?? 0, row[at - 1] ?? 0));
    }
    above = row;
  }
  const common = above.at(-1) ?? 0;
  return common === 0 ? 0 : (2 * common) / (reference.length + answer.length);
}

/** As NLTK computes it, over equal words and then equal stems. Its third stage, WordNet's synonyms, is left out. */
function meteor(reference: string[], answer: string[]): number {
  const partners = new Map<number, number>();
  const taken = new Set<number>();
  for (const form of [(word: string) => word, stemmer]) {
    const forms = reference.map((word) => form(word));
    for (const [at, word] of [...answer.entries()].reverse()) {
      const wanted = form(word);
      const partner = partners.has(at) ? -1 : forms.findLastIndex((other, to) => other === wanted && !taken.has(to));
      if (partner < 0) continue;
      partners.set(at, partner);
      taken.add(partner);
    }
  }
  if (partners.size === 0) return 0;
  const [precision, recall] = [partners.size / answer.length, partners.size / reference.length];
  const chunks = [...partners].filter(([at, partner]) => partners.get(at - 1) !== partner - 1).length;
  return ((precision * recall) / (0.9 * precision + 0.1 * recall)) * (1 - 0.5 * (chunks / partners.size) ** 3);
}
