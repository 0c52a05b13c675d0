import type { Cache } from "../cache/store.js";
import type { Snapshot } from "../git/snapshot.js";
import { LIMITS } from "../limits.js";
import { openPacks, openProject, type Packs } from "../program/open.js";
import { NO_PROJECT, type Project } from "../program/project.js";
import { groupBy } from "../sets.js";
import type { Classifier } from "../sources/classify.js";
import type { Skipped } from "../sources/read.js";
import { code, count, list } from "../text.js";
import { textOf, type WordedFact, worded } from "../wording/facts.js";
import { breakagesOf } from "./breakage/index.js";
import type { Affected } from "./downstream/affected.js";
import { impactsOf } from "./downstream/index.js";
import { type Edit, editsBetween } from "./edits.js";
import { compareAll } from "./equivalence.js";
import type { Fact } from "./facts/fact.js";
import { heldAgainst } from "./facts/held.js";
import { hostingFinder } from "./facts/hosts.js";
import { factsOf } from "./facts/index.js";
import { inOrder, isOfImport } from "./facts/kinds.js";
import { stepsFinder } from "./facts/steps/index.js";
import { type ChangedFiles, changedFiles } from "./files.js";
import { changedCredentials } from "./hazards/credentials.js";
import { hazardsOf } from "./hazards/index.js";
import { type Chore, choreOf } from "./housekeeping.js";
import { movedImports } from "./import-order.js";
import { type ChangedLines, changedLinesOf } from "./lines.js";
import { changedLoading } from "./loading.js";
import { type Match, matchUnits } from "./match.js";
import { reboundNames } from "./origins.js";
import { type Outline, outlineOf } from "./outline.js";
import { type SettingChange, settingChanges, settingsIn } from "./parameters.js";
import { placeIdsOf } from "./places.js";
import { type Remark, remarkOn } from "./remarks.js";
import { runsOf, stillDoneIn } from "./runs.js";
import { anew, changeFinder, type Scene } from "./scene.js";
import { isAnalysis, titleOf } from "./titles.js";
import { type Whole, wholesIn } from "./wholes.js";

export type { Affected };

export interface UnitChange extends Match {
  /** Its name for readers. */
  title: string;
  /** What new code does. */
  outline: Outline | undefined;
  /** What the authors wrote along with an edit. */
  remark: Remark | undefined;
  isAnalysis: boolean;
  /** Where the code differs as it is written. */
  edits: Edit[];
  facts: WordedFact[];
  changedLines: ChangedLines;
  chore: Chore | undefined;
  isTest: boolean;
  /** It is removed because its whole file is. */
  goesWithFile: boolean;
  /** What it may affect, the most telling first. */
  downstream: Affected[];
}

export interface Changes extends ChangedFiles {
  changes: UnitChange[];
  wholes: Whole[];
  /** Of head. */
  project: Project;
}

