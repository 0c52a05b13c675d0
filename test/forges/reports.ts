import { createTwoFilesPatch } from "diff";
import { reconcile } from "../../src/forges/reconcile.js";
import { retrying } from "../../src/forges/retry.js";
import { connect } from "../support/github/connect.js";
import { startGitHub } from "../support/github/double.js";

/** Units are ten lines long, so that each edit has a hunk to itself. */
export const lineOf = (unit) => unit * 10 + 5;

/** A file of five units, with the given text on the middle line of some. */
export function fileWith(edits = {}) {
  const lines = Array.from({ length: 50 }, (_, index) => `line_${index + 1}`);
  for (const [unit, text] of Object.entries(edits)) lines[lineOf(Number(unit)) - 1] = String(text);
  return `${lines.join("\n")}\n`;
}

export const EDITS = { 0: "a", 1: "b", 2: "c", 3: "d", 4: "e" };

export function startWithEdits(options?) {
  return startGitHub(
    { "a.R": fileWith(), "b.R": fileWith() },
    { "a.R": fileWith(EDITS), "b.R": fileWith(EDITS) },
    options,
  );
}

export function change(unit, fields: any = {}) {
  const path = fields.path ?? "a.R";
  const place = { path, name: `f${unit}`, startLine: unit * 10 + 1, endLine: unit * 10 + 10 };
  return {
    ...place,
    id: `${path}:f${unit}`,
    kind: "function",
    form: "function",
    variant: null,
    language: "r",
    status: "modified",
    stage: null,
    isAnalysis: true,
    sentence: null,
    headline: `\`f${unit}()\` now returns \`2\``,
    facts: [],
    explanation: null,
    withheld: null,
    shots: [],
    examples: [],
    trial: null,
    affects: [],
    downstream: [],
    cell: null,
    before: place,
    baseHash: "base",
    headHash: "head",
    changedLines: { base: [lineOf(unit)], head: [lineOf(unit)] },
    placement: "inline",
    sameAs: null,
    ...fields,
  };
}

export const explained = (text) => ({ explanation: { text, model: "ollama:test" } });

export const example = (fields = {}) => ({
  call: "f0(1)",
  setup: [],
  before: "1",
  after: "2",
  differs: true,
  verdict: "differs",
  origin: "mined",
  source: "README.md",
  probes: [],
  alsoRuns: [],
  ...fields,
});

export const ran = (...examples) => ({ examples, trial: { tried: 20, reached: 12, problems: [] } });

/** Tests that `text` appends to a file, which is new if `before` is null. */
export function offer(path, before, text = 'test_that("f0", {\n  expect_equal(f0(1), 2)\n})\n') {
  const lines = before?.split("\n").slice(0, -1);
  return {
    path,
    framework: "testthat",
    names: ["f0"],
    patch: createTwoFilesPatch(lines ? `a/${path}` : "/dev/null", `b/${path}`, before ?? "", (before ?? "") + text),
    insertion: lines ? { line: lines.length, lineText: lines.at(-1), text } : null,
  };
}

export function reportOf(github, changes, fields = {}): any {
  const { baseWhenOpened: base, head } = github.pull;
  return {
    version: 1,
    base,
    head,
    workingTree: false,
    prose: "free",
    changes,
    gist: "Some code changes.",
    inGist: [],
    wholes: [],
    stageMaps: [],
    movedFiles: [],
    otherFiles: [],
    tests: [],
    docs: null,
    skipped: [],
    warnings: [],
    complete: true,
    ...fields,
  };
}

/** Publishes as a job does, but with no pause between tries. */
export async function publish(github, changes, { token = undefined, report = {}, ...overrides }: any = {}) {
  const { forge, project, note, notes } = connect(github, token);
  const whole = reportOf(github, changes, report);
  const settings = { links: project.links(whole), targetBranch: "main", maxComments: 10, dryRun: false, note };
  return { ...(await retrying(() => reconcile(forge, whole, { ...settings, ...overrides }), [0, 0])), notes };
}

/** A comment as its reader sees it. */
export const visible = (comment) => comment.body.slice(comment.body.indexOf("\n") + 1);

export const places = (github) => github.inline.map(({ path, side, line }) => `${path} ${side} ${line}`);
