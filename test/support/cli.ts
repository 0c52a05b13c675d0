import { packagePath } from "../../src/package-files.js";
import { runProgram } from "./process.js";
import { temporaryFolder } from "./repository.js";

export const COMMAND = [process.execPath, packagePath("dist/src/cli/main.js")];

/** A home folder of its own, and no model: no test may leave that to the defaults. */
export function environmentWith(variables = {}) {
  return {
    PATH: process.env.PATH,
    HOME: temporaryFolder(),
    CODEGLOSS_MODEL: "none",
    CODEGLOSS_THREADS: "1",
    ...variables,
  };
}

/** Runs the built command. */
export function codegloss(args, cwd, variables = {}) {
  return runProgram(COMMAND[0], [COMMAND[1], ...args], { cwd, env: environmentWith(variables) });
}

export function jsonFrom(command) {
  return async (args, cwd, variables = {}) => {
    const { code, stdout, stderr } = await command([...args, "--format", "json"], cwd, variables);
    if (code !== 0) throw new Error(stderr);
    return JSON.parse(stdout);
  };
}

export const codeglossJson = jsonFrom(codegloss);
