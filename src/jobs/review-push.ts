import { loadConfigAt } from "../config/load.js";
import { withProse } from "../config/schema.js";
import type { Push } from "../forges/forge.js";
import { fetchCommit, fetchIfThere } from "../git/fetch.js";
import { git, gitOrNull } from "../git/run.js";
import { completeReview } from "../review/pipeline.js";
import type { Report } from "../review/report.js";
import { inWorkspace, type Job } from "./workspace.js";

/** Reviews what a push added to a branch. Nothing is posted. `onPartial` is given each report but the last. */
export function reviewPush(job: Job, push: Push, onPartial?: (report: Report) => Promise<void>): Promise<Report> {
  return inWorkspace(job, false, async ({ repo, cache }) => {
    const head = await fetchCommit(repo, job.project.remote, push.after, "head");
    const base = await baseOf(job, push, repo);
    const config = withProse(await loadConfigAt(repo, head), job);
    const { examples, progress } = job;
    return completeReview({ repo, base, head, config, cache, ...job.modelsFor(config), examples, progress }, onPartial);
  });
}

async function baseOf(job: Job, { branch, before, after, defaultBranch }: Push, repo: string): Promise<string> {
  const related = async (source: string): Promise<string | null> => {
    const commit = await fetchIfThere(repo, job.project.remote, source, "base");
    return commit && gitOrNull(repo, ["merge-base", commit, after]);
  };
  const emptyTree = (): Promise<string> => git(repo, ["hash-object", "-t", "tree", "--stdin"]);

  const previous = before && (await related(before));
  if (previous) return previous;
  const lost = "The branch's previous commit is gone or unrelated, so the push is compared with";
  if (branch !== defaultBranch) {
    if (before) job.note(`${lost} ${defaultBranch}.`);
    return (await related(`refs/heads/${defaultBranch}`)) ?? emptyTree();
  }
  if (!before) return emptyTree();
  job.note(`${lost} the parent of its last commit.`);
  return (await gitOrNull(repo, ["rev-parse", "--verify", "--quiet", `${after}^`])) ?? emptyTree();
}
