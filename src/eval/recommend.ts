import type { Strategy } from "../shots/strategy.js";
import { meanOf, pairedGain } from "./interval.js";
import type { Recommendation } from "./report.js";

export interface Contender {
  model: string | null;
  strategy: Strategy;
  /** For each item. */
  rougeL: number[];
}

const nameOf = ({ model, strategy }: Contender): string => (model ? `${strategy} with ${model}` : strategy);

/**
 * The highest of several noisy means is too high, so the setting in use gives way only to a clear win. It is the first
 * model with the configured strategy.
 */
export function recommend(contenders: [Contender, ...Contender[]], configured: Strategy): Recommendation {
  const best = contenders.reduce((a, b) => (meanOf(b.rougeL) > meanOf(a.rougeL) ? b : a));
  const inUse = contenders.find(({ strategy }) => strategy === configured);
  const choose = ({ strategy, model }: Contender, isChange: boolean, reason: string): Recommendation => ({
    strategy,
    model,
    isChange,
    reason,
  });
  if (!inUse) return choose(best, false, `It has the best ROUGE-L. The configured ${configured} was not scored.`);
  if (best === inUse) return choose(best, false, "It has the best ROUGE-L.");
  const { mean, low, high } = pairedGain(best.rougeL, inUse.rougeL);
  const lead = `by ${mean.toFixed(3)} in ROUGE-L (${low.toFixed(3)} to ${high.toFixed(3)})`;
  return low > 0
    ? choose(best, true, `It beats ${nameOf(inUse)} ${lead}.`)
    : choose(inUse, false, `The lead of ${nameOf(best)}, ${lead}, may be chance.`);
}
