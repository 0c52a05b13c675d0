import { deflateSync } from "node:zlib";
import { expect, test } from "@jest/globals";
import { PNG } from "pngjs";
import { renderPage } from "../../src/render/page.js";
import { rowText } from "../../src/render/results.js";
import { rowsOf } from "../../src/wording/results.js";
import { CANARY, committedIn, survey } from "../support/results.js";

const notebook = (...cells) =>
  JSON.stringify(
    { metadata: {}, cells: cells.map(([source, ...outputs]) => ({ cell_type: "code", source, outputs })) },
    null,
    1,
  );
const stream = (text) => ({ output_type: "stream", name: "stdout", text });
const shown = (text) => ({ output_type: "execute_result", data: { "text/plain": text } });
const frame = (names, ...rows) => ({
  output_type: "execute_result",
  data: {
    "text/plain": "a frame",
    "text/html": `<table><thead><tr><th></th>${names.map((name) => `<th>${name}</th>`).join("")}</tr></thead><tbody>${rows.map((row, at) => `<tr><th>${at}</th>${row.map((cell) => `<td>${cell}</td>`).join("")}</tr>`).join("")}</tbody></table>`,
  },
});

function png(shade, options = {}) {
  const picture = new PNG({ width: 10, height: 10 });
  picture.data.fill(255).fill(shade, 0, 3);
  return PNG.sync.write(picture, options);
}

test("a committed table of estimates leads the gist, and is marked as committed", async () => {
  const script = (more) =>
    `d <- read.csv("d.csv")\nfit <- lm(bp ~ dose, d${more})\nwrite.csv(broom::tidy(fit), "effect.csv")\n`;
  const report = await committedIn(
    { "fit.R": script(""), "effect.csv": "term,estimate,p\ndose,-4.2,0.003\n" },
    { "fit.R": script(", weights = w"), "effect.csv": "term,estimate,p\ndose,0.3,0.71\n" },
  );
  expect(report.results).toMatchObject({
    verdict: "changed",
    ran: [],
    items: [{ kind: "table", source: "committed", causes: [] }],
  });
  expect(report.gist).toMatch(
    /^As committed, the effect of `dose` in `effect.csv` changes sign \(−4.2, p = 0.003 → 0.3, p = 0.71\)\./,
  );
  expect(report.markdown).toContain("| Committed results, which may be stale |");
  expect(report.markdown).not.toContain("not read");
});

test("with no result among the changed files, there are none", async () => {
  const report = await committedIn(
    { "a.R": "x <- 1\n", "tests/d.csv": "a\n1\n", "logo.png": png(0) },
    { "a.R": "x <- 2\n", "tests/d.csv": "a\n2\n", "logo.png": png(99) },
  );
  expect(report.results).toBeNull();
});

test("a notebook's outputs are compared cell by cell, though cells were put between", async () => {
  const score = 'pd.DataFrame({"accuracy": [model.score(X, y)]})';
  const report = await committedIn(
    {
      "n.ipynb": notebook(
        ["k = 3"],
        [score, frame(["accuracy"], [0.96])],
        ['print(f"Mean age: {d.age.mean()}")', stream("Mean age: 41.5\n")],
        ["model", shown("<Model at 0x7f01aa>")],
      ),
    },
    {
      "n.ipynb": notebook(
        ["k = 7"],
        ["print(k)", stream("7\n")],
        [score, frame(["accuracy"], [0.87])],
        ['print(f"Mean age: {d.age.mean()}")', stream("Mean age: 43.25\n")],
        ["model", shown("<Model at 0x7f02bb>")],
      ),
    },
  );
  expect(report.items.map(({ kind, cell, values }) => [kind, cell, values])).toEqual([
    ["metric", 3, [{ name: "accuracy", before: 0.96, after: 0.87 }]],
    ["printed", 4, [{ name: "Mean age", before: 41.5, after: 43.25 }]],
  ]);
  expect(report.gist).toMatch(/^As committed, `accuracy` in `n.ipynb` goes from 0.96 to 0.87\./);
});

