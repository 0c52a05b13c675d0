import { afterEach, expect, test } from "@jest/globals";
import { readInputs } from "../../action/inputs.js";
import { UsageError } from "../../src/errors.js";

const original = process.env;
afterEach(() => {
  process.env = original;
});

test.each([
  [{ "DRY-RUN": "maybe" }, /input "dry-run" must be true or false/],
  [{ "PULL-REQUEST": "#7" }, /input "pull-request"/],
  [{ EXAMPLES: "maybe" }, /input "examples" must be true or false/],
  [{ "DATA-SHOW": "all" }, /input "data-show" must be status, statistics or values/],
  [{ "FAIL-ON": "breakage,typo" }, /input "fail-on" must be some of breakage, hazard/],
  [{ UNSANDBOXED: "true", "RUN-FORKS": "true" }, /input "run-forks" must be false while "unsandboxed"/],
])("the inputs %j are refused by name", (inputs, message) => {
  const given = Object.entries({ TOKEN: "token", ...inputs });
  process.env = Object.fromEntries(given.map(([name, value]) => [`INPUT_${name}`, value]));
  expect(readInputs).toThrow(UsageError);
  expect(readInputs).toThrow(message);
});

test("commands and folders stand one on each line", () => {
  process.env = { INPUT_TOKEN: "token", INPUT_RUN: "Rscript a.R\n\n  make all\n", INPUT_DATA: "/srv/raw:data/raw" };
  expect(readInputs()).toMatchObject({ run: ["Rscript a.R", "make all"], data: ["/srv/raw:data/raw"], "fail-on": [] });
});
