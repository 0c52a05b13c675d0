import { spawnSync } from "node:child_process";
import { expect, test } from "@jest/globals";
import { applyPatch, createTwoFilesPatch, FILE_HEADERS_ONLY } from "diff";
import fc from "fast-check";
import { confined } from "../../src/git/patch.js";
import { temporaryFolder } from "../support/repository.js";

const RUNS = { seed: 9, numRuns: Number(process.env.FUZZ_RUNS ?? 1000) };

const HEADERS = [
  ...["diff --git a/other.py b/other.py", "--- a/other.py", "+++ b/other.py", "--- /dev/null", "+++ /dev/null"],
  ...["new file mode 120000", "new mode 100755", "rename to other.py", "GIT binary patch", "Index: other.py"],
  ...["@@ -1 +1 @@", "@@ -0,0 +1 @@", "@@ -1,0 +1,0 @@", "@@ -99999999999999999999999,1 +1,1 @@", "@@ x"],
  "\\ No newline at end of file",
];
/** A file's own lines may look like a patch's. */
const line = fc.constantFrom("x", "y", "", " ", "é", "x\r", "+x", "-x", "-- a/other.py", "++ b/other.py", ...HEADERS);
const text = fc
  .tuple(fc.array(line, { maxLength: 8 }), fc.constantFrom("\n", ""))
  .map(([lines, end]) => lines.join("\n") + end);

const edits = fc
  .tuple(fc.constantFrom("a.py", "tests/test é.R", 'a"b.py', "b/a b.py"), fc.option(text), text)
  .filter(([, before, after]) => (before ?? "") !== after)
  .map(([path, before, after]) => {
    const names = [before === null ? "/dev/null" : `a/${path}`, `b/${path}`] as const;
    const patch = createTwoFilesPatch(...names, before ?? "", after, undefined, undefined, {
      headerOptions: FILE_HEADERS_ONLY,
    });
    return { path, patch, before: before ?? "", after };
  });

const splice = fc.tuple(fc.nat(14), fc.nat(1), fc.array(line, { maxLength: 3 }));
const tampered = fc.tuple(edits, fc.array(splice, { minLength: 1, maxLength: 3 })).map(([{ path, patch }, splices]) => {
  const lines = patch.split("\n");
  for (const [at, removed, added] of splices) lines.splice(at, removed, ...added);
  return { path, patch: lines.join("\n") };
});

test("an honest patch is taken, and still makes its edit", () => {
  fc.assert(
    fc.property(edits, ({ path, patch, before, after }) => {
      const [taken] = confined([{ path, patch }]);
      expect(applyPatch(before, taken.patch, { autoConvertLineEndings: false })).toBe(after);
    }),
    RUNS,
  );
});

test("what is taken of a tampered patch is taken again as it is, and git reads it as one plain file's", () => {
  const taken = [];
  fc.assert(
    fc.property(tampered, (patch) => {
      const once = confined([patch]);
      expect(confined(once)).toEqual(once);
      taken.push(...once);
    }),
    RUNS,
  );
  expect(taken.length).toBeGreaterThan(RUNS.numRuns / 20);
  const cwd = temporaryFolder();
  for (const { path, patch } of taken.slice(0, RUNS.numRuns / 20)) {
    const { status, stdout } = spawnSync("git", ["apply", "--numstat", "--summary", "-z"], {
      cwd,
      input: patch,
      encoding: "utf8",
    });
    // Git may find it corrupt, which is as safe.
    if (status === 0) expect(stdout.replace(/^\d+\t\d+\t| create mode 100644 .*\n$/g, "")).toBe(`${path}\0`);
  }
});
