import { afterEach, expect, test } from "@jest/globals";
import { Command } from "commander";
import { sandboxSettingsOf } from "../../src/api/options.js";
import { withExampleOptions } from "../../src/cli/flags.js";
import { withResultOptions } from "../../src/cli/result-flags.js";

const original = process.env;
afterEach(() => {
  process.env = original;
});

function settingsFrom(args, env) {
  process.env = env;
  const command = withResultOptions(withExampleOptions(new Command())).action(() => {});
  return sandboxSettingsOf(command.parse(args, { from: "user" }).opts()).results;
}

test.each([
  [[], {}, undefined],
  [[], { CODEGLOSS_RESULTS: "", CODEGLOSS_DATA_SHOW: "" }, undefined],
  [[], { CODEGLOSS_RESULTS: "true" }, true],
  [[], { CODEGLOSS_RESULTS: "false" }, false],
  [["--no-results"], { CODEGLOSS_RESULTS: "true" }, false],
  [["--no-examples"], {}, false],
  [["--no-examples", "--results"], {}, true],
])("with %j and %j the operator's word on the analysis is %s", (args, env, enabled) => {
  expect(settingsFrom(args, env).enabled).toBe(enabled);
});

test("variables hold a command or a folder on each line, and flags come before them", () => {
  const env = { CODEGLOSS_RUN: "make data\n make fit\n", CODEGLOSS_DATA_SHOW: "values" };
  expect(settingsFrom([], { ...env, CODEGLOSS_DATA: `${process.cwd()}:raw` })).toMatchObject({
    run: ["make data", "make fit"],
    data: [{ folder: process.cwd(), place: "raw" }],
    dataShow: "values",
  });
  const overruled = settingsFrom(["--run", "make"], { CODEGLOSS_RUN: env.CODEGLOSS_RUN, CODEGLOSS_RESULTS: "false" });
  expect(overruled).toMatchObject({ enabled: undefined, run: ["make"] });
});

test.each(["CODEGLOSS_RESULTS", "CODEGLOSS_DATA_SHOW"])("a bad %s is refused by name", (name) => {
  expect(() => settingsFrom([], { [name]: "perhaps" })).toThrow(`${name} must be`);
});
