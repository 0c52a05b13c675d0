import { describe, expect, test } from "@jest/globals";
import { replySchema } from "../../src/sandbox/protocol.js";
import { examplesOf, once, testIn, versions } from "../support/examples.js";

const PYTHON = `import dataclasses
import itertools

import numpy as np
import pandas as pd


@dataclasses.dataclass
class Fit:
    table: pd.DataFrame


def long_list():
    return [0] * 50000 + [«1¦2»] + [0]


def long_array():
    x = np.zeros(200_000)
    x[190_001] = «1¦2»
    return x


def in_an_object():
    return Fit(pd.DataFrame({"a": [0] * 500 + [«1¦2»] + [0] * 500}))


def in_a_cell():
    return pd.DataFrame({"a": [[0] * 20 + [«1¦2»]]})


def yielded():
    yield from [0] * 500
    yield «1¦2»


def in_place(items):
    items.extend([0] * 20 + [«1¦2»] + [0] * len(items))


def noise():
    return [«0.1 + 0.2¦0.3»] * 5000, np.full(200_000, «0.1 + 0.2¦0.3»)


def circular():
    x = «[1]¦list((1,))»
    x.append(x)
    return {"x": x}


def too_large():
    return itertools.count(«0¦1 - 1»)
`;

const R = `long_list <- function() c(as.list(numeric(5000)), «1¦2», 0)

long_array <- function() replace(numeric(2e6), 1900001, «1¦2»)

in_an_object <- function() structure(1, weights = replace(rep(1:2, 5000), 9001, «1L¦2L»))

in_a_cell <- function() data.frame(a = 1, b = paste0(strrep("x", 5000), «"a"¦"b"», "x"))

row_names <- function() data.frame(a = 1:2, row.names = c("x", «"y"¦"z"»))

noise <- function() list(rep(«0.1 + 0.2¦0.3», 5000), rep(«0.1 + 0.2¦0.3», 2e5))

circular <- function() {
  self <- structure(new.env(), class = "node")
  self$left <- self$right <- «self¦identity(self)»
  self
}

too_large <- function() Reduce(function(inner, i) list(inner), 1:60, «0¦1 - 1»)
`;

const DEEP = ["long_list", "long_array", "in_an_object", "in_a_cell"];

describe.each([
  ["Python", { "a.py": PYTHON }, [...DEEP, "yielded", "in_place"]],
  ["R", { "a.R": R }, [...DEEP, "row_names"]],
])("in %s,", (language, files, names) => {
  const test = testIn(language);
  const review = once(() => examplesOf(...versions(files)));

  for (const name of names) {
    test(`a difference past what is shown is found: ${name}`, async () => {
      const [{ verdict, before, after }] = (await review()).unit(name).examples;
      expect(verdict).toBe("differs");
      expect(after).toContain("checksum");
      expect(after).not.toBe(before);
    });
  }

  test("the last digits are no difference, and a value may hold itself", async () => {
    const { unit } = await review();
    for (const name of ["noise", "circular"]) expect(unit(name).examples).toMatchObject([{ verdict: "same" }]);
  });

  test("a value that cannot be gone through is not called the same", async () => {
    expect((await review()).unit("too_large")).toMatchObject({
      examples: [],
      trial: { problems: ["its result is too large to be compared in full"] },
    });
  });
});

test("replies that differ only where they are cut off still differ", () => {
  const ending = (last) =>
    replySchema.parse({ error: "x".repeat(5000) + last, warnings: [...Array(30).fill("careful"), last] });
  const [a, b] = [ending("a"), ending("b")];
  expect(a.error?.length).toBeLessThan(4100);
  expect(a.error).not.toBe(b.error);
  expect(a.warnings).not.toEqual(b.warnings);
});
