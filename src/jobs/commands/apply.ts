import { SIDE_BRANCHES } from "../../forges/forge.js";
import { Superseded } from "../../forges/reconcile.js";
import { isOffered, type Reply } from "../../forges/replies.js";
import { fetchCommit } from "../../git/fetch.js";
import { isOwn } from "../../git/own-commit.js";
import { defaultBranchOf, moveBranch, PushDenied, PushRejected, remoteTip, WorkflowsRejected } from "../../git/push.js";
import { GitError, git } from "../../git/run.js";
import { codeSpan, prose } from "../../render/escape.js";
import { link } from "../../render/markup.js";
import { inWorkspace } from "../workspace.js";
import { Declined, type Invocation } from "./context.js";

const AGAIN = "Its review makes a new offer, and so does `/gloss examples`.";

function declined(reason: string): Declined {
  return new Declined(`Nothing was applied: ${reason}`);
}

/** Fast-forwards the request's branch to the commit that is on offer. */
export async function apply(invocation: Invocation): Promise<Reply> {
  const { job, request } = invocation;
  const { project } = job;
  if (request.fromFork) throw declined("codegloss does not push to a fork. What it offers comes as a patch instead.");
  const side = `${SIDE_BRANCHES}${job.forge.number}`;
  const applied = (commit: string): Reply => ({
    text: `The suggested commit is on ${codeSpan(request.sourceBranch)}, as ${link(codeSpan(commit.slice(0, 7)), project.commitUrl(commit))}. Pull before you push.`,
  });

  return inWorkspace(job, false, async ({ repo }) => {
    const head = await fetchCommit(repo, project.remote, request.head, "head");
    const commit = await remoteTip(repo, project.remote, side);
    // An earlier run may have pushed, and been stopped before it replied.
    if ((!commit || commit === head) && (await isOwn(repo, head))) return applied(head);
    if (!commit) throw declined("no commit is on offer. Comment `/gloss examples` to look for tests.");

    await fetchCommit(repo, project.remote, commit, "tests");
    await checkCommit(invocation, repo, side, commit);
    await checkBranch(invocation, repo);
    job.note(`${job.dryRun ? "Would" : "About to"} fast-forward ${request.sourceBranch} to ${commit}.`);
    if (job.dryRun) return applied(commit);
    await push(invocation, repo, commit);
    await dropSideBranch(invocation, repo, side, commit);
    return applied(commit);
  });
}

async function checkCommit(
  { job, remark, request }: Invocation,
  repo: string,
  side: string,
  commit: string,
): Promise<void> {
  const foreign = declined(`${codeSpan(side)} does not hold the commit that codegloss offered.`);
  if (!(await isOwn(repo, commit))) throw foreign;
  if ((await git(repo, ["rev-parse", `${commit}^@`])) !== request.head) {
    throw declined(`the branch has moved since the commit was offered. ${AGAIN}`);
  }
  // Anyone who may push can make a commit that looks like ours, with any content.
  if (!(await isOffered(job, remark, commit))) throw foreign;
}

async function checkBranch({ job, request }: Invocation, repo: string): Promise<void> {
  const { sourceBranch, targetBranch } = request;
  const byHand = "Take the commit with `git cherry-pick`, as the offer says.";
  const name = codeSpan(sourceBranch);
  const main = await defaultBranchOf(repo, job.project.remote);
  if (!main) throw declined(`the repository does not say which is its default branch. ${byHand}`);
  if (sourceBranch === main || sourceBranch === targetBranch) {
    throw declined(`${name} is the ${sourceBranch === main ? "default" : "target"} branch. ${byHand}`);
  }
  // The token may be exempt from a rule that binds the person who asks.
  if (await job.conversation.isProtected?.(sourceBranch)) throw declined(`${name} is protected. ${byHand}`);
}

async function push({ job, request }: Invocation, repo: string, commit: string): Promise<void> {
  const { sourceBranch, head } = request;
  const now = await job.forge.request();
  if (!now.open || now.head !== head || now.sourceBranch !== sourceBranch) throw new Superseded();
  try {
    await moveBranch(repo, job.project.remote, sourceBranch, { from: head, to: commit });
  } catch (error) {
    if (error instanceof PushDenied) {
      throw declined("the token of codegloss may not push. It needs write access to the repository's contents.");
    }
    if (error instanceof WorkflowsRejected) throw declined(`${prose(error.message)}.`);
    if (!(error instanceof PushRejected)) throw error;
    const moved = (await remoteTip(repo, job.project.remote, sourceBranch)) !== head;
    throw declined(
      moved ? `the branch has just moved. ${AGAIN}` : `${prose(error.message)}. The branch may be protected.`,
    );
  }
}

async function dropSideBranch({ job }: Invocation, repo: string, side: string, commit: string): Promise<void> {
  await job.forge.request();
  await moveBranch(repo, job.project.remote, side, { from: commit, to: null }).catch((error: unknown) => {
    if (!(error instanceof GitError)) throw error;
    job.note(`The branch ${side} was not deleted: ${error.message}.`);
  });
}
