import { expect, test } from "@jest/globals";
import fc from "fast-check";
import { reconcile } from "../../src/forges/reconcile.js";
import { retrying } from "../../src/forges/retry.js";
import { change, example, explained, fileWith, lineOf, offer, ran, reportOf } from "../forges/reports.js";
import { hostileText, runs } from "./hostile-text.js";
import { memoryForge } from "./memory-forge.js";

const PLACEMENTS = ["inline", "inline", "inline", "summary", "grouped", "ignored", "silent"];

/** What a review finds of one unit. Version 0 is the base's code. */
const finding = fc.record({
  version: fc.nat(2),
  placement: fc.constantFrom(...PLACEMENTS),
  fact: fc.nat(1),
  explanation: fc.option(hostileText, { freq: 3 }),
  result: fc.option(fc.nat(1), { freq: 2 }),
  mend: fc.option(fc.nat(1), { freq: 2 }),
});

const round = fc.record({
  /** By unit. A unit that is left out is as it was. */
  edits: fc.dictionary(fc.constantFrom(..."01234"), finding, { minKeys: 1 }),
  deeds: fc.array(fc.tuple(fc.constantFrom("resolved", "answered", "deleted"), fc.nat(4)), { maxLength: 2 }),
  dropsSummary: fc.nat(5).map((one) => one === 5),
  maxComments: fc.nat(4),
  refuses: fc.subarray([0, 1, 2, 3, 4].map(lineOf), { maxLength: 1 }),
  failsAt: fc.nat(8),
});

/** The two reports of one review: the facts, and then all the layers. */
function reportsOf(request, found) {
  const units = Object.entries<any>(found).filter(([, { version }]) => version > 0);
  const [lead] = units.find(([, { placement }]) => placement === "inline") ?? [];
  const changes = units.map(([unit, { version, placement, fact }]) =>
    change(Number(unit), {
      headHash: String(version),
      facts: [{ kind: "default", text: `Fact ${fact}` }],
      placement: placement === "grouped" && !lead ? "summary" : placement,
      sameAs: placement === "grouped" && lead ? `a.R:f${lead}` : null,
    }),
  );
  const layered = units.map(([, { explanation, result }], index) => ({
    ...changes[index],
    ...(explanation !== null && explained(explanation)),
    ...(result !== null && ran(example({ after: String(result) }))),
  }));
  const edits = units.flatMap(([unit, { mend }]) => {
    const line = lineOf(Number(unit));
    const ways = [{ startLine: line, endLine: line, lines: [`# ${mend}`] }];
    return mend === null ? [] : { id: `mend ${unit} ${mend}`, reasons: ["Stale"], ways };
  });
  const docs = { findings: [], files: [{ ...offer("a.R", "old\n"), edits }], words: {} };
  const pull = { baseWhenOpened: "base", head: request.head };
  return [reportOf({ pull }, changes, { complete: false }), reportOf({ pull }, layered, { docs })];
}

function prepare(request, found, { deeds, dropsSummary, refuses, failsAt }) {
  const versions = Object.entries<any>(found).filter(([, { version }]) => version > 0);
  const lines = fileWith(Object.fromEntries(versions.map(([unit, { version }]) => [unit, version]))).split("\n");
  if (String(lines) !== String(request.lines)) request.push(lines);
  for (const [deed, index] of deeds) {
    if (deed === "deleted") request.threads.splice(index, 1);
    else if (request.threads[index]) request.threads[index][deed] = true;
  }
  if (dropsSummary) request.comments = [];
  Object.assign(request, { refuses: new Set(refuses), writes: [], failsAt });
}

test("whatever was pushed, resolved, answered, deleted or cut short before, a second run writes nothing", async () => {
  const holds = async (rounds) => {
    const request = memoryForge("a.R", fileWith().split("\n"));
    const found = {};
    for (const { edits, maxComments, ...events } of rounds) {
      prepare(request, Object.assign(found, edits), events);
      const answered = request.threads.filter((thread) => thread.answered).map((thread) => ({ ...thread }));
      const settings = {
        links: () => "https://forge.test/",
        targetBranch: "main",
        maxComments,
        dryRun: false,
        note() {},
      };
      const run = async () => {
        for (const report of reportsOf(request, found)) {
          await retrying(() => reconcile(request.forge, report, settings), [0]);
        }
      };
      await run();
      Object.assign(request, { writes: [], failsAt: -1 });
      await run();
      expect(request.writes).toEqual([]);

      const open = request.threads.filter((thread) => !thread.answered && !thread.resolved);
      expect(open.length).toBeLessThanOrEqual(maxComments);
      expect(new Set(open.map(({ body }) => /"id":"[^"]*"/.exec(body)[0])).size).toBe(open.length);
      expect(request.threads.filter((thread) => thread.answered)).toEqual(answered);
      expect(request.comments.length).toBeLessThanOrEqual(1);
    }
  };
  await fc.assert(fc.asyncProperty(fc.array(round, { minLength: 1, maxLength: 4 }), holds), runs(100));
});
