import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@jest/globals";
import { parse } from "yaml";
import { packagePath } from "../../src/package-files.js";
import { environmentWith } from "./cli.js";
import { startOllama } from "./counting-ollama.js";
import { runProgram } from "./process.js";
import { temporaryFolder } from "./repository.js";

export const metadata = parse(readFileSync(packagePath("action.yml"), "utf8"));

/** Runs the built entry with the variables and files that a runner gives it. */
export async function runAction(github, inputs = {}, name = "pull_request", event = github.pullEvent()) {
  const folder = temporaryFolder();
  const [summary, output] = ["summary", "output"].map((file) => join(folder, file));
  for (const file of [summary, output]) writeFileSync(file, "");
  const given = {
    token: "workflow-token",
    model: "ollama:test",
    "ollama-host": (await startOllama()).host,
    "cache-dir": join(folder, "cache"),
    ...inputs,
  };
  expect(Object.keys(metadata.inputs)).toEqual(expect.arrayContaining(Object.keys(given)));
  const env = {
    ...environmentWith({ CODEGLOSS_MODEL: undefined }),
    ...github.env,
    ...Object.fromEntries(Object.entries(given).map(([input, value]) => [`INPUT_${input.toUpperCase()}`, value])),
    GITHUB_EVENT_NAME: name,
    GITHUB_EVENT_PATH: github.eventFile(event),
    GITHUB_STEP_SUMMARY: summary,
    GITHUB_OUTPUT: output,
    RUNNER_TEMP: folder,
  };
  const result = await runProgram(process.execPath, [packagePath("dist/action/main.js")], { cwd: folder, env });
  const pairs = [...readFileSync(output, "utf8").matchAll(/^(.+)<<.+\n(.*)\n/gm)].map((match) => match.slice(1));
  const commands = result.stdout.split("\n").filter((line) => /^\s*::|##\[/.test(line));
  return { ...result, commands, summary: readFileSync(summary, "utf8"), outputs: Object.fromEntries(pairs) };
}
