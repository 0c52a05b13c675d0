import { describe, expect, test } from "@jest/globals";
import { readThreadMarker } from "../../src/forges/marker.js";
import { change, explained, fileWith, publish, startWithEdits, visible } from "./reports.js";

const RUN = { results: { verdict: "changed", ran: ["a.R"], items: [] } };
const PARTIAL = { report: { complete: false }, runsAnalysis: true };
const alters = (after) => ({ alters: [{ label: "Rows in `fit`", before: "120", after }] });
const onThreads = (github) => github.writes.splice(0).filter((write) => write.includes("/pulls/"));

describe("the results under a comment", () => {
  test("are edited in once, follow a push to other code, and go with a review that has none", async () => {
    const github = await startWithEdits();
    await publish(github, [change(0)]);
    await publish(github, [change(0, alters("80"))], { report: RUN });
    const [{ id, body }] = github.inline;
    expect([body, readThreadMarker(body).layers]).toEqual([
      expect.stringMatching(/v1.*\| 120 \| 80 \|/s),
      ["facts", "results"],
    ]);
    github.writes.length = 0;
    await publish(github, [change(0)], PARTIAL);
    await publish(github, [change(0, alters("80"))], { report: RUN });
    expect(github.writes).toEqual([]);

    github.push({ "b.R": fileWith({ 0: "other" }) });
    await publish(github, [change(0, explained("Words."))], PARTIAL);
    expect(onThreads(github)).toEqual([]);
    await publish(github, [change(0, alters("70"))], { report: RUN });
    expect(github.inline).toMatchObject([{ id, body: expect.stringContaining("| 120 | 70 |") }]);

    await publish(github, [change(0)]);
    expect(visible(github.inline[0])).not.toContain("120");
  });

  test("keep a comment on an edit that looks like housekeeping until the next run has spoken", async () => {
    const github = await startWithEdits();
    const chore = change(0, { placement: "housekeeping", chore: "imports" });
    await publish(github, [change(0, alters("80"))], { report: RUN });
    github.push({ "b.R": fileWith({ 0: "other" }) });
    github.writes.length = 0;
    await publish(github, [chore], PARTIAL);
    await publish(github, [change(0, alters("80"))], { report: RUN });
    expect(onThreads(github)).toEqual([]);
    await publish(github, [chore], { report: RUN });
    expect(github.inline).toEqual([]);
  });
});

test("a guess that a run has replaced does not come back with the next push", async () => {
  const github = await startWithEdits();
  const guess = change(0, {
    facts: [{ type: "output", kind: "output", state: "stale", path: "a.csv", text: "Stale" }],
  });
  await publish(github, [guess]);
  await publish(github, [change(0)], { report: RUN });
  github.push({ "b.R": fileWith({ 0: "other" }) });
  github.writes.length = 0;
  await publish(github, [guess], PARTIAL);
  await publish(github, [change(0)], { report: RUN });
  expect(onThreads(github)).toEqual([]);
});

test("before the run, only a change that matters whatever the results gets its comment", async () => {
  const github = await startWithEdits();
  const risky = change(1, { facts: [{ type: "hazard", kind: "hazard", hazard: "unseeded", text: "No seed" }] });
  await publish(github, [change(0), risky], PARTIAL);
  expect(github.inline.map(({ line }) => line)).toEqual([15]);
  expect(visible(github.conversation[0])).toContain("f0()");
});
