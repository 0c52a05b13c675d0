import { existsSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { CONFIG_FILE } from "../config/load.js";
import { UsageError } from "../errors.js";
import { gitOrNull } from "../git/run.js";
import type { Snapshot } from "../git/snapshot.js";
import { folderSnapshot, pathFrom, workingTreeSnapshot } from "../git/working-tree.js";
import type { Target } from "../review/standing.js";

/** With the name that the config is most often given by mistake, so that this can be said. */
export const SETTINGS_FILES = [CONFIG_FILE, ".codegloss.yaml", ".gitattributes"];

export interface Place {
  /** The repository of the current folder, if it is in one. */
  repo: string | null;
  /** The nearest folder that holds every target. */
  root: string;
  targets: Target[];
  snapshot: Snapshot;
}

/** Finds the files and folders that a command was given, in a repository or not. With none, all of it. */
export async function placeOf(operands: string[], given = "."): Promise<Place> {
  const from = resolve(given);
  if (!existsSync(from) || !statSync(from).isDirectory())
    throw new UsageError(`There is no folder ${given}. Check --repo.`);
  const repo = await gitOrNull(from, ["rev-parse", "--show-toplevel"]);
  let root = repo ?? realpathSync(from);
  const wanted = operands.length > 0 ? operands.map((operand) => targetOf(operand, from)) : [{ path: root }];
  const holdsAll = (folder: string): boolean =>
    wanted.every(({ path }) => pathFrom(folder, path).split("/")[0] !== "..");
  if (!holdsAll(root)) root = dirname(wanted[0]?.path ?? root);
  while (!holdsAll(root)) root = dirname(root);
  const targets = wanted.map((target) => ({ ...target, path: pathFrom(root, target.path) }));
  const paths = targets.map((target) => target.path);
  const snapshot =
    root === repo
      ? await workingTreeSnapshot(root, paths.filter(Boolean))
      : await folderSnapshot(root, [...SETTINGS_FILES, ...paths]);
  return { repo, root, targets, snapshot };
}

/** `PATH` or `PATH:NAME`. Either part may hold a colon, so the path is the longest start that exists. */
function targetOf(operand: string, from: string): Target {
  const parts = operand.split(":");
  for (let cut = parts.length; cut > 0; cut--) {
    const written = parts.slice(0, cut).join(":");
    const path = [resolve(from, written), resolve(written)].find((candidate) => existsSync(candidate));
    const name = parts.slice(cut).join(":").replace(/\(\)$/, "") || undefined;
    if (path) return { path: join(realpathSync(dirname(path)), basename(path)), name };
  }
  throw new UsageError(`There is no file or folder ${operand}.`);
}
