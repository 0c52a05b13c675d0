import { commitFiles } from "../../git/own-commit.js";
import { moveRef, PushDenied, remoteRef } from "../../git/push.js";
import { ForgeDenied } from "../forge.js";
import type { KeepPictures } from "../pictures.js";

/** No branch or tag, so that a push starts no workflow, and a clone fetches no picture. */
const REFS = "refs/codegloss/pictures/";

/** GitHub takes no upload from an app's or a workflow's token, so the pictures are a commit on a ref of our own. */
export function asCommit(number: number): KeepPictures {
  const ref = `${REFS}${number}`;
  return async (pictures, { mirror, perform, onKept }) => {
    if (!mirror) throw new ForgeDenied("on GitHub they are pushed with git, and nothing is pushed for a fork.");
    const { repo, project } = mirror;
    const to = pictures.length > 0 ? await commitFiles(repo, pictures, "Pictures for a summary by codegloss\n") : null;
    const from = await remoteRef(repo, project.remote, ref);
    if (from !== to) {
      const what = to ? `push pictures to ${ref}` : `delete ${ref}`;
      await perform({ what, run: () => moveRef(repo, project.remote, ref, { from, to }) }).catch((error: unknown) => {
        if (!(error instanceof PushDenied)) throw error;
        throw new ForgeDenied("the token may not push. Give it write access to the contents.");
      });
    }
    const home = project.remote.url.replace(/\.git$/, "");
    for (const { name } of pictures) onKept(name, `${home}/blob/${to}/${name}?raw=true`);
  };
}
