import { writeFile } from "node:fs/promises";
import { messageOf, systemCauseOf } from "../errors.js";
import { applyToWorkingTree } from "../git/apply.js";
import { confined, joinPatches } from "../git/patch.js";
import { testCount } from "../render/offered-tests.js";
import type { Report } from "../review/report.js";
import { count, list } from "../text.js";
import { say } from "./output.js";

/** `--patch`. With no tests the file is emptied, so that an earlier run's patch is not taken for this one's. */
export async function savePatch(report: Report, file: string): Promise<void> {
  const offers = confined(report.tests);
  await writeFile(file, joinPatches(offers)).catch((error: unknown) => {
    throw new Error(`The patch cannot be written (${systemCauseOf(error)}). Give --patch another file.`);
  });
  if (offers.length === 0) say(`No tests are on offer, so ${file} is empty.`);
  else say(`Wrote ${count(testCount(offers), "test")} to ${file}, for git apply.`);
}

/** `--write`. */
export async function writeTests(report: Report, repo: string): Promise<void> {
  const offers = confined(report.tests);
  if (offers.length === 0) return say("No tests are on offer, so no file was changed.");
  await applyToWorkingTree(repo, report.workingTree ? null : report.head, offers).catch((error: unknown) => {
    throw new Error(
      `No test was written: ${systemCauseOf(error) ?? messageOf(error)}. Use --patch FILE to get them as a patch.`,
    );
  });
  say(`Added ${count(testCount(offers), "test")} to ${list(offers.map(({ path }) => path))}.`);
}
