import { join } from "node:path";
import { withScratchFolder } from "../disk/scratch.js";
import { configured, git, NO_HOOKS } from "./run.js";

/** The tree of `commit` once `edit` has changed an index of it. It needs no working tree. */
export function editedTree(
  repo: string,
  commit: string,
  edit: { args: string[]; input: string | Buffer },
): Promise<string> {
  return withScratchFolder(async (folder) => {
    const env = { ...configured([NO_HOOKS]), GIT_INDEX_FILE: join(folder, "index") };
    await git(repo, ["read-tree", commit], { env });
    await git(repo, edit.args, { env, input: edit.input });
    return git(repo, ["write-tree"], { env });
  });
}

/** The user's own config could have git mend white space, or refuse it. */
export const APPLY = ["apply", "--cached", "--whitespace=nowarn", "--no-ignore-whitespace"];
