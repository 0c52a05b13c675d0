import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { onPath } from "../../src/sandbox/interpreter.js";
import { closedUrl } from "../models/support.js";
import { codegloss as spawned } from "../support/cli.js";
import { codegloss } from "../support/in-process.js";
import { temporaryFolder, temporaryRepository } from "../support/repository.js";

const dose = (factor) => ({ "R/dose.R": `dose <- function(weight) weight * ${factor}\n` });

function repositoryWith(commits, branch = "main") {
  const repository = temporaryRepository();
  repository.write({ ".git/HEAD": `ref: refs/heads/${branch}\n` });
  for (let factor = 2; factor < 2 + commits; factor++) repository.commit(dose(factor));
  repository.write(dose(99));
  return repository;
}

function shallowClone() {
  const [origin, folder] = [repositoryWith(2), temporaryFolder()];
  origin.git("branch", "topic");
  origin.git("clone", "--quiet", "--depth=1", "--no-single-branch", `file://${origin.dir}`, folder);
  return folder;
}

test.each(["review", "explain", "segment", "docs", "eval", "tune", "serve", "init", "doctor", "demo"])(
  "%s has help, and points to it after a bad flag",
  async (command) => {
    const folder = temporaryFolder();
    const help = await codegloss([command, "--help"], folder);
    expect(help).toEqual({ code: 0, stdout: expect.stringContaining(`Usage: codegloss ${command}`), stderr: "" });
    const bad = await codegloss([command, "a.R", "--nonsense"], folder);
    expect(bad).toEqual({
      code: 2,
      stdout: "",
      stderr: expect.stringMatching(/^error: .*--nonsense.*Add --help.*\n$/),
    });
  },
);

test.each([
  ["outside a repository", temporaryFolder, ["review"], /not a git repository\)\. Run this inside one/],
  ["with no commit", () => repositoryWith(0).dir, ["review"], /no commit yet.*codegloss explain/],
  ["before the first commit", () => repositoryWith(1).dir, ["review", "--base", "HEAD~1"], /does not go back that far/],
  ["past a shallow clone's end", shallowClone, ["review", "--base", "HEAD~1"], /Run: git fetch --unshallow/],
  ["on a branch that only the remote has", shallowClone, ["review", "--base", "topic"], /mean origin\/topic\?/],
  ["on a file in place of a folder", () => repositoryWith(1).dir, ["docs", "--repo", "R/dose.R"], /no folder R\/dose/],
  ["on a file that is not there", temporaryFolder, ["explain", "a.R"], /no file or folder a\.R/],
])("a run %s exits with 2 and one line that names the cause", async (_, folderOf, args, cause) => {
  const { code, stderr } = await codegloss(args, folderOf());
  expect([code, stderr]).toEqual([2, expect.stringMatching(/^codegloss: .*\n$/)]);
  expect(stderr).toMatch(cause);
});

test("with no default branch, review says that it left the commits out", async () => {
  const { code, stdout, stderr } = await codegloss(["review"], join(repositoryWith(1, "work").dir, "R"));
  expect([code, stdout, stderr]).toEqual([0, expect.stringContaining("R/dose.R"), expect.stringContaining("--base")]);
});

test("explain and docs work from a subfolder of a repository with no commit", async () => {
  const folder = join(repositoryWith(0).dir, "R");
  expect(await codegloss(["explain", "dose.R"], folder)).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("dose"),
  });
  expect(await codegloss(["docs"], folder)).toMatchObject({ code: 1, stdout: expect.stringContaining("R/dose.R:1") });
});

test("a clone that git does not trust gets git's own remedy", async () => {
  const { code, stderr } = await spawned(["review"], repositoryWith(1).dir, { GIT_TEST_ASSUME_DIFFERENT_OWNER: "1" });
  expect([code, stderr]).toEqual([2, expect.stringMatching(/If you trust it, run: git config .*safe\.directory/)]);
});

test("with only git on the PATH and no Ollama, a review keeps its facts and names each remedy", async () => {
  const PATH = join(temporaryFolder(), "bin");
  mkdirSync(PATH);
  symlinkSync(await onPath(["git"], process.env), join(PATH, "git"));
  const { dir } = repositoryWith(1);
  const variables = { PATH, OLLAMA_HOST: await closedUrl(), CODEGLOSS_MODEL: "ollama" };
  const review = async (...flags) =>
    JSON.parse((await codegloss(["review", "--format", "json", ...flags], dir, variables)).stdout);
  expect(await review("--examples")).toMatchObject({
    changes: [{ facts: [expect.anything()] }],
    warnings: [expect.stringContaining("ollama serve"), expect.stringContaining("apt install bubblewrap")],
  });
  expect((await review("--examples", "--unsandboxed")).warnings[1]).toMatch(/no Rscript on the PATH\. Install R/);
});

test("with no git, doctor still makes its other checks", async () => {
  const { code, stdout } = await spawned(["doctor"], temporaryFolder(), { PATH: temporaryFolder() });
  expect([code, stdout]).toEqual([1, expect.stringMatching(/^✗ git is not on the PATH\. Install it.*✓ The parsers/s)]);
});
