import { isCode, isTelling, type UnitChange } from "../changes/index.js";
import type { ParsedFile } from "../languages/language.js";
import { calleeName, nodesOf } from "../languages/syntax.js";
import { groupBy } from "../sets.js";
import type { StageMap } from "./report.js";
import { type StageOptions, type Staging, stageUnits } from "./stages.js";

/** In the files that have a change worth telling: the stage of each change, and a map of each script. */
export async function stageChanges(all: UnitChange[], options: StageOptions): Promise<Staging & { maps: StageMap[] }> {
  // A file that was only reformatted, a test and housekeeping are told without a stage.
  const told = new Set(all.filter(isTelling).map(({ unit }) => unit.file));
  const changes = all.filter((change) => isCode(change) && told.has(change.unit.file));
  const inHead = groupBy(
    changes.filter((change) => isTelling(change) && change.after),
    (change) => change.unit.file,
  );
  const byFile = groupBy(changes, (change) => change.unit.file);
  const scripts = new Set([...inHead.keys()].filter(isScript));
  const shown = new Set([...scripts, ...changes.flatMap(({ isAnalysis, unit }) => (isAnalysis ? unit.file : []))]);
  const worth = (change: UnitChange): number => Number(shown.has(change.unit.file)) * 2 + Number(isTelling(change));
  const units = changes
    .filter(({ unit }) => !options.isRendered || shown.has(unit.file))
    .sort((a, b) => worth(b) - worth(a))
    .map((change) => change.unit);
  const staging = await stageUnits(units, scripts, options);
  const maps = [...staging.segments].map(([file, segments]) => {
    const own = inHead.get(file) ?? [];
    // In a new file every box would be marked, which marks nothing.
    const isNew = own.every((change) => !change.before) && byFile.get(file)?.length === file.units.length;
    const lines = own.flatMap(({ changedLines, unit }) =>
      changedLines.head.length > 0 ? changedLines.head : [unit.startLine],
    );
    return { path: file.path, segments, changedLines: isNew ? [] : lines };
  });
  return { ...staging, maps };
}

/** It runs from top to bottom, where a library mostly defines things. */
function isScript({ units, language }: ParsedFile): boolean {
  const blocks = units.filter((unit) => unit.form === "statements");
  const deeds = language.program.catalogue.namesThat("read", "write", "figure", "plot", "model", "test");
  const touchesData = blocks.flatMap((unit) => nodesOf(unit.syntax)).some((node) => deeds.has(calleeName(node) ?? ""));
  return touchesData || (blocks.length > 2 && blocks.length === units.length);
}
