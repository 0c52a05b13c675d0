import type { Entry, Snapshot } from "../git/snapshot.js";
import type { Progress } from "../progress.js";
import { openDocuments, type Skipped, syntaxProblem } from "../sources/read.js";
import { outlineOf } from "../stages/outline.js";
import { type Segmenter, segment } from "../stages/segmenter.js";
import type { Segment } from "../stages/stage.js";
import { code } from "../text.js";

export interface SegmentedFile {
  path: string;
  segments: Segment[];
}

export interface SegmentReport {
  version: 1;
  files: SegmentedFile[];
  skipped: Skipped[];
  warnings: string[];
}

/** The stages of each file, and its lines of code for whoever shows them. */
export async function segmentFiles(
  snapshot: Snapshot,
  entries: Entry[],
  options: { segmenter: Segmenter; progress?: Progress },
): Promise<{ report: SegmentReport; code: Map<string, string[]> }> {
  const report: SegmentReport = { version: 1, files: [], skipped: [], warnings: [] };
  const lines = new Map<string, string[]>();
  let done = 0;
  for await (const opened of openDocuments(snapshot, entries)) {
    if ("skipped" in opened) report.skipped.push({ path: opened.skipped.path, reason: opened.skipped.reason });
    else {
      const { path } = opened.document;
      const outline = await outlineOf(opened.document);
      const { segments, problems } = await segment(outline, options.segmenter);
      const unparsed = outline.pieces.find((piece) => piece.chunk.errorLine)?.chunk;
      if (unparsed)
        problems.unshift(`${syntaxProblem(outline.source.lines, unparsed)}, so it is labelled line by line.`);
      report.files.push({ path, segments });
      report.warnings.push(
        ...(opened.warning ? [opened.warning] : []),
        ...problems.map((text) => `${code(path)}, ${text}`),
      );
      lines.set(path, outline.source.lines);
    }
    options.progress?.({ task: "Finding stages", done: ++done, total: entries.length });
  }
  return { report, code: lines };
}
