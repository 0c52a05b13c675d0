import type { Cache } from "../cache/store.js";
import { loadConfig } from "../config/load.js";
import { type Config, withProse } from "../config/schema.js";
import type { DocsReport } from "../docstrings/report.js";
import { UsageError } from "../errors.js";
import {
  type Desk,
  ensureOffered,
  ensurePaused,
  ensureWithdrawn,
  isOwnMerge,
  Overtaken,
  readStanding,
  type Standing,
} from "../forges/docs-request.js";
import { ForgeDenied, type Push } from "../forges/forge.js";
import { DOCS_BRANCH, type Proposals } from "../forges/proposals.js";
import { retrying } from "../forges/retry.js";
import { commitDocs, servesAs } from "../git/docs-commit.js";
import { fetchCommit, fetchIfThere, seedFrom } from "../git/fetch.js";
import { checkMayPush, defaultBranchOf, PushDenied, PushRejected, WorkflowsRejected } from "../git/push.js";
import { git, gitOrNull } from "../git/run.js";
import { commitSnapshot, type Snapshot } from "../git/snapshot.js";
import { type Draft, draftDocs } from "./refresh/draft.js";
import { hasNewMend, mendsOf } from "./refresh/mends.js";
import { inWorkspace, type Job, type Workspace } from "./workspace.js";

export interface RefreshJob extends Job {
  proposals: Proposals;
  /** A clone on this machine to take history from. */
  clone?: string;
  dryRun: boolean;
  retryPausesMs?: number[];
}

const SAYINGS = {
  opened: "The documentation request is open.",
  updated: "The documentation request was updated.",
  unchanged: "The documentation request is up to date.",
  closed: "The documentation request was closed, since nothing is left for it to fix.",
  empty: "There is no documentation that codegloss can fix.",
  merged: "The push merged the documentation request, so it starts no other.",
  declined: "The last documentation request was closed unmerged, and no push since calls for a new fix.",
  paused: `Someone has changed the branch ${DOCS_BRANCH}, so it is left alone until it is merged or deleted.`,
  off: "No documentation request is made, since docs.refresh is false.",
  superseded: "The repository kept changing, so the documentation request is left to the next run.",
  denied: "The documentation request is not up to date.",
  "dry-run": "Dry run: the documentation request is as it was.",
};

export interface Refreshed {
  status: keyof typeof SAYINGS;
  /** One line for the operator. */
  text: string;
  /** Of the request, while it is open. */
  url: string | null;
  /** Absent if the documentation was not looked at. */
  report?: DocsReport;
}

type Outcome = Pick<Refreshed, "status"> & { url?: string | null; draft?: Draft; cause?: string };

const MOST_ROUNDS = 3;

/**
 * Brings the one documentation request up to date with the default branch as it is now, whichever push asks. It may be
 * stopped anywhere and run again.
 */
export async function refreshDocs(job: RefreshJob, push?: Push): Promise<Refreshed> {
  const { status, url = null, draft, cause } = await inWorkspace(job, false, (space) => settle(job, space, push));
  const text = [SAYINGS[status], cause, url].filter(Boolean).join(" ");
  if (!draft) return { status, text, url };
  const { version, findings, checked, skipped, warnings } = draft;
  return { status, text, url, report: { version, findings, checked, skipped, warnings } };
}

async function settle(job: RefreshJob, workspace: Workspace, push: Push | undefined): Promise<Outcome> {
  if (job.clone) await seedFrom(workspace.repo, job.clone);
  for (let round = 0; round < MOST_ROUNDS; round++) {
    try {
      const outcome = await retrying(() => refreshOnce(job, workspace, push), job.retryPausesMs);
      const isWrite = ["opened", "updated", "closed"].includes(outcome.status);
      return job.dryRun && isWrite ? { ...outcome, status: "dry-run" } : outcome;
    } catch (error) {
      if (!(error instanceof Overtaken)) return { status: "denied", cause: denialOf(error) };
    }
  }
  return { status: "superseded" };
}

