import { oncePerFile } from "../../languages/files.js";
import type { Cell } from "../../program/flow/cells.js";
import type { SettingUse, Spot } from "../../program/flow/findings.js";
import type { Flow } from "../../program/flow/index.js";
import { locate, UNKNOWN } from "../../program/paths.js";
import type { Project } from "../../program/project.js";
import { isTable } from "../../results/which.js";
import { publicUsersOf } from "../definitions.js";
import type { Edit } from "../diff/edit.js";
import type { Fact } from "../facts/fact.js";
import { isRewording, kindOf } from "../facts/kinds.js";
import type { Chore } from "../housekeeping.js";
import type { ChangedLines } from "../lines.js";
import type { Match } from "../match.js";
import { formerOf, type Scene } from "../scene.js";
import { type Affected, affectedBy } from "./affected.js";
import { isUnchanged, type Output, outputFact } from "./outputs.js";
import { isRefactored } from "./refactor.js";
import { cellsOf, seedsOf } from "./seeds.js";
import type { Trace } from "./trace.js";
import { type Tracers, tracersFor } from "./tracers.js";

export interface Impact {
  downstream: Affected[];
  /** What became of the committed tables among them, and what reads a parameter. */
  facts: Fact[];
  picksData: boolean;
}

export interface Traced {
  match: Match;
  facts: Fact[];
  edits: Edit[];
  changedLines: ChangedLines;
  chore?: Chore;
}

/** In cells of the graph, and in tables that are measured. */
const MOST = { perChange: 200_000, perReview: 10_000_000, tables: 20 };

/** The uses of a parameter file that see one of these keys. */
function usesOf(keys: string[][], path: string, flow: Flow, project: Project): SettingUse[] {
  const meets = (a: string[], b: string[]): boolean =>
    a.every((part, at) => at >= b.length || part === b[at] || part === UNKNOWN);
  const names = ({ text, file }: SettingUse): boolean =>
    [file, flow.entry].some((script) => locate(text, script.path, project)?.name === path);
  return flow.settings.filter((use) => keys.some((key) => meets(use.key, key)) && names(use));
}

function traceOf(
  { match, facts, edits }: Traced,
  tracers: Tracers,
  scene: Scene,
  budget: { left: number },
): Trace & { readers: string[] } {
  const { status, before, after, unit, keys } = match;
  if (keys) {
    const uses = (flow: Flow): SettingUse[] => usesOf(keys, unit.file.path, flow, scene.head);
    const all = tracers.head.flows().flatMap(uses);
    const exact = all.filter(({ key }) =>
      keys.some((changed) => key.length >= Math.min(changed.length, 1 + Number(changed[0] === "params"))),
    );
    const readers = [...new Set((exact.length > 0 ? exact : all).map(({ file }) => file.path))].filter(
      (path) => path !== unit.file.path,
    );
    return { ...tracers.head.trace((flow) => uses(flow).map(({ cell }) => cell), [], budget), readers };
  }
  const trees = scene.compared.get(match);
  const isWhole = status !== "modified" || facts.some(({ type }) => type === "runs" || type === "field");
  const seeds = trees ? seedsOf(trees, edits, isWhole) : { base: [], head: [] };
  const rebound = facts.flatMap((fact) => (fact.type === "origin" ? fact.subject : []));
  const inHead = (flow: Flow): Cell[] => [
    ...(after ? cellsOf(seeds.head, after.file, flow) : []),
    ...(rebound.length > 0 ? flow.freeReads : []).flatMap(({ name, file, cell }) =>
      rebound.includes(name) && file.path === unit.file.path ? cell : [],
    ),
  ];
  // A rule of a workflow may run the file as its script.
  const isRun = scene.head.pathsNamed("Snakefile").length > 0 && after;
  const trace = tracers.head.trace(
    inHead,
    isRun ? [{ name: unit.file.path, committed: true, candidates: [unit.file.path] }] : [],
    budget,
  );
  if (!before || seeds.base.length === 0) return { ...trace, readers: [] };

  // What was taken away feeds nothing now, so it is followed in base, to what head still makes.
  const former = tracers.base().trace((flow) => cellsOf(seeds.base, before.file, flow), [], budget);
  const remaining = new Map(
    tracers.head
      .flows()
      .flatMap(({ results }) => results)
      .map((result) => [result.name ?? result.node.written.shape, result]),
  );
  const isAbroad = ({ file }: Spot): boolean =>
    formerOf(file, scene) === file && !scene.pairs.some((pair) => pair.before === file);
  const results = former.results.flatMap(
    (result) => remaining.get(result.name ?? result.node.written.shape) ?? (isAbroad(result) ? result : []),
  );
  const stillWritten = new Set(tracers.head.flows().flatMap(({ accesses }) => accesses.map(({ text }) => text)));
  const writes = former.writes.filter(
    ({ access }) =>
      stillWritten.has(access.text) ||
      isAbroad(access) ||
      !facts.some((fact) => fact.type === "transition" && fact.role === "write"),
  );
  return {
    results: [...trace.results, ...results],
    writes: [...trace.writes, ...writes],
    picksData: trace.picksData,
    readers: [],
  };
}

