import { expect, test } from "@jest/globals";
import fc from "fast-check";
import { changesBetween } from "../../src/changes/index.js";
import { defaultConfig } from "../../src/config/schema.js";
import { classifierFor } from "../../src/sources/classify.js";
import { snapshotOf } from "../sources/support.js";
import { layouts, PROGRAMS, written } from "./programs.js";

async function changesIn(path, before, after) {
  const [base, head] = [snapshotOf({ [path]: before }), snapshotOf({ [path]: after })];
  const { changes, skipped } = await changesBetween(base, head, await classifierFor(base, defaultConfig));
  return { before, after, skipped, changes: changes.filter(({ status }) => status !== "cosmetic").map(({ id }) => id) };
}

test.each(PROGRAMS)("formatting never makes a change in $path", async ({ path, programs }) => {
  await fc.assert(
    fc.asyncProperty(programs, layouts, layouts, async (program, one, another) => {
      const [before, after] = [written(program, one), written(program, another)];
      expect(await changesIn(path, before, after)).toEqual({ before, after, skipped: [], changes: [] });
    }),
    { seed: 1, numRuns: 100 },
  );
});

test.each(PROGRAMS)("formatting never hides a change in $path", async ({ path, programs }) => {
  await fc.assert(
    fc.asyncProperty(programs, layouts, fc.nat(), async (program, layout, which) => {
      const text = written(program, layout);
      const names = [...text.matchAll(/rows|größe|x_1/g)];
      fc.pre(names.length > 0);
      const { index } = names[which % names.length];
      const edited = `${text.slice(0, index)}new_${text.slice(index)}`;
      expect(await changesIn(path, written(program), edited)).not.toMatchObject({ changes: [] });
    }),
    { seed: 1, numRuns: 30 },
  );
});
