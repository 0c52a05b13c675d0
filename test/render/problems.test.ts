import { expect, test } from "@jest/globals";
import { judge } from "../../src/render/judgement.js";
import { problemsOf } from "../../src/render/problems.js";
import { change, example, ran, reportOf } from "../forges/reports.js";

const reportWith = (...changes) => reportOf({ pull: { baseWhenOpened: "base", head: "head" } }, changes);
const hazard = (text) => ({ type: "hazard", kind: "hazard", hazard: "unseeded", callee: "sample", text });

test("a fingerprint outlives a rewording and a further edit, and differs between units", () => {
  const of = (unit, text, headHash) =>
    problemsOf(reportWith(change(unit, { headHash, facts: [hazard(text)] })))[0].fingerprint;
  expect(of(0, "No seed", "one")).toBe(of(0, "Unseeded", "two"));
  expect(of(0, "No seed", "one")).not.toBe(of(1, "No seed", "one"));
});

test("a failing example is a breakage, and on a corner case only a possible one, which fails no gate", () => {
  const failing = (isCornerCase) =>
    reportWith(change(0, ran(example({ verdict: "fails", after: "Error: no", isCornerCase }))));
  expect(problemsOf(failing(false))).toMatchObject([{ rule: "breakage", path: "a.R", line: 5 }]);
  expect(judge(failing(false), ["breakage"]).fails).toBe(true);
  expect(problemsOf(failing(true))).toMatchObject([{ rule: "possible-breakage" }]);
  expect(judge(failing(true), ["breakage"])).toBeUndefined();
});

test("a hazard in a notebook is at its line in the JSON, and one in ignored code is left out", () => {
  const facts = [hazard("No seed")];
  const report = reportWith(
    change(0, { facts, path: "a.ipynb", cell: 2, fileLine: 34 }),
    change(1, { facts, placement: "ignored" }),
  );
  expect(problemsOf(report)).toMatchObject([{ path: "a.ipynb", line: 34 }]);
});
