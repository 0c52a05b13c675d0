import { spawnSync } from "node:child_process";
import { test } from "@jest/globals";

/** A `test` that is skipped, with what it lacks in its name, unless `present`. */
export function testIf(present, wanted) {
  return (name, body, timeout?) =>
    present ? test(name, body, timeout) : test.skip(`${name} (needs ${wanted})`, body, timeout);
}

/** A `test` that runs only where all these programs are on the PATH. */
export function testWith(...programs) {
  const missing = programs.filter((program) => spawnSync(program, ["--version"]).error);
  return testIf(missing.length === 0, missing.join(", "));
}
