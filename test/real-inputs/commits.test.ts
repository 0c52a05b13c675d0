import { expect, test } from "@jest/globals";
import { breakagesOf } from "../../src/render/breakages.js";
import { renderMarkdown } from "../../src/render/markdown.js";
import { changeGroupsOf } from "../../src/review/report.js";
import { reviewOf, scriptedModel } from "../support/changes.js";

// Kinds of commit that real histories hold, and that a naive design gets wrong.

/** Reviews files in which `«old¦new»` marks each edit. An empty version is no file. */
function reviewed(files, options = {}) {
  const side = (pick) =>
    Object.fromEntries(
      Object.entries<string>(files).map(([path, text]) => [path, text.replace(/«(.*?)¦(.*?)»/gs, pick)]),
    );
  const before = Object.entries(side("$1")).filter(([, text]) => text);
  return reviewOf(Object.fromEntries(before), side("$2"), options);
}

const times = (length, make) => Array.from({ length }, (_, index) => make(index)).join("");
const chunks = (...codes) => codes.map((code) => `Prose.\n\n\`\`\`{r}\n${code}\n\`\`\`\n`).join("\n");

test("an import that moves into ten functions is housekeeping, and breaks nothing", async () => {
  const functions = times(10, (i) => `def root${i}(x):\n«¦    import math\n»    return math.pow(x, 1 / ${i + 2})\n`);
  const report = await reviewed({ "roots.py": `«import math\n¦»${functions}` });
  expect(new Set(report.changes.map(({ placement }) => placement))).toEqual(new Set(["housekeeping"]));
  expect(breakagesOf(report)).toEqual([]);
});

test("an edit that is made in ten functions is one comment that lists them", async () => {
  const report = await reviewed({
    "roots.py": times(10, (i) => `def root${i}(x):\n    return «x¦abs(x)» ** (1 / ${i + 2})\n`),
  });
  const [group, ...more] = changeGroupsOf(report, "inline");
  expect([group.others.length, more]).toEqual([9, []]);
  expect(renderMarkdown(report)).toMatch(/The same edit is in .*root9/);
});

test("a release gets no comment on its version or on copied files, and ten on the rest", async () => {
  const report = await reviewed({
    "lab/__init__.py": '__version__ = "«1.2.0¦1.3.0»"\n',
    "R/import-standalone-checks.R": "«¦check_flag <- function(x) stopifnot(is.logical(x))»",
    "R/compat.R": "# Copied from another package: do not edit by hand\nmap <- function(x, f) «sapply¦lapply»(x, f)\n",
    "R/scale.R": times(12, (i) => `scale${i} <- function(x) x «*¦/» ${i + 2}\n`),
  });
  expect(changeGroupsOf(report, "inline").map(({ lead }) => lead.path)).toEqual(Array(10).fill("R/scale.R"));
  expect(changeGroupsOf(report, "summary")).toHaveLength(2);
  expect(report.changes.filter(({ chore }) => chore)).toMatchObject([{ path: "lab/__init__.py", chore: "version" }]);
  expect(report.skipped.map(({ path }) => path).sort()).toEqual(["R/compat.R", "R/import-standalone-checks.R"]);
});

test("lost support comes before many moves, and seven definitions of one name are kept apart", async () => {
  const types = ["str", "list", "dict", "tuple", "slice", "set", "range"];
  const dispatched = (among) =>
    among.map((type) => `@pick.register(${type})\ndef _pick(x):\n    return x.${type}_of()\n`);
  const report = await reviewed({
    "tools.py": `import os\n«class column:\n    pass\n${dispatched(types).join("")}¦»`,
    "picking.py": `import re\n«¦${dispatched(types.toReversed()).join("")}»`,
    "joins.py": `«from tools import column\n¦»def join_on(key):\n    return _parse(key)\ndef _parse(key):\n«    if isinstance(key, column):\n        key = key.name\n¦»    return key\n`,
  });
  const [first] = report.changes;
  expect([first.facts[0].text, first.affects]).toEqual([
    "No longer uses `column`, which this change removes",
    ["join_on"],
  ]);
  const moved = report.changes.filter(({ name }) => name === "_pick");
  expect(moved.map(({ status, variant }) => `${status} ${variant}`).sort()).toEqual(
    types.map((type) => `moved @pick.register(${type})`).sort(),
  );
});

test("a deleted variable, a missing pipe and a renamed key are each told, and none is explained as working", async () => {
  const model = scriptedModel(["It now does less."]);
  const text = chunks(
    'plots <- read_csv("plots.csv") %>%\n  rename(«size = area¦size = area, plot_id = code»)',
    '«stems <- read_csv("stems.csv")¦»',
    "stems %>%\n  count(species)",
    'plots %>%\n  inner_join(soils, by = "code")',
    "soils %>%\n  filter(ph > 5)« %>%¦»\n  arrange(desc(ph))",
  );
  const report = await reviewed({ "forest.Rmd": text }, { model });
  expect(
    breakagesOf(report)
      .map((line) => line.split(" (")[0])
      .sort(),
  ).toEqual([
    "Column `code` is used after it is renamed to `plot_id`",
    "The pipeline is cut: a pipe is missing before `arrange()`",
    "`stems` is no longer defined, but is still read",
  ]);
  const broken = report.changes.filter(({ facts }) => facts.some(({ kind }) => kind === "broken"));
  expect(new Set(broken.map(({ explanation }) => explanation))).toEqual(new Set([null]));
});

test("an edited chunk that still does not parse is at the top, and the other chunks are reviewed", async () => {
  const report = await reviewed({
    "seats.Rmd": chunks("seats <- sample(«8¦12», size = 2", "rounds <- rep(1, «10¦20»)"),
  });
  const markdown = renderMarkdown(report);
  expect(breakagesOf(report)).toEqual([expect.stringMatching(/does not parse.*did not parse before either/)]);
  expect(report.changes).toMatchObject([{ name: "rounds", status: "modified" }]);
  expect(markdown.indexOf("does not parse")).toBeLessThan(markdown.indexOf("rounds"));
});
