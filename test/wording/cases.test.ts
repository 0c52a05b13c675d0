import { expect, test } from "@jest/globals";
import { renderMarkdown } from "../../src/render/markdown.js";
import { reviewOfFixture } from "../changes/support.js";

async function told(name) {
  const report = await reviewOfFixture(`wording/${name}`);
  const [summary, ...comments] = renderMarkdown(report).split("\n---\n");
  const bullets = comments.flatMap((comment) => comment.match(/(?<=^- ).*/gm) ?? []);
  return { ...report, summary, comments, bullets, rows: summary.match(/^\| `.*/gm) };
}

test.each([
  ["attribute-rename-three-comments", "`is_done` is renamed `finished` (3 places)."],
  ["condition-without-consequence", "`top()` now also returns `[]` when `n is None`."],
  ["inventory-bullets", "`size()` now returns `np.sum(np.abs(v))` instead of `sum(v)`."],
  ["opaque-branch-try", "`field()` now tests `hasattr(row, name)` instead of catching `AttributeError`."],
  [
    "opaque-branch",
    "`rows()` now takes `only = None`; when `only is not None`, `names` and `values` come from `only` and `table`; otherwise as before.",
  ],
  ["quote-not-narrowed-formula", "The formula of `extra` now has `height` instead of `hieght`."],
  ["result-field-renamed", "In `fit_line()`, the result loses the field `err` and gains `spread`."],
])("%s: one sentence says it all, in one comment", async (name, gist) => {
  expect(await told(name)).toMatchObject({ gist, comments: [expect.any(String)], bullets: [] });
});

test.each([
  ["cut-quote-hides-point", 'if (grepl("incomplete final line", conditionMessage(w))) invokeRestart("muffleWarning")'],
  ["misnamed-block", "| `extra_terms` (block) |"],
  [
    "new-function-empty",
    'Sets the columns `value` to `if_else(unit == "F", (value - 32) * 5 / 9, value)` and `unit` to `if_else(unit == "F", "C", unit)`.',
  ],
  ["notebook-fragments", 'New cell 2 builds `bins` from `orders` and `stock`, and writes `"bins.csv"`.'],
  [
    "parameter-rename-in-pieces",
    'Parameter `gaps` is renamed to `blanks`, so the old name falls into `...`. The choice `"keep"` of `blanks` is now `"none"`.',
  ],
  [
    "quote-not-narrowed",
    '`rename_axis()` now gets `"key_name"` instead of `"key"`. `rename()` now gets `"key"` instead of `"count"`.',
  ],
  ["raise-in-else-not-told", 'Now raises `ValueError` unless `way` is `"up"` or `"down"`'],
  ["summary-row-hides-point", "now raises `ValueError` when `k < 0`"],
])("%s: the summary has one row, which makes the point", async (name, point) => {
  expect((await told(name)).rows).toEqual([expect.stringContaining(point)]);
});

test("a file that the sentence names is not named again as affected", async () => {
  const { gist, summary } = await told("affects-itself");
  expect(gist).toBe('`a.R` now writes `"new/out.csv"` instead of `"old/out.csv"`.');
  expect(summary).not.toContain("May affect");
});

test("new code comes before a deleted file, which is one line", async () => {
  expect((await told("deleted-file-ranking")).rows).toEqual([
    expect.stringContaining("`to_celsius()`"),
    expect.stringContaining("`scratch/old.R` is deleted"),
  ]);
});

test("a new method is told by its documentation and its deeds, and has no stage", async () => {
  const { rows, summary } = await told("new-function-not-told");
  expect(rows).toEqual([
    expect.stringContaining("close the stream”. Sets `self.pending` to `[]` and calls `self.raw.close()`."),
    expect.stringContaining("Returns `self.raw.shutdown(how)`."),
  ]);
  expect(summary).not.toMatch(/wrangling|Takes/);
});

test("a notebook and its export are told once", async () => {
  const { changes, skipped } = await told("notebook-twin");
  expect([...new Set(changes.map(({ path }) => path))]).toEqual(["sim.ipynb"]);
  expect(skipped).toMatchObject([{ path: "nbconverted/sim.py" }]);
});

test("a warning's text is for the summary alone", async () => {
  expect(await told("warning-text-as-constant")).toMatchObject({
    gist: "In `half()`, only the text of a warning changes.",
    comments: [],
  });
});
