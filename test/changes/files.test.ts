import { mkdirSync, renameSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { changedFiles } from "../../src/changes/files.js";
import { defaultConfig } from "../../src/config/schema.js";
import { renderMarkdown } from "../../src/render/markdown.js";
import { completeReview } from "../../src/review/pipeline.js";
import { hasNews } from "../../src/review/report.js";
import { classifierFor } from "../../src/sources/classify.js";
import { snapshotOf } from "../sources/support.js";
import { notebook } from "../stages/support.js";
import { requestOf, reviewOf, shownFacts } from "../support/changes.js";
import { versions } from "../support/examples.js";

test("every other changed file is named in one line, by kind", async () => {
  const paths = ["data/a.dta.gz", "params.yaml", "q.sql", "m.stan", ".github/workflows/ci.yml", "README.md", "LICENSE"];
  const report = await reviewOf(...versions(Object.fromEntries(paths.map((path) => [path, "«a¦b»"]))));
  expect(renderMarkdown(report)).toContain(
    "- Also changed, and not read: data `data/a.dta.gz`; parameters `params.yaml`; SQL `q.sql`; Stan `m.stan`; " +
      "workflows `.github/workflows/ci.yml`\n",
  );
  expect(renderMarkdown(report)).toMatch(/Left out.*`LICENSE` and `README.md`/s);
  expect([hasNews(report), hasNews(await reviewOf(...versions({ "README.md": "«a¦b»" })))]).toEqual([true, false]);
});

const chunk = (engine, code) => `\`\`\`{${engine}}\n${code}\n\`\`\`\n`;
const cells = (...codes) =>
  `«${versions({ codes: JSON.stringify(codes) })
    .map((side) => notebook(JSON.parse(side.codes)))
    .join("¦")}»`;

test.each([
  ["a.Rmd", `${chunk("r", "x <- 1")}The mean is \`r «mean¦median»(x)\`.`, "`mean(x)` with `median(x)`"],
  ["a.Rnw", "<<>>=\nx <- 1\n@\n\\Sexpr{«mean¦median»(x)}", "`mean(x)` with `median(x)`"],
  ["a.Rmd", `---\ntitle: A\nparams:\n  age: «18¦21»\n---\n${chunk("r", "x <- 1")}`, "`params$age`: `18` → `21`"],
  ["a.Rmd", chunk("r«¦, eval=FALSE»", "d <- na.omit(d)"), "Its chunk no longer runs"],
])("%s: an edit outside the chunks' code is told (%#)", async (path, text, fact) => {
  const { changes, skipped } = await reviewOf(...versions({ [path]: text }));
  expect([changes.map(({ facts }) => facts[0].text), skipped]).toEqual([[expect.stringContaining(fact)], []]);
});

test.each([
  ["a.qmd", chunk("sql", "SELECT * FROM d WHERE age > «18¦21»"), "SQL"],
  ["a.ipynb", cells("%run «old¦new».py", "x = 1"), "magics or shell commands"],
  ["a.py", "# %%\n%%sql\nSELECT '«a¦b»\n# %%\nx = 1\n", "SQL"],
])("%s: an edit that no tree shows is named (%#)", async (path, text, part) => {
  const { skipped } = await reviewOf(...versions({ [path]: text }));
  expect(skipped).toEqual([{ path, reason: `the edit to its ${part} is not read`, chunk: true }]);
});

test.each([
  ["a.md", "---\nkernelspec:\n  name: ir\n---\n```{code-cell}\n:tags: [hide]\n\nlim <- «18¦21»\n```\n", 8],
  ["a.md", "```{code-cell} python\n---\ntags: [a]\n---\n%time lim = «18¦21»\n```\n```python\nnot code(\n```\n", 5],
  ["a.md", "---\njupyter:\n  jupytext:\n    formats: md\n---\n```python\nlim = «18¦21»\n```\n", 7],
  ["a.rnw", "<<a, engine='python'>>=\nlim = «18¦21»\n@ % done\nText\n", 2],
  ["bin/run", "#!/usr/bin/env -S uv run --script\nlim = «18¦21»\n", 2],
  ["a.py", "# %%\n!ls -l\n%load_ext autoreload\nlim = «18¦21»\n", 4],
  ["a.Rmd", chunk("r", "# Do not edit this chunk\nlim <- «18¦21»"), 3],
])("%s is reviewed, with the file's own lines (%#)", async (path, text, startLine) => {
  for (const saved of [text, `\uFEFF${text.replaceAll("\n", "\r\n")}`]) {
    const { changes, skipped } = await reviewOf(...versions({ [path]: saved }));
    expect([changes.map(shownFacts), changes[0].startLine, skipped]).toEqual([
      [["Value of `lim`: `18` → `21`"]],
      startLine,
      [],
    ]);
  }
});

test("in another encoding, a hidden edit is named beside the one that shows, and a comment's is not", async () => {
  const latin1 = (text) => versions({ text }).map((side) => ({ "a.R": Buffer.from(side.text, "latin1") })) as any;
  const both = await reviewOf(...(latin1('d <- d[d$g == "«ä¦ö»" & d$age > «18¦21», ]') as [any, any]));
  expect([both.changes.length, both.skipped]).toMatchObject([1, [{ reason: expect.stringContaining("not UTF-8") }]]);
  expect((await reviewOf(...(latin1('# «ä¦ö»\nx <- "é"') as [any, any]))).skipped).toEqual([]);
});

const script = (index, size) => `f${index} <- function(x) x + ${index}\n# ${"x".repeat(size)}\n`;
const many = (folder, length, size, edit = "") =>
  Object.fromEntries(Array.from({ length }, (_, index) => [`${folder}/s${index}.R`, script(index, size) + edit]));

async function changed(before, after) {
  const read = [];
  const [base, head] = [before, after].map(snapshotOf).map((snapshot) => ({
    ...snapshot,
    read: (entries) => read.push(...entries.map(({ path }) => path)) >= 0 && snapshot.read(entries),
  }));
  return { ...(await changedFiles(base, head, await classifierFor(base, defaultConfig))), read };
}

test("files that only moved are not read, and leave the limits to the rest", async () => {
  const { pairs, movedFiles, skipped, read } = await changed(
    { ...many("a", 246, 30_000), "z.R": "x <- 1" },
    { ...many("b", 246, 30_000), "z.R": "x <- 2" },
  );
  expect([pairs.length, movedFiles.length, skipped, read]).toEqual([1, 246, [], ["z.R", "z.R"]]);
  expect(movedFiles[0]).toEqual({ from: "a/s0.R", to: "b/s0.R" });
});

test("a limit never makes a moved and edited file look deleted", async () => {
  const renamed = Object.fromEntries(
    Object.entries(many("b", 8, 900_000, "y <- 1")).map(([path, text]) => [path.replace("/s", "/t"), text]),
  );
  for (const after of [many("b", 8, 900_000, "y <- 1"), renamed]) {
    const { pairs, skipped } = await changed(many("a", 8, 900_000), after);
    expect(pairs.filter(({ before, after }) => !before || !after)).toEqual([]);
    expect(2 * pairs.length + skipped.length).toBe(16);
  }
});

test("a move in the working tree is known by its bytes, before git is told of it", async () => {
  const request = requestOf(many("a", 30, 10), {});
  mkdirSync(join(request.repo, "b"));
  renameSync(join(request.repo, "a"), join(request.repo, "b/c"));
  const report = await completeReview({ ...request, head: null });
  expect(report.changes).toEqual([]);
  expect(renderMarkdown(report)).toContain(
    "30 files moved unchanged: `a/s0.R` → `b/c/s0.R`, `a/s1.R` → `b/c/s1.R` and 28 more",
  );
});
