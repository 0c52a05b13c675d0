import type { Outline } from "./outline.js";
import { withOverrides } from "./overrides.js";
import type { LineStages, Segment } from "./stage.js";

/** A way to find stages, held open. */
export interface Segmenter {
  /** Changes whenever its answers could. */
  digest: string;
  /** A stage for every line of every piece. */
  label(outline: Outline): Promise<LineStages>;
  close(): Promise<void>;
}

/** The file's segments, with its overrides applied, and what is wrong with any that were not. */
export async function segment(
  outline: Outline,
  segmenter: Segmenter,
): Promise<{ segments: Segment[]; problems: string[] }> {
  const { stages, problems } = withOverrides(outline, await segmenter.label(outline));
  return { segments: merged(outline, stages), problems };
}

/** Neighbours of one stage become one segment, across blank lines but never across prose or cells. */
export function merged({ pieces }: Outline, stages: LineStages): Segment[] {
  const segments: Segment[] = [];
  let lastChunk: unknown;
  for (const { lines, chunk } of pieces) {
    for (const line of lines) {
      const [stage = "comment", last] = [stages.get(line), segments.at(-1)];
      if (last?.stage === stage && lastChunk === chunk) last.endLine = line;
      else segments.push({ startLine: line, endLine: line, stage, ...(chunk.cell && { cell: chunk.cell }) });
      lastChunk = chunk;
    }
  }
  return segments;
}
