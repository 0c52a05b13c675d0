import type { Cache } from "../cache/store.js";
import type { ParsedFile, Unit } from "../languages/language.js";
import { LIMITS } from "../limits.js";
import { ModelUnavailable } from "../models/model.js";
import type { Progress } from "../progress.js";
import { groupBy } from "../sets.js";
import { withStageCache } from "../stages/index.js";
import { type Outline, outlineFrom } from "../stages/outline.js";
import { withOverrides } from "../stages/overrides.js";
import { merged, type Segmenter } from "../stages/segmenter.js";
import { mainStage, type Segment, type Stage } from "../stages/stage.js";
import { code, count } from "../text.js";

export interface StageOptions {
  /** Without it, no unit has a stage. */
  openSegmenter?: () => Promise<Segmenter>;
  /** The report will not be given as JSON, which alone shows the stage of code that is no analysis. */
  isRendered?: boolean;
  cache: Cache;
  progress?: Progress;
}

export interface Staging {
  stages: Map<Unit, Stage>;
  /** Of the files that were labelled whole. */
  segments: Map<ParsedFile, Segment[]>;
  warnings: string[];
}

/** Pieces that are read on either side of a unit when the rest of its file is not wanted. */
const MARGIN = 3;

/**
 * Finds each unit's main stage. The files in `whole` are labelled from end to end; of the others, which may be long
 * libraries, only the units are. The most important units come first, since the work is bounded.
 */
export async function stageUnits(units: Unit[], whole: Set<ParsedFile>, options: StageOptions): Promise<Staging> {
  const staging: Staging = { stages: new Map(), segments: new Map(), warnings: [] };
  const byFile = groupBy(units, (unit) => unit.file);
  if (!options.openSegmenter || byFile.size === 0) return staging;
  let segmenter: Segmenter | undefined;
  let [room, done, left]: [number, number, number] = [LIMITS.stagedPieces, 0, 0];
  try {
    segmenter = withStageCache(await options.openSegmenter(), options.cache);
    for (const [file, own] of byFile) {
      const all = outlineFrom(file.source, file.chunks);
      const outline = whole.has(file) && all.pieces.length <= room ? all : around(all, own);
      options.progress?.({ task: "Finding stages", done: ++done, total: byFile.size });
      if (outline.pieces.length > room) {
        left++;
        continue;
      }
      room -= outline.pieces.length;
      const { stages, problems } = withOverrides(all, await segmenter.label(outline));
      staging.warnings.push(...problems.slice(0, 1).map((problem) => `${code(file.path)}, ${problem}`));
      if (outline === all) staging.segments.set(file, merged(all, stages));
      for (const unit of own) {
        const stage = mainStage(unit.lines.map((line) => stages.get(line)));
        if (stage) staging.stages.set(unit, stage);
      }
    }
  } catch (error) {
    if (!(error instanceof ModelUnavailable)) throw error;
    staging.warnings.push(`No stages: ${error.message}`);
  } finally {
    await segmenter?.close();
  }
  if (left > 0) {
    staging.warnings.push(
      `No stages for ${count(left, "file")}, past the limit of ${count(LIMITS.stagedPieces, "statement")}.`,
    );
  }
  return staging;
}

function around({ source, pieces }: Outline, units: Unit[]): Outline {
  const lines = new Set(units.flatMap((unit) => unit.lines));
  const inside = pieces.map((piece) => piece.lines.some((line) => lines.has(line)));
  const near = (index: number): boolean => inside.slice(Math.max(index - MARGIN, 0), index + MARGIN + 1).includes(true);
  return { source, pieces: pieces.filter((_, index) => near(index)) };
}
