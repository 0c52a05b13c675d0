import { expect, test } from "@jest/globals";
import { asidesOf } from "../../src/render/wording.js";
import { isTold } from "../../src/review/placement.js";
import { reviewOfFixture } from "../changes/support.js";
import { shownFacts } from "../support/changes.js";

/** Reviews the change from `base/` to `head/` in a folder of fixtures/program. */
async function tried(name) {
  const report = await reviewOfFixture(`program/${name}`);
  const told = report.changes.filter(isTold);
  const facts = report.changes.flatMap((change) => change.facts);
  const ofKind = (kinds) => facts.filter(({ kind }) => kinds.test(kind)).map(({ text }) => text);
  return {
    ...report,
    told,
    facts: told.flatMap(shownFacts),
    breaks: ofKind(/^(broken|caller|interface|risk)$/),
    hazards: ofKind(/^hazard$/),
    affects: report.changes.flatMap(({ affects }) => affects),
  };
}

test.each(["affects-equivalent-import", "equivalent-hoist", "named-arguments", "same-meaning"])(
  "%s: what means the same is housekeeping",
  async (name) => {
    const { changes, ...rest } = await tried(name);
    expect(changes.map(({ chore }) => chore)).toContain("same");
    expect(rest).toMatchObject({ told: [], affects: [], breaks: [] });
  },
);

test.each([
  "attached-package",
  "chained-assignment",
  "document-eval-off",
  "foreign-source",
  "generated-file",
  "inline-definition",
  "lazy-argument",
  "module-getattr",
  "other-engine-chunk",
  "packages-in-loop",
  "property-to-attribute",
  "reused-chunk",
])("false-break-%s: nothing breaks", async (name) => {
  const { breaks, hazards, skipped } = await tried(`false-break-${name}`);
  expect([...breaks, ...hazards, ...skipped.filter(({ broken }) => broken)]).toEqual([]);
});

test.each([
  ["definition-moved-below-use", "`score` is now read before it is defined"],
  ["file-moved-importers-break", "`lab/stats.py` has moved to `lab/numbers.py`, but is still imported or run"],
  ["library-removed", "`readr` is no longer attached, but `read_csv` and `write_csv` are still used"],
  ["miss-glue-reads", "`n_sites` is no longer defined, but is still read"],
  ["miss-inline-code-reads", "`n_people` is no longer defined, but is still read"],
  ["missed-class-renamed", "Public class `ShoppingBasket` is renamed to `Cart`, and the old name is gone"],
  [
    "missed-parameter-inserted",
    "Public `price()` takes `rate` before `digits`, so outside callers that pass `digits` by position break",
  ],
  ["missed-reexport-removed", "Public `median` is no longer exported"],
  ["missed-variable-in-ggplot", "`cuts` is no longer defined, but is still read"],
  ["quarto-inline", "`n_obs` is no longer defined, but is still read"],
  ["shiny-input-renamed", "No input has the id `min_age` any more, but the server still reads it"],
  ["targets-renamed", "`adults` is no longer defined, but is still read"],
])("%s: breaks", async (name, text) => expect((await tried(name)).breaks).toEqual([text]));

test.each([
  ["affects-misses-function-value", "Returns: `rank(x)` → `rank(-x)`", ["one", "by_row"]],
  ["annotation-changes-behaviour", "`alpha` loses its annotation, and so is no longer a field", []],
  ["chunk-eval-comment-cosmetic", "Its chunk no longer runs", ["fit"]],
  ["chunk-eval-switched", "Removes the row filter `d$speed > 10`", ["fit", "out.txt"]],
  ["duplicate-definitions-swapped", "Two definitions of `score` swapped places, so the other one now wins", []],
  ["false-break-attached-package", "`str_to_title()` now comes from `stringr` instead of this repository", []],
  ["import-rebinds-name", "`ttest()` now comes from `scipy.stats.ttest_ind` instead of `scipy.stats.ttest_rel`", []],
  ["library-order-masks", "`week()` now comes from `lubridate` instead of `data.table`", ["s.csv"]],
  ["library-removed-still-used", "`lag()` now comes from `stats` instead of `dplyr`", []],
  ["miss-yaml-params", "`params$cutoff`: `10` → `15`", ["fit"]],
  ["quarto-inline", "`params$alpha`: `0.05` → `0.1`", []],
  ["version-variable-selects-data", 'Value of `VERSION`: `"2.1"` → `"3.0"`', ["out.csv"]],
])("%s: tells %s", async (name, text, affects) => {
  expect(await tried(name)).toMatchObject({ facts: expect.arrayContaining([text]), affects });
});

test.each([
  ["false-adds-to-table-py", ['`by` in `sort_values()` gains `"day_of_sale"` and `"till"`']],
  ["false-adds-to-table-r", ["`keep` now also requires `lives_nearby`"]],
  ["false-break-chained-assignment", ["Now also goes by the name `summarise_site`"]],
  ["false-removes-reordered-key", ['Value of `"north"`: `"red"` → `"pink"`', '`colours` gains `"west": "red"`']],
  ["params-only", ["`min_age`: `18` → `65`", "Read by `fit.R`"]],
  ["step-moved", ["Moves the step `select(-.strat)` from `s` to `train`"]],
])("%s: tells only %j", async (name, facts) => expect((await tried(name)).facts).toEqual(facts));

test.each([
  ["false-rename-in-rewrite", /renamed|dplyr/],
  ["write-via-helper", /No longer writes/],
])("%s: says nothing like %s", async (name, wrong) => {
  const { facts } = await tried(name);
  expect(facts.length).toBeGreaterThan(0);
  expect(facts.join("\n")).not.toMatch(wrong);
});

test("a package's name keeps its dot", async () => {
  const { changes } = await tried("dotted-package");
  expect(changes.flatMap(({ facts }) => facts.map(({ text }) => text))).toContain("Uses `data.table`");
});

test("a selector that sees the test rows is a hazard", async () => {
  expect((await tried("leakage")).hazards).toEqual([expect.stringMatching(/^`SelectKBest\(\)` is fitted on all rows/)]);
});

test("a long filter is shown to its end, with its slip", async () => {
  expect((await tried("long-filter")).facts).toEqual([
    "`withdrawn == NA` is always `NA`, so it keeps no row",
    expect.stringMatching(/`visit_number > 0 .* & withdrawn == NA`$/),
  ]);
});

test("a file that Python parses and cannot compile no longer parses", async () => {
  expect((await tried("miss-compile-errors")).skipped).toMatchObject([{ path: "a.py", broken: true }]);
});

test("a renamed class is told without its methods", async () => {
  expect(asidesOf(await tried("missed-class-renamed"))).toEqual(["Class `_Lazy` is renamed to `_Cached`"]);
});

test("a target is a unit", async () => {
  expect((await tried("targets-renamed")).told.map(({ name }) => name)).toEqual(["cohort"]);
});

test("each library's functions are known for what they do", async () => {
  const { told } = await tried("wrong-library-knowledge");
  expect(Object.fromEntries(told.map((one) => [one.path, [shownFacts(one).at(-1), ...one.affects]]))).toEqual({
    "sides.R": ['Test sides: `"less"` → `"greater"`'],
    "seed.R": ["Seed: `1` → `2`", "x.csv"],
    "fixest.R": ["Row filter: `age > 18` → `age > 21`", "fit"],
    "column.R": ["Value of `d$z`: `d$z * 2` → `d$z * 3`"],
    "spark.py": ["Join: inner → left"],
    "draw.py": ["Adds `x += np.random.chisquare(3, size=n)`"],
  });
});
