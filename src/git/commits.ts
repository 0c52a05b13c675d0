import { resolve } from "node:path";
import { UsageError } from "../errors.js";
import { GitError, git, gitOrNull } from "./run.js";

export interface Clone {
  /** The top of its working tree, or the git directory itself if it is bare. */
  repo: string;
  hasWorkingTree: boolean;
}

export async function findRepository(dir: string): Promise<string> {
  return (await findClone(dir)).repo;
}

export async function findClone(dir: string): Promise<Clone> {
  try {
    const top = await gitOrNull(dir, ["rev-parse", "--show-toplevel"]);
    return { repo: top ?? (await git(dir, ["rev-parse", "--absolute-git-dir"])), hasWorkingTree: top !== null };
  } catch (error) {
    if (!(error instanceof GitError)) throw error;
    throw new UsageError(whyUnreadable(dir, error));
  }
}

function whyUnreadable(dir: string, { message, stderr }: GitError): string {
  if (/cannot change to/.test(stderr)) return `There is no folder ${dir}. Give --repo a git repository.`;
  const cause = message.replace(/^.*?fatal: /, "").replace(/ \(or any.*/, "");
  // Git says how to trust a clone that another user owns, as in many a container.
  const trust = /git config .*safe\.directory.*/.exec(stderr)?.[0];
  const remedy = trust ? `If you trust it, run: ${trust}` : "Run this inside one, or pass --repo.";
  return `Cannot read ${resolve(dir)} as a git repository (${cause}). ${remedy}`;
}

async function isShallow(repo: string): Promise<boolean> {
  return (await git(repo, ["rev-parse", "--is-shallow-repository"])) === "true";
}

const DEEPEN = "This clone is shallow. Run: git fetch --unshallow";

function commitOrNull(repo: string, ref: string): Promise<string | null> {
  return gitOrNull(repo, ["rev-parse", "--verify", "--quiet", "--end-of-options", `${ref}^{commit}`]);
}

export async function resolveCommit(repo: string, ref: string): Promise<string> {
  const commit = await commitOrNull(repo, ref);
  if (commit) return commit;
  if (ref === "HEAD") throw new UsageError("This repository has no commit yet. Make one, or use codegloss explain.");
  throw new UsageError(`"${ref}" is not a commit in this repository. ${await remedyFor(repo, ref)}`);
}

/** As `resolveCommit` for each, with one start of git where all are commits. */
export async function resolveCommits(repo: string, refs: string[]): Promise<string[]> {
  const input = refs.map((ref) => `${ref}^{commit}\n`).join("");
  const lines = (await git(repo, ["cat-file", "--batch-check=%(objectname)"], { input }).catch(() => "")).split("\n");
  if (lines.length === refs.length && lines.every((line) => /^[\da-f]{40,}$/.test(line))) return lines;
  const commits: string[] = [];
  for (const ref of refs) commits.push(await resolveCommit(repo, ref));
  return commits;
}

async function remedyFor(repo: string, ref: string): Promise<string> {
  if (await commitOrNull(repo, `origin/${ref}`)) return `Did you mean origin/${ref}?`;
  const start = ref.replace(/[~^].*/, "");
  if (start === ref || !(await commitOrNull(repo, start))) return "Check the name, or fetch it.";
  return (await isShallow(repo)) ? DEEPEN : `The history of ${start} does not go back that far.`;
}

/** In the order in which they are believed. A repository with both `main` and `develop` mostly has `main` as its default. */
const USUAL_NAMES = [
  ["main", "master"],
  ["develop", "trunk"],
];

/** The branch that a request would most likely target, or HEAD if there is none. */
export async function defaultBase(repo: string): Promise<string> {
  const listing = await gitOrNull(repo, ["for-each-ref", "--format=%(refname)", "refs/heads", "refs/remotes"]);
  const refs = (listing ?? "").split("\n").map((ref) => ref.replace(/^refs\/(heads|remotes)\//, ""));
  // A clone records its remote's default branch, under whatever name the remote has.
  const recorded = ["origin/HEAD", ...refs.filter((ref) => ref.endsWith("/HEAD"))].find((ref) => refs.includes(ref));
  if (recorded) return recorded;
  // A bare repository's own HEAD is the default branch.
  const isBare = (await gitOrNull(repo, ["rev-parse", "--is-bare-repository"])) === "true";
  const own = isBare ? await gitOrNull(repo, ["symbolic-ref", "--quiet", "--short", "HEAD"]) : null;
  if (own && refs.includes(own)) return own;

  const preferred = await gitOrNull(repo, ["config", "init.defaultBranch"]);
  const candidates = USUAL_NAMES.toSpliced(1, 0, preferred ? [preferred] : []).flatMap((names) => [
    ...names.map((name) => `origin/${name}`),
    ...names,
  ]);
  return candidates.find((ref) => refs.includes(ref)) ?? "HEAD";
}

/** By name, as far as a clone can tell. */
export async function likelyDefaultBranch(repo: string): Promise<string> {
  const base = await defaultBase(repo);
  const ref =
    (await gitOrNull(repo, ["rev-parse", "--symbolic-full-name", base])) ||
    (base === "HEAD" ? await gitOrNull(repo, ["symbolic-ref", "--quiet", "HEAD"]) : base);
  return ref && ref !== "HEAD" ? ref.replace(/^(refs\/heads|refs\/remotes\/[^/]+|origin)\//, "") : "main";
}

/** Git's empty tree stands for "before everything", and is its own merge base. */
export async function mergeBase(repo: string, base: string, head: string): Promise<string> {
  const found = await gitOrNull(repo, ["merge-base", "--end-of-options", base, head]);
  if (found) return found;
  if (base === (await git(repo, ["hash-object", "-t", "tree", "--stdin"]))) return base;
  const remedy = (await isShallow(repo)) ? DEEPEN : "Pick another base.";
  throw new UsageError(`${base.slice(0, 7)} and ${head.slice(0, 7)} share no history. ${remedy}`);
}

export async function isAncestor(repo: string, ancestor: string, commit: string): Promise<boolean> {
  return (await gitOrNull(repo, ["merge-base", "--is-ancestor", ancestor, commit])) !== null;
}