test("no record in a notebook's outputs is told", async () => {
  const { name, income } = CANARY;
  const cells = (who, amount) => [
    ["d.head()", frame(["name", "income"], [who, amount], ["p2x", 5])],
    ['d.loc[1, "income"]', shown(`${amount}`)],
    ['top = d.income.max()\nprint("Highest:", top)', stream(`Highest: ${amount}\n`)],
    ['print("Richest:", richest)', stream(`Richest: ${who}\n`)],
    ['print("Income:", lookup(7))', stream(`Income: ${amount}\n`)],
  ];
  const report = await committedIn(
    { "n.ipynb": notebook(...cells("p3x", 12)), "data/d.csv": survey() },
    { "n.ipynb": notebook(...cells(name, income)), "data/d.csv": survey() },
  );
  expect(report.items).toHaveLength(5);
  expect(report.everything).not.toMatch(/Canary|987,?654/);
});

test("a metrics file is told by its keys, and its lists are not", async () => {
  const metrics = (auc, who) => JSON.stringify({ test: { auc, n: 200 }, worst: [who] });
  const report = await committedIn(
    { "metrics.json": metrics(0.91, "p1") },
    { "metrics.json": metrics(0.84, CANARY.name) },
  );
  expect(report.items).toMatchObject([{ kind: "metric", values: [{ name: "test.auc", before: 0.91, after: 0.84 }] }]);
  expect(report.everything).not.toContain(CANARY.name);
});

test("figures are compared by what they show, and not by their dates or their compression", async () => {
  const pdf = (date, drawing) =>
    Buffer.concat([
      Buffer.from(`%PDF-1.4\n1 0 obj\n<< /CreationDate (D:${date}) >>\nendobj\n2 0 obj\n<< >>\nstream\n`),
      deflateSync(drawing),
      Buffer.from("endstream\n"),
    ]);
  const svg = (date, id) =>
    `<svg><metadata><dc:date>${date}</dc:date></metadata><clipPath id="${id}"/><g clip-path="url(#${id})"/></svg>`;
  const report = await committedIn(
    {
      "figures/a.png": png(0),
      "figures/b.png": png(0),
      "figures/c.pdf": pdf(2020, "0 0 m"),
      "figures/d.pdf": pdf(2020, "0 0 m"),
      "figures/e.svg": svg(2020, "p1"),
    },
    {
      "figures/a.png": png(0, { deflateLevel: 0 }),
      "figures/b.png": png(99),
      "figures/c.pdf": pdf(2021, "0 0 m"),
      "figures/d.pdf": pdf(2020, "0 1 m"),
      "figures/e.svg": svg(2021, "p2"),
    },
  );
  expect(report.changed).toEqual(["figures/b.png: changed", "figures/d.pdf: changed"]);
  expect(report.item("figures/b.png")).toEqual(expect.not.objectContaining({ pictures: expect.anything() }));
});

test("the page holds the pictures, and text from the repository stays text", async () => {
  const table = (value) => `k,<script>alert(1)</script>\na,${value}\n`;
  const report = await committedIn(
    { "figures/b.png": png(0), "out.csv": table(1.5) },
    { "figures/b.png": png(99), "out.csv": table(2.5) },
    { show: "values" },
  );
  const page = renderPage(report);
  expect(page.match(/<img [^>]*src="data:image\/png;base64,/g)).toHaveLength(2);
  expect(page).toContain("&#60;script&#62;");
  expect(page).not.toMatch(/<script|https?:/);
});

test("a table that keeps its size says how many of its rows changed", async () => {
  const table = (dose) => ({ "coefs.csv": `term,estimate\nage,1\ndose,${dose}\n` });
  const [row] = (await committedIn(table(2), table(3))).results.items.flatMap(rowsOf);
  expect(rowText(row)).toMatch(/^`coefs.csv`: 1 of 2 rows changed\. /);
});
