import { environmentFor, isDenial, type Remote } from "./remote.js";
import { GitError, git } from "./run.js";

export class PushDenied extends GitError {}

/** The branch has moved, or a rule of the repository keeps the push out. */
export class PushRejected extends GitError {}

/** GitHub keeps out a push that may change a branch's workflow files, as moving it to a newer parent can. */
export class WorkflowsRejected extends PushRejected {}

interface Move {
  from: string | null;
  to: string | null;
}

const PUSH = ["push", "--quiet", "--no-follow-tags", "--no-signed", "--recurse-submodules=no"];

/** Null if the remote has no such branch. */
export function remoteTip(repo: string, remote: Remote, branch: string): Promise<string | null> {
  return remoteRef(repo, remote, `refs/heads/${branch}`);
}

export async function remoteRef(repo: string, remote: Remote, ref: string): Promise<string | null> {
  const listing = await git(repo, ["ls-remote", "--", remote.url, ref], { env: environmentFor(remote) });
  // The pattern also matches the ends of longer names.
  const found = listing.split("\n").find((line) => line.endsWith(`\t${ref}`));
  return found?.split("\t")[0] ?? null;
}

/** Null if the remote does not say. */
export async function defaultBranchOf(repo: string, remote: Remote): Promise<string | null> {
  const listing = await git(repo, ["ls-remote", "--symref", "--", remote.url, "HEAD"], { env: environmentFor(remote) });
  return /^ref: refs\/heads\/(.+)\tHEAD$/m.exec(listing)?.[1] ?? null;
}

/** Throws `PushDenied` if the token may not push at all. It writes nothing, so a rule may still reject the push. */
export async function checkMayPush(repo: string, remote: Remote, branch: string, commit: string): Promise<void> {
  const args = [...PUSH, "--dry-run", "--", remote.url, `+${commit}:refs/heads/${branch}`];
  await git(repo, args, { env: environmentFor(remote) }).catch(explainPush);
}

/** Moves a remote branch only if it is still at `from`. Null stands for no branch, on either side. */
export function moveBranch(repo: string, remote: Remote, branch: string, move: Move): Promise<void> {
  return moveRef(repo, remote, `refs/heads/${branch}`, move);
}

export async function moveRef(repo: string, remote: Remote, ref: string, { from, to }: Move): Promise<void> {
  const args = [...PUSH, `--force-with-lease=${ref}:${from ?? ""}`, "--", remote.url, `${to ?? ""}:${ref}`];
  const push = (): Promise<string> => git(repo, args, { env: environmentFor(remote) });
  // In a large repository GitHub's search for changed workflow files can time out, and a second often does not.
  const isTimeout = (error: unknown): boolean =>
    error instanceof GitError && /workflow.*due to timeout/.test(error.stderr);
  await push()
    .catch((error: unknown) => (isTimeout(error) ? push() : Promise.reject(error)))
    .catch(explainPush);
}

function explainPush(error: unknown): never {
  if (!(error instanceof GitError)) throw error;
  const rejection = /\[(?:remote )?rejected\].*\((.+)\)/.exec(error.stderr)?.[1];
  if (rejection && /`workflows?` (permission|scope)/.test(rejection)) {
    throw new WorkflowsRejected(
      "GitHub rejected the push, since it may change the branch's workflow files. That takes an app's or a " +
        `person's token with the "workflows" permission, which a workflow's own token cannot have`,
    );
  }
  if (rejection) throw new PushRejected(`the push was rejected (${rejection})`);
  throw isDenial(error) ? new PushDenied("the token may not push") : error;
}
