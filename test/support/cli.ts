import { mkdirSync, symlinkSync } from "node:fs";
import { tmpdir, userInfo } from "node:os";
import { dirname, join } from "node:path";
import { packagePath } from "../../src/package-files.js";
import { runProgram } from "./process.js";
import { temporaryFolder } from "./repository.js";

export const COMMAND = [process.execPath, packagePath("dist/src/cli/main.js")];

/** An empty home but for the command's compiled code, which all tests share: without it a run takes twice as long. */
function warmHome() {
  const home = temporaryFolder();
  const [shared, link] = [
    join(tmpdir(), `codegloss-compiled-${userInfo().uid}`),
    join(home, ".cache/codegloss/compiled"),
  ];
  for (const folder of [shared, dirname(link)]) mkdirSync(folder, { recursive: true, mode: 0o700 });
  symlinkSync(shared, link, "junction");
  return home;
}

/** A home folder of its own, and no model: no test may leave that to the defaults. */
export function environmentWith(variables = {}) {
  return {
    PATH: process.env.PATH,
    HOME: warmHome(),
    GIT_CONFIG_GLOBAL: process.env.GIT_CONFIG_GLOBAL,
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
