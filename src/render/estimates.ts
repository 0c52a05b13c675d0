import { type ResultItem, type ResultValue, statisticOf } from "../results/result.js";
import { groupBy } from "../sets.js";
import { shorten } from "../text.js";
import { numberText } from "../wording/numbers.js";
import { htmlText } from "./escape.js";

// A model's estimates, before and after, as SVG. Each term has a scale of its own, since their units differ.

const SIZE = { label: 170, plot: 380, numbers: 230, row: 44 };
const MOST_TERMS = 12;

interface Estimate {
  estimate: number;
  lower: number;
  upper: number;
}

function estimateOf(values: ResultValue[], side: "before" | "after"): Estimate | undefined {
  const [estimate, lower, upper] = ["estimate", "lower", "upper"].map(
    (name) => values.find((value) => statisticOf(value) === name)?.[side],
  );
  return typeof estimate === "number" ? { estimate, lower: lower ?? estimate, upper: upper ?? estimate } : undefined;
}

function termRow(term: string, sides: (Estimate | undefined)[], top: number): string {
  const ends = [0, ...sides.flatMap((one) => (one ? [one.lower, one.upper] : []))];
  const [least, most] = [Math.min(...ends), Math.max(...ends)];
  const xOf = (value: number): string =>
    (SIZE.label + 10 + ((SIZE.plot - 20) * (value - least)) / (most - least || 1)).toFixed(1);
  const marks = sides.flatMap((one, at) => {
    if (!one) return [];
    const y = top + 14 + at * 16;
    const interval = one.lower < one.upper ? ` (${numberText(one.lower)} to ${numberText(one.upper)})` : "";
    return [
      `<g class="${at ? "after" : "before"}"><line x1="${xOf(one.lower)}" x2="${xOf(one.upper)}" y1="${y}" y2="${y}"/>`,
      `<circle cx="${xOf(one.estimate)}" cy="${y}" r="4"/>`,
      `<text x="${SIZE.label + SIZE.plot + 10}" y="${y + 4}">${numberText(one.estimate)}${interval}</text></g>`,
    ];
  });
  return [
    `<text class="term" x="${SIZE.label - 8}" y="${top + 26}">${htmlText(shorten(term || "estimate", 22))}</text>`,
    `<line class="zero" x1="${xOf(0)}" x2="${xOf(0)}" y1="${top + 4}" y2="${top + SIZE.row - 4}"/>`,
    ...marks,
  ].join("");
}

/** Empty for a result with no estimates that may be shown. */
export function estimatesPlot({ values, name }: ResultItem): string {
  const terms = [...groupBy(values, ({ term = "" }) => term)]
    .map(([term, own]) => ({ term, sides: [estimateOf(own, "before"), estimateOf(own, "after")] }))
    .filter(({ sides }) => sides.some(Boolean))
    .slice(0, MOST_TERMS);
  if (terms.length === 0) return "";
  const [width, height] = [SIZE.label + SIZE.plot + SIZE.numbers, terms.length * SIZE.row];
  const rows = terms.map(({ term, sides }, at) => termRow(term, sides, at * SIZE.row));
  return `<svg role="img" aria-label="Estimates of ${htmlText(name)}, before and after" viewBox="0 0 ${width} ${height}" width="${width}">${rows.join("\n")}</svg>`;
}
