import { describe, expect } from "@jest/globals";
import { examplesOf, once, testIn, versions } from "../support/examples.js";

const RECORDS = { "trial.csv": "arm,dose,days\ntreated,31337,31337\n" };

const R = {
  ...RECORDS,
  "helpers.R": 'tidy <- function(x) x\nstop("the helper analysis ran")\n',
  "analysis.R": `library(dplyr)
source("helpers.R")

# Load ----
trial <- read.csv("trial.csv")
sites <- read.csv("sites.csv")
MIN_DOSE <- 10
stop("the analysis ran")

# Keep the treated ----
treated <- trial %>%
  filter(arm == "treated", dose «>¦>=» MIN_DOSE)

# Add sites ----
joined <- treated %>% «left_join¦inner_join»(sites, by = "site_id")

# Model ----
fit <- lm(response ~ dose«¦ + site_id», data = joined)

# Plot ----
survey$visits %>%
  absent::impute() %>%
  group_by(clinic) %>%
  summarise(wait = «mean¦median»(wait)) %>%
  plot()

draw <- function(x) plot(x, main = «"a"¦"b"»)

drop_minors <- function(df, min_age = «18¦21») {
  tidy(df[«¦!is.na(df$age) & »df$age >= min_age, ])
}

load_visits <- function(path) {
  visits <- read.csv(path)
  visits[visits$days «<=¦<» 30, ]
}
`,
  "report.Rmd": `\`\`\`{r}
library(dplyr)
birds <- read.csv("birds.csv")
\`\`\`

\`\`\`{r}
heavy <- birds %>% filter(mass > «500¦450»)
\`\`\`
`,
};

const cell = (source) => ({ cell_type: "code", metadata: {}, outputs: [], source: [source] });
const PYTHON = {
  ...RECORDS,
  "helpers.py": "def tidy(x):\n    return x\n\n\nprint(1 / 0)\n",
  "analysis.py": `import pandas as pd
import statsmodels_stand_in as models

from helpers import tidy

# Load
trial = pd.read_csv("trial.csv")
sites = pd.read_csv("sites.csv")
MIN_DOSE = 10
raise SystemExit("the analysis ran")

# Keep the treated
treated = trial[(trial["arm"] == "treated") & (trial["dose"] «>¦>=» MIN_DOSE)]

# Add sites
joined = treated.merge(sites, on="site_id", how="«left¦inner»")

# Model
fit = models.ols("response ~ dose«¦ + site_id»", data=joined).fit()

# Plot
survey.visits.pipe(models.impute).groupby("clinic")["wait"].«mean¦median»().plot()


def drop_minors(df, min_age=«18¦21»):
    return tidy(df[df["age"] >= min_age])


def load_visits(path):
    visits = pd.read_csv(path)
    return visits[visits.days «<=¦<» 30]
`,
  "report.ipynb": JSON.stringify({
    nbformat: 4,
    metadata: { kernelspec: { language: "python" } },
    cells: [
      cell('import pandas as pd\nbirds = pd.read_csv("birds.csv")'),
      cell("heavy = birds[birds.mass > «500¦450»]"),
    ],
  }),
};

describe.each([
  ["Python", PYTHON],
  ["R", R],
])("in an analysis in %s,", (language, files) => {
  const test = testIn(language);
  const review = once(() => examplesOf(...versions(files), { tests: true }));
  const first = async (name) => (await review()).unit(name).examples[0];

  test("a function runs on a table made from its thresholds, without the analysis round it", async () => {
    const { call, before, after, origin } = await first("drop_minors");
    expect(origin).toBe("synthetic");
    expect(call).toContain("17, 18, 19, 20, 21, 22");
    expect(before).toMatch(/^[56] rows × 2 \(id, age\)/);
    expect(after).toBe("2 rows × 2 (id, age)");
  });

  test("a file that is read is replaced by a made-up table", async () => {
    const { setup, call, before, after } = await first("load_visits");
    expect([...setup, call]).toEqual([
      expect.stringMatching(/^# in place of the file: .*29, 30, 31/),
      'load_visits("data.csv")',
    ]);
    expect(Number.parseInt(before, 10) - Number.parseInt(after, 10)).toBe(1);
    expect(JSON.stringify(await review())).not.toContain("31337");
  });

  test("a block gets a row that is on one threshold and passes the other condition", async () => {
    expect(await first("treated")).toMatchObject({ call: "treated", verdict: "differs" });
  });

  test("a join gets keys that only partly match", async () => {
    const { before, after } = await first("joined");
    expect([before, after]).toEqual([expect.stringMatching(/^4 rows.*1 NA$/), expect.stringMatching(/^3 rows.*\)$/)]);
  });

  test("a notebook's block runs", async () => {
    expect(await first("heavy")).toMatchObject({ verdict: "differs", before: expect.stringMatching(/^1 row/) });
  });

  test("where the whole of a pipeline cannot run, its changed step does, with its grouping", async () => {
    const example = (await review()).changes
      .flatMap(({ examples }) => examples)
      .find(({ call }) => call.includes("median"));
    expect(example.call).toMatch(
      /^rows(\.groupby\("clinic"\)\["wait"\]\.median\(\)| %>% group_by\(clinic\) %>% summarise\(.*\))$/,
    );
    expect(example).toMatchObject({
      verdict: "differs",
      setup: [expect.stringMatching(/^rows/), "# only the changed steps run"],
    });
  });

  if (language === "R") {
    test("a function that draws is not said to be unchanged", async () => {
      const { examples, trial } = (await review()).unit("draw");
      expect(examples).toEqual([]);
      expect(trial.problems).toContain("its result, such as a plot, cannot be compared");
    });
  }

  test("a model is not fitted to made-up data", async () => {
    expect((await review()).unit("fit").examples).toEqual([]);
  });

  test("no test is offered that would run the analysis", async () => {
    expect(await review()).toMatchObject({ tests: [], warnings: [] });
  });
});
