import { drawsFrom } from "../random.js";

const RESAMPLES = 2000;

/** A mean, and the bounds of its 95% confidence interval. */
export interface Interval {
  mean: number;
  low: number;
  high: number;
}

export function meanOf(values: number[]): number {
  return values.reduce((sum, value) => sum + value, 0) / values.length;
}

/** How far `scores` lie above `baseline`, item by item, with a percentile bootstrap over the items. */
export function pairedGain(scores: number[], baseline: number[]): Interval {
  const gains = scores.map((score, item) => score - (baseline[item] ?? 0));
  const draw = drawsFrom("bootstrap");
  const means = Float64Array.from({ length: RESAMPLES }, () => meanOf(gains.map(() => gains[draw(gains.length)] ?? 0)));
  means.sort();
  return { mean: meanOf(gains), low: means[RESAMPLES * 0.025] ?? 0, high: means[RESAMPLES * 0.975 - 1] ?? 0 };
}
