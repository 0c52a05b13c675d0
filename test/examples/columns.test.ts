import { expect, test } from "@jest/globals";
import { columnsNeededBy } from "../../src/examples/columns.js";
import { parse } from "../support/changes.js";

test("a part of a test's result is no column that its table needs", async () => {
  const { units } = await parse("a.R", "f <- function(d) t.test(value ~ arm, data = d)$p.value");
  expect(columnsNeededBy(units[0], new Set(["d"])).map(({ name }) => name)).toEqual(["value", "arm"]);
});
