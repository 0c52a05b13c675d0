import { readFile, stat } from "node:fs/promises";
import { join, resolve, sep } from "node:path";
import { loadConfig } from "../config/load.js";
import { systemCauseOf, UsageError } from "../errors.js";
import { gitOrNull } from "../git/run.js";
import type { Entry, Snapshot } from "../git/snapshot.js";
import { folderSnapshot, pathFrom } from "../git/working-tree.js";
import { withAnswerCache } from "../models/answer-cache.js";
import { type SegmentReport, segmentFiles } from "../review/segmenting.js";
import { type Classifier, classifierFor } from "../sources/classify.js";
import { withCode } from "../sources/read.js";
import { openEncoder } from "../stages/encoder.js";
import { withStageCache } from "../stages/index.js";
import { byRanges, lineByLine } from "../stages/prompted.js";
import type { Segmenter } from "../stages/segmenter.js";
import { modelSettingsOf, type Options, type Services, servicesFor } from "./options.js";
import { SETTINGS_FILES } from "./place.js";

export interface SegmentOptions extends Options {
  /** The folder of a segmenter that you trained. Default: the config's, else the shipped one. */
  encoder?: string;
}

/** To ask a language model in the encoder's place. */
export interface Method {
  method: "lines" | "ranges";
  context: number;
  shots: number;
}

/** Finds the stage of each line of some files or folders, in a repository or not. */
export async function segment(paths: string[], options: SegmentOptions = {}): Promise<SegmentReport> {
  return (await segmentWithCode(paths, options)).report;
}

export async function segmentWithCode(
  operands: string[],
  options: SegmentOptions,
  method?: Method,
): ReturnType<typeof segmentFiles> {
  const from = resolve(options.repo ?? ".");
  if (!(await stat(from).catch(() => undefined))?.isDirectory()) {
    throw new UsageError(`There is no folder ${options.repo}. Check --repo.`);
  }
  const root = (await gitOrNull(from, ["rev-parse", "--show-toplevel"]).catch(() => null)) ?? from;
  const settingsFiles = await folderSnapshot(root, SETTINGS_FILES);
  const config = await loadConfig(settingsFiles);
  const snapshot = await filesAt(operands, { from, root }, await classifierFor(settingsFiles, config));
  const services = servicesFor(options, root, config);
  const segmenter = await (method ? prompted(method, services) : encoderFor(options, services));
  const entries = [...snapshot.entries.values()];
  return segmentFiles(snapshot, entries, { segmenter, progress: options.progress }).finally(() => segmenter.close());
}

async function encoderFor(options: SegmentOptions, { openSegmenter, cache }: Services): Promise<Segmenter> {
  const opening = options.encoder ? openEncoder(resolve(options.encoder), modelSettingsOf(options)) : openSegmenter();
  return withStageCache(await opening, cache);
}

async function prompted(how: Method, { openModel, cache }: Services): Promise<Segmenter> {
  if (!openModel) throw new UsageError(`--method ${how.method} needs a language model, and the model is "none".`);
  const model = withAnswerCache(await openModel(), cache);
  return how.method === "lines" ? lineByLine(model, how) : byRanges(model);
}

/** Files under the names that the user gave them. A named link is followed; one found in a folder is not. */
async function filesAt(
  operands: string[],
  { from, root }: { from: string; root: string },
  classifier: Classifier,
): Promise<Snapshot> {
  const entries = new Map<string, Entry>();
  for (const operand of operands) {
    const stats = await stat(resolve(from, operand)).catch(() => undefined);
    if (!stats?.isFile() && !stats?.isDirectory()) throw new UsageError(`There is no file or folder ${operand}.`);
    if (stats.isFile()) {
      entries.set(operand, { path: operand, type: "file", size: stats.size });
      continue;
    }
    const folder = resolve(from, operand);
    const place = pathFrom(root, folder);
    // Patterns start at the root, but they do not silence the folder that was asked for.
    const prefix = place === "" || place.startsWith("..") || classifier.silenced(place) ? "" : `${place}/`;
    const files = await folderSnapshot(folder, [""]);
    const own = [...files.entries.values()].filter(({ path }) => !classifier.silenced(prefix + path));
    const inside = await withCode(files, own);
    if (inside.length === 0) throw new UsageError(`There is no R or Python in ${operand}.`);
    for (const entry of inside) {
      const path = join(operand, entry.path).split(sep).join("/");
      entries.set(path, { ...entry, path });
    }
  }
  const read = (entry: Entry): Promise<Buffer | Error> =>
    readFile(resolve(from, entry.path)).catch((error) => new Error(systemCauseOf(error) ?? error.code));
  return { entries, read: (wanted) => Promise.all(wanted.map(read)) };
}
