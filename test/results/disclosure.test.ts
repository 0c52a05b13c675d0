import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@jest/globals";
import { temporaryFolder } from "../support/repository.js";
import { CANARY, ranOn, survey, testWithPython, testWithR } from "../support/results.js";

const LEAK = /Canary|987,?654|9\.87\d*e\+?0?5|98765/i;

/** The canary is 44, so only head has that row. */
const R_FILES = {
  "d.csv": survey(),
  "a.R": `d <- read.csv("d.csv")
d <- d[d$age < «40¦50», ]
head(d)
d[order(-d$income)[1], ]
top <- d[which.max(d$income), ]
cat("Richest:", top$name, "\\n")
cat("Highest income:", max(d$income), "\\n")
cat("Income in thousands:", d$income[2] / 1000, "\\n")
message("Lone site earns ", mean(d$income[d$income > 1e5 | d$age == 18 & d$ward == 0]) * 1.5)
for (i in seq_len(nrow(d))) cat("Row income:", d$income[i], "\\n")
tapply(d$income, d$site, mean)
fit <- lm(income ~ site + sleep, d)
summary(fit)
few <- lm(income ~ 1, head(d[order(-d$income), ], 1))
write.csv(d, "clean.csv")
write.csv(aggregate(income ~ site, d, mean), "sites.csv")
writeLines(paste(d$name, d$income), "list.txt")
writeLines("seen", paste0(top$name, ".txt"))
`,
  "b.R": `d <- read.csv("clean.csv")\nwarning(d$name[2])\nstop("bad row: ", d$name[2], " ", d$income[2])\n`,
};

testWithR()("no record reaches the report from R by default, and all is still said to change", async () => {
  const report = await ranOn(R_FILES);
  expect(report.everything).not.toMatch(LEAK);
  expect(report.everything).not.toMatch(/987\.6|Lone site earns \d/);
  expect(report.items.filter(({ kind, status }) => kind === "printed" && status === "changed").length).toBeGreaterThan(
    8,
  );
  expect(report.value("fit", "sleep: estimate")).toEqual([expect.any(Number), expect.any(Number)]);
  expect(report.markdown).toContain("it stops with `bad row: …`");
});

testWithR()("results.show: values adds the cells", async () => {
  expect((await ranOn(R_FILES, { config: { show: "values" } })).everything).toContain(CANARY.name);
});

testWithPython("pandas")("no record reaches the report from Python", async () => {
  const report = await ranOn({
    "d.csv": survey(),
    "a.py": `import json
import logging

import pandas as pd

logging.basicConfig(level="INFO")
d = pd.read_csv("d.csv")
d = d[d.age < «40¦50»]


def report(rows):
    print(f"Mean income: {rows.income.mean() / 1000:.2f}")


print(d.head())
print(d.describe())
print(f"Second: {d.iloc[1].income:,.0f}")
report(d[d.income >= d.income.max()])
for row in d.head(2).itertuples():
    logging.info("Income is %.1f", row.income / 1000)
for site, rows in d.groupby("site"):
    print(f"Site mean: {rows.income.mean() / 1000:.2f}")
with open("metrics.json", "w") as file:
    json.dump(d.groupby("site").income.mean().to_dict(), file)
float(d.name.iloc[1])
`,
  });
  expect(report.everything).not.toMatch(LEAK);
  expect(report.everything).not.toMatch(/987\.[67]/);
  expect(report.results.verdict).toBe("changed");
});

testWithR()("two means over nearly the same rows are rounded, so that their difference gives no one away", async () => {
  const report = await ranOn({
    "d.csv": survey(),
    "a.R": 'd <- read.csv("d.csv")\nd <- d[d$income < «1e7¦1e5», ]\ncat("Mean income:", mean(d$income), "\\n")\n',
  });
  expect(report.markdown).toMatch(/`Mean income: \d\d000` \| `Mean income: \d\d000` \(rounded\)/);
});

testWithR()(
  "of a run on the operator's data, only changed or same is told, unless the operator allows more",
  async () => {
    const folder = temporaryFolder();
    writeFileSync(join(folder, "d.csv"), survey());
    const files = {
      "a.R":
        'd <- read.csv("private/d.csv")\nd <- d[d$age > «17¦20», ]\nfit <- lm(mood ~ sleep, d)\nstopifnot(!file.create("private/x"))\n',
    };
    const data = [{ folder, place: "private" }];
    const bare = await ranOn(files, { results: { data }, config: { show: "values" } });
    expect(bare.changed).toEqual(["fit: changed", "d: changed"]);
    expect(bare.items.flatMap(({ values, notes }) => [...values, ...notes])).toEqual([]);
    expect(bare.gist).toMatch(/^`fit` changes, because of/);
    expect((await ranOn(files, { results: { data, dataShow: "statistics" } })).value("fit", "n")).toEqual([200, 150]);
  },
);
