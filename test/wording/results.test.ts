import { expect, test } from "@jest/globals";
import { resultValue } from "../../src/results/result.js";
import { termPair, titleOf } from "../../src/wording/results.js";

test("a fit in a loop is named by the loop's variable wherever it is told", () => {
  expect(titleOf({ kind: "model", name: "fit", pass: "north", path: "a.R", line: 3 } as any)).toBe("`fit [north]`");
});

test("where a term's main figure stays, the row shows what moved", () => {
  const values = [resultValue("arm", "median", 8.7, 8.7), resultValue("arm", "events", 40, 35)];
  expect(termPair(values)).toEqual(["median 8.7, events 40", "median 8.7, events 35"]);
});
