import type { Spot } from "../../program/flow/findings.js";
import { filesMentioning } from "../../program/project.js";
import { distinct, groupBy } from "../../sets.js";
import { callsTo } from "../definitions.js";
import type { Fact } from "../facts/fact.js";
import type { Match } from "../match.js";
import type { Run } from "../runs.js";
import { type Finding, placeOf, type Scene } from "../scene.js";
import type { Breakage } from "./breakage.js";
import { blameCalls, brokenCalls, misfitCalls } from "./callers.js";
import { lostColumns } from "./columns.js";
import { newCuts } from "./cuts.js";
import { headersIn } from "./headers.js";
import { lostInterfaces } from "./interface.js";
import { lostImports, lostInputs } from "./modules.js";
import { lostNames } from "./names.js";

/** What each change breaks, or may. `unowned` is what a file breaks that only moved, and so has no change of its own. */
export async function breakagesOf(
  matches: Match[],
  runs: Run[],
  scene: Scene,
): Promise<{ findings: Finding[]; unowned: Fact[] }> {
  const headers = headersIn(scene.snapshots.head, scene.head);
  const ofFlows = (): Breakage[] =>
    runs.flatMap((run) => [...lostNames(run, scene, headers), ...lostColumns(run, scene, headers)]);
  const guessed = ofFlows();
  const changed = new Set(scene.changes.flatMap(({ before, after }) => [before?.file, after?.file]));
  const breakages = merged([
    ...((await headers.load()) ? ofFlows() : guessed),
    ...runs.flatMap((run) => lostImports(run, scene)),
    ...lostInputs(scene),
    ...scene.pairs.flatMap(({ before, after }) =>
      after && (changed.has(after) || changed.has(before)) ? newCuts(before, after) : [],
    ),
  ]);
  const blamed = breakages.map((breakage) => ({
    breakage,
    findings: blameCallers(breakage, scene) ?? blame(breakage, scene),
  }));
  return {
    findings: withPlacesJoined([
      ...brokenCalls(matches, scene),
      ...misfitCalls(scene),
      ...blamed.flatMap(({ findings }) => findings),
      ...lostInterfaces(scene),
    ]),
    unowned: blamed.flatMap(({ breakage: { failure, spots }, findings }): Fact[] =>
      findings.length === 0 && failure.of === "file"
        ? [{ type: "failure", failure, isHere: false, places: spots.map(placeOf) }]
        : [],
    ),
  };
}

/** Several entry points may meet one failure. Where it is sure in one place, the doubtful ones add nothing. */
function merged(all: Breakage[]): Breakage[] {
  return [...groupBy(all, ({ failure }) => JSON.stringify(failure)).values()].flatMap((same) => {
    const sure = same.filter(({ doubt }) => !doubt);
    const told = sure.length > 0 ? [...sure, ...same.filter(({ doubt }) => doubt?.of === "nothing")] : same;
    return told[0]
      ? { ...told[0], spots: told.flatMap(({ spots }) => spots), causes: told.flatMap(({ causes }) => causes) }
      : [];
  });
}

function changesAt(among: (Spot | Match)[], { changeAt }: Scene): Match[] {
  return among.flatMap((one) => ("status" in one ? one : (changeAt(one) ?? [])));
}

/** A function that is gone is told by the calls that it leaves behind. */
function blameCallers({ failure, doubt, spots, causes }: Breakage, scene: Scene): Finding[] | undefined {
  const [cause] = changesAt(causes, scene);
  const { before, after } = cause ?? {};
  if (
    failure.of !== "name" ||
    !cause ||
    before?.name !== failure.name ||
    before.form === "statements" ||
    after?.name === before.name
  )
    return undefined;
  const files = before.file.language.program.sharesWorkspace
    ? spots.map(({ file }) => file)
    : filesMentioning([before.name], scene.head);
  const isNewTest = ({ path }: { path: string }): boolean => scene.head.isTest(path) && !scene.base.has(path);
  const sites = callsTo(
    before,
    [...new Set(files)].filter((file) => !isNewTest(file)),
    scene.head,
  );
  const problem = { problem: after ? "renamed" : "removed" } as const;
  return sites.length > 0
    ? blameCalls(
        cause,
        sites.map((site) => ({ site, problem, doubt })),
        scene,
      )
    : undefined;
}

/** The changed code that fails is `broken`, and the change that makes other code fail is a `caller`. */
function blame({ failure, doubt, spots, causes, spoilsCause }: Breakage, scene: Scene): Finding[] {
  const broken = new Set(changesAt(spoilsCause ? [...spots, ...causes] : spots, scene));
  const [cause] = changesAt(causes, scene);
  const told = [...new Set([...(cause && !spoilsCause ? [cause] : []), ...broken])];
  return told.map((change, index) => [
    change,
    { type: "failure", failure, isHere: broken.has(change), doubt, ...(index === 0 && { places: spots.map(placeOf) }) },
  ]);
}

/** One fact for each thing that a change breaks, with all the places that it is true of. */
function withPlacesJoined(findings: Finding[]): Finding[] {
  const byChange = groupBy(findings, ([change]) => change);
  return [...byChange].flatMap(([change, own]) =>
    [
      ...groupBy(
        own.map(([, fact]) => fact),
        (fact) => JSON.stringify({ ...fact, places: undefined }),
      ).values(),
    ].map((same): Finding => {
      const places = distinct(
        same.flatMap((fact) => fact.places ?? []),
        (place) => JSON.stringify(place),
      );
      return [change, { ...(same[0] as Fact), ...(places.length > 0 && { places }) }];
    }),
  );
}
