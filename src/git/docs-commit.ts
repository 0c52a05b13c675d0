import { isAncestor } from "./commits.js";
import { commitTree, isOwn } from "./own-commit.js";
import { isPlainPath } from "./patch.js";
import { GitError, git, gitBytes } from "./run.js";
import { APPLY, editedTree } from "./scratch-index.js";
import { records, type Snapshot } from "./snapshot.js";

// As with the author, a change to this turns every earlier commit into a stranger's.
const MESSAGE = `Bring the documentation up to date

Only documentation changes. A language model may have written its words.
`;

/** Whether a regular file may stand at this path without displacing anything but another. */
export function isCommittable({ entries }: Snapshot, path: string): boolean {
  const parts = path.split("/");
  return (
    isPlainPath(path) &&
    (entries.get(path)?.type ?? "file") === "file" &&
    !parts.some((_, depth) => entries.has(parts.slice(0, depth).join("/"))) &&
    (entries.has(path) || ![...entries.keys()].some((other) => other.startsWith(`${path}/`)))
  );
}

/** Gives files exactly these bytes, or deletes them, and keeps their modes. The same input gives the same id. */
export async function commitDocs(
  repo: string,
  parent: string,
  files: { path: string; after: Buffer | null }[],
): Promise<string> {
  const listing = records(await git(repo, ["ls-tree", "-r", "-z", "--full-tree", parent]));
  const modes = new Map(listing.map((record) => [record.slice(record.indexOf("\t") + 1), record.slice(0, 6)]));
  let input = "";
  for (const { path, after } of files) {
    const blob = after && (await git(repo, ["hash-object", "-w", "--no-filters", "--stdin"], { input: after }));
    input += blob ? `${modes.get(path) ?? "100644"} ${blob}\t${path}\0` : `0 ${"0".repeat(parent.length)}\t${path}\0`;
  }
  const tree = await editedTree(repo, parent, { args: ["update-index", "-z", "--index-info"], input });
  return commitTree(repo, tree, parent, MESSAGE);
}

export function isDocsCommit(repo: string, commit: string): Promise<boolean> {
  return isOwn(repo, commit, MESSAGE);
}

/** Whether `earlier`, merged into the parent of `wanted`, gives the same files as `wanted`. */
export async function servesAs(repo: string, earlier: string, wanted: string): Promise<boolean> {
  if (!(await isAncestor(repo, `${earlier}^`, `${wanted}^`))) return false;
  const input = await gitBytes(repo, ["diff-tree", "--patch", "--binary", "--no-renames", `${earlier}^`, earlier]);
  try {
    const tree = await editedTree(repo, `${wanted}^`, { args: APPLY, input });
    return tree === (await git(repo, ["rev-parse", `${wanted}^{tree}`]));
  } catch (error) {
    if (error instanceof GitError) return false;
    throw error;
  }
}
