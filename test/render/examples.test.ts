import { expect, test } from "@jest/globals";
import MarkdownIt from "markdown-it";
import { plainComment, renderComment } from "../../src/render/comment.js";
import { renderSummary, renderUnitsMarkdown } from "../../src/render/markdown.js";
import { renderTerminal, renderUnitsTerminal } from "../../src/render/terminal.js";
import { change, example, explained, ran, reportOf } from "../forges/reports.js";

const PLAIN = { colour: false, width: 100 };
const NO_DIFFERENCE = "No difference in 12 examples that ran the changed lines. Other inputs may still differ.";
const same = (call) => example({ call, after: "1", differs: false, verdict: "same" });
const fresh = example({ before: "", differs: false, verdict: "new" });
const failing = example({ call: "f0(NA)", after: "Error: missing value", verdict: "fails" });

const reportWith = (...changes) => reportOf({ pull: { baseWhenOpened: "base", head: "head" } }, changes);
const commentOn = (lead, ...others) => renderComment({ lead, others });
const summaryOf = (changes, commented = []) =>
  renderSummary(reportWith(...changes), { commented: new Map(commented.map((id) => [id, null])), maxLength: 65_000 });
const rowsOf = (markdown) => markdown.match(/^\| `.*/gm);

test("a comment has a table with differences in bold, and one folded part for values and sources", () => {
  const probes = [{ line: 5, code: "x > 1", values: ["FALSE TRUE", "TRUE"] }];
  const examples = [
    example({ setup: ["x <- 1"], call: "f0(x)", probes, alsoRuns: ["g"] }),
    { ...same("f0(0)"), origin: "varied" },
  ];
  expect(commentOn(change(0, { ...ran(...examples), ...explained("Adds one.") })).split("\n\n")).toEqual([
    "**`f0()`**",
    "*Adds one.*",
    "| Ran | Before | After |\n|---|---|---|\n| `x <- 1`<br>`f0(x)` | `1` | **`2`** |\n| `f0(0)` | `1` | `1` |",
    "<details><summary>Values on the changed lines, and sources</summary>",
    "The call in row 1 is from `README.md`.",
    "- Line 5: `x > 1` was `FALSE TRUE`, then `TRUE`.\n- It also runs `g`, which changed too.",
    "The call in row 2 varies one in `README.md`.",
    "The text in italics is the model's own words, written by `ollama:test`, and can be wrong.",
    "</details>",
  ]);
});

test("new code, and code as it stands, has results and no claim about differences", () => {
  const added = change(0, { status: "added", ...ran(fresh) });
  const standing: any = { version: 1, units: [{ ...added, status: undefined }], skipped: [], warnings: [] };
  for (const markdown of [commentOn(added), renderUnitsMarkdown(standing)]) {
    expect(markdown).toContain("**`f0()`**");
    expect(markdown).toContain("| Ran | Result |\n|---|---|\n| `f0(1)` | `2` |");
    expect(markdown).not.toContain("No difference");
  }
  expect(renderUnitsTerminal(standing, PLAIN)).toContain("  Ran    f0(1)\n  Result `2`");
  expect(summaryOf([added])).toContain("Ran `f0(1)` gives `2`");
});

test("a long set-up or call is shown in full, with its lines, in the folded part", () => {
  const long = example({ setup: ["df <- data.frame(\n  age = 1\n)"], call: "f0(\n  df\n)" });
  const comment = commentOn(change(0, ran(long)));
  expect(rowsOf(comment)).toEqual(["| `f0( df )` (set-up below) | `1` | **`2`** |"]);
  expect(comment).toMatch(
    /<summary>The code that ran, and sources<.*```r\ndf <- data.frame\(\n {2}age = 1\n\)\nf0\(\n/s,
  );
});

test("a call that worked and now fails is said in words everywhere", () => {
  const lead = change(0, ran(failing));
  const warning = "**Worked before, fails now:** `f0(NA)`";
  expect(commentOn(lead)).toContain(warning);
  expect(rowsOf(summaryOf([lead]))[0]).toContain(`${warning}: \`1\` → \`Error: missing value\``);
  expect(renderTerminal(reportWith(lead), PLAIN)).toContain(
    "✗ Worked before, fails now:\n  Ran    f0(NA)\n  Before `1`",
  );
  expect(plainComment({ lead, others: [] }).text).toBe("Worked before, fails now: f0(NA): 1 → Error: missing value");
});

