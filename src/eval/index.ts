import type { Question } from "../explain/question.js";
import { type Model, ModelUnavailable } from "../models/model.js";
import type { ShotOptions } from "../shots/index.js";
import type { Strategy } from "../shots/strategy.js";
import { count } from "../text.js";
import { claimsOf } from "./claims.js";
import { type Corpus, sampled } from "./corpus.js";
import { type Interval, meanOf, pairedGain } from "./interval.js";
import { METRICS, type Metric, scoresOf } from "./metrics.js";
import { type Contender, recommend } from "./recommend.js";
import type { Claims, EvalReport, Generation } from "./report.js";
import { type Picks, retrievalScores, retrieve } from "./retrieve.js";
import { type Written, write } from "./write.js";

export interface EvalOptions extends ShotOptions {
  corpora: Corpus[];
  strategies: Strategy[];
  /** Opened one at a time. With none, only retrieval is scored. */
  models: (() => Promise<Model>)[];
  /** The most items that a model is asked about. */
  limit: number;
  /** With their grounds. Each model's answers to them are checked, claim by claim. */
  questions?: Question[];
}

interface Run {
  model: string;
  strategy: Strategy;
  rows: (Written & Record<Metric, number>)[];
}

/** Retrieval is scored on no more than this many items, past which its figures hardly move. */
const MOST_ITEMS = 2000;
/** Below this, a bootstrap's interval is too narrow. */
const FEW_ITEMS = 30;

const sizeOf = (corpora: Corpus[]): number => corpora.reduce((sum, { items }) => sum + items.length, 0);

/** A model that is unavailable costs a warning, and the rest is still scored. */
export async function evaluate(options: EvalOptions): Promise<EvalReport> {
  const { config } = options;
  const warnings: string[] = [];
  const unless = (what: string) => (error: unknown) => {
    if (!(error instanceof ModelUnavailable)) throw error;
    warnings.push(`${what}: ${error.message}`);
  };

  const corpora = sampled(options.corpora, Math.max(options.limit, MOST_ITEMS));
  const picks = new Map<Strategy, Picks>();
  for (const strategy of options.strategies) {
    await retrieve(corpora, strategy, options).then((found) => picks.set(strategy, found), unless(`No ${strategy}`));
  }
  const retrieved = [...picks].map(([strategy, found]) => ({ model: null, strategy, rougeL: retrievalScores(found) }));
  const base = retrieved.find(({ strategy }) => strategy === "random") ?? retrieved[0];
  if (!base) throw new ModelUnavailable(warnings.join(" "));

  const asked = sampled(options.corpora, options.limit);
  const runs: Run[] = [];
  const claims: Claims[] = [];
  const score = async (model: Model): Promise<void> => {
    try {
      runs.push(...(await runsOf(model, asked, picks, options)));
      if (options.questions?.length) claims.push(await claimsOf(model, options.questions, options));
    } finally {
      await model.close();
    }
  };
  for (const open of options.models) await open().then(score).catch(unless("A model was not scored"));
  const judged = sizeOf(runs.length > 0 ? asked : corpora);
  if (judged < FEW_ITEMS) warnings.push(`With only ${count(judged, "item")}, the intervals are too narrow to trust.`);

  const generated = runs.map((run): Contender => ({ ...run, rougeL: column(run, "rougeL") }));
  const [first = base, ...others] = runs.length > 0 ? generated : retrieved;
  return {
    version: 1,
    items: sizeOf(corpora),
    written: runs.length > 0 ? judged : 0,
    k: config.shots.k,
    baseline: base.strategy,
    retrieval: retrieved
      .filter(({ strategy }) => strategy !== "zero-shot")
      .map(({ strategy, rougeL }) => ({
        strategy,
        rougeL: meanOf(rougeL),
        gain: strategy === base.strategy ? null : pairedGain(rougeL, base.rougeL),
      })),
    generation: runs.map((run) =>
      generationOf(run, runs.find(({ model, strategy }) => model === run.model && strategy === base.strategy) ?? run),
    ),
    claims,
    recommendation: recommend([first, ...others], config.shots.strategy),
    warnings,
  };
}

async function runsOf(
  model: Model,
  corpora: Corpus[],
  picks: Map<Strategy, Picks>,
  { cache, progress }: EvalOptions,
): Promise<Run[]> {
  const runs: Run[] = [];
  for (const [strategy, shots] of picks) {
    const rows: Run["rows"] = [];
    for (const { language, items } of corpora) {
      for (const item of items) {
        const written = await write(item, shots.get(item) ?? [], { language, model, cache });
        rows.push({ ...written, ...scoresOf(item.summary, written.text) });
        progress?.({ task: `Writing with ${model.name}, ${strategy}`, done: rows.length, total: sizeOf(corpora) });
      }
    }
    runs.push({ model: model.name, strategy, rows });
  }
  return runs;
}

function column({ rows }: Run, name: Exclude<keyof Run["rows"][number], "text">): number[] {
  return rows.map((row) => row[name]);
}

function generationOf(run: Run, baseline: Run): Generation {
  const mean = (name: Parameters<typeof column>[1]): number => meanOf(column(run, name));
  const gains = METRICS.map((metric) => [metric, pairedGain(column(run, metric), column(baseline, metric))]);
  return {
    model: run.model,
    strategy: run.strategy,
    bleu: mean("bleu"),
    rougeL: mean("rougeL"),
    meteor: mean("meteor"),
    gains: run === baseline ? null : (Object.fromEntries(gains) as Record<Metric, Interval>),
    promptTokens: mean("promptTokens"),
    answerTokens: mean("answerTokens"),
    seconds: mean("seconds"),
  };
}
