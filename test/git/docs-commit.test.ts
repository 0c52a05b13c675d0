import { chmodSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { commitDocs, isCommittable, isDocsCommit, servesAs } from "../../src/git/docs-commit.js";
import { isOwn } from "../../src/git/own-commit.js";
import { commitSnapshot } from "../../src/git/snapshot.js";
import { temporaryRepository } from "../support/repository.js";

test("a commit keeps modes and exact bytes whatever the attributes say, and is known until it is amended", async () => {
  const { dir, git, write, commit } = temporaryRepository();
  write({ "run me.py": "old\n" });
  chmodSync(join(dir, "run me.py"), 0o755);
  const parent = commit({ ".gitattributes": "* text eol=lf\n", "gone.md": "old\n" });
  const bytes = Buffer.from("\uFEFFµ \r\nno end");
  const files = [
    { path: "run me.py", after: bytes },
    { path: "guide/é.md", after: Buffer.from("") },
    { path: "gone.md", after: null },
  ];
  const made = await commitDocs(dir, parent, files);
  const snapshot = await commitSnapshot(dir, made);
  expect([...snapshot.entries.keys()]).toEqual([".gitattributes", "guide/é.md", "run me.py"]);
  expect(await snapshot.read([snapshot.entries.get("run me.py")])).toEqual([bytes]);
  expect(git("ls-tree", "-r", made).match(/^\d+/gm)).toEqual(["100644", "100644", "100755"]);
  expect(await commitDocs(dir, parent, files)).toBe(made);

  git("reset", "--quiet", "--mixed", made);
  git("commit", "--quiet", "--amend", "--no-edit");
  const known = [isDocsCommit(dir, made), isOwn(dir, made), isDocsCommit(dir, git("rev-parse", "HEAD"))];
  expect(await Promise.all(known)).toEqual([true, false, false]);
});

test("an earlier commit serves while it merges to the same files, on a history that still stands", async () => {
  const { dir, git, commit } = temporaryRepository();
  const text = (first, last) => `${first}\n${"same\n".repeat(9)}${last}\n`;
  const mended = (parent, last) => commitDocs(dir, parent, [{ path: "a.R", after: Buffer.from(text("new", last)) }]);
  const earlier = await mended(commit({ "a.R": text("old", 1) }), 1);
  const serves = async (parent, last) => servesAs(dir, earlier, await mended(parent, last));
  const moved = commit({ "a.R": text("old", 2) });
  expect([await serves(moved, 2), await serves(moved, 3)]).toEqual([true, false]);
  expect(await serves(commit({ "a.R": text("other", 2) }), 2)).toBe(false);
  git("checkout", "--quiet", "--orphan", "rewritten");
  expect(await serves(commit({ "a.R": text("old", 1) }, "Start again"), 1)).toBe(false);
});

test("nothing is committed over a link, a folder or a file on the way, or where a forge would run it", async () => {
  const { dir, commit } = temporaryRepository();
  symlinkSync("R", join(dir, "link"));
  const snapshot = await commitSnapshot(dir, commit({ "R/a.R": "", notes: "" }));
  const paths = ["R/a.R", "R/new/b.md", "link", "link/a.md", "R", "notes/a.md", ".github/workflows/a.md", "../a.md"];
  expect(paths.filter((path) => isCommittable(snapshot, path))).toEqual(["R/a.R", "R/new/b.md"]);
});