export async function impactsOf(changes: Traced[], scene: Scene): Promise<Map<Match, Impact>> {
  const { pairs, snapshots, changeAt } = scene;
  const usersOf = new Map(
    changes.map(({ match }) => [match, match.status === "modified" ? publicUsersOf(match.unit, scene.head) : []]),
  );
  // What code reads matters to a parameter, and to what seems a chore but may pick another file of data.
  const withReads = changes.some(({ match, chore }) => match.keys || chore);
  const tracers = tracersFor(
    changes.map(({ match }) => match),
    scene,
    withReads,
  );
  const refactored = oncePerFile((file) =>
    pairs.some((pair) => (pair.before === file || pair.after === file) && isRefactored(pair)),
  );
  const keepsResults = ({ match, facts }: Traced): boolean =>
    facts.every((fact) => fact.minor || isRewording({ kind: kindOf(fact) })) || refactored(match.unit.file);

  const impacts = new Map<Match, Impact>();
  const tables = new Map<string, { impact: Impact; output: Output; rank: number }>();
  let left = MOST.perReview;
  for (const change of changes) {
    const { match } = change;
    const { status, unit } = match;
    const allowed = Math.min(MOST.perChange, left);
    const budget = { left: allowed };
    const trace = traceOf(change, tracers, scene, budget);
    left -= allowed - budget.left;
    // That new code feeds other new code is no news.
    const isNews = (spot: Spot): boolean => status !== "added" || changeAt(spot)?.status !== "added";
    const writes = trace.writes.filter(
      ({ access }) => isNews(access) && (status !== "added" || scene.base.has(access.script)),
    );
    const users = (usersOf.get(match) ?? []).map((name): Affected => ({ name, kind: "function" }));
    const impact: Impact = {
      downstream: [
        ...users,
        ...affectedBy(
          { results: trace.results.filter((result) => isNews(result.via ?? result)), writes },
          unit,
          change.changedLines.head,
        ),
      ],
      facts: trace.readers.length > 0 ? [{ type: "readers", paths: trace.readers }] : [],
      picksData: trace.picksData,
    };
    impacts.set(match, impact);
    for (const { access, location } of writes) {
      if (!location.committed || !isTable(location.name)) continue;
      // A table that stayed as it was is what a refactoring should leave.
      if (isUnchanged(location.name, snapshots.base, snapshots.head) && keepsResults(change)) continue;
      // Each table is told once, by the last change before it is written.
      const rank = access.script === unit.file.path ? unit.startLine : 0;
      const told = tables.get(location.name);
      if (!told || rank > told.rank)
        tables.set(location.name, { impact, output: { location, isHeadless: access.isHeadless }, rank });
    }
  }
  for (const { impact, output } of [...tables.values()].slice(0, MOST.tables)) {
    const fact = await outputFact(output, snapshots.base, snapshots.head);
    if (fact) impact.facts.push(fact);
  }
  return impacts;
}
