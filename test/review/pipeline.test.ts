import { expect, test } from "@jest/globals";
import { ModelUnavailable } from "../../src/models/model.js";
import { completeReview, review } from "../../src/review/pipeline.js";
import { notebook } from "../stages/support.js";
import { requestOf, reviewOf, scriptedModel } from "../support/changes.js";
import { temporaryRepository } from "../support/repository.js";

const BEFORE = { "a.R": "f <- function(x) x + 1\ng <- function(x) x * 2\n" };
const AFTER = { "a.R": "f <- function(x) x + 3\ng <- function(x) x * 4\n" };
const ANSWER = "It now gives a larger result.";

test("the facts are yielded before the model is asked", async () => {
  const model = scriptedModel([ANSWER]);
  const seen = [];
  for await (const report of review(requestOf(BEFORE, AFTER, { model }))) {
    seen.push([report.complete, model.prompts.length, report.changes[0].facts.length, report.changes[0].explanation]);
  }
  expect(seen).toEqual([
    [false, 0, 1, null],
    [true, 2, 1, { text: ANSWER, model: "scripted" }],
  ]);
});

test("only what the branch did is reviewed, not what its base did since", async () => {
  const repository = temporaryRepository();
  const fork = repository.commit(BEFORE);
  const base = repository.commit({ "b.R": "h <- function() 1" });
  repository.git("checkout", "--quiet", fork);
  const head = repository.commit(AFTER);
  const report = await completeReview({ ...requestOf({}, {}), repo: repository.dir, base, head });
  expect([report.base, report.changes.map((change) => change.name)]).toEqual([fork, ["f", "g"]]);
});

test("the working tree is reviewed with its untracked files, and without ignored or deleted ones", async () => {
  const repository = temporaryRepository();
  const base = repository.commit({ ...BEFORE, "gone.py": "def gone(): pass", ".gitignore": "ignored.R" });
  repository.write({ ...AFTER, "gone.py": null, "new.R": "h <- function() 1", "ignored.R": "i <- function() 1" });
  const report = await completeReview({ ...requestOf({}, {}), repo: repository.dir, base, head: null });
  expect(Object.fromEntries(report.changes.map((change) => [change.name, change.status]))).toEqual({
    f: "modified",
    g: "modified",
    gone: "removed",
    h: "added",
  });
});

test("a model that is down leaves the facts and one line on what to do", async () => {
  const openModel = () => Promise.reject(new ModelUnavailable("It is down. Start it."));
  const report = await reviewOf(BEFORE, AFTER, { openModel });
  expect(report.warnings).toEqual(["No explanations: It is down. Start it."]);
  expect(report.changes.map((change) => change.facts.length)).toEqual([1, 1]);
});

test("a model that fails part of the way keeps the answers that it gave", async () => {
  const report = await reviewOf(BEFORE, AFTER, { model: scriptedModel([ANSWER, new ModelUnavailable("Gone.")]) });
  expect(report.changes.filter((change) => change.explanation)).toHaveLength(1);
  expect(report.warnings).toEqual(["Some explanations are missing: Gone."]);
});

test("a second review asks the model nothing, nor does one whose lines only shifted", async () => {
  const model = scriptedModel([ANSWER]);
  const request = requestOf(BEFORE, AFTER, { model });
  expect(await completeReview(request)).toEqual(await completeReview(request));
  await reviewOf(BEFORE, { "a.R": `\n\n${AFTER["a.R"]}` }, { model, cache: request.cache });
  expect(model.prompts).toHaveLength(2);
});

test("the model is not even opened when every change is settled", async () => {
  const outcome = { explanation: { text: "As posted.", model: "earlier", checked: true }, withheld: null };
  const report = await reviewOf(BEFORE, AFTER, {
    openModel: () => Promise.reject(new Error("opened")),
    settled: () => outcome,
  });
  expect(report.changes).toMatchObject([outcome, outcome]);
});

test("400 changed files get a ranked budget, and the report says what was left out", async () => {
  const files = (operator) =>
    Object.fromEntries(Array.from({ length: 400 }, (_, i) => [`m${i}.py`, `def f${i}(x): return x ${operator} ${i}`]));
  const model = scriptedModel([ANSWER]);
  const report = await reviewOf(files("+"), files("-"), { model });
  expect([report.changes.length, model.prompts.length]).toEqual([400, 30]);
  expect(report.warnings).toEqual([expect.stringContaining("30 most important of 400 changes")]);
});

test("files past the limit on their number are named", async () => {
  const files = Object.fromEntries(Array.from({ length: 4001 }, (_, i) => [`m${1000 + i}.py`, "# Empty.\n"]));
  const report = await reviewOf({}, files);
  expect(report.skipped).toEqual([{ path: "m5000.py", reason: "past the limit of 4,000 changed files" }]);
});

test("changes past the limit on units are counted by file", async () => {
  const text = (value) => Array.from({ length: 2005 }, (_, i) => `def f${i}(): return ${value}\n`).join("");
  const report = await reviewOf({ "a.py": text(1) }, { "a.py": text(2) });
  expect(report.changes).toHaveLength(2000);
  expect(report.skipped).toEqual([{ path: "a.py", reason: "5 changes past the limit of 2,000 changed units" }]);
});

test("files past the limit on changed code are named and not read, and a notebook's outputs do not count", async () => {
  const outputs = [{ text: "y".repeat(1e6) }];
  const files = (n) => ({
    "a.ipynb": notebook([`x = ${n}`], { outputs }),
    ...Object.fromEntries([..."bcdefgh"].map((name) => [`${name}.py`, `x = ${n}\n#${" ".repeat(900_000)}.\n`])),
  });
  const report = await reviewOf(files(1), { ...files(2), "h.py": "not Python (" }, { config: { shots: { k: 0 } } });
  expect(report.changes).toHaveLength(7);
  expect(report.skipped).toEqual([{ path: "h.py", reason: "past the limit of 5 MB of changed code" }]);
});

test("an answer that copies the reminder is withheld", async () => {
  const model = scriptedModel([
    { text: "It", cutOff: true },
    "It gives 2. An earlier answer was refused because it was cut off.",
  ]);
  const { changes } = await reviewOf({ "a.R": "f <- function() 1" }, { "a.R": "f <- function() 2" }, { model });
  expect(changes).toMatchObject([{ explanation: null, withheld: "the model's answer repeated its instructions" }]);
});

test("the facts come before a model that is wanted only for documentation", async () => {
  const documented = (parameters) => ({ "a.R": `#' It\n#' @param a One.\nf <- function(${parameters}) a\n` });
  const model = scriptedModel(["A second number."]);
  const asked = [];
  for await (const report of review(
    requestOf(documented("a"), documented("a, b"), { model, config: { maxExplanations: 0 } }),
  )) {
    asked.push([report.complete, model.prompts.length]);
  }
  expect(asked).toEqual([
    [false, 0],
    [true, 1],
  ]);
});

test("the facts are handed over before the model is opened", async () => {
  const order = [];
  await reviewOf(BEFORE, AFTER, {
    config: { prose: "free" },
    onFacts: ({ gist, complete }) => order.push([Boolean(gist), complete]),
    openModel: async () => order.push("opened") && scriptedModel([ANSWER]),
  });
  expect(order).toEqual([[true, false], "opened"]);
});
