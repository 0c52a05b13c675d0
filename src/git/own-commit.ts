import { isAncestor } from "./commits.js";
import { type FilePatch, joinPatches } from "./patch.js";
import { configured, GitError, git } from "./run.js";
import { APPLY, editedTree } from "./scratch-index.js";
import { commitSnapshot } from "./snapshot.js";

// Our commits are recognised by making them again, so a change to these turns every earlier one into a stranger's.
const NAME = "codegloss";
const EMAIL = "codegloss@noreply.invalid";
const MESSAGE = `Apply what codegloss suggests

Any documentation follows the change. Any tests assert what the code was
seen to do, which may not be what is right.
`;

/** A commit that applies the patches to `parent`. It needs no working tree, and the same input gives the same id. */
export async function commitPatches(repo: string, parent: string, patches: FilePatch[]): Promise<string> {
  const { entries } = await commitSnapshot(repo, parent);
  const special = patches.find(({ path }) => (entries.get(path)?.type ?? "file") !== "file");
  if (special) throw new GitError(`${special.path} is not a regular file`);

  const tree = await editedTree(repo, parent, { args: APPLY, input: joinPatches(patches) });
  return commitTree(repo, tree, parent, MESSAGE);
}

export async function commitTree(repo: string, tree: string, parent: string, message: string): Promise<string> {
  const seconds = await git(repo, ["rev-list", "--max-count=1", "--timestamp", parent]);
  return commitAt(repo, Number.parseInt(seconds, 10), ["-p", parent, tree], message);
}

/** A commit of these files alone, with no parent. The same files give the same id. */
export async function commitFiles(
  repo: string,
  files: { name: string; content: Buffer }[],
  message: string,
): Promise<string> {
  let listing = "";
  for (const { name, content } of files) {
    listing += `100644 blob ${await git(repo, ["hash-object", "-w", "--stdin"], { input: content })}\t${name}\0`;
  }
  return commitAt(repo, 0, [await git(repo, ["mktree", "-z"], { input: listing })], message);
}

function commitAt(repo: string, seconds: number, operands: string[], message: string): Promise<string> {
  const identity = ["AUTHOR", "COMMITTER"].flatMap((role) => [
    [`GIT_${role}_NAME`, NAME],
    [`GIT_${role}_EMAIL`, EMAIL],
    [`GIT_${role}_DATE`, `@${seconds} +0000`],
  ]);
  const env = { ...configured([["i18n.commitEncoding", "UTF-8"]]), ...Object.fromEntries(identity) };
  return git(repo, ["commit-tree", "--no-gpg-sign", ...operands], { env, input: message });
}

/** An amended or rebased commit keeps its author, so the name alone would not tell. */
export async function isOwn(repo: string, commit: string, message: string = MESSAGE): Promise<boolean> {
  const [parent] = (await git(repo, ["rev-parse", `${commit}^@`])).split("\n");
  return !!parent && commit === (await commitTree(repo, `${commit}^{tree}`, parent, message));
}

/** Whether a branch at `tip` holds one commit of ours and no work of anyone else's on top. */
export async function isLoneOwnCommit(repo: string, tip: string, head: string): Promise<boolean> {
  if (!(await isOwn(repo, tip))) return false;
  const parent = await git(repo, ["rev-parse", `${tip}^`]);
  // Commits that were applied earlier are the request's own by now.
  return !(await isOwn(repo, parent)) || isAncestor(repo, parent, head);
}
