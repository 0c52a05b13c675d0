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
  [{ UNSANDBOXED: "true", "RUN-FORKS": "true" }, /input "run-forks" must be false while "unsandboxed"/],
])("the inputs %j are refused by name", (inputs, message) => {
  const given = Object.entries({ TOKEN: "token", ...inputs });
  process.env = Object.fromEntries(given.map(([name, value]) => [`INPUT_${name}`, value]));
  expect(readInputs).toThrow(UsageError);
  expect(readInputs).toThrow(message);
});