/** Every unit that differs between two snapshots, with its facts, by path and line. */
export async function changesBetween(
  base: Snapshot,
  head: Snapshot,
  classifier: Classifier,
  cache?: Cache,
): Promise<Changes> {
  const [files, packs] = await Promise.all([changedFiles(base, head, classifier), openPacks(cache)]);
  const isTest = (match: Match): boolean => classifier.isTest(match.unit.file.path);
  const kinds = groupBy(files.pairs, ({ before, after }) => classifier.isTest((after ?? before)?.path ?? ""));
  const matches = withinLimit(
    [false, true].flatMap((test) => matchUnits(kinds.get(test) ?? []).sort(byPlace)),
    files.skipped,
  );
  const scene = await sceneOf(
    matches.filter((match) => !isTest(match) && match.status !== "cosmetic"),
    files,
    { base, head },
    classifier,
    packs,
  );
  const { changes, compared } = scene;

  const runs = runsOf(anew(scene));
  const removed = changes.flatMap(({ status, unit }) =>
    status === "removed" && unit.form !== "statements" && unit.file.language.isPublic(unit) ? [unit] : [],
  );
  const helpers = [...compared].flatMap(([{ status, unit }, { after }]) =>
    status === "added" && unit.form === "function" && after ? { unit, tree: after } : [],
  );
  const stepsOf = stepsFinder(scene);
  const hostingOf = hostingFinder(scene);
  const own = new Map(
    [...compared].map(([match, trees]) => [
      match,
      factsOf(match, trees, {
        removed,
        helpers,
        stillDone: stillDoneIn(match, runs),
        stepsOf,
        hosting: hostingOf(match),
      }),
    ]),
  );
  const breakages = await breakagesOf(matches, runs, anew(scene));
  const credentials = await changedCredentials(
    matches.filter((match) => !isTest(match)),
    files,
    { base, head, isTest: classifier.isTest },
  );
  const hazards = await hazardsOf(anew(scene), runs, new Map([...own].map(([match, { edits }]) => [match, edits])));
  const findings = [...breakages.findings, ...credentials.hazards, ...hazards, ...reboundNames(anew(scene))];
  // That the code may still need an import adds nothing where it is known what the loss does.
  const loading = changedLoading(anew(scene)).filter(([match]) => findings.every(([other]) => other !== match));
  const consequences = groupBy([...findings, ...loading], ([match]) => match);
  const importMoves = new Map(movedImports(anew(scene)));
  const unowned = breakages.unowned.map(
    (fact) => `${textOf(fact)}, in ${list([...new Set(fact.places?.map(({ path }) => code(path)))], 3)}.`,
  );
  files.warnings.push(...unowned, ...credentials.warnings);

  const renames = new Map(
    changes.flatMap(({ before, after }) =>
      before && after && (after.form !== "statements" || after.isNamed) && before.name !== after.name
        ? [[before.file.language.calledAs(before), after.file.language.calledAs(after)] as const]
        : [],
    ),
  );
  const pairOf = new Map(files.pairs.flatMap((pair) => [pair.before, pair.after].map((file) => [file, pair] as const)));
  const held = ({ before, after, unit }: Match, facts: Fact[]): Fact[] => {
    // A chunk that stops running still has its code.
    if (facts.some(({ type }) => type === "runs")) return facts;
    if (unit.form !== "statements") return before && after ? heldAgainst(facts, before, after) : facts;
    const pair = pairOf.get(unit.file);
    return heldAgainst(facts, before && pair?.before, pair?.after);
  };
  const drafts = [
    ...matches.map((match) => {
      const { status, before, after } = match;
      const written = status === "modified" && before && after ? editsBetween(before.syntax, after.syntax) : [];
      const { facts = [], edits = [] } = own.get(match) ?? {};
      const more = consequences.get(match)?.map(([, fact]) => fact);
      const move = importMoves.get(match);
      const chore =
        status === "cosmetic" ? undefined : choreOf(match, compared.get(match)?.likeness, facts, written, renames);
      const told = held(match, move && facts.every(({ type }) => type !== move.type) ? [move, ...facts] : facts);
      // What an import does says more than that it came or went.
      const isOutdone = chore !== undefined && more?.every(isOfImport);
      return {
        match,
        facts: [...(more ?? []), ...(isOutdone ? told.map((fact): Fact => ({ ...fact, minor: true })) : told)],
        edits,
        written,
        // A change is housekeeping only when nothing that is used depends on it.
        chore: more || move ? undefined : chore,
        changedLines: changedLinesOf(match, written),
      };
    }),
    ...(await settingsOf(files, anew(scene))).map((change) => ({
      ...change,
      edits: [],
      written: [],
      chore: undefined,
    })),
  ];
  const impacts = await impactsOf(
    drafts.filter(({ match, chore }) => (match.keys || compared.has(match)) && (!chore || chore === "version")),
    anew(scene),
  );
  await packs.save();

  const deleted = new Set(files.pairs.flatMap(({ before, after }) => (after || before?.host ? [] : [before])));
  return {
    ...files,
    wholes: wholesIn({ ...scene, changes: changes.filter((match) => !hostingOf(match).isWhole) }),
    project: scene.head.anew(),
    changes: drafts.map(({ match, facts, written, chore, changedLines }): UnitChange => {
      const { downstream = [], facts: outputs = [], picksData } = impacts.get(match) ?? {};
      const { before, after = before } = compared.get(match) ?? {};
      return {
        ...match,
        title: titleOf(match, after, changedLines),
        outline:
          match.status === "added" && after && !hostingOf(match).isWhole ? outlineOf(match.unit, after) : undefined,
        remark:
          match.status === "modified" && match.before && match.after && isCode(match) && !isTest(match)
            ? remarkOn(match.before, match.after, changedLines.head)
            : undefined,
        isAnalysis: isAnalysis(match.unit, after, scene.head),
        edits: written,
        facts: inOrder([...facts, ...outputs]).map(worded),
        changedLines,
        chore: picksData || downstream.length > 0 ? undefined : chore,
        isTest: isTest(match),
        goesWithFile: deleted.has(match.unit.file),
        downstream,
      };
    }),
  };
}

