import { describe, expect } from "@jest/globals";
import { examplesOf, once, testIn, testWithPolars, versions } from "../support/examples.js";

const shown = ({ setup, call }) => [...setup, call].join("\n");

describe("with polars,", () => {
  const files = {
    "prep.py": `import polars as pl


def by_site(d, sites):
    return d.filter(pl.col("dose") >= «1.5¦2»).join(sites, on="site").group_by("site").agg(pl.col("bp").mean())


def planned(lf: pl.LazyFrame):
    return lf.filter(pl.col("age") «>¦>=» 18)


def reworded(d):
    return d.group_by("arm").agg(«pl.col("bp").sum()¦pl.sum("bp")»)


def complete(d):
    return d.drop_nulls(«"bp"¦["bp", "age"]»)


def armed(d):
    return d.filter(pl.col("arm").is_in(["a", «"b"¦"c"»]), pl.col("age").is_between(18, 65))


def dated(d):
    return d.with_columns(pl.col("when").dt.«year¦month»(), pl.col("name").str.to_uppercase())


def by_keyword(d):
    return d.filter(arm=«"a"¦"b"»).select("arm", "dose")


def once_each(d, sites):
    return d.join(sites«¦.unique("site")», on="site", how="left")
`,
    "script.py": `import polars as pl

# Load
visits = pl.read_csv("visits.csv")
visits = visits.filter(pl.col("days") «<¦<=» 30)

# Recent
recent = visits.filter(pl.col("year") > «2019¦2020»)
`,
  };
  const review = once(() => examplesOf(...versions(files), { tests: true }));
  const first = async (name) => (await review()).unit(name).examples[0];

  for (const name of ["by_site", "complete", "armed", "dated", "by_keyword", "visits", "recent"]) {
    testWithPolars(`${name} runs on a polars frame`, async () => {
      expect((await first(name)).verdict).toBe("differs");
      expect(shown(await first(name))).toContain("pl.DataFrame(");
    });
  }

  testWithPolars("a lazy frame is made up, and the result is collected", async () => {
    expect(await first("planned")).toMatchObject({
      call: expect.stringContaining("pl.LazyFrame("),
      before: expect.stringMatching(/^1 row/),
      after: expect.stringMatching(/^[23] rows/),
    });
  });

  testWithPolars("the chance order of groups is no difference", async () => {
    expect((await review()).unit("reworded")).toMatchObject({
      examples: [{ verdict: "same" }],
      trial: { problems: [] },
    });
  });

  testWithPolars("a join gets a key that comes twice", async () => {
    expect((await first("once_each")).verdict).toBe("differs");
  });

  testWithPolars("a module that computes as it is imported gets examples too", async () => {
    const { unit } = await examplesOf(
      ...versions({
        "lab/__init__.py": "",
        "lab/top.py":
          'import polars as pl\n\nLIMITS = pl.LazyFrame({"a": [2, 1]}).sort("a").collect()\n\n\ndef top(d):\n    return d.filter(pl.col("a") > «1¦2»).sort("a")\n',
      }),
    );
    expect(unit("top").examples[0].verdict).toBe("differs");
  });

  testWithPolars("tests are offered", async () => {
    expect((await review()).tests.flatMap(({ names }) => names)).toEqual(
      expect.arrayContaining(["test_by_site_as_recorded", "test_planned_as_recorded"]),
    );
  });
});

const R = {
  "analysis.R": `library(dplyr)

# Load ----
trial <- read.csv("trial.csv")
sites <- read.csv("sites.csv")

# Codes ----
coded <- trial %>% mutate(n = n + 1, code = code %>% «as.character() %>% ¦»as.integer())

# Counts ----
counted <- trial %>% group_by(arm«¦, .drop = FALSE») %>% summarise(n = n())

# Join ----
joined <- trial %>% left_join(sites, by = "site"«¦, multiple = "first"»)

# Double ----
doubled <- trial %>% mutate(dose = «dose + dose¦2 * dose»)

to_number <- function(d) {
  d$code <- as.numeric(«as.character(d$code)¦d$code»)
  d
}

known <- function(d, sites) «semi_join(d, sites, by = "site")¦inner_join(d, select(sites, site), by = "site")»
`,
};

const PYTHON = {
  "analysis.py": `import pandas as pd

# Load
trial = pd.read_csv("trial.csv")
sites = pd.read_csv("sites.csv")

# Codes
coded = trial.assign(code=trial["code"].cat.codes«¦ + 1»)

# Counts
counted = trial.groupby("arm", observed=«True¦False»)["dose"].sum()

# Join
joined = trial.merge(sites«¦.drop_duplicates("site")», on="site")

# Double
doubled = trial.assign(dose=«trial["dose"] + trial["dose"]¦2 * trial["dose"]»)


def to_number(d):
    return d.groupby("arm", observed=«True¦False»).size()


def known(d, sites):
    return «d[d["site"].isin(sites["site"])].reset_index(drop=True)¦d.merge(sites[["site"]], on="site")»
`,
};

describe.each([
  ["R", R],
  ["Python", PYTHON],
])("made-up tables in %s", (language, files) => {
  const test = testIn(language);
  const review = once(() => examplesOf(...versions(files)));
  const first = async (name) => (await review()).unit(name).examples[0];

  for (const name of ["coded", "counted", "to_number"]) {
    test(`give ${name} a factor`, async () => {
      expect((await first(name)).verdict).toBe("differs");
      expect(shown(await first(name))).toMatch(/factor\(|Categorical\(/);
    });
  }

  for (const name of ["joined", "known"]) {
    test(`give ${name} a key that comes twice`, async () => {
      const { before, after } = await first(name);
      expect(Math.abs(Number.parseInt(before, 10) - Number.parseInt(after, 10))).toBe(1);
    });
  }

  test("make no factor of a column that is only counted with", async () => {
    expect((await first("doubled")).verdict).toBe("same");
  });
});
