import { oncePerFile } from "../../languages/files.js";
import type { ParsedFile, Unit } from "../../languages/language.js";
import { nodesOf } from "../../languages/syntax.js";
import { type Cell, reachedFrom } from "../../program/flow/cells.js";
import type { FlowOptions } from "../../program/flow/context.js";
import type { Access, Result } from "../../program/flow/findings.js";
import { type Flow, flowOf } from "../../program/flow/index.js";
import { isSameFile, type Location, locate, namersOf } from "../../program/paths.js";
import type { Project } from "../../program/project.js";
import { saves } from "../../program/summary.js";
import { runnersOf } from "../reach.js";

/** What a change feeds. */
export interface Trace {
  results: Result[];
  writes: { access: Access; location: Location }[];
  /** It decides which file is read. */
  picksData: boolean;
}

/** The programs of one snapshot that may depend on the changes. */
export interface Tracer {
  flows(): Flow[];
  /** Each cell takes one from the budget. `changed` are files whose content the change alters. */
  trace(seedsIn: (flow: Flow) => Cell[], changed: Location[], budget: { left: number }): Trace;
}

/** The files that may depend on the changes. */
export interface Reach {
  has(path: string): boolean;
  /** Those that are worth following, the nearest first. Each is parsed when it is opened. */
  entries(): { isChanged: boolean; open(): ParsedFile[] }[];
  /** Undefined for a file that is not among them. */
  unitsIn(file: ParsedFile): Unit[] | undefined;
}

/** In cells: how far to look for the file that a plot is saved to. */
const NEARBY = 500;

/**
 * In steps through the repository's own packages. A library may have hundreds of examples, and each would run through
 * all of it. Past its share, a script's calls depend on the whole of their functions. Past `all`, no more are followed.
 */
const IN_PACKAGES = { all: 40_000, leastShare: 4000 };

export function tracerOf(reach: Reach, project: Project): Tracer {
  const unitsIn = oncePerFile(reach.unitsIn);
  const isPackaged = oncePerFile(({ language, path }) => language.program.isInPackage(path, project));
  let share = IN_PACKAGES.all;
  const options: FlowOptions = {
    enters: (path, isCalled) => isCalled || reach.has(path),
    followsInspected: () => true,
    stopsAt: (file, borrowed) => borrowed > share && isPackaged(file),
    inspects({ file, node }, { files: [entry] }) {
      if (file !== entry) return false;
      const units = unitsIn(file);
      const reached = (units ?? []).filter(({ syntax }) => syntax.start < node.end && node.start < syntax.end);
      // An app's server is called by the app, and its parts are results.
      if (reached.some(({ whole }) => whole)) return true;
      return (!units || reached.length > 0) && saves(nodesOf(node.written), file.language);
    },
  };
  const known = new Map<ParsedFile, Flow>();
  function flowAt(file: ParsedFile): Flow {
    const flow = known.get(file) ?? flowOf(file, project, options);
    known.set(file, flow);
    return flow;
  }
  const locations = new Map<Access, Location | undefined>();
  function locationOf(access: Access): Location | undefined {
    if (!locations.has(access)) locations.set(access, locate(access.text, access.script, project));
    return locations.get(access);
  }
  const readers = new Map<string, Flow[]>();
  function readersOf(location: Location): Flow[] {
    const files = (): ParsedFile[] =>
      namersOf(location, project)
        .filter((path) => !project.isTest(path))
        .flatMap(project.filesAt);
    const found =
      readers.get(location.name) ??
      [...new Set(files().flatMap((file) => [file, ...runnersOf(file, project)]))].map(flowAt);
    readers.set(location.name, found);
    return found;
  }
  /** A plot that goes to a file is better known by the file. */
  function isSaved({ value, kind }: Result, { accesses }: Flow): boolean {
    const figures = kind === "figure" ? accesses.filter(({ effect }) => effect === "figure") : [];
    const reached = figures.length > 0 ? reachedFrom([value], NEARBY) : undefined;
    return figures.some(({ cell }) => reached?.has(cell));
  }

  let followed: Flow[] | undefined;
  function flows(): Flow[] {
    if (followed) return followed;
    const entries = reach.entries();
    share = Math.max(IN_PACKAGES.all / entries.length, IN_PACKAGES.leastShare);
    let spent = 0;
    followed = entries.flatMap(({ isChanged, open }) =>
      (isChanged || spent < IN_PACKAGES.all ? open() : []).map((file) => {
        const flow = flowAt(file);
        if (!isChanged && [...flow.files].some((other) => other !== file && isPackaged(other))) spent += flow.borrowed;
        return flow;
      }),
    );
    return followed;
  }
  return {
    flows,
    trace(seedsIn, changed, budget) {
      const trace: Trace = { results: [], writes: [], picksData: false };
      const queue = flows().map((flow) => ({ flow, seeds: seedsIn(flow), isDirect: true }));
      const seen = new Set<object>();
      function handOn(location: Location, writer?: Access, writerFlow?: Flow): void {
        for (const flow of readersOf(location)) {
          const isLater = (read: Access): boolean =>
            !writer?.isInOrder ||
            !read.isInOrder ||
            read.file !== writer.file ||
            flow !== writerFlow ||
            flow.accesses.indexOf(read) > flow.accesses.indexOf(writer);
          const reads = flow.accesses.filter(
            (read) =>
              read.effect === "read" && !seen.has(read) && isLater(read) && isSameFile(location, locationOf(read)),
          );
          for (const read of reads) seen.add(read);
          queue.push({ flow, seeds: reads.map(({ cell }) => cell), isDirect: false });
        }
      }
      for (const location of changed) handOn(location);
      for (const { flow, seeds, isDirect } of queue) {
        if (seeds.length === 0 || budget.left <= 0) continue;
        const reached = reachedFrom(seeds, budget.left);
        budget.left -= reached.size;
        const isNew = (made: { cell: Cell }): boolean => reached.has(made.cell) && seen.size < seen.add(made).size;
        trace.results.push(...flow.results.filter((result) => isNew(result) && !isSaved(result, flow)));
        trace.picksData ||=
          isDirect && flow.accesses.some(({ effect, cell }) => effect === "read" && reached.has(cell));
        for (const access of flow.accesses.filter((one) => one.effect !== "read" && isNew(one))) {
          const location = locationOf(access);
          if (location) trace.writes.push({ access, location });
          if (location && access.effect === "write") handOn(location, access, flow);
        }
      }
      return trace;
    },
  };
}
