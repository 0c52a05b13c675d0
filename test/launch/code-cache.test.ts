import { readdirSync, readFileSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { codeCache } from "../../src/launch/code-cache.js";
import { temporaryFolder } from "../support/repository.js";

function setUp() {
  const [folder, chunk] = [temporaryFolder(), join(temporaryFolder(), "chunk-AAAAAAAA.js")];
  writeFileSync(chunk, "(() => 6 * 7)()");
  /** Whether the run had kept code to start from. */
  const run = (purpose = "review", where = folder) => {
    const cache = codeCache(where, purpose);
    const script = cache.compile(chunk);
    expect(script.runInThisContext()).toBe(42);
    cache.save();
    return script.cachedDataRejected === false;
  };
  return { folder, run, entry: () => join(folder, readdirSync(folder)[0]) };
}

const age = (path, days) => utimesSync(path, 0, Date.now() / 1000 - days * 86_400);

test("a second run of a command starts from the first one's code, and writes nothing", () => {
  const { run, entry } = setUp();
  expect(run()).toBe(false);
  const { ino } = statSync(entry());
  expect([run(), statSync(entry()).ino, run("docs")]).toEqual([true, ino, false]);
});

test.each([
  ["cut short", (content) => content.subarray(0, 3)],
  ["changed", (content) => content.fill(255, content.length - 40)],
])("an entry that is %s is not used, and is replaced", (_, damage) => {
  const { run, entry } = setUp();
  run();
  writeFileSync(entry(), damage(readFileSync(entry())));
  expect([run(), run()]).toEqual([false, true]);
});

test("a new entry is renewed soon, and then less and less often", () => {
  const { run, entry } = setUp();
  run();
  const isRenewedAfter = (minutes) => {
    age(entry(), minutes / (24 * 60));
    const { mtimeMs } = statSync(entry());
    run();
    return statSync(entry()).mtimeMs > mtimeMs;
  };
  expect([1.1, 1.1, 2.1, 2.1].map(isRenewedAfter)).toEqual([true, false, true, false]);
});

test("an old entry is renewed if it is in use, and removed if it is not", () => {
  const { folder, run } = setUp();
  run("review");
  run("docs");
  for (const name of readdirSync(folder)) age(join(folder, name), 20);
  expect([run("review"), run("review"), readdirSync(folder).length]).toEqual([true, true, 1]);
});

test("a folder that cannot be written to costs only the time", () => {
  const { folder, run } = setUp();
  const missing = join(folder, "missing");
  expect([run("review", missing), run("review", missing)]).toEqual([false, false]);
});
