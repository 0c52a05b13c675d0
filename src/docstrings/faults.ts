import type { Config } from "../config/schema.js";
import type { DocProject, Fault } from "../languages/docs.js";
import type { ParsedFile, Unit } from "../languages/language.js";
import { lineAt } from "../languages/source.js";
import { defaultFaults } from "./defaults.js";
import { mentionFaults } from "./mentions.js";
import { numberFaults } from "./numbers.js";
import { parameterFaults } from "./parameters.js";
import type { DocFinding } from "./report.js";

export interface Found {
  unit: Unit;
  fault: Fault;
}

export interface Examination {
  project: DocProject;
  config: Config;
  /** By a unit's id: its code before a change, where that differs. */
  history: ReadonlyMap<string, Unit>;
  /** Files whose documentation need not be held against their code. Their prose is still searched for old numbers. */
  unread?: ReadonlySet<string>;
}

/** A unit's faults are in the order in which to mend them. */
export async function faultsIn(file: ParsedFile, { project, config, history, unread }: Examination): Promise<Found[]> {
  const read = unread?.has(file.path) ? undefined : await file.language.docs.readerOf(file, project);

  function faultsOf(unit: Unit): Fault[] {
    const before = history.get(unit.id);
    const documented = unit.form === "function" ? read?.(unit) : undefined;
    const doc = documented?.kind === "here" ? documented.doc : undefined;
    const defaults = doc ? defaultFaults(unit, doc, before) : [];
    const numbers = before ? numberFaults(unit, before, doc) : [];
    const faults = [
      ...(doc ? [...parameterFaults(unit, doc, before, project), ...defaults, ...doc.resultFaults(before)] : []),
      ...(doc && before ? mentionFaults(unit, before, doc) : []),
      ...numbers.filter(({ at }) => !defaults.some((fault) => fault.at === at)),
    ];
    // Nobody imports a notebook's functions.
    if (documented?.kind !== "nowhere" || !config.docs.missing || unit.chunk.form !== "script") return faults;
    return [...faults, { kind: "missing", text: "Has no documentation", mend: documented.write }];
  }
  return file.units.flatMap((unit) => faultsOf(unit).map((fault) => ({ unit, fault })));
}

export function keyOf({ unit, fault }: Found): string {
  return `${unit.id} ${fault.text}`;
}

export function findingOf({ unit, fault: { kind, text, at } }: Found): DocFinding {
  const { file, name, chunk, startLine } = unit;
  const line = at === undefined ? startLine : lineAt(file.source, at);
  const isBlock = unit.form !== "function";
  return { path: file.path, name, isBlock, line, cell: chunk.cell ?? null, kind, text, mended: false, obstacle: null };
}
