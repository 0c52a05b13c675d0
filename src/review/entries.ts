import { fileLineOf } from "../languages/files.js";
import { kindOf, type Unit } from "../languages/language.js";
import { hashOf } from "../languages/units.js";
import type { RankedShot } from "../shots/select.js";
import type { Stage } from "../stages/stage.js";
import type { Placed } from "./placement.js";
import type { Change, ExplainedUnit, ShotReference } from "./report.js";
import { wordsFor } from "./sentences.js";

export function referencesTo(shots: RankedShot[]): ShotReference[] {
  return shots.map(({ path, name, startLine, fileLine, score, shared, starter }) => ({
    path,
    name,
    startLine,
    ...(fileLine && { fileLine }),
    score,
    shared,
    starter,
  }));
}

export function unitEntry(unit: Unit, stage: Stage | null, shots: RankedShot[]): ExplainedUnit {
  return {
    id: unit.id,
    path: unit.file.path,
    name: unit.name,
    kind: kindOf(unit),
    form: unit.form,
    variant: unit.variant && unit.id.includes(`[${unit.variant}]`) ? unit.variant : null,
    language: unit.file.language.name,
    startLine: unit.startLine,
    endLine: unit.endLine,
    cell: unit.chunk.cell ?? null,
    ...fileLineOf(unit),
    stage,
    isAnalysis: true,
    sentence: null,
    explanation: null,
    withheld: null,
    shots: referencesTo(shots),
    examples: [],
    trial: null,
    affects: [],
  };
}

export function changeEntry(placed: Placed, stage: Stage | null, shots: RankedShot[]): Change {
  const { change, placement, sameAs } = placed;
  const { id, status, before, after, changedLines, chore, downstream } = change;
  const whole = before?.whole ?? after?.whole;
  return {
    ...unitEntry(change.unit, stage, shots),
    id,
    name: change.title,
    isAnalysis: change.isAnalysis,
    status,
    ...wordsFor(placed),
    affects: downstream.map(({ name }) => name),
    downstream,
    before: before
      ? { path: before.file.path, name: before.name, startLine: before.startLine, endLine: before.endLine }
      : null,
    baseHash: hashOf(before),
    headHash: hashOf(after),
    changedLines,
    placement,
    sameAs,
    ...(whole && { partOf: { id: whole.id, headHash: hashOf(after?.whole) } }),
    ...(placement === "housekeeping" && { chore }),
  };
}
