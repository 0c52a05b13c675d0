import { expect, test } from "@jest/globals";
import { anchorOf, changedLinesOf } from "../../src/forges/anchor.js";

test.each([
  ["two hunks", "@@ -1,3 +1,3 @@\n a\n-b\n+c\n d\n@@ -20,2 +20,3 @@ f <- 1\n x\n+y\n z", [2], [2, 21]],
  ["a new file", "@@ -0,0 +1,2 @@\n+a\n+b", [], [1, 2]],
  ["a deleted file", "@@ -1,2 +0,0 @@\n-a\n-b", [1, 2], []],
  ["no final newline", "@@ -1 +1 @@\n-a\n\\ No newline at end of file\n+b\n\\ No newline at end of file", [1], [1]],
  ["CRLF", "@@ -1,2 +1,2 @@\n a\r\n-b\r\n+c\r", [2], [2]],
  ["code that looks like a file header", "@@ -1,2 +1,2 @@\n--- a\n+++ b\n c", [1], [1]],
  ["a patch that was cut short", "@@ -1,9 +1,9 @@\n a\n-b", [], []],
  ["no patch", "", [], []],
])("changed lines are read from %s", (_name, patch, deleted, added) => {
  expect(changedLinesOf(patch)).toMatchObject({ deleted, added });
});

const unit: any = {
  status: "modified",
  path: "new.R",
  startLine: 10,
  endLine: 200,
  before: { path: "old.R", startLine: 20, endLine: 210 },
  changedLines: { base: [160], head: [150] },
};

test.each([
  ["on the changed line, however deep in the unit", {}, [160], [3, 11, 150], ["head", 150]],
  ["on the base side for a pure deletion", { changedLines: { base: [160], head: [] } }, [160], [11], ["base", 160]],
  ["inside the unit where the forge aligns the diff otherwise", {}, [], [3, 151], ["head", 151]],
  ["on the base side for a removed unit", { status: "removed", path: "old.R" }, [160], [150], ["base", 160]],
])("the anchor is %s", (_name, fields, deleted, added, [side, line]) => {
  const diff = [{ path: "new.R", basePath: "old.R", deleted, added }];
  expect(anchorOf({ ...unit, ...fields }, diff)).toEqual({ path: "new.R", basePath: "old.R", side, line });
});

test("there is no anchor where the forge shows no change in the unit", () => {
  expect(anchorOf(unit, [{ path: "new.R", basePath: "old.R", deleted: [1], added: [1, 201] }])).toBeNull();
  expect(anchorOf(unit, [])).toBeNull();
});
