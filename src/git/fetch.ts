import { mkdir, readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { lock } from "proper-lockfile";
import { environmentFor, type Remote, whyUnread } from "./remote.js";
import { GitError, git, gitOrNull } from "./run.js";

/** What git says of a repository that a crash or a cleaner has spoilt. The remote's own complaints do not count. */
const DAMAGED =
  /^(error|fatal): .*(is corrupt|is empty|bad object|bad config|not a git repository|reference broken|unresolved deltas|did not send all necessary objects)/m;

/** Runs `work` as the only writer of the bare repository at `dir`, which is made if it is not there or is damaged. */
async function writing<T>(dir: string, work: () => Promise<T>): Promise<T> {
  await mkdir(dir, { recursive: true, mode: 0o700 });
  // Objects never change, so losing this lock costs at worst a failed fetch.
  const retries = { retries: 7200, factor: 1, minTimeout: 250 };
  const release = await lock(dir, { retries, stale: 15_000, onCompromised: () => {} });
  const attempt = (): Promise<T> => git(dir, ["init", "--quiet", "--bare", "--template="]).then(work);
  try {
    await removeLeftLocks(dir);
    return await attempt().catch(async (error: unknown) => {
      if (!(error instanceof GitError && DAMAGED.test(error.stderr))) throw error;
      // It is only a copy.
      for (const name of await readdir(dir)) await rm(join(dir, name), { recursive: true, force: true });
      return attempt();
    });
  } finally {
    await release().catch(() => {});
  }
}

/** Git that was killed leaves these, and would refuse every later write. */
async function removeLeftLocks(dir: string): Promise<void> {
  for (const folder of [dir, join(dir, "refs/codegloss")]) {
    const names = await readdir(folder).catch(() => []);
    for (const name of names.filter((name) => name.endsWith(".lock"))) await rm(join(folder, name), { force: true });
  }
}

/** The remote is down, or the way to it is. */
export class RemoteUnavailable extends GitError {}

const AWAY = /unable to access(?!.*error: 4(?!29))|RPC failed|early EOF|hung up/;

const FETCH = ["fetch", "--quiet", "--no-tags", "--no-recurse-submodules"];

/**
 * Fetches a commit id or a full ref name, with its history, and returns the commit.
 * Each `slot` is one ref, which lets the next fetch skip what is here while abandoned commits are collected in time.
 */
export function fetchCommit(
  dir: string,
  remote: Remote,
  source: string,
  slot: "base" | "head" | "tests" | "docs",
): Promise<string> {
  const ref = `refs/codegloss/${slot}`;
  return writing(dir, async () => {
    try {
      // Git would take a damaged folder for a plain one, and fetch into any repository above it.
      const env = { ...environmentFor(remote), GIT_DIR: "." };
      await git(dir, [...FETCH, "--", remote.url, `+${source}:${ref}`], { env });
    } catch (error) {
      if (!(error instanceof GitError)) throw error;
      const Failure = AWAY.test(error.stderr) ? RemoteUnavailable : GitError;
      throw new Failure(`Cannot fetch ${source} from ${remote.url}: ${whyUnread(remote, error)}`, error.stderr);
    }
    return git(dir, ["rev-parse", "--verify", `${ref}^{commit}`]);
  });
}

/** Copies the history of a clone on this machine, so that less is downloaded. A shallow clone has none to give. */
export async function seedFrom(dir: string, clone: string): Promise<void> {
  if ((await gitOrNull(clone, ["rev-parse", "--is-shallow-repository"])) !== "false") return;
  const source = await git(clone, ["rev-parse", "--absolute-git-dir"]);
  await writing(dir, () => gitOrNull(dir, [...FETCH, "--", source, "+HEAD:refs/codegloss/seed"]));
}

/** Null if the remote no longer has it, as after a forced push. */
export async function fetchIfThere(...wanted: Parameters<typeof fetchCommit>): Promise<string | null> {
  try {
    return await fetchCommit(...wanted);
  } catch (error) {
    if (error instanceof GitError && !(error instanceof RemoteUnavailable)) return null;
    throw error;
  }
}
