import { expect } from "@jest/globals";
import { completeReview } from "../../src/review/pipeline.js";
import { requestOf } from "../support/changes.js";
import { settings } from "../support/examples.js";
import { temporaryRepository } from "../support/repository.js";
import { ranOn, survey, testWithR, withResults } from "../support/results.js";

const test = testWithR();
const printing = (label) => (report) => report.items.find(({ values }) => values.some(({ name }) => name === label));

test("each result is blamed on its own edit: a function, a file of data or a parameter", async () => {
  const report = await ranOn({
    "d.csv": survey(),
    "other.csv": `x\n${"1\n".repeat(30)}${"«¦5\n»".repeat(12)}`,
    "params.json": '{\n"scale": «2¦3»\n}\n',
    "a.R": `keep <- function(d) d[d$age > «17¦20», ]

note <- function() «"a"¦"b"»

one <- lm(mood ~ sleep, keep(read.csv("d.csv")))
two <- lm(x ~ 1, read.csv("other.csv"))
scale <- as.numeric(gsub("\\\\D", "", readLines("params.json")[2]))
three <- lm(I(dist * scale) ~ speed, cars)
`,
  });
  expect(["one", "two", "three"].map(report.causesOf)).toEqual([["keep"], ["other.csv"], ["params.json"]]);
});

test("a filter that is only split is not blamed beside the edit that matters", async () => {
  const report = await ranOn({
    "a.R": `keep <- function(d) «subset(d, speed > 5 & dist > 20)¦d |> subset(speed > 5) |> subset(dist > 20)»

power <- function() «1¦2»

fit <- lm(I(dist^power()) ~ speed, keep(cars))
`,
  });
  expect(report.changed).toEqual(["fit: changed"]);
  expect(report.causesOf("fit")).toEqual(["power"]);
});

test("where two edits both move a result, neither is named as its cause alone", async () => {
  const report = await ranOn({
    "a.R": 'first <- function() «1¦2»\n\nsecond <- function() «10¦20»\n\ncat("Total:", first() + second(), "\\n")\n',
  });
  const item = printing("Total")(report);
  expect(item.notes).toContainEqual({ type: "no single cause" });
  expect(report.causesOf(item.name).sort()).toEqual(["first", "second"]);
  expect(report.gist).toContain("no single edit explains it");
});

test("a removed statement is put back, and a renamed function goes back with its callers", async () => {
  const report = await ranOn({
    "d.csv": survey(),
    "a.R": `«tidy_up¦clean» <- function(d) d[!is.na(d$age) & d$age > 0 & d$sleep > 0, ]

# Read
d <- «tidy_up¦clean»(read.csv("d.csv"))
«
# Leave out the young
d <- d[d$age > 20, ]
¦»
# Fit
fit <- lm(mood ~ sleep, d)
`,
  });
  const [cause, ...others] = report.item("fit").causes.map((id) => report.changes.find((change) => change.id === id));
  expect([cause.status, others]).toEqual(["removed", []]);
});

test("among more edits than reruns, the one that matters is found by halves", async () => {
  const helpers = Array.from(
    { length: 14 },
    (_, at) => `f${at} <- function() ${at === 9 ? "«1¦2»" : `«${at}¦${at} + 0 * ${at}»`}\n`,
  );
  const report = await ranOn(
    { "a.R": `${helpers.join("\n")}\ncat("Total:", sum(sapply(paste0("f", 0:13), do.call, list())), "\\n")\n` },
    { config: { reruns: 10 } },
  );
  expect(report.causesOf(printing("Total")(report).name)).toEqual(["f9"]);
});

test("what differs from itself is unstable, and is never the same or blamed", async () => {
  const report = await ranOn({
    "a.R":
      'x <- «1¦1L»\ncat("Drawn:", readBin(file("/dev/urandom", "rb", raw = TRUE), "integer") / 7, "\\n")\ncat("Fixed:", x, "\\n")\n',
  });
  expect(report.items.map(({ status, causes }) => [status, causes])).toEqual([
    ["unstable", []],
    ["same", []],
  ]);
  expect(report.results.verdict).toBe("incomplete");
});

test("a later push reuses the runs of base", async () => {
  const script = (value) => ({
    "a.R": `writeLines(format(readBin(file("/dev/urandom", "rb", raw = TRUE), "integer") / 7), "n.txt")\nx <- ${value}\n`,
  });
  const repository = temporaryRepository();
  const [base, ...heads] = [1, 2, 3].map((value) => repository.commit(script(value)));
  const examples = settings({ enabled: false, results: { enabled: true } });
  const request = {
    ...requestOf({}, {}, { examples, config: { results: { show: "values" } } }),
    repo: repository.dir,
    base,
  };
  const drawn = [];
  for (const head of heads) drawn.push(withResults(await completeReview({ ...request, head })).value("n.txt", "value"));
  expect(drawn[1][0]).toBe(drawn[0][0]);
  expect(drawn[1][1]).not.toBe(drawn[0][1]);
});
