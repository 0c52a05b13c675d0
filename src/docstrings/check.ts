import { posix } from "node:path";
import type { Snapshot } from "../git/snapshot.js";
import type { Unit } from "../languages/language.js";
import { without } from "../sets.js";
import { openDocuments } from "../sources/read.js";
import { code, list } from "../text.js";

export interface DocFinding {
  path: string;
  name: string;
  line: number;
  /** In a Jupyter notebook, where the line is not the file's. */
  cell: number | null;
  kind: "missing" | "stale";
  text: string;
}

const MOST_NAMES = 6;

export function isPublicFunction(unit: Unit): boolean {
  return unit.form === "function" && unit.file.language.isPublic(unit);
}

/** The public functions among `units` that have no documentation, or whose parameters it gets wrong. */
export async function checkDocs(units: Unit[], snapshot: Snapshot): Promise<DocFinding[]> {
  const findings: DocFinding[] = [];
  for (const unit of units.filter(isPublicFunction)) {
    const fault = faultOf(unit);
    if (!fault || (fault.kind === "stale" && (await isShared(unit, snapshot)))) continue;
    const { file, name, startLine, chunk } = unit;
    findings.push({ path: file.path, name, line: startLine, cell: chunk.cell ?? null, ...fault });
  }
  return findings;
}

function faultOf(unit: Unit): Pick<DocFinding, "kind" | "text"> | undefined {
  const documented = unit.file.language.docs.read(unit);
  if (documented.kind === "nowhere") return { kind: "missing", text: "Has no documentation" };
  if (documented.kind === "elsewhere" || documented.described.length === 0) return undefined;

  const { described, expected, allows } = documented;
  const named = (names: string[]): string => list(names.map(code), MOST_NAMES);
  const gone = named(described.filter((name) => !allows(name)));
  const lacking = named(without(expected, described));
  const texts = [gone && `Documents ${gone}, which it does not take`, lacking && `Does not document ${lacking}`];
  return gone || lacking ? { kind: "stale", text: texts.filter(Boolean).join(". ") } : undefined;
}

async function isShared(unit: Unit, snapshot: Snapshot): Promise<boolean> {
  const { path, language } = unit.file;
  const { isExtendedBy } = language.docs;
  if (!isExtendedBy) return false;
  const neighbours = [...snapshot.entries.values()].filter(
    (entry) => posix.dirname(entry.path) === posix.dirname(path) && language.extension.test(entry.path),
  );
  for await (const opened of openDocuments(snapshot, neighbours, [unit.name])) {
    if ("document" in opened && isExtendedBy(unit, opened.document.lines.join("\n"))) return true;
  }
  return false;
}
