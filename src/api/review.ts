import { CONFIG_FILE, loadConfig, loadConfigAt } from "../config/load.js";
import { type Config, withProse } from "../config/schema.js";
import { UsageError } from "../errors.js";
import { type Clone, defaultBase, findClone, resolveCommits } from "../git/commits.js";
import { git } from "../git/run.js";
import { workingTreeSnapshot } from "../git/working-tree.js";
import { completeReview } from "../review/pipeline.js";
import type { Report } from "../review/report.js";
import { type ExampleOptions, type Options, type ResultOptions, sandboxSettingsOf, servicesFor } from "./options.js";

export interface ReviewOptions extends Options, ExampleOptions, ResultOptions {
  /** Default: the default branch. */
  base?: string;
  /** Default: the working tree. */
  head?: string;
  /** Is given the report without explanations, before a model is opened. */
  onFacts?: (report: Report) => void;
}

/** Explains what changed between the merge base and head. */
export async function review(options: ReviewOptions = {}): Promise<Report> {
  return reviewIn(await findClone(options.repo ?? "."), options, false);
}

/** A report that `isRendered` may lack the stages that only JSON shows. */
export async function reviewIn(clone: Clone, options: ReviewOptions, isRendered: boolean): Promise<Report> {
  const { repo, hasWorkingTree } = clone;
  const refs = [options.base ?? (await defaultBase(repo)), ...(options.head === undefined ? [] : [options.head])];
  const [base = "", head = null] = await resolveCommits(repo, refs);
  if (!head && !hasWorkingTree) throw new UsageError("This repository has no working tree. Give --head.");
  const config = withProse(await (hasWorkingTree ? localConfig(repo, base, head) : loadConfigAt(repo, base)), options);
  const { onFacts } = options;
  const examples = sandboxSettingsOf(options, repo);
  const services = servicesFor(options, repo, config);
  return completeReview({ repo, base, head, config, examples, onFacts, isRendered, ...services });
}

/** A commit is reviewed under its target's config, which it cannot edit. The user's own uncommitted one comes first. */
async function localConfig(repo: string, base: string, head: string | null): Promise<Config> {
  const edited = await git(repo, ["ls-files", "--modified", "--others", "--", CONFIG_FILE]);
  if (head && !edited) return loadConfigAt(repo, base);
  return loadConfig(await workingTreeSnapshot(repo));
}
