import { expect } from "@jest/globals";
import { examplesOf, R_PACKAGE, testIn, versions } from "../support/examples.js";

// What the sandbox or a comparison does not see must not be told as a result.

testIn("R")("a call that lacks a package's data is neither a failure nor a result of other data", async () => {
  const { unit } = await examplesOf(
    ...versions({
      ...R_PACKAGE,
      "R/sysdata.rda": "not copied",
      "data/iris.rda": "not copied",
      "data/visits.R": 'visits <- data.frame(name = "Record")\n',
      "R/a.R": [
        "scaled <- function(x = 2) x * «1¦weights_by_site[1]»",
        "flowers <- function(n = «1¦2») nrow(head(iris, n))",
        "names_of <- function(n = «1¦2») head(.table()$name, n)",
        ".table <- function() visits",
      ].join("\n"),
    }),
  );
  for (const [name, path] of [
    ["scaled", "R/sysdata.rda"],
    ["flowers", "data/iris.rda"],
    ["names_of", "data/visits.R"],
  ]) {
    expect(unit(name)).toMatchObject({
      examples: [],
      trial: { problems: [expect.stringContaining(`data: ["${path}"]`)] },
    });
  }
});

testIn("R")("a package that does not load without its data says which line to add", async () => {
  const files = {
    ...R_PACKAGE,
    "R/sysdata.rda": "not copied",
    "R/a.R": "top <- max(limits)\nf <- function(x = «1¦2») x\n",
  };
  expect((await examplesOf(...versions(files))).warnings.join()).toContain('examples: { data: ["R/sysdata.rda"] }');
});

testIn("Python")("a file that a call could not open is named with the line to add", async () => {
  const files = {
    "lab/doses.txt": "5",
    "m.py": 'def dose(n=«1¦2»):\n    return int(open("lab/doses.txt").read()) * n\n',
  };
  expect((await examplesOf(...versions(files))).unit("dose").trial.problems[0]).toContain('data: ["lab/doses.txt"]');
});
