import { execFileSync } from "node:child_process";
import { expect } from "@jest/globals";
import { renderPage } from "../../src/render/page.js";
import { once } from "../support/examples.js";
import { ranOn, survey, testWithR } from "../support/results.js";

const test = testWithR();

const tightened = once(() =>
  ranOn({
    "data/d.csv": survey(),
    "R/clean.R":
      "adults <- function(d, least = «18¦21») d[d$age >= least, ]\n\nlabel <- function() «toupper('mood')¦'MOOD'»\n",
    "out/means.csv": "stale\n",
    "scripts/main.R": `rm(list = ls())
source("../R/clean.R")
main <- function() {
  d <- adults(read.csv("../data/d.csv"))
  for (outcome in c("mood", "income")) print(coef(lm(reformulate("sleep", outcome), d)))
  d
}
d <- main()
fit <- lm(mood ~ sleep, data = d)
odds <- glm(happy ~ sleep, binomial, d)
t.test(mood ~ happy, d)
cat("Mean age:", mean(d$age), "\\n")
cat("Sites:", 2, "\\n")
write.csv(coef(summary(fit)), "../results/coefs.csv")
write.csv(data.frame(n = 200), "../out/means.csv")
plot(d$sleep, d$mood, main = label())
plot(1:3)
`,
  }),
);

test("a lost significance leads, with figures that equal a plain run's, and is blamed on the edit", async () => {
  const report = await tightened();
  const code =
    'd <- read.csv(file("stdin")); for (a in c(18, 21)) { f <- lm(mood ~ sleep, d[d$age >= a, ]); cat(sprintf("%.17g", c(coef(summary(f))[2, -3], confint(f)[2, 1], nobs(f))), "") }';
  const plain = execFileSync("Rscript", ["-e", code], { input: survey() }).toString().trim().split(" ").map(Number);
  for (const [at, name] of ["sleep: estimate", "sleep: error", "sleep: p", "sleep: lower", "n"].entries())
    expect(report.value("fit", name)).toEqual([expect.closeTo(plain[at], 12), expect.closeTo(plain[at + 5], 12)]);
  expect(report.results).toMatchObject({ verdict: "changed", ran: ["cd scripts && Rscript main.R"] });
  expect(report.gist).toMatch(/^The effect of `sleep` in .* is no longer significant .*, because of `adults\(\)`\./);
  for (const { name } of report.items.filter(({ status }) => status === "changed"))
    expect(report.causesOf(name)).toEqual(["adults"]);
});

test("fits in loops, tests, rows, printed lines, written files and plots are all seen", async () => {
  const report = await tightened();
  expect(report.items.filter(({ kind, line }) => kind === "model" && line === 5)).toHaveLength(2);
  expect(report.changed).toEqual(
    expect.arrayContaining(
      ["odds", "t.test(mood ~ happy, d)", "results/coefs.csv", "plot 1"].map((name) => `${name}: changed`),
    ),
  );
  expect(report.value("adults()", "rows")).toEqual([200, 150]);
  expect(report.markdown).toMatch(/`Mean age: [\d.]+` \| `Mean age: [\d.]+`/);
  expect([report.item("plot 2").status, report.item("out/means.csv").status]).toEqual(["same", "same"]);
});

test("the result stands under its edit's comment, and replaces the guesses", async () => {
  const report = await tightened();
  const [summary, ...comments] = report.markdown.split("\n---\n");
  expect(comments.find((comment) => comment.includes("**`adults()`**"))).toContain("| Result | Before | After |");
  expect(comments.join()).not.toMatch(/label\(\)[\s\S]*\| Result/);
  expect(summary.split("<details>")[0]).not.toMatch(/out of date|May affect/);
  expect(renderPage(report)).toContain('aria-label="Estimates of fit, before and after"');
});

test("a refactoring's whole review is that the results are the same", async () => {
  const report = await ranOn({
    "d.csv": survey(),
    "a.R": `«d <- read.csv("d.csv")
d <- d[d$age > 20, ]
d <- d[d$sleep > 5.5, ]
m <- lm(mood ~ sleep + age, d)
summary(m)
cat("Mean:", mean(d$mood), "\\n")
cat("Noise:", runif(1), format(Sys.time(), "%H:%M"), "\\n")
saveRDS(m, "m.rds")
saveRDS(d[, 3:5], "d.rds")
write.csv(aggregate(mood ~ ward, d, mean), "wards.csv")¦raw <- read.csv("d.csv")
rested <- subset(raw, sleep > 5.5)
adults <- subset(rested, age > 20)
model_of <- function(rows) lm(mood ~ sleep + age, rows)
model <- model_of(adults)
summary(model)
cat("Average:", sum(adults$mood) / nrow(adults), "\\n")
cat("Noise:", runif(1), format(Sys.time(), "%H:%M"), "\\n")
saveRDS(model, "m.rds")
saveRDS(adults[c("age", "sleep", "mood")], "d.rds")
write.csv(aggregate(mood ~ ward, adults, function(x) sum(x / length(x))), "wards.csv")»
`,
  });
  expect(report.changed).toEqual([]);
  expect(report.gist).toMatch(/^All \d+ results are the same( \(nothing moves by more than [\d.]+e-1\d\))?\.$/);
  expect(report.changes.filter(({ placement }) => placement === "inline")).toEqual([]);
});

