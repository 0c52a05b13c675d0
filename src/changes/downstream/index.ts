import type { Snapshot } from "../../git/snapshot.js";
import { oncePerFile } from "../../languages/flow.js";
import type { Unit } from "../../languages/language.js";
import { lineAt } from "../../languages/source.js";
import { calleeName } from "../../languages/syntax.js";
import { groupBy } from "../../sets.js";
import { type Fact, isRewording } from "../facts/fact.js";
import type { FilePair } from "../files.js";
import { isTable, isUnchanged, type Output, outputFact } from "./outputs.js";
import { covers } from "./paths.js";
import { callText, resultOf, variableOf } from "./products.js";
import type { Project } from "./project.js";
import { publicCallersOf } from "./reach.js";
import { isRefactored } from "./refactor.js";
import { type EditedUnit, startFinder } from "./starts.js";
import { type Finding, type Start, trace } from "./trace.js";

export interface Affected {
  /**
   * A public function, the variable that holds a model or a plot, or a path. A result that no variable holds goes by
   * its call, or in another file by that file's path.
   */
  name: string;
  kind: "function" | "model" | "figure" | "file";
}

export interface Impact {
  downstream: Affected[];
  /** What became of the committed tables among them. */
  facts: Fact[];
}

/** In nodes of the graph, and in tables that are measured. */
const MOST = { perChange: 20_000, perReview: 1_000_000, tables: 20 };
/** In a package, a helper leads on to nearly every file, and what lies that far off tells a reviewer little. */
const TRACED_CHARACTERS = 500_000;

export async function impactsOf<T extends EditedUnit & { facts: Fact[] }>(
  changes: T[],
  pairs: FilePair[],
  project: Project,
  snapshots: { base: Snapshot; head: Snapshot },
): Promise<Map<T, Impact>> {
  const startsOf = startFinder(pairs);
  const added = groupBy(
    changes.flatMap(({ status, unit }) => (status === "added" ? [unit] : [])),
    (unit) => unit.file,
  );
  const addedLines = new Map([...added].map(([file, units]) => [file, new Set(units.flatMap((unit) => unit.lines))]));
  const isNew = ({ node: { scope, step } }: Finding): boolean =>
    addedLines.get(scope.file)?.has(lineAt(scope.file.source, step.node.start)) ?? false;

  const refactored = oncePerFile((file) =>
    pairs.some((pair) => (pair.before === file || pair.after === file) && isRefactored(pair)),
  );
  const keepsResults = ({ status, facts, unit }: T): boolean =>
    (status === "modified" && facts.every((fact) => fact.minor || isRewording(fact))) || refactored(unit.file);

  const callersOf = new Map<T, string[]>();
  for (const change of changes.filter(({ status }) => status === "modified")) {
    callersOf.set(change, await publicCallersOf(change.unit, project));
  }
  const nearby = project.sparing(TRACED_CHARACTERS);
  const impacts = new Map<T, Impact>();
  const tables = new Map<string, { impact: Impact; output: Output; rank: number }>();
  let left = MOST.perReview;
  for (const change of changes) {
    const { status, unit } = change;
    const allowed = Math.min(MOST.perChange, left);
    const budget = { left: allowed };
    const starts = allowed > 0 ? startsOf(change) : [];
    const all = await trace(starts, nearby, budget);
    left -= allowed - budget.left;
    // That new code feeds other new code is no news.
    const findings = status === "added" ? all.filter((finding) => !isNew(finding)) : all;
    const callers = callersOf.get(change) ?? [];
    const impact: Impact = {
      downstream: [...callers.map((name): Affected => ({ name, kind: "function" })), ...named(findings, unit, starts)],
      facts: [],
    };
    impacts.set(change, impact);
    for (const finding of findings) {
      if (!("location" in finding) || !finding.location.committed || !isTable(finding.location.name)) continue;
      // A table that stayed as it was is what a refactoring should leave.
      if (isUnchanged(finding.location.name, snapshots.base, snapshots.head) && keepsResults(change)) continue;
      // Each table is told once, by the last change before it is written.
      const rank = finding.node.scope.file.path === unit.file.path ? unit.startLine : 0;
      const told = tables.get(finding.location.name);
      if (!told || rank > told.rank) tables.set(finding.location.name, { impact, output: finding, rank });
    }
  }
  for (const { impact, output } of [...tables.values()].slice(0, MOST.tables)) {
    const fact = await outputFact(output, snapshots.base, snapshots.head);
    if (fact) impact.facts.push(fact);
  }
  return impacts;
}

/** Models first, then figures and files, and last what has no name of its own. */
function named(findings: Finding[], unit: Unit, starts: Start[]): Affected[] {
  const own = new Set(starts);
  const ranked = findings.flatMap((finding): (Affected & { rank: number })[] => {
    const { kind, node } = finding;
    if ("location" in finding) return [{ name: finding.location.name, kind, rank: kind === "figure" ? 1 : 2 }];
    const variable = variableOf(node, finding.kind);
    const { file, owner } = node.scope;
    const isHere = file.path === unit.file.path;
    const line = lineAt(file.source, node.step.node.start);
    // The changed statement is before the reader's eyes.
    if (own.has(node) && isHere && unit.lines.includes(line) && (!variable || variable === unit.name)) return [];
    if (variable) return [{ name: variable, kind, rank: kind === "model" ? 0 : 3 }];
    // A bare `main()` says nothing of what it makes, and nor does a call to the changed function itself.
    const isMute = !resultOf(node) && (finding.call.children.length === 1 || calleeName(finding.call) === unit.name);
    return owner || isMute ? [] : [{ name: isHere ? callText(node, finding.call) : file.path, kind, rank: 4 }];
  });
  const unique = [...groupBy(ranked, ({ name }) => name).values()].flatMap(([first]) => first ?? []);
  return unique
    .filter(({ name, rank }) => rank > 2 || !name.includes("*") || !unique.some((other) => covers(name, other.name)))
    .sort((a, b) => a.rank - b.rank)
    .map(({ name, kind }) => ({ name, kind }));
}
