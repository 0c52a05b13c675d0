import { readdirSync, statSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { fixture } from "../models/support.js";
import { COMMAND, codegloss, environmentWith } from "../support/cli.js";
import { def } from "../support/docs.js";
import { once, testWithBubblewrap } from "../support/examples.js";
import { runProgram } from "../support/process.js";
import { temporaryFolder, temporaryRepository } from "../support/repository.js";

const cache = temporaryFolder();
const { dir, commit, write } = temporaryRepository();
const version = (h, k) => ({ "m.py": def("h(a)", null, `return a + ${h}`) + def("k(a)", null, `return a * ${k}`) });
commit(version(2, 2));
write(version(3, 2));

const ARGS = ["review", "--model", `embedded:${fixture("tiny-llama")}`, "--cache-dir", cache, "--format", "json"];
const pathsIn = () => readdirSync(cache, { recursive: true, encoding: "utf8" }).sort();
const together = once(() => Promise.all([codegloss(ARGS, dir), codegloss(ARGS, dir)]));

test("two runs that start together on one empty cache give one report, and leave no lock", async () => {
  const [first, second] = await together();
  expect(JSON.parse(first.stdout)).toMatchObject({ changes: [{ name: "h" }], warnings: [] });
  expect(second.stdout).toBe(first.stdout);
  expect(pathsIn().filter((path) => /\.lock|\.codegloss/.test(path))).toEqual([]);
});

test("a cache in which every file is cut short gives the same report, and is whole again", async () => {
  const [{ stdout }] = await together();
  const files = pathsIn()
    .map((path) => join(cache, path))
    // The tally of writes depends on which of the two runs came first.
    .filter((path) => statSync(path).isFile() && !path.endsWith("written"));
  const sizes = () => files.map((path) => statSync(path).size);
  const whole = sizes();
  expect(files.join()).toMatch(/weights\.bin.*results/);
  for (const path of files) truncateSync(path, statSync(path).size >> 1);
  expect([(await codegloss(ARGS, dir)).stdout, sizes()]).toEqual([stdout, whole]);
});

testWithBubblewrap("a read-only cache lends its model, and costs a new change nothing", async () => {
  await together();
  write(version(3, 4));
  const walls = ["--dev-bind", "/", "/", "--ro-bind", cache, cache];
  const { stdout } = await runProgram("bwrap", [...walls, ...COMMAND, ...ARGS], { cwd: dir, env: environmentWith() });
  expect(JSON.parse(stdout)).toMatchObject({ changes: [{ name: "h" }, { name: "k" }], warnings: [] });
});
