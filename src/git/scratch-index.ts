import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { configured, git, NO_HOOKS } from "./run.js";

/** The tree of `commit` once `edit` has changed an index of it. It needs no working tree. */
export async function editedTree(
  repo: string,
  commit: string,
  edit: { args: string[]; input: string | Buffer },
): Promise<string> {
  const folder = await mkdtemp(join(tmpdir(), "codegloss-"));
  const env = { ...configured([NO_HOOKS]), GIT_INDEX_FILE: join(folder, "index") };
  try {
    await git(repo, ["read-tree", commit], { env });
    await git(repo, edit.args, { env, input: edit.input });
    return await git(repo, ["write-tree"], { env });
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
