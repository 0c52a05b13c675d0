import { existsSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { afterEach, beforeEach, expect, jest, test } from "@jest/globals";
import { savePatch, writeTests } from "../../src/cli/offered-tests.js";
import { renderMarkdown } from "../../src/render/markdown.js";
import { renderTerminal } from "../../src/render/terminal.js";
import { offer, reportOf } from "../forges/reports.js";
import { temporaryFolder, temporaryRepository } from "../support/repository.js";

const [OLD, NEW] = ["tests/test-a.R", "more/test-b.R"];
let said;
beforeEach(() => {
  said = [];
  jest.spyOn(process.stderr, "write").mockImplementation((text) => said.push(text) > 0);
});
afterEach(() => void jest.restoreAllMocks());

function setUp(fields = {}) {
  const repository = temporaryRepository();
  const head = repository.commit({ [OLD]: "old()\n" });
  const tests = [offer(OLD, "old()\n", "one() \n"), offer(NEW, null, "two()\n")];
  const report = reportOf({ pull: { baseWhenOpened: head, head } }, [], { tests, ...fields });
  const read = (path) => readFileSync(join(repository.dir, path), "utf8");
  return { ...repository, report, read };
}

test("a local report names the tests, says what they record, and how to take them", () => {
  const { report } = setUp();
  for (const text of [renderMarkdown(report), renderTerminal(report, { colour: false, width: 100 })]) {
    expect(text).toMatch(/2 tests on offer.*does today, not what is right.*test-a\.R.*test-b\.R.*--write.*--patch/s);
    expect(text).not.toContain("two()");
  }
});

test("--write adds the tests as they are, and stages nothing", async () => {
  const { dir, git, report, read } = setUp();
  git("config", "apply.whitespace", "fix");
  await writeTests(report, dir);
  expect([read(OLD), read(NEW), git("diff", "--cached")]).toEqual(["old()\none() \n", "two()\n", ""]);
  expect(said).toEqual([`Added 2 tests to ${OLD} and ${NEW}.\n`]);
});

test("--write adds to uncommitted work when that is what was reviewed", async () => {
  const { dir, write, report, read } = setUp({ workingTree: true, tests: [offer(OLD, "mine()\n", "one()\n")] });
  write({ [OLD]: "mine()\n" });
  await writeTests(report, dir);
  expect(read(OLD)).toBe("mine()\none()\n");
});

test("--write keeps line ends and bytes that git or UTF-8 would not", async () => {
  const lines = (...texts) => ["# caf\u00e9", "a()", "b()", "c()", "d()", ...texts, ""];
  const { dir, write, report } = setUp({ workingTree: true, tests: [offer(OLD, lines().join("\n"), "one()\n")] });
  write({ [OLD]: Buffer.from(lines().join("\r\n"), "latin1") });
  await writeTests(report, dir);
  expect(readFileSync(join(dir, OLD), "latin1")).toBe(lines("one()").join("\r\n"));
});

test.each([
  ["the lines above the tests changed", { workingTree: true }, { [OLD]: "mine()\n" }, /changed while/],
  ["a file is not as in the reviewed commit", {}, { [OLD]: "mine()\nold()\n" }, /test-a\.R in the working tree is not/],
  ["a new file is already there", {}, { [NEW]: "mine()\n" }, /test-b\.R in the working tree is not/],
  ["a file changed during the review", { workingTree: true }, { [NEW]: "mine()\n" }, /already exists/],
  ["a file stands where a folder must", {}, { more: "mine()\n" }, /more is not a folder/],
])("--write changes nothing when %s", async (_name, fields, files, message) => {
  const { dir, git, write, report } = setUp(fields);
  write(files);
  const state = () => [git("status", "--short"), git("diff")];
  const before = state();
  await expect(writeTests(report, dir)).rejects.toThrow(message);
  expect(state()).toEqual(before);
});

test("--write never goes through a symbolic link", async () => {
  const { dir, report, read } = setUp({ workingTree: true });
  const outside = temporaryFolder();
  symlinkSync(outside, join(dir, "more"));
  await expect(writeTests(report, dir)).rejects.toThrow("No test was written: more is a symbolic link");
  expect([readdirSync(outside), read(OLD)]).toEqual([[], "old()\n"]);
});

test("--patch saves what git can apply, and leaves no earlier patch behind when there are no tests", async () => {
  const { dir, git, report, read } = setUp();
  const file = join(temporaryFolder(), "tests.patch");
  await savePatch(report, file);
  expect(existsSync(join(dir, NEW))).toBe(false);
  git("apply", file);
  expect([read(OLD), read(NEW)]).toEqual(["old()\none() \n", "two()\n"]);

  await savePatch({ ...report, tests: [] }, file);
  expect([readFileSync(file, "utf8"), said.at(-1)]).toEqual(["", expect.stringContaining("No tests are on offer")]);
});
