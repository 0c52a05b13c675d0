import { expect } from "@jest/globals";
import { once } from "../support/examples.js";
import { ranOn, survey, testWithPython, testWithR } from "../support/results.js";

// Changes that are easy to miss, and records that are easy to show. Each analysis has many, so that it runs only once.

const LEAK = /Canary|987[,.]?6|p\d+x|hunter2/i;
const linesChangedIn = ({ items }) =>
  items
    .flatMap(({ kind, status, line }) => (kind === "printed" && status === "changed" && line) || [])
    .sort((a, b) => a - b);

const inR = once(() =>
  ranOn(
    {
      "data/d.csv": survey(),
      "code/a.R": `setwd("data")
d <- read.csv("d.csv", header = TRUE, stringsAsFactors = FALSE)
old <- «FALSE¦TRUE»
print(old)
if (old) cat("It works\\n") else cat("No evidence\\n")
cat("Best:", names(c(age = 1, sleep = 2))[1 + old], "\\n")
message("Level: ", 1 + old, "\\nDone")
writeLines(paste("Total:", 1 + old), "run.log")
writeLines(paste("Total:", 1 + old), "~/total.txt")
d <- d[d$age < 44 + old * 10, ]
thousands <- d$income / 1000
cat("Top:", sort(thousands, decreasing = TRUE)[1], "\\n")
cat("Peak:", with(d, max(income / 1000)), "\\n")
write.csv(t(setNames(d$age, d$name)), "wide.csv")
visits <- d[rep(1:5, each = 12), ]
people <- lm(income + seq_len(60) ~ name, visits)
for (y in if (old) c("sleep", "mood") else c("mood", "sleep")) fit <- lm(reformulate("age", y), d)
try(library(notinstalled))
`,
    },
    { config: { reruns: 0 } },
  ),
);

testWithR()("a word, a branch, a long message, a log and a file in the home folder are results", async () => {
  const report = await inR();
  expect(linesChangedIn(report)).toEqual([4, 5, 6, 7, 12, 13]);
  expect(report.changed).toEqual(expect.arrayContaining(["data/run.log: changed", "~/total.txt: changed"]));
});

testWithR()("the fits of a loop are matched and named by its variable", async () => {
  const { items, markdown } = await inR();
  const mood = items.find(({ name, pass }) => name === "fit" && pass === "mood");
  const { before, after } = mood.values.find(({ name }) => name === "(Intercept): estimate");
  // The intercept for `sleep` is near 7.
  expect([before, after].map(Math.round)).toEqual([5, 5]);
  expect(markdown).toContain("`fit [mood]`");
});

testWithR()("a caught error for a missing package is told", async () => {
  expect((await inR()).markdown).toContain("it needs the package `notinstalled`");
});

testWithR()("no person shows in a column's name, a term or an extreme of a copy", async () => {
  const report = await inR();
  expect(report.changed).toEqual(expect.arrayContaining(["data/wide.csv: changed", "people: changed"]));
  expect(report.everything).not.toMatch(LEAK);
});

testWithR()("labels that swap change a result, though the numbers stay", async () => {
  const report = await ranOn({
    "a.R": `g <- factor(cars$speed > 15, labels = c(«"treated", "control"¦"control", "treated"»))
fit <- lm(cars$dist ~ g)
cat("«Drug¦Placebo»:", 1, "\\n")
cat("«Placebo¦Drug»:", 2, "\\n")
`,
  });
  expect(report.item("fit").status).toBe("changed");
  expect(linesChangedIn(report)).toEqual([3, 4]);
});

testWithR()("an edit is not blamed for using a name that another script renames", async () => {
  const report = await ranOn({
    "1.R": 'd <- cars[cars$speed > «5¦10», ]\nwrite.csv(d, "clean.csv")\n',
    "2.R": '«d¦clean» <- read.csv("clean.csv")\nfit <- lm(dist ~ speed, «d¦clean»)\n',
  });
  expect(report.item("fit").causes).toEqual([expect.stringMatching(/^1\.R/)]);
});

testWithPython()("standard error and logs are results, and neither a row nor a password shows", async () => {
  const report = await ranOn(
    {
      "d.csv": survey(),
      "a.py": `import csv, logging, sys
logging.basicConfig(level=logging.INFO, format="%(lineno)d %(message)s")
log = logging.getLogger("a")
limit = «44¦54»«¦
»
log.info("Started")
log.info("Limit %d", limit)
print("Limit:", limit, file=sys.stderr)
print("wide" if limit > 50 else "narrow")
def report(people):
    print(f"Top: {max(float(one['income']) for one in people) / 1000:.1f}k")
rows = list(csv.DictReader(open("d.csv")))
report([row for row in rows if int(row["age"]) < limit])
`,
    },
    { run: ["python a.py --password hunter2hunter2"] },
  );
  expect(linesChangedIn(report)).toEqual([7, 8, 9, 11]);
  expect(report.everything).not.toMatch(/987|hunter2/);
});