test("no difference is one hedged line and one sample, which the summary repeats only if no comment has it", () => {
  const lead = change(0, ran(same("f0(1)"), same("f0(2)")));
  expect(commentOn(lead)).toContain(NO_DIFFERENCE);
  expect(rowsOf(commentOn(lead))).toEqual(["| `f0(1)` | `1` | `1` |"]);
  expect(renderTerminal(reportWith(lead), PLAIN)).toContain(NO_DIFFERENCE);
  expect(summaryOf([lead])).toContain(`${NO_DIFFERENCE}<br>Ran \`f0(1)\` still gives \`1\``);
  expect(summaryOf([lead], [lead.id])).not.toMatch(/No difference|Ran/);
});

test("units that no example reached are named with the reasons, outside their comments", () => {
  const trial = { tried: 3, reached: 0, problems: ["`dplyr` is not installed.", "A call took over 5 s."] };
  const changes = [change(0, { trial }), change(1, { trial }), change(2, { trial: { ...trial, reached: 1 } })];
  const line = "No example for `f0()` and `f1()`: `dplyr` is not installed; A call took over 5 s";
  expect(commentOn(changes[0])).toBe(commentOn(change(0)));
  expect(summaryOf(changes)).toContain(`Left out</summary>\n\n- ${line}\n- Some calls were lost for \`f2()\`: `);
  expect(renderTerminal(reportWith(...changes), PLAIN)).toContain(`· ${line}`);
});

test("a group shows the three most telling calls of all its members, each once", () => {
  const probes = [{ line: 15, code: "x", values: ["NA"] }];
  const lead = change(0, ran(example(), same("f0(2)"), same("f0(3)")));
  const comment = commentOn(lead, change(1, { path: "b.R", ...ran({ ...failing, probes }, example()) }));
  expect(rowsOf(comment).map((row) => row.split("`")[1])).toEqual(["f0(NA)", "f0(1)", "f0(2)"]);
  expect(comment).toContain("Line 15 of `b.R`: `x` was `NA`.");
});

test.each([
  "a | b \\| c",
  "` `` ```",
  "</details><img src=x>",
  "@everyone fixes #1 [x](https://example.org)",
  "x\n```\n````\n<img src=x>\n/merge\r/close",
  "::error::x\n  ::error::y ##[error]z \u001b[2J",
  "",
])("the text %j is shown and never obeyed", (text) => {
  const probes = [{ line: 5, code: text, values: [text] }];
  const fields = { call: text, before: text, after: text, source: text, alsoRuns: [text], probes };
  const examples = [example({ ...fields, verdict: "fails" }), example({ ...fields, setup: [text, text, text] })];
  const lead = change(0, ran(...examples));

  for (const [markdown, cells] of [
    [commentOn(lead), 6],
    [summaryOf([lead]), 3],
  ]) {
    const html = new MarkdownIt({ html: true, linkify: true }).render(markdown);
    expect(html.match(/<td>/g)).toHaveLength(cells);
    expect(html.replace(/<code.*?<\/code>/gs, "")).not.toMatch(/img|@everyone|#1|<a |merge|\|/);
  }
  const terminal = renderTerminal(reportWith(lead), { colour: false, width: 30 });
  for (const output of [commentOn(lead), terminal, plainComment({ lead, others: [] }).text]) {
    expect(output).not.toMatch(/^\s*::|##\[|^\/|[^\P{Cc}\n]/mu);
  }
});

test("a failure stands once at the top of the summary, with every unit that causes it", () => {
  const changes = [change(0, ran(failing)), change(1, ran({ ...failing, call: "f1(NA)" }))];
  const summary = summaryOf(
    changes,
    changes.map(({ id }) => id),
  );
  expect(summary).toContain("**What this breaks**\n\n- After the change to `f0()` and `f1()`, `f0(NA)` fails: `Error:");
  expect(summary.match(/missing value/g)).toHaveLength(1);
});

test("a made-up corner case that fails is only a risk, and a cleared unit is not blamed", () => {
  const corner = summaryOf([change(0, ran({ ...failing, origin: "varied", isCornerCase: true }))]);
  expect(corner).toContain("**What this may break**\n\n- After the change to `f0()`, `f0(NA)` fails on made-up inputs");
  expect(corner).not.toContain("What this breaks");
  expect(summaryOf([change(0, ran({ ...failing, causedElsewhere: true }))])).toContain(
    "- After a change outside `f0()`, `f0(NA)` fails",
  );
});
