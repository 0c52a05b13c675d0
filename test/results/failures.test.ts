import { execFileSync } from "node:child_process";
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { completeReview } from "../../src/review/pipeline.js";
import { requestOf } from "../support/changes.js";
import { once, settings } from "../support/examples.js";
import { temporaryFolder } from "../support/repository.js";
import { ranOn, testWithPython, testWithR, withResults } from "../support/results.js";

const SCRIPTS = {
  "package.R": ["library(notinstalled)", "it needs the package `notinstalled`. Install it"],
  "file.R": [
    'read.csv("data/absent.csv")',
    "it needs `data/absent.csv`, which is not committed. Commit it, or mount it with --data.",
  ],
  "absolute.R": ['read.csv("/Users/me/study.csv")', "`/Users/me/study.csv` leads outside the repository."],
  "folder.R": ['setwd("C:/study")', "`setwd()` leads outside the repository."],
  "module.py": ["import notinstalled", "it needs the package `notinstalled`."],
  // Nothing listens there, and the sandbox has no network but its own.
  "network.py": [
    'import urllib.request\nurllib.request.urlopen("http://127.0.0.1:9/d.csv")',
    "it calls for the network",
  ],
  "arguments.py": [
    'import argparse\np = argparse.ArgumentParser()\np.add_argument("data")\np.parse_args()',
    "it needs arguments.",
  ],
  "loud.py": ['while True:\n    print("x" * 100000)', "it was stopped for printing more than 20 MB."],
  "error.py": ["x = {}\nx['age']", "(`error.py:3`): it stops with `KeyError: 'age'`."],
};

const failing = once(() => {
  const files = Object.entries(SCRIPTS).map(([path, [code]]) => [path, `print(«1¦1.0 * 1»)\n${code}\n`]);
  return ranOn(
    { ...Object.fromEntries(files), "good.R": "«¦x <- 1\n»lm(dist ~ speed, cars)\n" },
    { run: [...Object.keys(SCRIPTS), "no-such-tool", "good.R"] },
  );
});

for (const [path, [, words]] of Object.entries(SCRIPTS)) {
  testWithR()(`${path} costs its own step, with the cause and the remedy`, async () => {
    const line = (await failing()).markdown
      .replaceAll("\\", "")
      .split("\n")
      .find((one) => one.includes(`${path}\` could not run`));
    expect(line).toContain(words);
  });
}

testWithR()("the other steps still run, and what could not is never the same", async () => {
  const report = await failing();
  expect(report.item("lm(dist ~ speed, cars)").status).toBe("same");
  expect(report.results.verdict).toBe("incomplete");
  expect(report.markdown).toContain("it needs the program `no-such-tool`");
});

testWithPython()("an endless run is stopped, and what came before it is kept", async () => {
  const report = await ranOn({ "a.py": 'print("Total:", «1¦2»)\nwhile True:\n    pass\n' }, { config: { seconds: 3 } });
  expect(report.markdown).toContain("| `Total: 1` | `Total: 2` |");
  expect(report.markdown).toContain("it was stopped after 3 seconds.");
});

testWithR()("a step that only head fails is blamed on its edit, and what it did not reach has not gone", async () => {
  const report = await ranOn({
    "a.R":
      "early <- lm(dist ~ speed, cars)\n\nf <- function() «1¦stop('no')»\n\ng <- function() «1¦2»\n\nf()\nlate <- lm(dist ~ 1, cars)\n",
  });
  expect(report.changed).toEqual(["Rscript a.R: failed"]);
  expect(report.markdown).toContain("`Rscript a.R` no longer runs (`a.R:7`), because of `f()`");
});

testWithPython()("a step that the change mends is said to run now", async () => {
  const report = await ranOn({ "a b&c.py": "print(1 / «0¦1»)\n" }, { run: ["'a b&c.py'"] });
  expect(report.gist).toMatch(/^`python 'a b&c.py'` now runs, and failed before the change\./);
  expect(report.results.verdict).toBe("incomplete");
});

testWithR()("a script is given the arguments of its own usage line, or is said to need some", async () => {
  const script = (usage) => `# ${usage}\nx <- «1¦1L»\nprint(nrow(read.csv(paste0(commandArgs(TRUE)[1], "/d.csv"))))\n`;
  const report = await ranOn({
    "data/d.csv": "a\n1\n",
    "a.R": script("Usage: Rscript a.R data"),
    "b.R": script("Usage: Rscript b.R <folder>"),
  });
  expect(report.results.ran).toEqual(["Rscript a.R data", "Rscript b.R"]);
  expect(report.changed).toEqual(["Rscript b.R: failed"]);
  expect(report.markdown).toContain("it needs arguments.");
});

testWithPython()("a committed file that the run did not write is no result of it", async () => {
  const report = await ranOn({ "a.py": 'print("Total:", «2¦1 + 1»)\n', "out.csv": "k,v\na,«1.5¦2.5»\n" });
  expect(report.results.verdict).toBe("same");
  expect(report.item("out.csv")).toMatchObject({ source: "committed", status: "changed" });
});

testWithPython()("the user's tree is not written to, and a link that the run leaves is not read", async () => {
  const secret = join(temporaryFolder(), "secret.csv");
  writeFileSync(secret, "Canaryson\n1\n");
  const request = requestOf(
    { "a.py": "print(1)\n" },
    { "a.py": "print(1)\n", "b.txt": "" },
    {
      examples: settings({ enabled: false, results: { run: ["python a.py"] } }),
      config: { results: { show: "values" } },
    },
  );
  writeFileSync(
    join(request.repo, "a.py"),
    `import os\nopen("made.csv", "w").write("a\\n1\\n")\nos.symlink(${JSON.stringify(secret)}, "link.csv")\nos.remove("b.txt")\n`,
  );
  const report = withResults(await completeReview({ ...request, head: null }));
  expect(report.changed).toContain("made.csv: added");
  expect(report.everything).not.toMatch(/Canaryson|"link.csv: added/);
  expect(existsSync(join(request.repo, "made.csv"))).toBe(false);
  expect(execFileSync("git", ["status", "--short"], { cwd: request.repo }).toString()).toBe(" M a.py\n");
});

test("a fork's analysis is not run unless the operator allows it", async () => {
  const report = await ranOn({ "a.py": "print(«1¦2»)\n" }, { fromFork: true });
  expect(report.results).toBeNull();
  expect(report.warnings.join()).toContain("a fork's code is run only where the operator allows it");
});

test("with nothing downstream to run, the results are incomplete, and it says what to give", async () => {
  const report = await ranOn({ "helpers.R": "f <- function() «1¦2»\n" });
  expect(report.results).toMatchObject({ verdict: "incomplete", ran: [] });
  expect(report.markdown).toContain("Name the commands with --run or results.run.");
});
