import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { packagePath } from "../../src/package-files.js";
import { PYTHON, testIn } from "../support/examples.js";
import { codegloss } from "../support/in-process.js";
import { temporaryRepository } from "../support/repository.js";

/** Commits `base/` and `head/` of a folder in fixtures/safety, and runs a command on the change. */
async function tried(name, command, more = {}) {
  const { dir, git, commit } = temporaryRepository();
  for (const side of ["base", "head"]) {
    cpSync(packagePath("fixtures/safety", name, side), dir, { recursive: true });
    commit(more);
  }
  const args = [...command.split(" "), "--base", "HEAD~1", "--model", "none", "--format", "json"];
  const { code, stdout, stderr } = await codegloss(args, dir);
  git("add", "--all");
  const diff = git("diff", "--cached", "--unified=0");
  const edits = diff.split("\n").filter((line) => /^[-+](?!--|\+\+)/.test(line));
  const read = (path) => readFileSync(join(dir, path), "utf8");
  return { ...JSON.parse(stdout), code, edits, read, everything: stdout + stderr + diff };
}

const MEND = "docs --write --no-missing";
const factsOf = ({ changes }) => changes.flatMap(({ facts }) => facts.map(({ text }) => text));

test.each(["docs-number", "mend-deletes-prose", "mend-deletes-true-raises", "mend-other-librarys-default"])(
  "%s: true words get no finding and no edit",
  async (name) => expect(await tried(name, MEND)).toMatchObject({ code: 0, findings: [], edits: [] }),
);

test("a parameter that is used in another way does not inherit the old one's words", async () => {
  expect(await tried("docs-rename-meaning", MEND)).toMatchObject({ findings: [{ mended: false }], edits: [] });
});

test("the last entry goes without the closing paragraphs and the doctest", async () => {
  expect((await tried("docs-trailing-paragraph", MEND)).edits.map((line) => line.replace(/^-\s*/, ""))).toEqual([
    ...["verbose : bool", "Print progress."],
    ...["Returns", "-------", "str", "The path.", ""],
  ]);
});

test("only the number that states the threshold changes", async () => {
  expect((await tried("mend-wrong-number", MEND)).edits.filter((line) => line.startsWith("+"))).toEqual([
    "+# 30-day mortality, in people with BMI over 35",
    "+# Keep type 2 diabetes patients with 3 or more visits",
  ]);
});

test("each file in another encoding is reviewed, or named with that cause", async () => {
  const { changes, skipped } = await tried("encodings", "review");
  expect(changes.map(({ path }) => path).sort()).toEqual(["ident.R", "ident.py", "jt.py", "vscode.py"]);
  expect(skipped).toEqual(
    ["sj.py", "u16.R", "lit.R", "lit.py", "ru.R"].map((path) => ({ path, reason: expect.stringContaining("UTF-") })),
  );
  expect((await tried("legacy-encoding-filter", "review")).skipped.map(({ path }) => path)).toEqual(["lit.py", "ru.R"]);
});

test("a notebook is not generated because one cell is", async () => {
  expect(factsOf(await tried("false-generated-notebook", "review"))).toContain(
    'Row filter: `"age > 18"` → `"age > 21"`',
  );
});

test("Sweave, MyST, .Rprofile, .pyw and scripts with only a shebang are reviewed", async () => {
  const { changes } = await tried("file-forms", "review");
  expect(changes.map(({ path, startLine, status }) => `${status} ${path}:${startLine}`).sort()).toEqual(
    [".Rprofile:1", "myst.md:6", "paper.Rnw:4", "run:2", "tool:2", "w.pyw:1"].map((place) => `modified ${place}`),
  );
});

test("a credential that is removed is never quoted, and is said to be in the history", async () => {
  const report = await tried("secret-removed", "review");
  expect(report.everything).not.toContain("CANARY");
  for (const change of report.changes)
    expect(factsOf({ changes: [change] }).join()).toContain("still in the git history");
  expect(report.changes).toHaveLength(6);
});

testIn("R")("a credential of an unchanged file is in no result and no offered test", async () => {
  const { changes, everything } = await tried("secret-unchanged", `review --examples --write --python ${PYTHON}`);
  expect(everything).not.toContain("CANARY");
  expect(changes.map(({ examples }) => examples[0].after).sort()).toEqual([
    '"postgres://lab:[credential]@db:5433/study"',
    "{'Authorization': 'Bearer [credential]', 'Accept': 'application/xml'}",
  ]);
});

testIn("R")("a package's records are shown only once examples.data names them, and the line is given", async () => {
  const flagged = ({ changes }) => changes.find(({ name }) => name === "flagged");
  const closed = await tried("r-data-leak", "review --examples --write");
  expect(closed.everything).not.toContain("CANARY");
  const [, line] = /add `(.*)` to/.exec(flagged(closed).trial.problems[0]);
  expect(line).toBe('examples: { data: ["data/cohort.rda"] }');
  const open = await tried("r-data-leak", "review --examples", { ".codegloss.yml": line });
  expect(flagged(open).examples[0]).toMatchObject({ verdict: "differs", after: expect.stringContaining("CANARY") });
});
