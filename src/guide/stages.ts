import { type StageOptions, stageUnits } from "../review/stages.js";
import type { Segment } from "../stages/stage.js";
import { stageKey } from "./keys.js";
import type { Marked, Staged } from "./marker.js";
import type { Source } from "./sources.js";

export function segmentsOf(staged: Staged | undefined): Segment[] {
  return (staged?.segments ?? []).map(([startLine, endLine, stage, cell]) => ({ startLine, endLine, stage, cell }));
}

/** An encoder's sums differ a little between processors, so a file that is the same keeps the stages on its page. */
export async function stagesFor(
  sources: Source[],
  pages: Marked[],
  options: StageOptions,
): Promise<{ staged: Map<Source, Staged>; warnings: string[] }> {
  const staged = new Map<Source, Staged>();
  for (const source of sources) {
    const key = stageKey(source);
    const same = pages.filter((page) => page.staged?.key === key);
    const kept = (same.find((page) => page.source === source.path) ?? same[0])?.staged;
    if (kept) staged.set(source, kept);
  }
  const open = sources.filter((source) => !staged.has(source) && source.units.length > 0);
  const files = open.flatMap((source) => source.files);
  const { segments, warnings } = await stageUnits(
    files.flatMap(({ units }) => units),
    new Set(files),
    options,
  );
  for (const source of open) {
    if (source.files.some((file) => file.units.length > 0 && !segments.has(file))) continue;
    const own = source.files.flatMap((file) => segments.get(file) ?? []).filter(({ stage }) => stage !== "comment");
    staged.set(source, {
      key: stageKey(source),
      segments: own
        .sort((a, b) => a.startLine - b.startLine)
        .map(({ startLine, endLine, stage, cell }) =>
          cell ? [startLine, endLine, stage, cell] : [startLine, endLine, stage],
        ),
    });
  }
  return { staged, warnings };
}
