import type { Config } from "../config/schema.js";
import type { Progress } from "../progress.js";
import { type Model, ModelUnavailable } from "./model.js";
import type { ModelSettings } from "./settings.js";
import { DEFAULT_EMBEDDED, DEFAULT_OLLAMA_MODEL, type EmbeddedSpec, parseSpec } from "./spec.js";

interface ChooseOptions {
  /** The answers will be posted where others read them. */
  posting: boolean;
  progress?: Progress;
}

/**
 * Null for `none`. Otherwise a function that opens the model or throws ModelUnavailable, so that a run with nothing to
 * explain loads nothing. A malformed spec is a UsageError at once.
 */
export function chooseModel(
  spec: string | undefined,
  settings: ModelSettings,
  options: ChooseOptions,
): (() => Promise<Model>) | null {
  if (spec === undefined) return () => openDefault(settings, options);
  const parsed = parseSpec(spec);
  if (parsed.kind === "none") return null;
  if (parsed.kind === "ollama") return () => openOllama(parsed.name, settings);
  if (parsed.kind === "openai") return () => openOpenAi(parsed.name, settings);
  return () => openEmbedded(parsed, settings, options.progress);
}

/** The operator's choices come before the repository's, and an operator's `none` stands for examples too. */
export function specsOf(
  operators: string | undefined,
  config: Config,
  settings: ModelSettings,
): { explains: string | undefined; writesExamples: string | undefined } {
  const explains = operators ?? config.model;
  const own = operators === "none" ? operators : (settings.exampleModel ?? operators ?? config.examples.model);
  return { explains, writesExamples: own ?? explains };
}

export function chooseModels(
  operators: string | undefined,
  config: Config,
  settings: ModelSettings,
  options: ChooseOptions,
): Record<"openModel" | "openExampleModel", (() => Promise<Model>) | null> {
  const { explains, writesExamples } = specsOf(operators, config, settings);
  return {
    openModel: chooseModel(explains, settings, options),
    openExampleModel: chooseModel(writesExamples, settings, options),
  };
}

async function openDefault(settings: ModelSettings, { posting, progress }: ChooseOptions): Promise<Model> {
  try {
    return await openOllama(DEFAULT_OLLAMA_MODEL, settings);
  } catch (error) {
    if (!(error instanceof ModelUnavailable)) throw error;
    if (!posting) return openEmbedded(DEFAULT_EMBEDDED, settings, progress);
    throw new ModelUnavailable(
      `No model is downloaded unasked for a posted review: set the model to "embedded", or use Ollama. ${error.message}`,
    );
  }
}

async function openOllama(name: string, settings: ModelSettings): Promise<Model> {
  return (await import("./ollama/engine.js")).openOllama(name, settings);
}

async function openOpenAi(name: string, settings: ModelSettings): Promise<Model> {
  return (await import("./openai/engine.js")).openOpenAi(name, settings);
}

async function openEmbedded(spec: EmbeddedSpec, settings: ModelSettings, progress?: Progress): Promise<Model> {
  return (await import("./embedded/engine.js")).openEmbedded(spec, settings, progress);
}
