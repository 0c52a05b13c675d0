import { loadConfig } from "../config/load.js";
import { type CheckOptions, checkDocs as check } from "../docstrings/check.js";
import type { DocsReport } from "../docstrings/report.js";
import { UsageError } from "../errors.js";
import { mergeBase, resolveCommit } from "../git/commits.js";
import { gitOrNull } from "../git/run.js";
import { commitSnapshot, type Snapshot } from "../git/snapshot.js";
import type { Options } from "./options.js";
import { type Place, placeOf } from "./place.js";

export interface DocsOptions extends Pick<Options, "repo" | "progress"> {
  /** What the changes since this commit made false is found too. Default: HEAD. */
  base?: string;
  /** False leaves functions with no documentation alone. */
  missing?: boolean;
}

/** Finds missing and stale documentation in some files or folders, or with none, in the whole repository. */
export async function checkDocs(paths: string[] = [], options: DocsOptions = {}): Promise<DocsReport> {
  return check(await checkOptionsFor(await placeOf(paths, options.repo), options));
}

export async function checkOptionsFor(place: Place, options: DocsOptions): Promise<CheckOptions & { paths: string[] }> {
  const { snapshot, targets } = place;
  const named = targets.find(({ name }) => name);
  if (named) throw new UsageError(`docs takes files and folders. Leave out ":${named.name}".`);
  const saved = await loadConfig(snapshot);
  const config = { ...saved, docs: { ...saved.docs, missing: saved.docs.missing && options.missing !== false } };
  const paths = targets.map(({ path }) => path);
  return { snapshot, paths, config, base: await baseOf(place, options.base), progress: options.progress };
}

async function baseOf({ repo, root }: Place, ref: string | undefined): Promise<Snapshot | undefined> {
  const head = repo === root && (await gitOrNull(root, ["rev-parse", "--verify", "--quiet", "HEAD"]));
  if (ref && !head) throw new UsageError("--base needs a git repository with a commit.");
  if (!head) return undefined;
  return commitSnapshot(root, ref ? await mergeBase(root, await resolveCommit(root, ref), head) : head);
}
