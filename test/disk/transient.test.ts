import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readdirSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "@jest/globals";
import { transientIn } from "../../src/disk/transient.js";
import { packagePath } from "../../src/package-files.js";
import { temporaryFolder } from "../support/repository.js";

/** Another run, which has written a transient file in the folder and goes on. */
async function runIn(folder) {
  const script = `import("${pathToFileURL(packagePath("dist/src/disk/transient.js"))}").then(({ transientIn }) => {
    fs.writeFileSync(transientIn(".").path, "half");
    process.stdin.resume();
    console.log("written");
  })`;
  const child = spawn(process.execPath, ["--eval", script], { cwd: folder });
  await once(child.stdout, "data");
  return async (signal) => {
    child.kill(signal);
    return (await once(child, "exit"))[1];
  };
}

test.each(["SIGINT", "SIGTERM", "SIGHUP"])("%s removes it, and still ends the process", async (signal) => {
  const folder = temporaryFolder();
  const stop = await runIn(folder);
  expect(readdirSync(folder)).toHaveLength(1);
  expect([await stop(signal), readdirSync(folder)]).toEqual([signal, []]);
});

test("the next run removes a killed run's, and leaves a live run's", async () => {
  const folder = temporaryFolder();
  const stopLive = await runIn(folder);
  const live = readdirSync(folder);
  await (await runIn(folder))("SIGKILL");
  expect(readdirSync(folder)).toHaveLength(2);
  transientIn(folder).remove();
  expect(readdirSync(folder)).toEqual(live);
  await stopLive("SIGTERM");
});

test("another machine's is removed only when it is old, and nobody else's file ever", () => {
  const folder = temporaryFolder();
  const [recent, old, own] = [".codegloss-00000000-9999999-00000000", ".codegloss-00000000-1-00000001", ".codegloss-1"];
  for (const name of [recent, old, own]) mkdirSync(join(folder, name));
  for (const name of [old, own]) utimesSync(join(folder, name), 0, 0);
  transientIn(folder).remove();
  expect(readdirSync(folder).sort()).toEqual([recent, own]);
});
