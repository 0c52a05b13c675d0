import type { Edit } from "../diff/edit.js";
import type { Match } from "../match.js";
import type { Run } from "../runs.js";
import type { Finding, Scene } from "../scene.js";
import { undeclaredPackages } from "./packages.js";
import { absolutePaths } from "./paths.js";
import { unseededDraws } from "./randomness.js";
import { flowHazards } from "./slips.js";
import { statisticalHazards } from "./statistics.js";

/** What these changes introduce that makes an analysis wrong, or keeps it from running the same way elsewhere. */
export async function hazardsOf(scene: Scene, runs: Run[], edits: Map<Match, Edit[]>): Promise<Finding[]> {
  const edited = scene.changes.filter(({ unit }) => unit.chunk.runs);
  return [
    ...edited.flatMap((change) => statisticalHazards(change, edits.get(change) ?? [], scene)),
    ...runs.flatMap((run) => flowHazards(run, scene)),
    ...absolutePaths(edited, scene),
    ...unseededDraws(edited, scene),
    ...(await undeclaredPackages(edited, scene.snapshots.head)),
  ];
}