async function sceneOf(
  changes: Match[],
  files: ChangedFiles,
  snapshots: Scene["snapshots"],
  classifier: Classifier,
  packs: Packs,
): Promise<Scene> {
  const { pairs, movedFiles, otherFiles, headers } = files;
  const isIdle =
    changes.length + movedFiles.length + headers.length === 0 && otherFiles.every(({ kind }) => kind !== "parameters");
  const open = async (side: "before" | "after", snapshot: Snapshot): Promise<Scene["head"]> =>
    isIdle
      ? NO_PROJECT
      : openProject(
          snapshot,
          classifier,
          pairs.flatMap((pair) => (pair[side]?.host ? [] : (pair[side] ?? []))),
          packs,
        );
  const projects = { head: await open("after", snapshots.head), base: await open("before", snapshots.base) };
  return {
    ...projects,
    snapshots,
    pairs,
    movedFiles,
    changes,
    compared: compareAll(changes, pairs, projects),
    changeAt: changeFinder(changes),
  };
}

/** Takes the files whose keys it can tell out of those that are only named. */
async function settingsOf(files: ChangedFiles, scene: Scene): Promise<SettingChange[]> {
  const paths = files.otherFiles.flatMap(({ path, kind }) => (kind === "parameters" ? path : []));
  return [...files.headers, ...(await settingsIn(paths, scene))].flatMap((settings) => {
    const { path } = settings;
    const changes = settingChanges(settings);
    if (!changes && files.headers.includes(settings))
      files.skipped.push({ path, reason: "the edit to its parameters is not read", chunk: true });
    if (changes?.length) files.otherFiles = files.otherFiles.filter((file) => file.path !== path);
    return changes ?? [];
  });
}

/** It is more than formatting, housekeeping or a test. */
export function isTelling({ status, isTest, chore }: UnitChange): boolean {
  return status !== "cosmetic" && !isTest && !chore;
}

/** It is a function or a block, and no line of prose or key of a parameter file. */
export function isCode({ unit: { chunk } }: Match): boolean {
  return chunk.form !== "inline" && chunk.form !== "parameters";
}

/** The ids under which it may have been ignored: its own, the unit's that it is a part of, its file's and folders'. */
export function idsOf({ id, before, after }: Match): string[] {
  return [
    id,
    ...[before, after].flatMap((unit) => unit?.whole?.id ?? []),
    ...placeIdsOf((after ?? before)?.file.path ?? ""),
  ];
}

function byPlace({ unit: a }: Match, { unit: b }: Match): number {
  if (a.file.path !== b.file.path) return a.file.path < b.file.path ? -1 : 1;
  return a.startLine - b.startLine;
}

/** Reformatted and moved units cost next to nothing, so they do not count. */
function withinLimit(matches: Match[], skipped: Skipped[]): Match[] {
  const over = new Set(
    matches.filter(({ status }) => status !== "cosmetic" && status !== "moved").slice(LIMITS.changedUnits),
  );
  for (const [path, left] of groupBy(over, (match) => match.unit.file.path)) {
    skipped.push({
      path,
      reason: `${count(left.length, "change")} past the limit of ${count(LIMITS.changedUnits, "changed unit")}`,
    });
  }
  return matches.filter((match) => !over.has(match));
}
