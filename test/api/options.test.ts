import { delimiter, resolve } from "node:path";
import { expect, test } from "@jest/globals";
import { Command } from "commander";
import { sandboxSettingsOf } from "../../src/api/options.js";
import { withExampleOptions } from "../../src/cli/flags.js";

const settingsOf = (...args) =>
  sandboxSettingsOf(withExampleOptions(new Command()).parse(args, { from: "user" }).opts());

test.each([
  [[], undefined],
  [["--examples"], true],
  [["--no-examples"], false],
])("with %j, enabled is %s, and the sandbox is on", (args, enabled) => {
  expect(settingsOf(...args)).toMatchObject({ enabled, unsandboxed: false, runForks: false, rLibraries: [] });
});

test.each([
  ["python3", "python3"],
  ["env/bin/python", resolve("env/bin/python")],
  ["src", resolve("src")],
  ["", undefined],
])("the interpreter %j is taken as %j", (given, taken) => {
  expect(settingsOf("--python", given, "--rscript", given)).toMatchObject({ python: taken, rscript: taken });
});

test("--r-library can be repeated, or hold several folders", () => {
  const { rLibraries } = settingsOf("--r-library", "a", "--r-library", `b${delimiter}c`);
  expect(rLibraries).toEqual(["a", "b", "c"].map((dir) => resolve(dir)));
});
