import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "@jest/globals";
import { assertDisk, assertRoom } from "../../src/tune/room.js";
import { inWorkspace } from "../../src/tune/workspace.js";
import { closedUrl, serveOllama } from "../models/support.js";
import { codegloss } from "../support/cli.js";
import { testWith } from "../support/needs.js";
import { temporaryFolder } from "../support/repository.js";
import { repositoryWith, scales } from "./support.js";

const { dir } = repositoryWith(scales(20));

async function refusal(flags, variables = {}, cwd = dir) {
  const env = { OLLAMA_HOST: (await serveOllama()).url, PIP_NO_INDEX: "1", HF_HUB_OFFLINE: "1", ...variables };
  const { code, stdout, stderr } = await codegloss(["tune", ...flags], cwd, env);
  expect(stdout).toBe("");
  return `${code} ${stderr.trim().split("\n").at(-1)}`;
}

/** A PATH that holds git, and these scripts. */
function pathWith(scripts = {}) {
  const folder = temporaryFolder();
  symlinkSync(execFileSync("sh", ["-c", "command -v git"], { encoding: "utf8" }).trim(), join(folder, "git"));
  for (const [name, text] of Object.entries(scripts)) {
    writeFileSync(join(folder, name), `#!/bin/sh\n${text}\n`, { mode: 0o755 });
  }
  return folder;
}

describe("before any long work, tune refuses", () => {
  test("too little code", async () => {
    expect(await refusal([], {}, repositoryWith(scales(19)).dir)).toMatch(/^2 .*19 usable functions.*it takes 20/);
    expect(await refusal([], {}, temporaryFolder())).toMatch(/^2 .*last commit, and there is none/);
  });

  test.each([
    [["--base", "qwen2.5-coder:7b"], /^2 .*cannot be tuned from Ollama's copy/],
    [["--model", "ollama:m"], /^2 .*with --base/],
    [["--name", "lab:v2"], /^2 .*with no tag/],
    [["--name", "m"], /^2 .*has a model "m" that tune did not make/],
    [["--no-examples", "--trainer", "/no/such/python"], /^1 .*does not start\. Check --trainer/],
  ])("%j", async (flags, message) => {
    expect(await refusal(flags)).toMatch(message);
  });

  test("an Ollama that is down", async () => {
    expect(await refusal([], { OLLAMA_HOST: await closedUrl() })).toMatch(/^1 .*cannot be reached.*ollama serve/);
  });

  test("a missing sandbox or Python", async () => {
    const PATH = pathWith();
    expect(await refusal([], { PATH })).toMatch(/^1 .*bubblewrap.*Or pass --no-examples/);
    expect(await refusal(["--no-examples"], { PATH })).toMatch(/^1 .*needs Python, and there is none on the PATH/);
  });

  testWith("python3")("a trainer without the packages", async () => {
    const PATH = pathWith({ bare: `PATH='${process.env.PATH}' exec python3 -S "$@"` });
    expect(await refusal(["--no-examples", "--trainer", join(PATH, "bare")])).toMatch(/^1 .*lacks a package.*torch/);
  });

  test("too little memory or disk", async () => {
    const folder = temporaryFolder();
    await expect(assertRoom({ parameters: 1.5e9, gpuBytes: null }, folder, 8e9)).rejects.toThrow(
      "needs about 11.0 GB of memory, and 8.0 GB is free",
    );
    await expect(assertRoom({ parameters: 7e9, gpuBytes: 8e9 }, folder, 64e9)).rejects.toThrow("of the GPU's memory");
    await expect(assertRoom({ parameters: 1e6, gpuBytes: null }, folder, 8e9)).resolves.toBeUndefined();
    await expect(assertDisk(folder, 1e18, "This")).rejects.toThrow(/of disk in .* Make room/);
  });
});

test("a run's folder outlasts a failure, but not a success or another run", async () => {
  const root = temporaryFolder();
  const failing = (key) =>
    inWorkspace(root, { owner: "lab", key }, async (folder) => {
      mkdirSync(join(folder, "half"));
      throw folder;
    }).catch((folder) => folder);
  const first = await failing(1);
  expect(await inWorkspace(root, { owner: "lab", key: 1 }, async (folder) => readdirSync(folder))).toEqual(["half"]);
  expect(existsSync(first)).toBe(false);
  const [old, current] = [await failing(1), await failing(2)];
  expect([old, current].map(existsSync)).toEqual([false, true]);
});
