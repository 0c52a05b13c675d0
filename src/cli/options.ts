import { resolve } from "node:path";
import { type Command, Option } from "commander";
import { type Cache, defaultCacheRoot, openCache } from "../cache/store.js";
import type { Config } from "../config/schema.js";
import { chooseModel } from "../models/choose.js";
import type { Model } from "../models/model.js";
import { type ModelSettings, modelSettingsFrom } from "../models/settings.js";
import type { Progress } from "../progress.js";
import { chooseEncoder } from "../stages/index.js";
import type { Segmenter } from "../stages/segmenter.js";
import { progressBar } from "./progress-bar.js";

export type Format = "text" | "markdown" | "json";

export interface CommonOptions {
  repo?: string;
  format: Format;
  cacheDir?: string;
  model?: string;
}

export function withCommonOptions(command: Command, ...formats: string[]): Command {
  return command
    .option("--repo <dir>", "the repository (default: the one that holds the current folder)")
    .addOption(
      new Option("--format <format>", "how to print the result")
        .choices(["text", "markdown", "json", ...formats])
        .default("text"),
    )
    .addOption(new Option("--cache-dir <dir>", "where models and results are kept").env("CODEGLOSS_CACHE_DIR"))
    .addOption(
      new Option("--model <model>", "ollama:NAME, embedded, embedded:OWNER/NAME, embedded:FOLDER or none").env(
        "CODEGLOSS_MODEL",
      ),
    );
}

export function cacheRootOf(options: Pick<CommonOptions, "cacheDir">): string {
  return resolve(options.cacheDir || defaultCacheRoot());
}

export function modelSettingsOf(options: Pick<CommonOptions, "cacheDir">): ModelSettings {
  return modelSettingsFrom(process.env, cacheRootOf(options));
}

export interface Services {
  cache: Cache;
  openModel: (() => Promise<Model>) | null;
  openSegmenter: () => Promise<Segmenter>;
  progress: Progress;
}

export function servicesFor(options: Omit<CommonOptions, "format">, repository: string, config: Config): Services {
  const progress = progressBar(process.stderr);
  const settings = modelSettingsOf(options);
  return {
    cache: openCache({ root: cacheRootOf(options), repository }),
    openModel: chooseModel(options.model || config.model, settings, { posting: false, progress }),
    // In a terminal the user is the operator.
    openSegmenter: chooseEncoder(config, { ...settings, encoderRoot: settings.encoderRoot ?? repository }),
    progress,
  };
}
