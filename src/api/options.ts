import { statSync } from "node:fs";
import { basename, posix, resolve } from "node:path";
import { diskLimitsFrom } from "../cache/limits.js";
import { type Cache, defaultCacheRoot, openCache } from "../cache/store.js";
import type { Config } from "../config/schema.js";
import { UsageError } from "../errors.js";
import { chooseModels } from "../models/choose.js";
import { chooseEmbedder, type OpenEmbedder } from "../models/embedder.js";
import type { Model } from "../models/model.js";
import { type ModelSettings, modelSettingsFrom } from "../models/settings.js";
import type { Progress } from "../progress.js";
import type { Show } from "../results/result.js";
import type { SandboxSettings } from "../sandbox/settings.js";
import { chooseEncoder } from "../stages/index.js";
import type { Segmenter } from "../stages/segmenter.js";

export interface Options {
  /** Default: the repository that holds the current folder. */
  repo?: string;
  /** Where models and results are kept. */
  cacheDir?: string;
  /** `ollama:NAME`, `openai:NAME`, `embedded`, `embedded:OWNER/NAME`, `embedded:FOLDER` or `none`. */
  model?: string;
  /** `checked` shows only the claims that something backs. By default the config decides. */
  prose?: Config["prose"];
  progress?: Progress;
}

export interface ExampleOptions {
  /** Whether to run the code, in a sandbox. By default the config decides. */
  examples?: boolean;
  /** An interpreter, a virtualenv or a conda environment. */
  python?: string;
  rscript?: string;
  /** Other folders of R packages. */
  rLibrary?: string[];
  /** Examples then have your files and network. */
  unsandboxed?: boolean;
}

export interface ResultOptions {
  /** Whether to run the analysis on both sides, in a sandbox. By default the config decides. */
  results?: boolean;
  /** The commands that run it, in order. They imply `results`. */
  run?: string[];
  /** Folders of data that is not committed, each as `DIR` or `DIR:PLACE`. */
  data?: string[];
  /** How much may be told of a run on `data`. By default, only whether each result changed. */
  dataShow?: Show;
  /** The report holds the figures that changed. */
  pictures?: boolean;
}

export interface ExampleFlags extends ExampleOptions, ResultOptions {
  runForks?: boolean;
}

/** `checkout` is the folder that holds the code under review. */
export function sandboxSettingsOf(flags: ExampleFlags, checkout?: string): SandboxSettings {
  const { unsandboxed = false, runForks = false } = flags;
  if (unsandboxed && runForks) {
    throw new UsageError("A fork's code runs only in the sandbox. Leave out --unsandboxed or --run-forks.");
  }
  // An operator who turned examples off has asked that no config and no command run repository code.
  const forbidsCode = flags.examples === false && !flags.run?.length;
  return {
    enabled: flags.examples,
    results: {
      enabled: flags.results ?? (forbidsCode ? false : undefined),
      run: flags.run,
      data: flags.data?.map(dataFolderOf),
      dataShow: flags.dataShow,
      keepsPictures: flags.pictures,
    },
    python: interpreterOf(flags.python),
    rscript: interpreterOf(flags.rscript),
    rLibraries: (flags.rLibrary ?? []).map((dir) => resolve(dir)),
    unsandboxed,
    runForks,
    checkout,
    env: process.env,
  };
}

function dataFolderOf(given: string): { folder: string; place: string } {
  const [, dir = given, place = basename(resolve(dir))] = /^(.{2,}?):(.+)$/s.exec(given) ?? [];
  if (!statSync(dir, { throwIfNoEntry: false })) throw new UsageError(`--data names ${dir}, which does not exist.`);
  if (/^(\.\.(\/|$)|[./]*$)/.test(posix.normalize(place)))
    throw new UsageError(`In --data ${given}, the place must be a folder of the repository, or an absolute path.`);
  return { folder: resolve(dir), place: posix.normalize(place).replace(/\/$/, "") };
}

/** A bare name that is no folder here is left for the PATH. */
function interpreterOf(given: string | undefined): string | undefined {
  if (!given) return undefined;
  const isPath = basename(given) !== given || statSync(given, { throwIfNoEntry: false })?.isDirectory();
  return isPath ? resolve(given) : given;
}

export function cacheRootOf(options: Pick<Options, "cacheDir">): string {
  return resolve(options.cacheDir || process.env.CODEGLOSS_CACHE_DIR || defaultCacheRoot());
}

export function modelSettingsOf(options: Pick<Options, "cacheDir">): ModelSettings {
  return modelSettingsFrom(process.env, cacheRootOf(options));
}

export interface Services {
  cache: Cache;
  openModel: (() => Promise<Model>) | null;
  openExampleModel: (() => Promise<Model>) | null;
  openSegmenter: () => Promise<Segmenter>;
  openEmbedder: OpenEmbedder;
  progress?: Progress;
}

export function servicesFor(options: Options, repository: string, config: Config): Services {
  const { progress } = options;
  const settings = modelSettingsOf(options);
  return {
    cache: openCache({ root: cacheRootOf(options), repository, mostBytes: diskLimitsFrom(process.env).cacheBytes }),
    ...chooseModels(options.model || process.env.CODEGLOSS_MODEL || undefined, config, settings, {
      posting: false,
      progress,
    }),
    // On their own machine, the user is the operator.
    openSegmenter: chooseEncoder(config, { ...settings, encoderRoot: settings.encoderRoot ?? repository }),
    openEmbedder: chooseEmbedder(settings),
    progress,
  };
}
