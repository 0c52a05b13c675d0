import { code, count } from "../text.js";
import { GitError, git, gitOrNull } from "./run.js";

// A clone made with `--filter` downloads a file as soon as git is asked anything about it, even its size.

const promisors = new Map<string, Promise<string | undefined>>();

/** The remote that holds what this clone lacks. Undefined for a whole clone. Git is asked once for each. */
export function promisorOf(repo: string): Promise<string | undefined> {
  const remote = promisors.get(repo) ?? askForPromisor(repo);
  promisors.set(repo, remote);
  return remote;
}

async function askForPromisor(repo: string): Promise<string | undefined> {
  const settings = await gitOrNull(repo, ["config", "--get-regexp", "^(extensions.partialclone|remote..*.promisor)$"]);
  const [, named, marked] = /^extensions\.partialclone (.+)$|^remote\.(.+)\.promisor true$/m.exec(settings ?? "") ?? [];
  return named ?? marked;
}

/** The sizes of those of a commit's blobs that are on this machine. */
export async function sizesAtHand(repo: string, commit: string): Promise<Map<string, number>> {
  const objects = await git(repo, [
    "rev-list",
    "--objects",
    "--no-object-names",
    "--missing=print",
    `${commit}^{tree}`,
  ]);
  return sizesOf(repo, `${objects}\n`.replace(/^\?.*\n/gm, ""));
}

/** `input` has an object's id on each line. */
export async function sizesOf(repo: string, input: string): Promise<Map<string, number>> {
  const lines = (
    await git(repo, ["cat-file", "--buffer", "--batch-check=%(objectname) %(objectsize)"], { input })
  ).split("\n");
  return new Map(lines.map((line) => line.split(" ")).map(([blob = "", size]) => [blob, Number(size)]));
}

/** In one request, where git would make one for each file. */
export async function fetchBlobs(
  repo: string,
  remote: string,
  files: { path: string; blob?: string }[],
): Promise<void> {
  const fetch = ["fetch", "--quiet", "--no-tags", "--no-write-fetch-head", "--no-auto-gc", "--no-recurse-submodules"];
  const input = files.map(({ blob }) => `${blob}\n`).join("");
  const args = ["-c", "fetch.negotiationAlgorithm=noop", ...fetch, "--filter=blob:none", "--stdin", "--", remote];
  const more = files.length > 1 ? ` and ${count(files.length - 1, "more file")}` : "";
  await git(repo, args, { input }).catch(unreachable(remote, `a version of ${code(files[0]?.path ?? "")}${more}`));
}

/** For `catch`, after a command that had to download `what`. */
export function unreachable(remote: string, what: string): (error: unknown) => never {
  return (error) => {
    if (!(error instanceof GitError)) throw error;
    throw new Error(
      `This partial clone lacks ${what}, and the remote "${remote}" cannot be reached. Connect to it and try again, or use a whole clone.`,
    );
  };
}
