import { confined } from "../git/patch.js";
import type { OfferedTests, Report } from "../review/report.js";
import { code, count, list } from "../text.js";

const MOST_NAMES = 4;
const CAVEAT = "They record what the code does today, not what is right.";

export function testCount(offers: OfferedTests[]): number {
  return offers.reduce((sum, { names }) => sum + names.length, 0);
}

export function offerOf(offers: OfferedTests[]): string {
  return `${count(testCount(offers), "test")} on offer.`;
}

export function testsIn({ path, framework, names }: OfferedTests): string {
  return `${code(path)} (${framework}): ${list(names.map(code), MOST_NAMES)}`;
}

export function caveatOf(offers: OfferedTests[]): string {
  return testCount(offers) === 1 ? CAVEAT.replace("They record", "It records") : CAVEAT;
}

export function unofferedOf({ tests }: Report): string[] {
  const paths = tests.filter((offer) => confined([offer]).length === 0).map(({ path }) => code(path));
  const reason = "only a patch to one regular file at a plain path, outside `.git` and `.github`, is taken";
  return paths.length > 0 ? [`Tests for ${list(paths, MOST_NAMES)}: ${reason}`] : [];
}
