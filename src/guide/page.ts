import type { Prose } from "../explain/outcome.js";
import type { Unit } from "../languages/language.js";
import { oneLine } from "../languages/source.js";
import { assignedName, calleeName, parametersOf, type Syntax } from "../languages/syntax.js";
import type { Connections } from "../program/connections.js";
import type { GuidePage, GuideUnit } from "../render/guide/content.js";
import { mainStage, type Segment } from "../stages/stage.js";
import { shorten } from "../text.js";
import type { Ran } from "./examples.js";
import { type Explained, summaryOf } from "./explanations.js";
import { nameOf } from "./feeds.js";
import { codeKey } from "./keys.js";
import type { Memory, Staged } from "./marker.js";
import type { Source } from "./sources.js";
import { segmentsOf } from "./stages.js";

/** All that was found out about the files. */
export interface Findings {
  connections: Map<string, Connections>;
  staged: Map<Source, Staged>;
  explained: Map<Unit, Explained>;
  ran: Map<Unit, Ran>;
  prose: Prose;
}

const LONGEST = { parameters: 120, summary: 400 };

function parametersIn({ syntax, file, owner }: Unit): string {
  const written = parametersOf(syntax)
    .filter(({ name }, index) => !(owner && index === 0 && /^(self|cls)$/.test(name)))
    .map(({ name, default: fallback }) =>
      fallback ? file.language.examples.values.keyword(name, oneLine(file.source, fallback)) : name,
    );
  return shorten(written.join(", "), LONGEST.parameters);
}

/** In the order that a pipeline runs them, and without those in their arguments. */
function callsIn(node: Syntax): string[] {
  if (node.type === "argument" || node.type === "function") return [];
  return [...node.children.flatMap(callsIn), ...[calleeName(node) ?? []].flat()];
}

function stepOf({ syntax }: Unit): GuideUnit["step"] {
  return { makes: syntax.children.map(assignedName).find(Boolean), calls: [...new Set(callsIn(syntax))] };
}

function describe(unit: Unit, segments: Segment[], { explained, ran, prose }: Findings): GuideUnit {
  const { name, form, startLine, endLine, lines } = unit;
  const own = segments.filter((segment) => segment.startLine <= endLine && startLine <= segment.endLine);
  const stages = lines.map(
    (line) => own.find((segment) => segment.startLine <= line && line <= segment.endLine)?.stage,
  );
  const { key, text, model = "", checked = false } = explained.get(unit) ?? {};
  const outdated = key !== codeKey(unit);
  const isShown = prose === "free" || (checked && !outdated);
  return {
    name,
    form,
    language: unit.file.language.name,
    parameters: form === "function" ? parametersIn(unit) : null,
    step: form === "statements" ? stepOf(unit) : null,
    place: { startLine, endLine, cell: unit.chunk.cell },
    stage: mainStage(stages) ?? null,
    summary: shorten(summaryOf(unit), LONGEST.summary),
    explanation: text && isShown ? { text, model, outdated, checked } : null,
    example: ran.get(unit)?.lines ?? [],
  };
}

export function pageOf(source: Source, findings: Findings): GuidePage {
  const { accesses = [], packages = [] } = findings.connections.get(source.path) ?? {};
  const segments = segmentsOf(findings.staged.get(source));
  const named = (isRead: boolean): (string | null)[] => {
    const own = accesses.filter(({ effect }) => (effect === "read") === isRead);
    const names = own.flatMap((access) => nameOf(access) ?? []);
    return [...new Set(names), ...(own.some((access) => access.runs && nameOf(access) === null) ? [null] : [])];
  };
  return {
    path: source.path,
    summary: shorten(source.summary, LONGEST.summary),
    segments,
    reads: named(true),
    writes: named(false),
    packages,
    units: source.units.map((unit) => describe(unit, segments, findings)),
  };
}

export function memoryOf(source: Source, { staged, explained, ran }: Findings): Memory {
  const notes = source.units.map((unit) => ({ id: unit.id, explained: explained.get(unit), ran: ran.get(unit) }));
  return { staged: staged.get(source), notes };
}
