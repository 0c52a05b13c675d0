import { fetchCommit } from "../git/fetch.js";
import { commitPatches, isLoneOwnCommit } from "../git/own-commit.js";
import type { FilePatch } from "../git/patch.js";
import { moveBranch, PushDenied, remoteTip } from "../git/push.js";
import { GitError } from "../git/run.js";
import type { Route } from "../render/offers.js";
import { type Note, type Project, type Request, SIDE_BRANCHES, type Write } from "./forge.js";

/** Where the commit that is suggested for a request is made and pushed. */
export interface SideBranch {
  /** A bare repository that holds the request's head. */
  repo: string;
  project: Project;
  /** The request's. */
  number: number;
}

export interface BranchWriter {
  request: Request;
  perform(writes: Write[]): Promise<void>;
  note: Note;
}

/** Leaves the side branch holding these patches on top of head, or gone if there are none. Says how to take them. */
export async function ensureSideBranch(side: SideBranch, offers: FilePatch[], writer: BranchWriter): Promise<Route> {
  const { repo, project } = side;
  const { request } = writer;
  const name = `${SIDE_BRANCHES}${side.number}`;
  // On a branch of the repository, a fork's commits would run in CI with its secrets.
  if (request.fromFork) return { by: "patch", obstacle: "fork" };
  if (name === request.sourceBranch || name === request.targetBranch) return { by: "patch", obstacle: "taken" };
  try {
    const to = offers.length > 0 ? await commitPatches(repo, request.head, offers) : null;
    const from = await remoteTip(repo, project.remote, name);
    if (from !== to) {
      if (
        from &&
        !(await isLoneOwnCommit(repo, await fetchCommit(repo, project.remote, from, "tests"), request.head))
      ) {
        return { by: "patch", obstacle: "taken" };
      }
      const what = to ? `push a suggested commit to ${name}` : `delete the branch ${name}`;
      await writer.perform([{ what, run: () => moveBranch(repo, project.remote, name, { from, to }) }]);
    }
    return to ? { by: "branch", name, commit: to, url: project.commitUrl(to) } : { by: "patch" };
  } catch (error) {
    if (!(error instanceof GitError)) throw error;
    const denied = error instanceof PushDenied;
    writer.note(
      `The branch ${name} was not updated: ${error.message}.${denied ? " It needs write access to the contents." : ""}`,
    );
    return { by: "patch", obstacle: denied ? "denied" : "failed" };
  }
}
