import { closeSync, openSync, readFileSync, writeSync } from "node:fs";
import { join } from "node:path";
import { jest } from "@jest/globals";
import { run } from "../../src/cli/run.js";
import { environmentWith, jsonFrom } from "./cli.js";
import { temporaryFolder } from "./repository.js";

/**
 * As `codegloss` in `cli.ts`, without the half second that a new process takes to load. One at a time. Git, and what
 * Node itself reads, such as TMPDIR, do not see the variables.
 */
export async function codegloss(args, cwd, variables = {}) {
  const home = temporaryFolder();
  const streamTo = (name) => {
    const fd = openSync(join(home, name), "w");
    return { fd, write: (text) => writeSync(fd, text) };
  };
  const env = environmentWith({ HOME: home, CODEGLOSS_CACHE_DIR: join(home, "cache"), ...variables });
  const own = { env, stdout: streamTo("stdout"), stderr: streamTo("stderr"), exitCode: 0 };
  const [earlier, from] = [Object.keys(own).map((key) => [key, process[key]]), process.cwd()];
  const assign = (entries) => {
    for (const [key, value] of entries)
      Object.defineProperty(process, key, { value, writable: true, configurable: true });
  };
  assign(Object.entries(own));
  const log = jest.spyOn(console, "log").mockImplementation((text) => own.stdout.write(`${text}\n`));
  process.chdir(cwd);
  try {
    await run(args);
    const read = (name) => readFileSync(join(home, name), "utf8");
    return { code: process.exitCode, stdout: read("stdout"), stderr: read("stderr") };
  } finally {
    process.chdir(from);
    assign(earlier);
    log.mockRestore();
    for (const { fd } of [own.stdout, own.stderr]) closeSync(fd);
  }
}

export const codeglossJson = jsonFrom(codegloss);
