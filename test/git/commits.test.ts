import { expect, test } from "@jest/globals";
import { defaultBase, likelyDefaultBranch } from "../../src/git/commits.js";
import { temporaryFolder, temporaryRepository } from "../support/repository.js";

/** It stands on the branch `work`, and has these refs. */
function repositoryWith(...refs) {
  const repository = temporaryRepository();
  repository.git("symbolic-ref", "HEAD", "refs/heads/work");
  const commit = repository.commit({});
  for (const ref of refs) repository.git("update-ref", `refs/${ref}`, commit);
  return repository;
}
const found = async (dir) => [await defaultBase(dir), await likelyDefaultBranch(dir)];

test.each([
  [["heads/develop"], "develop", "develop"],
  [["heads/trunk", "remotes/origin/trunk"], "origin/trunk", "trunk"],
  [["heads/master", "remotes/origin/develop"], "master", "master"],
  [["heads/main", "remotes/origin/master"], "origin/master", "master"],
  [["heads/other"], "HEAD", "work"],
])("among %j the base is %s", async (refs, base, branch) => {
  expect(await found(repositoryWith(...refs).dir)).toEqual([base, branch]);
});

test("what a clone recorded comes before any usual name, whatever its remote is called", async () => {
  const { dir, git } = repositoryWith("heads/main", "remotes/lab/release/2");
  git("symbolic-ref", "refs/remotes/lab/HEAD", "refs/remotes/lab/release/2");
  // As after the remote's default branch was renamed.
  git("symbolic-ref", "refs/remotes/origin/HEAD", "refs/remotes/origin/gone");
  expect(await found(dir)).toEqual(["lab/HEAD", "release/2"]);
});

test("a bare repository's own HEAD tells, and so does the name that git is set to give new ones", async () => {
  const { dir, git } = repositoryWith("heads/stable", "heads/develop");
  git("config", "init.defaultBranch", "stable");
  expect(await found(dir)).toEqual(["stable", "stable"]);
  const bare = temporaryFolder();
  git("clone", "--quiet", "--bare", ".", bare);
  expect(await found(bare)).toEqual(["work", "work"]);
});
