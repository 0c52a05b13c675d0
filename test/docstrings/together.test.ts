import { expect, test } from "@jest/globals";
import { openCache } from "../../src/cache/store.js";
import { defaultConfig } from "../../src/config/schema.js";
import { surveyOf } from "../../src/docstrings/check.js";
import { mendSurvey } from "../../src/docstrings/mend.js";
import { def, mended, PACKAGE, roxygen, snapshotOf } from "../support/docs.js";
import { temporaryFolder } from "../support/repository.js";

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index)).join("\n");
const entries = (...names) => `Args:\n${names.map((name) => `    ${name}: Mine.`).join("\n")}`;

test("a file is parsed again once for each fault of a function, however many functions have them", async () => {
  const text = (...names) => times(50, (n) => def(`f${n}(a)`, entries(...names)));
  const before = text("a", "b", "c");
  const { files } = await mended({ "m.py": before }, { mostReparsed: 2 * before.length });
  expect(files["m.py"]).toBe(text("a"));
});

test.each([
  ["would change the code", "x = 1\n", "the edit would have changed more than documentation"],
  ["does nothing", "", "one edit does not put it right"],
])("a mend that %s costs only itself", async (_, text, obstacle) => {
  const file = (isStale) => times(5, (n) => def(`f${n}(a)`, isStale(n) ? entries("a", "b") : entries("a")));
  const survey = await surveyOf({ snapshot: snapshotOf({ "m.py": file(() => true) }), config: defaultConfig });
  function spoilt({ unit, fault }) {
    if (unit.name === "f3") fault.mend = async () => [{ start: 0, end: 0, text }];
    return true;
  }
  const cache = openCache({ root: temporaryFolder(), repository: "test" });
  const { findings, rewrites } = await mendSurvey(survey, { cache, openModel: null }, spoilt);
  expect(findings.map((finding) => finding.obstacle)).toEqual([null, null, null, obstacle, null]);
  expect(String(rewrites[0].after)).toBe(file((n) => n === 3));
});

test.each(["@rdname f", "@inheritParams f"])("a parameter is described once where %s shares it", async (tag) => {
  const text =
    roxygen(["It", "@param a Mine.", "@export"], "f <- function(a, c) a + c") +
    roxygen([...(tag.includes("inherit") ? ["Another"] : []), tag, "@export"], "g <- function(a, c) a - c");
  const { files } = await mended({ ...PACKAGE, "R/f.R": text });
  expect(files["R/f.R"].match(/@param c /g)).toHaveLength(1);
});
