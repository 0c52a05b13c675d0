import { expect, test } from "@jest/globals";
import { isTold } from "../../src/review/placement.js";
import { shownFacts } from "../support/changes.js";
import { reviewOfMarked } from "./support.js";

/** Each change that is told, as its name, its facts and what it may affect. */
async function told(files) {
  const { changes } = await reviewOfMarked(files);
  return changes.filter(isTold).map((change) => [change.name, ...shownFacts(change), ...change.affects]);
}

const chunk = (code, options = "") => `\`\`\`{r${options}}\n${code}\n\`\`\`\n\n`;

test.each([
  [
    "p.yaml",
    "model:\n  cutoff: «1¦2»\n  other: 3",
    "a.R",
    'p <- yaml::read_yaml("p.yaml")\nfit <- lm(y ~ x, cars[cars$x > p$model$cutoff, ])\nrest <- lm(y ~ poly(x, p$model$other), cars)',
  ],
  [
    "p.toml",
    "[model]\ncutoff = «1¦2»\nother = 3",
    "a.py",
    'import tomllib\nfrom scipy import stats\n\np = tomllib.load(open("p.toml", "rb"))\nfit = stats.ttest_1samp(x, p["model"]["cutoff"])\nrest = stats.ttest_1samp(x, p["model"]["other"])',
  ],
  [
    "params.json",
    '{"model": {"cutoff": «1¦2», "other": 3}}',
    "a.R",
    'p <- jsonlite::fromJSON("params.json")\nfit <- t.test(x, mu = p$model$cutoff)\nrest <- t.test(x, mu = p$model$other)',
  ],
])("a key of %s is followed to what reads it, and no further", async (path, text, script, code) => {
  expect(await told({ [path]: text, [script]: code })).toEqual([
    ["model", "`model.cutoff`: `1` → `2`", `Read by \`${script}\``, "fit"],
  ]);
});

test("a child document runs among its parent's variables", async () => {
  const parent = chunk("d <- head(cars, «10¦20»)") + chunk("", ' child="part.Rmd"');
  expect(await told({ "a.Rmd": parent, "part.Rmd": chunk("fit <- lm(dist ~ speed, d)") })).toEqual([
    ["d", "Value of `d`: `head(cars, 10)` → `head(cars, 20)`", "fit"],
  ]);
});

test("a target reaches the targets that read it, in whatever order they stand", async () => {
  const plan = `library(targets)\nlist(
  tar_target(fit, lm(y ~ x, adults)),
  tar_target(adults, subset(raw, age > «18¦21»)),
  tar_target(raw, read.csv("d.csv")),
  tar_target(size, nrow(raw))\n)`;
  expect(await told({ "_targets.R": plan })).toEqual([["adults", "Row filter: `age > 18` → `age > 21`", "fit"]]);
});

test("a reactive is a unit, and reaches the outputs that show it", async () => {
  const app = `library(shiny)\nserver <- function(input, output) {
  kept <- reactive(subset(d, age > «18¦21»))
  output$table <- renderTable(kept())
  output$note <- renderText(«"a"¦"b"»)\n}`;
  const changes = await told({ "app.R": app });
  expect(changes.map(([name]) => name).sort()).toEqual(["kept", "output$note"]);
  expect(changes).toContainEqual(["kept", "Row filter: `age > 18` → `age > 21`", "output$table"]);
});

test("a Snakemake rule is a unit, and reaches the rules that read its output", async () => {
  const rule = (name, input, output, shell) =>
    `rule ${name}:\n    input: "${input}"\n    output: "${output}"\n    shell: "${shell}"\n\n`;
  const rules =
    rule("trim", "raw.fq", "cut.fq", "trim -q «20¦30»") +
    rule("count", "cut.fq", "n.tsv", "count") +
    rule("qc", "raw.fq", "qc.txt", "qc");
  expect(await told({ Snakefile: rules })).toEqual([["trim", expect.stringContaining("-q 30"), "cut.fq", "n.tsv"]]);
});

test("a lost column that `$` reads as NULL only may break", async () => {
  const code = "d <- data.frame(«age¦years» = 1:3)\n\nprint(d$age)";
  const { changes } = await reviewOfMarked({ "a.R": code });
  expect(changes.flatMap(({ facts }) => facts).filter(({ type }) => type === "failure")).toMatchObject([
    { kind: "risk", text: expect.stringContaining("NULL") },
  ]);
});

test.each([
  ["_targets.R", "list(\n  tar_target(a, «1¦2»),\n  tar_target(b, a)\n)", "_targets.R::block list"],
  ["app.R", "server <- function(input, output) {\n  output$a <- renderText(«1¦2»)\n}", "app.R::server"],
])("in %s, a part is ignored with the unit that version 0.1.0 drew", async (path, code, id) => {
  const { changes } = await reviewOfMarked({ [path]: code }, { ignored: new Set([id]) });
  expect(changes).toMatchObject([{ placement: "ignored", partOf: { id } }]);
});
