import { resolve } from "node:path";
import { type Command, Option } from "commander";
import { type Cache, defaultCacheRoot, openCache } from "../cache/store.js";
import type { Config } from "../config/schema.js";
import { chooseModel } from "../models/choose.js";
import type { Model } from "../models/model.js";
import { type ModelSettings, modelSettingsFrom } from "../models/settings.js";
import type { Progress } from "../progress.js";
import { progressBar } from "./progress-bar.js";

export type Format = "text" | "markdown" | "json";

export interface CommonOptions {
  repo?: string;
  format: Format;
  cacheDir?: string;
  model?: string;
}

export function withCommonOptions(command: Command): Command {
  return command
    .option("--repo <dir>", "the repository (default: the one that holds the current folder)")
    .addOption(
      new Option("--format <format>", "how to print the result").choices(["text", "markdown", "json"]).default("text"),
    )
    .addOption(new Option("--cache-dir <dir>", "where models and results are kept").env("CODEGLOSS_CACHE_DIR"))
    .addOption(
      new Option("--model <model>", "ollama:NAME, embedded, embedded:OWNER/NAME, embedded:FOLDER or none").env(
        "CODEGLOSS_MODEL",
      ),
    );
}

export function cacheRootOf(options: CommonOptions): string {
  return resolve(options.cacheDir || defaultCacheRoot());
}

export function modelSettingsOf(options: CommonOptions): ModelSettings {
  return modelSettingsFrom(process.env, cacheRootOf(options));
}

export interface Services {
  cache: Cache;
  openModel: (() => Promise<Model>) | null;
  progress: Progress;
}

export function servicesFor(options: CommonOptions, repository: string, config: Config): Services {
  const progress = progressBar(process.stderr);
  return {
    cache: openCache({ root: cacheRootOf(options), repository }),
    openModel: chooseModel(options.model || config.model, modelSettingsOf(options), { posting: false, progress }),
    progress,
  };
}
