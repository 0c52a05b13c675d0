import { expect, test } from "@jest/globals";
import { confined } from "../../src/git/patch.js";
import { offer } from "../forges/reports.js";

const PATH = "tests/test_a.py";
const HUNK = "@@ -0,0 +1,1 @@\n+x\n";
const creation = (mode) =>
  `diff --git a/${PATH} b/${PATH}\nnew file mode ${mode}\n--- /dev/null\n+++ b/${PATH}\n${HUNK}`;

test("a patch is written as git writes it, whichever way it came", () => {
  const patches = confined([offer(PATH, null, "x\n"), { path: PATH, patch: creation("100644") }]);
  expect(patches.map(({ patch }) => patch)).toEqual([creation("100644"), creation("100644")]);
});

test.each(["../a.py", "/a.py", "a/./b.py", ".git/hooks/x", "a/.GIT/x", ".github/a.py", "a\\b.py", "C:a.py", "a\n.py"])(
  "the path %j is not taken",
  (path) => {
    expect(confined([offer(path, null)])).toEqual([]);
  },
);

test.each([
  ["another file", offer("setup.py", null).patch],
  ["a second file", offer(PATH, null).patch + offer("setup.py", null).patch],
  ["a symbolic link", creation("120000")],
  ["a rename", `--- a/setup.py\n+++ b/${PATH}\n${HUNK}`],
  ["a deletion", `--- a/${PATH}\n+++ /dev/null\n@@ -1,1 +0,0 @@\n-x\n`],
  ["a hunk that is cut short", creation("100644").replace("+1,1", "+1,5")],
  ["a hunk with no line numbers", creation("100644").replace("-0,0 +1,1", "x")],
  ["nothing", ""],
])("a patch for %s is not taken", (_name, patch) => {
  expect(confined([{ path: PATH, patch }])).toEqual([]);
});