function denialOf(error: unknown): string {
  if (error instanceof WorkflowsRejected) return `${error.message}. Or delete ${DOCS_BRANCH}, which is then made anew.`;
  if (error instanceof PushRejected) return `On ${DOCS_BRANCH}, ${error.message}.`;
  if (error instanceof PushDenied) {
    return "The token may not push. Give it write access to the contents, or set docs.refresh to false.";
  }
  if (error instanceof ForgeDenied) return `The token may not read, open or edit it. ${error.message}`;
  throw error;
}

async function refreshOnce(job: RefreshJob, { repo, cache }: Workspace, push: Push | undefined): Promise<Outcome> {
  const { remote } = job.project;
  const head = await fetchCommit(repo, remote, push ? `refs/heads/${push.defaultBranch}` : "HEAD", "head");
  const target = push?.defaultBranch ?? (await defaultBranchOf(repo, remote));
  if (!target) throw new UsageError(`${remote.url} names no default branch.`);
  const snapshot = await commitSnapshot(repo, head);
  const config = withProse(await loadConfig(snapshot), job);
  if (!config.docs.refresh) return { status: "off" };
  // Before the model spends minutes on what could not be pushed.
  if (!job.dryRun) await checkMayPush(repo, remote, DOCS_BRANCH, head);

  const desk: Desk = { ...job, repo, target, head };
  const standing = await readStanding(desk);
  if (push && (await isOwnMerge(desk, standing, push.after))) return { status: "merged" };
  if (standing.holder !== "person") return propose(job, desk, standing, { snapshot, config, cache, push });
  await ensurePaused(desk, standing);
  return { status: "paused", url: standing.proposal?.state === "open" ? standing.proposal.url : null };
}

async function propose(
  job: RefreshJob,
  desk: Desk,
  standing: Standing,
  { push, ...given }: { snapshot: Snapshot; config: Config; cache: Cache; push: Push | undefined },
): Promise<Outcome> {
  const { repo, head } = desk;
  const { proposal, marker } = standing;
  const ours = standing.holder === "codegloss" ? standing.tip : null;
  const snapshotOf = async (commit: string | null | undefined): Promise<Snapshot | undefined> =>
    commit ? commitSnapshot(repo, commit) : undefined;

  const base = await oldestOf(desk, [proposal?.state === "open" ? marker?.base : null, push?.before]);
  const draft = await draftDocs(job, {
    ...given,
    base: await snapshotOf(base === head ? null : base),
    earlier: await snapshotOf(ours),
    marker,
  });
  const kept = { words: draft.words, models: draft.models, mends: mendsOf(draft).map(({ key }) => key) };
  if (draft.rewrites.length === 0) {
    return { status: (await ensureWithdrawn(desk, standing, kept)) ? "closed" : "empty", draft };
  }
  if (proposal?.state === "closed" && marker && !marker.withdrawn) {
    const then = await snapshotOf(await present(desk, marker.parent));
    if (!hasNewMend(draft, marker.mends, then, given.snapshot)) return { status: "declined", draft };
  }

  const made = await commitDocs(repo, head, draft.rewrites);
  // A push starts the request's checks again, notifies its readers and may drop their approval.
  const commit = ours && (await servesAs(repo, ours, made)) ? ours : made;
  const parent = await git(repo, ["rev-parse", `${commit}^`]);
  return {
    ...(await ensureOffered(desk, standing, { commit, offer: draft, marker: { ...kept, base, parent } })),
    draft,
  };
}

/** The commit, fetched if it is not here. Null if it is gone. */
async function present({ repo, project }: Desk, commit: string | null | undefined): Promise<string | null> {
  if (!commit) return null;
  const here = await gitOrNull(repo, ["rev-parse", "--verify", "--quiet", `${commit}^{commit}`]);
  return here ?? fetchIfThere(repo, project.remote, commit, "docs");
}

/** The last commit that head shares with all of these. Pushes come in any order, and some are forced. */
async function oldestOf(desk: Desk, commits: (string | null | undefined)[]): Promise<string> {
  let oldest = desk.head;
  for (const wanted of commits) {
    const commit = await present(desk, wanted);
    oldest = (commit && (await gitOrNull(desk.repo, ["merge-base", oldest, commit]))) || oldest;
  }
  return oldest;
}
