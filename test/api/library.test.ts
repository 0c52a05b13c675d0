import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@jest/globals";
import * as library from "../../src/api/index.js";
import { packagePath } from "../../src/package-files.js";
import { environmentWith } from "../support/cli.js";
import { codeglossJson } from "../support/in-process.js";
import { runProgram } from "../support/process.js";
import { temporaryFolder, temporaryRepository } from "../support/repository.js";

function study() {
  const { dir, commit } = temporaryRepository();
  commit({ "R/a.R": "#' Compare\n#' @param x Ages.\n#' @param n Least.\nf <- function(x, n = 18) x > n\n" });
  commit({ "R/a.R": "#' Compare\n#' @param x Ages.\n#' @param n Least.\nf <- function(x, least = 21) x > least\n" });
  return dir;
}

function installedIn(dir) {
  mkdirSync(join(dir, "node_modules"));
  symlinkSync(packagePath(), join(dir, "node_modules", "codegloss"));
  return (...args) => runProgram(process.execPath, args, { cwd: dir, env: environmentWith() });
}

test("only these names are exported", () => {
  expect(Object.keys(library).sort().join(" ")).toBe("UsageError checkDocs explain renderMarkdown review segment");
});

test("each function gives what its command prints", async () => {
  const repo = study();
  const options = { repo, model: "none", cacheDir: temporaryFolder() };
  const printed = (...args) => codeglossJson(args, repo);
  expect(await library.review({ ...options, base: "HEAD~1" })).toEqual(await printed("review", "--base", "HEAD~1"));
  expect(await library.explain(["R/a.R:f"], options)).toEqual(await printed("explain", "R/a.R:f"));
  expect(await library.segment(["R"], options)).toEqual(await printed("segment", "R"));
  const { findings } = await library.checkDocs([], { repo });
  expect(findings).toContainEqual(expect.objectContaining({ path: "R/a.R", name: "f", kind: "stale" }));
});

test("progress goes to the caller, and bad usage can be told from a failure", async () => {
  const tasks = [];
  const options = { repo: study(), model: "none", cacheDir: temporaryFolder() };
  await library.segment(["R"], { ...options, progress: ({ task }) => tasks.push(task) });
  expect(tasks).toEqual(["Finding stages"]);
  await expect(library.review({ ...options, base: "nowhere" })).rejects.toBeInstanceOf(library.UsageError);
});

test("the manual's example passes the type checker and runs, and inner modules cannot be imported", async () => {
  const dir = study();
  const node = installedIn(dir);
  const [, example] = /```ts\n(.*?)```/s.exec(readFileSync(packagePath("docs/configuration.md"), "utf8"));
  writeFileSync(join(dir, "use.mts"), `${example}// @ts-expect-error\nreport.nothing;\n`);
  const tsc = packagePath("node_modules/typescript/bin/tsc");
  const compiled = await node(tsc, "--strict", "--skipLibCheck", "--module", "nodenext", "use.mts");
  expect(compiled).toMatchObject({ code: 0, stdout: "" });
  expect(await node("use.mjs")).toEqual({ code: 0, stdout: expect.stringMatching(/^f \d.*`least`/s), stderr: "" });
  const inner = await node("--eval", 'import("codegloss/dist/src/review/pipeline.js")');
  expect(inner.stderr).toContain("ERR_PACKAGE_PATH_NOT_EXPORTED");
});
