import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { showResult } from "../../action/results.js";
import { change, offer, reportOf } from "../forges/reports.js";
import { temporaryFolder } from "../support/repository.js";

test("a run that may not comment has the offered tests in its job summary, and as a patch for later steps", async () => {
  const folder = temporaryFolder();
  const [summary, output] = ["summary", "output"].map((file) => join(folder, file));
  for (const file of [summary, output]) writeFileSync(file, "");
  Object.assign(process.env, { GITHUB_STEP_SUMMARY: summary, GITHUB_OUTPUT: output });
  const tests = [offer("test-a.R", "old()\n", "one()\n"), offer("test-b.R", null, "two()\n")];
  const changes = [change(0, { placement: "summary" })];
  const report = reportOf({ pull: { baseWhenOpened: "base", head: "head" } }, changes, { tests });

  await showResult({ status: "read-only", report }, { links: () => undefined } as any, folder);
  const pairs = [...readFileSync(output, "utf8").matchAll(/^(.+)<<.+\n(.*)\n/gm)].map((match) => match.slice(1));
  const outputs = Object.fromEntries(pairs);
  const patch = readFileSync(outputs.patch, "utf8");
  expect([outputs.tests, patch]).toEqual(["2", expect.stringMatching(/^\+one\(\)$.*^\+two\(\)$/ms)]);
  expect(readFileSync(summary, "utf8")).toContain(`\`\`\`diff\n${patch}\`\`\``);
});