test("fits of one name are matched by place and terms, and a new reference level is told as that", async () => {
  const report = await ranOn({
    "d.csv": survey(),
    "a.R": `d <- read.csv("d.csv")[-2, ]
d$site <- factor(d$site, levels = «c("north", "south")¦c("south", "north")»)

m1 <- lm(mood ~ sleep, d)
«¦
m1 <- lm(mood ~ age, d)
»
m1 <- lm(income ~ age, d)

m2 <- aov(mood ~ site + sleep, d)
`,
  });
  expect(
    report.items
      .filter(({ name }) => name === "m1")
      .map(({ line, status }) => [line, status])
      .sort(),
  ).toEqual([
    [4, "same"],
    [6, "added"],
    [8, "same"],
  ]);
  expect(report.item("ANOVA of m2").status).toBe("same");
  expect(report.markdown).toContain("`m2` fits as before: its terms are coded differently.");
});

testWithR("survival", "lme4")("a report's mixed and survival models are run with no pandoc", async () => {
  const report = await ranOn({
    "d.csv": survey(),
    "report/r.Rmd": `---
output: pdf_document
params:
  least: «18¦21»
  slow: false
---

\`\`\`{r}
library(lme4); library(survival)
d <- subset(read.csv("../d.csv"), age >= params$least)
mixed <- lmer(mood ~ sleep + (1 | ward), d)
cox <- coxph(Surv(income, happy) ~ sleep, d)
curves <- survfit(Surv(income, happy) ~ 1, d)
\`\`\`

\`\`\`{r, eval = params$slow}
stop("not run")
\`\`\`

We kept \`r nrow(d)\` people.
`,
  });
  expect(report.results.ran).toEqual(["report/r.Rmd"]);
  for (const name of ["mixed", "cox", "curves"]) expect(report.value(name, "n")).toEqual([200, 150]);
  expect(report.item("mixed").notes).toContainEqual({ type: "significance", term: "sleep", isSignificant: false });
  expect(report.value("cox", "sleep: p")[0]).toBeLessThan(1);
  expect(report.value("nrow(d)", "value")).toEqual([200, 150]);
  expect(report.changed.join()).not.toContain("failed");
});

testWithR("targets")("a targets plan is made anew, and one target's failure spares the others", async () => {
  const report = await ranOn({
    "d.csv": survey(),
    "_targets.R": `library(targets)
list(
  tar_target(raw, read.csv("d.csv")),
  tar_target(data, «raw¦subset(raw, age > 20)»),
  tar_target(page, notinstalled::render(data)),
  tar_target(means, aggregate(mood ~ site, data, mean)),
  tar_target(fit, lm(mood ~ sleep, data))
)
`,
  });
  expect(report.value("fit", "n")).toEqual([200, 150]);
  expect(report.causesOf("fit")).toEqual(["data"]);
  expect(report.changed).toContain("_targets/objects/means: changed");
  expect(report.markdown).toContain("could not run: it needs the package `notinstalled`.");
});

test("probes leave pipes, dispatch, visibility and bytes outside ASCII as they are", async () => {
  const report = await ranOn({
    "a.R": `\uFEFFarea <- function(x) UseMethod("area")\r
area.default <- function(x) { call <- match.call(); force(x); as.character(call[[1]]) }\r
quiet <- function() invisible(data.frame(a = 1))\r
quiet()\r
é = "ü"; n = «1¦1L»; (shown <- nchar(é))\r
fit = cars |> subset(speed > 5) |> lm(dist ~ speed, data = _)\r
long <- (cars |> subset(speed > 5)) |> lm(dist ~ speed, data = _)\r
again <- update(fit, . ~ 1)\r
named <- data.frame(coef(lm(dist ~ speed, cars)))\r
stopifnot(names(named) == "coef.lm.dist...speed..cars..", area(1) == "area.default", nobs(again) == 48)\r
`,
  });
  expect(report.results.verdict).toBe("same");
  expect(report.items.filter(({ kind }) => kind === "printed").map(({ line }) => line)).toEqual([5]);
});
