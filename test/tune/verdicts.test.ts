import { describe, expect, test } from "@jest/globals";
import { defaultConfig } from "../../src/config/schema.js";
import { specsOf } from "../../src/models/choose.js";
import { compared } from "../../src/tune/score.js";
import { serveOllama } from "../models/support.js";
import { codegloss } from "../support/cli.js";
import { repositoryWith } from "./support.js";

describe("a tuned model", () => {
  const tallies = (working, written = 3) => [...working].map((digit) => ({ written, working: Number(digit) }));

  test.each([
    ["wins by a steady gain", tallies("0101000110"), tallies("2213031321"), true],
    ["does not win by one lucky function", tallies("0101000110"), tallies("3101000110"), false],
    ["does not win by writing fewer calls", tallies("1111111111"), tallies("1111111111", 1), false],
    ["does not win with a lower share", tallies("1111111111", 1), tallies("2222222222"), false],
    ["does not win where nothing runs", tallies("0000000000", 0), tallies("0000000000", 0), false],
  ])("%s", (_, base, tuned, wins) => {
    expect(compared(base, tuned)).toMatchObject({ functions: 10, asked: 30, wins });
  });
});

test.each([
  [undefined, undefined, "ollama:repository"],
  ["ollama:flag", undefined, "ollama:flag"],
  ["ollama:flag", "ollama:variable", "ollama:variable"],
  ["none", "ollama:variable", "none"],
])("with --model %s and CODEGLOSS_EXAMPLE_MODEL %s, calls are written by %s", (flag, exampleModel, expected) => {
  const config = { ...defaultConfig, examples: { ...defaultConfig.examples, model: "ollama:repository" } };
  expect(specsOf(flag, config, { exampleModel } as any).writesExamples).toBe(expected);
});

test("doctor reads the origin of version 1, and fails once a fifth of the functions have changed", async () => {
  const functions = ["31a1e8c6", "daa276f6", "2ccad455", "7da71123", "6f8afd9c"];
  const origin = JSON.stringify({ version: 1, commit: "ab".repeat(20), base: "a/b", functions });
  const ollama = await serveOllama({ shown: { model_info: { "codegloss.origin": origin } } });
  const text = (numbers) => numbers.map((n, index) => `f${index} <- function(x) x + ${n}\n`).join("");
  const { dir, write } = repositoryWith({
    "a.R": text([1, 2, 3, 4, 5]),
    ".codegloss.yml": "examples:\n  model: ollama:m\n",
  });
  const doctor = () =>
    codegloss(["doctor"], dir, {
      OLLAMA_HOST: ollama.url,
      CODEGLOSS_EXAMPLE_MODEL: "ollama:m",
      CODEGLOSS_MODEL: "ollama:m",
    });

  write({ "a.R": null, "moved.R": text([1, 2, 3, 4, 5]).replaceAll(" ", "  ") });
  expect(await doctor()).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/✓ "m" learnt from commit abababa, and 0%/),
  });
  write({ "moved.R": text([1, 2, 3, 4, 6]) });
  expect(await doctor()).toMatchObject({ code: 1, stdout: expect.stringMatching(/✗ .* 20% .* Run: codegloss tune/) });
});
