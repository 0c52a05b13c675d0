import { statSync } from "node:fs";
import { basename, delimiter, resolve } from "node:path";
import { type Command, Option } from "commander";
import { type Cache, defaultCacheRoot, openCache } from "../cache/store.js";
import type { Config } from "../config/schema.js";
import { UsageError } from "../errors.js";
import type { ExampleSettings } from "../examples/settings.js";
import { chooseModels } from "../models/choose.js";
import { chooseEmbedder, type OpenEmbedder } from "../models/embedder.js";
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

const cacheOption = (): Option =>
  new Option("--cache-dir <dir>", "where models and results are kept").env("CODEGLOSS_CACHE_DIR");

const modelOption = (): Option =>
  new Option("--model <model>", "ollama:NAME, embedded, embedded:OWNER/NAME, embedded:FOLDER or none").env(
    "CODEGLOSS_MODEL",
  );

export function withReportOptions(command: Command, ...formats: string[]): Command {
  return command
    .option("--repo <dir>", "the repository (default: the one that holds the current folder)")
    .addOption(
      new Option("--format <format>", "how to print the result")
        .choices(["text", "markdown", "json", ...formats])
        .default("text"),
    )
    .addOption(cacheOption());
}

export function withCommonOptions(command: Command, ...formats: string[]): Command {
  return withReportOptions(command, ...formats).addOption(modelOption());
}

export function withModelOptions(command: Command): Command {
  return command.addOption(cacheOption()).addOption(modelOption());
}

export interface ExampleFlags {
  examples?: boolean;
  python?: string;
  rscript?: string;
  rLibrary?: string[];
  unsandboxed?: boolean;
  runForks?: boolean;
}

export function withExampleOptions(command: Command, byDefault = "the config decides"): Command {
  return command
    .option("--examples", `run examples of the code in a sandbox (default: ${byDefault})`)
    .option("--no-examples", "run no code, whatever the config says")
    .addOption(
      new Option("--python <path>", "for examples: an interpreter, a virtualenv or a conda environment").env(
        "CODEGLOSS_PYTHON",
      ),
    )
    .addOption(new Option("--rscript <path>", "for examples: the Rscript to run").env("CODEGLOSS_RSCRIPT"))
    .addOption(
      new Option("--r-library <dir>", "for examples: another folder of R packages (repeatable)")
        .env("CODEGLOSS_R_LIBRARY")
        .argParser((dirs, earlier: string[] = []) => [...earlier, ...dirs.split(delimiter).filter(Boolean)]),
    )
    .option("--unsandboxed", "run examples with no sandbox, so with your files and network: for trusted code only");
}

/** `checkout` is the folder that holds the code under review. */
export function exampleSettingsOf(flags: ExampleFlags, checkout?: string): ExampleSettings {
  const { unsandboxed = false, runForks = false } = flags;
  if (unsandboxed && runForks) {
    throw new UsageError("A fork's code runs only in the sandbox. Leave out --unsandboxed or --run-forks.");
  }
  return {
    enabled: flags.examples,
    python: interpreterOf(flags.python),
    rscript: interpreterOf(flags.rscript),
    rLibraries: (flags.rLibrary ?? []).map((dir) => resolve(dir)),
    unsandboxed,
    runForks,
    checkout,
    env: process.env,
  };
}

/** A bare name that is no folder here is left for the PATH. */
function interpreterOf(given: string | undefined): string | undefined {
  if (!given) return undefined;
  const isPath = basename(given) !== given || statSync(given, { throwIfNoEntry: false })?.isDirectory();
  return isPath ? resolve(given) : given;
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
  openExampleModel: (() => Promise<Model>) | null;
  openSegmenter: () => Promise<Segmenter>;
  openEmbedder: OpenEmbedder;
  progress: Progress;
}

export function servicesFor(options: Omit<CommonOptions, "format">, repository: string, config: Config): Services {
  const progress = progressBar(process.stderr);
  const settings = modelSettingsOf(options);
  return {
    cache: openCache({ root: cacheRootOf(options), repository }),
    ...chooseModels(options.model || undefined, config, settings, { posting: false, progress }),
    // In a terminal the user is the operator.
    openSegmenter: chooseEncoder(config, { ...settings, encoderRoot: settings.encoderRoot ?? repository }),
    openEmbedder: chooseEmbedder(settings),
    progress,
  };
}
