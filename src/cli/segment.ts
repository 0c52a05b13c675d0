import { readFile, stat } from "node:fs/promises";
import { join, resolve, sep } from "node:path";
import { CONFIG_FILE, loadConfig } from "../config/load.js";
import { systemCauseOf, UsageError } from "../errors.js";
import { gitOrNull } from "../git/run.js";
import type { Entry, Snapshot } from "../git/snapshot.js";
import { folderSnapshot, pathFrom } from "../git/working-tree.js";
import { holdsCode } from "../languages/document.js";
import { withAnswerCache } from "../models/answer-cache.js";
import { renderSegmentsTerminal } from "../render/stage-listing.js";
import { renderSegmentsMarkdown, renderSegmentsMermaid } from "../render/stage-map.js";
import { segmentFiles } from "../review/segmenting.js";
import { type Classifier, classifierFor } from "../sources/classify.js";
import { openEncoder } from "../stages/encoder.js";
import { withStageCache } from "../stages/index.js";
import { byRanges, lineByLine } from "../stages/prompted.js";
import type { Segmenter } from "../stages/segmenter.js";
import { type CommonOptions, type Format, modelSettingsOf, type Services, servicesFor } from "./options.js";
import { print } from "./output.js";

export interface SegmentFlags extends Omit<CommonOptions, "format"> {
  format: Format | "mermaid";
  method: "encoder" | "lines" | "ranges";
  encoder?: string;
  context: number;
  shots: number;
}

export async function runSegment(operands: string[], flags: SegmentFlags): Promise<void> {
  const from = resolve(flags.repo ?? ".");
  if (!(await stat(from).catch(() => undefined))?.isDirectory()) {
    throw new UsageError(`There is no folder ${flags.repo}. Check --repo.`);
  }
  const root = (await gitOrNull(from, ["rev-parse", "--show-toplevel"]).catch(() => null)) ?? from;
  const settingsFiles = await folderSnapshot(root, [CONFIG_FILE, ".codegloss.yaml", ".gitattributes"]);
  const config = await loadConfig(settingsFiles);
  const snapshot = await filesAt(operands, { from, root }, await classifierFor(settingsFiles, config));
  const services = servicesFor(flags, root, config);
  const segmenter = await segmenterFor(flags, services);
  const { report, code } = await segmentFiles(snapshot, [...snapshot.entries.values()], {
    segmenter,
    progress: services.progress,
  }).finally(() => segmenter.close());
  print(report, flags.format === "mermaid" ? "markdown" : flags.format, {
    text: (_, terminal) => renderSegmentsTerminal(report, code, terminal),
    markdown: flags.format === "mermaid" ? renderSegmentsMermaid : renderSegmentsMarkdown,
  });
  if (report.files.length === 0) process.exitCode = 1;
}

async function segmenterFor(flags: SegmentFlags, { openModel, openSegmenter, cache }: Services): Promise<Segmenter> {
  if (flags.method === "encoder") {
    const opening = flags.encoder ? openEncoder(resolve(flags.encoder), modelSettingsOf(flags)) : openSegmenter();
    return withStageCache(await opening, cache);
  }
  if (!openModel) throw new UsageError(`--method ${flags.method} needs a language model, and the model is "none".`);
  const model = withAnswerCache(await openModel(), cache);
  return flags.method === "lines" ? lineByLine(model, flags) : byRanges(model);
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
    const inside = [...(await folderSnapshot(folder, [""])).entries.values()].filter(
      ({ path }) => holdsCode(path) && !classifier.silenced(prefix + path),
    );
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
