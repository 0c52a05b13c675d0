import { packagePath } from "../../src/package-files.js";
import { runProgram } from "./process.js";
import { temporaryFolder } from "./repository.js";

/** Runs the built command in a home folder of its own. No test may leave the model to the defaults. */
export function codegloss(args, cwd, variables = {}) {
  const env = {
    PATH: process.env.PATH,
    HOME: temporaryFolder(),
    CODEGLOSS_MODEL: "none",
    CODEGLOSS_THREADS: "1",
    ...variables,
  };
  return runProgram(process.execPath, [packagePath("dist/src/cli/main.js"), ...args], { cwd, env });
}

export async function codeglossJson(args, cwd, variables = {}) {
  const { code, stdout, stderr } = await codegloss([...args, "--format", "json"], cwd, variables);
  if (code !== 0) throw new Error(stderr);
  return JSON.parse(stdout);
}
