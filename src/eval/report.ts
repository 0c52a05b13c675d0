import type { Strategy } from "../shots/strategy.js";
import type { Interval } from "./interval.js";
import type { Metric } from "./metrics.js";

/** How near a strategy's shots come to the hidden summaries. It needs no model. */
export interface Retrieval {
  strategy: Strategy;
  /** The best ROUGE-L between an item's summary and those of its top three shots, as a mean over the items. */
  rougeL: number;
  /** Null for the baseline itself. */
  gain: Interval | null;
}

/** How near a model's summaries come to the hidden ones. Each figure is a mean over the items. */
export interface Generation extends Record<Metric, number> {
  model: string;
  strategy: Strategy;
  /** Over the same model with the baseline's shots. Null for the baseline itself. */
  gains: Record<Metric, Interval> | null;
  promptTokens: number;
  answerTokens: number;
  seconds: number;
}

/** How the claims that a model made in its own words fared, over the functions that it was `asked` about. */
export interface Claims {
  model: string;
  asked: number;
  /** Those of which something could be shown. */
  explained: number;
  backed: number;
  unbacked: number;
  contradicted: number;
}

export interface Recommendation {
  strategy: Strategy;
  /** Null where only retrieval was scored. */
  model: string | null;
  /** It differs from the setting in use, which it beats with a paired interval above zero. */
  isChange: boolean;
  reason: string;
}

export interface EvalReport {
  version: 1;
  /** How many summaries were hidden, and for how many of them the models were asked. */
  items: number;
  written: number;
  k: number;
  /** What gains are measured from. */
  baseline: Strategy;
  retrieval: Retrieval[];
  generation: Generation[];
  claims: Claims[];
  recommendation: Recommendation;
  warnings: string[];
}
