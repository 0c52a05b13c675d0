import { execFileSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { readFileSync, renameSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { codegloss, codeglossJson } from "../support/in-process.js";
import { temporaryFolder, temporaryRepository } from "../support/repository.js";

const version = (age) => ({
  "a.R": `d <- read.csv("data/in.csv")\nd <- d[d$age > ${age}, ]\n`,
  "data/in.csv": randomBytes(1000).toString("hex"),
  "data/blob": randomBytes(1000),
  "figure.png": randomBytes(1000),
});

function cloned(...flags) {
  const origin = temporaryRepository();
  origin.commit(version(18));
  origin.commit(version(21));
  origin.git("config", "uploadpack.allowFilter", "true");
  origin.git("config", "uploadpack.allowAnySHA1InWant", "true");
  const dir = temporaryFolder();
  const git = (...args) => execFileSync("git", ["-C", dir, ...args], { encoding: "utf8", stdio: "pipe" });
  git("clone", "--quiet", ...flags, `file://${origin.dir}`, ".");
  const blobs = () => git("cat-file", "--batch-all-objects", "--batch-check").match(/ blob /g)?.length ?? 0;
  return { origin, dir, blobs };
}

test.each([
  [["--filter=blob:none"], [], 1],
  [["--filter=blob:none", "--no-checkout"], ["--head", "HEAD"], 2],
  [["--filter=tree:0"], [], 1],
])("a clone made with %j downloads the changed code and no data", async (flags, args, downloads) => {
  const { origin, dir, blobs } = cloned(...flags);
  const before = blobs();
  const [partial, whole] = [
    await codeglossJson(["review", "--base", "HEAD~1", ...args], dir),
    await codeglossJson(["review", "--base", "HEAD~1", ...args], origin.dir),
  ];
  expect(whole.results.items.map(({ path }) => path)).toContain("data/in.csv");
  expect(partial).toEqual({ ...whole, results: null, gist: partial.gist });
  expect([partial.changes.length, blobs() - before]).toEqual([1, downloads]);
});

test("with the remote away, what is here is reviewed, and what is not is named with the remedy", async () => {
  const { origin, dir } = cloned("--filter=blob:none");
  renameSync(join(origin.dir, ".git"), join(origin.dir, "away"));
  writeFileSync(join(dir, "b.R"), "x <- 1\n");
  expect((await codeglossJson(["review", "--base", "HEAD"], dir)).changes).toHaveLength(1);
  const { code, stderr } = await codegloss(["review", "--base", "HEAD~1"], dir);
  expect([code, stderr]).toEqual([
    1,
    expect.stringMatching(/partial clone lacks a version of `a.R`.*"origin" cannot be reached. Connect/),
  ]);
});

test.each(["review", "docs", "explain ."])("%s leaves the index alone, though it is out of date", async (command) => {
  const { dir } = cloned();
  utimesSync(join(dir, "a.R"), 1000, 1000);
  const index = readFileSync(join(dir, ".git/index"));
  await codeglossJson(command.split(" "), dir);
  expect(readFileSync(join(dir, ".git/index")).equals(index)).toBe(true);
});
