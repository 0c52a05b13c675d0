import { expect, test } from "@jest/globals";
import { resolveCommits } from "../../src/git/commits.js";
import { commitSnapshot } from "../../src/git/snapshot.js";
import { temporaryRepository } from "../support/repository.js";

test("in a large repository, a second commit's files have their own sizes", async () => {
  const { dir, commit } = temporaryRepository();
  const base = commit(Object.fromEntries(Array.from({ length: 510 }, (_, at) => [`f${at}.R`, "x <- 1\n"])));
  const head = commit({ "f1.R": "x <- 1000\n", "f2.R": null, "new one.R": "y\n" });
  await commitSnapshot(dir, base);
  const { entries } = await commitSnapshot(dir, head);
  expect(["f0.R", "f1.R", "f2.R", "new one.R"].map((path) => entries.get(path)?.size)).toEqual([7, 10, undefined, 2]);
});

test("several names are resolved together, and one that is no commit is named", async () => {
  const { dir, commit } = temporaryRepository();
  const ids = [commit({ "a.R": "1" }), commit({ "a.R": "2" })];
  expect(await resolveCommits(dir, ["HEAD~1", "HEAD"])).toEqual(ids);
  for (const wrong of ["gone", "HEAD:a.R", "HEAD\nHEAD"])
    await expect(resolveCommits(dir, ["HEAD", wrong])).rejects.toThrow(`"${wrong}" is not a commit`);
});
