import { readFileSync } from "node:fs";
import { expect, test } from "@jest/globals";
import { Ajv2020 } from "ajv/dist/2020.js";
import addFormats from "ajv-formats";
import { z } from "zod";
import { packagePath } from "../../src/package-files.js";
import { codegloss } from "../support/in-process.js";
import { temporaryRepository } from "../support/repository.js";

const dose = (name) => `#' Dose\n#' @param weight In kg.\ndose <- function(${name}) ${name} * 2\n`;
const BEFORE = {
  "R/dose.R": dose("weight"),
  "R/étude #1.R": "a <- dose(weight = 70)\n\nb <- dose(weight = 80)\n",
  "load.R": 'd <- read.csv("d.csv")\n',
  "bad.py": "x = 1\n",
};
const AFTER = { "R/dose.R": dose("mass"), "load.R": 'd <- read.csv("/home/{0}/[a](b).csv")\n', "bad.py": "x = (\n" };

function reviewing(before, after) {
  const { dir, commit, write } = temporaryRepository();
  commit(before);
  write(after);
  return (...flags) => codegloss(["review", "--base", "HEAD", ...flags], dir);
}

const printed = async (review, format) => JSON.parse((await review("--format", format)).stdout);

test("SARIF fits its published schema, and has each breakage, hazard and stale doc at its place", async () => {
  const sarif = await printed(reviewing(BEFORE, AFTER), "sarif");
  const path = packagePath("node_modules/@microsoft/sarif-multitool-ts/assets/sarif-2.1.0.schema.json");
  const fits = (addFormats as any)(new Ajv2020({ strict: false, unicodeRegExp: false })).compile(
    JSON.parse(readFileSync(path, "utf8")),
  );
  expect([fits(sarif), fits.errors]).toEqual([true, null]);
  expect(fits(JSON.parse(JSON.stringify(sarif).replace('"ruleIndex"', '"ruleNumber"')))).toBe(false);

  const { results } = sarif.runs[0];
  const places = results.map(({ ruleId, level, locations: [{ physicalLocation: at }] }) =>
    [ruleId, level, at.artifactLocation.uri, at.region.startLine].join(" "),
  );
  expect(places).toEqual([
    "breakage error bad.py 1",
    "hazard warning load.R 1",
    "stale-docs note R/dose.R 2",
    "breakage error R/%C3%A9tude%20%231.R 1",
    "breakage error R/%C3%A9tude%20%231.R 3",
  ]);
  expect(results[1].message.text).toContain("/home/{{0}}/[a]\u200B(b).csv");
});

/** The fields that GitLab's manual requires. No package holds its schema. */
const issueSchema = z.object({
  description: z.string().min(1),
  check_name: z.string(),
  fingerprint: z.string().min(1),
  severity: z.enum(["info", "minor", "major", "critical", "blocker"]),
  location: z.object({ path: z.string().regex(/^(?!\.?\/)/), lines: z.object({ begin: z.int().positive() }) }),
});

test("the code quality report has a fingerprint for each problem, which lines above it do not change", async () => {
  const issues = z.array(issueSchema).parse(await printed(reviewing(BEFORE, AFTER), "codequality"));
  expect(new Set(issues.map(({ fingerprint }) => fingerprint)).size).toBe(5);
  expect(issues[3]).toMatchObject({
    location: { path: "R/étude #1.R" },
    description: expect.stringContaining("dose()"),
  });

  const lower = (files) => Object.fromEntries(Object.entries(files).map(([path, text]) => [path, `\n\n${text}`]));
  const moved = await printed(reviewing(lower(BEFORE), lower(AFTER)), "codequality");
  expect(moved.map(({ fingerprint }) => fingerprint)).toEqual(issues.map(({ fingerprint }) => fingerprint));
  expect(moved[3].location.lines.begin).toBe(3);
});

test("--fail-on exits with 1 only on what it names, after the report", async () => {
  const review = reviewing(BEFORE, AFTER);
  expect((await review()).code).toBe(0);
  expect((await review("--fail-on", "results")).code).toBe(0);
  expect(await review("--fail-on", "breakage,hazard", "--fail-on", "stale-docs")).toEqual({
    code: 1,
    stdout: expect.stringContaining("dose"),
    stderr: "codegloss: Failing on 3 breakages, 1 hazard and 1 stale doc, as fail-on asks.\n",
  });
  expect(await review("--fail-on", "typo")).toMatchObject({ code: 2, stderr: expect.stringContaining("Choose from") });
});

test("a harmless change passes every gate, with reports that are empty", async () => {
  const review = reviewing({ "a.R": "f <- function() 1\n" }, { "a.R": "f <- function() 2\n" });
  const flags = ["--fail-on", "breakage,hazard,stale-docs,results", "--format", "codequality"];
  expect(await review(...flags)).toEqual({ code: 0, stdout: "[]\n", stderr: "" });
  expect((await printed(review, "sarif")).runs[0].results).toEqual([]);
});

test("--fail-on results fails on a committed result that changed, and passes one that could not be run", async () => {
  const metrics = (accuracy) => ({ "metrics.json": JSON.stringify({ accuracy }) });
  expect((await reviewing(metrics(0.96), metrics(0.87))("--fail-on", "results")).code).toBe(1);
  const review = reviewing({ "a.R": "print(1)\n" }, { "a.R": "print(2)\n" });
  expect(await review("--fail-on", "results", "--run", "no-such-program")).toMatchObject({
    code: 0,
    stderr: expect.stringContaining("Not all results could be compared"),
  });
});
