import { describe, expect, test } from "@jest/globals";
import { answerRemark } from "../../src/jobs/answer-remark.js";
import { reviewRequest } from "../../src/jobs/review-request.js";
import { renderTerminal } from "../../src/render/terminal.js";
import { giteaStage, githubStage, gitlabStage } from "../forges/stages.js";
import { reviewOf } from "../support/changes.js";
import { def, roxygen, wordyModel } from "../support/docs.js";
import { testWithGitea } from "../support/gitea.js";
import { temporaryFolder } from "../support/repository.js";

const script = (said, age, above = "") =>
  `${above}x <- 1\n\n# Adults are ${said} or older\nadults <- subset(survey, age >= ${age})\n`;
const FAR = ["@details", ..."abcdef"];
const clean = (signature, ...entries) => roxygen(["Clean", ...entries, ...FAR], `clean <- function(${signature}) df`);
const pair = (signature, ...entries) =>
  roxygen(["Pair", "@param a One.", ...entries], `pair <- function(${signature}) a`);
const BASE = {
  ".codegloss.yml": "prose: free\n",
  "fit.R": script(18, 18),
  "clean.R": clean("df", "@param df Rows."),
  "pair.R": pair("a, b", "@param b Two,", "  on two lines."),
};
const HEAD = {
  "fit.R": script(18, 21, "library(stats)\n"),
  "clean.R": clean("df, keep", "@param df Rows."),
  "pair.R": pair("a", "@param b Two,", "  on two lines."),
};
const MENDED = {
  "fit.R": script(21, 21, "library(stats)\n"),
  "clean.R": clean("df, keep", "@param df Rows.", "@param keep One input."),
  "pair.R": pair("a"),
};

/** What the forge makes of a click on the suggestion. */
function clicked({ path, line, start_line = line, body }) {
  const [, above, text] = /```suggestion(?::-(\d+)\+0)?\n(.*?)```/s.exec(body);
  const lines = HEAD[path].split(/(?<=\n)/);
  return [...lines.slice(0, (above ? line - Number(above) : start_line) - 1), text, ...lines.slice(line)].join("");
}

describe.each([
  ["the double of GitHub", githubStage, test, ["fit.R", "pair.R"]],
  ["the double of GitLab", gitlabStage, test, ["clean.R", "fit.R", "pair.R"]],
  ["a real Gitea", giteaStage, testWithGitea, []],
])("on %s", (_name, stageOf, test, clickable: string[]) => {
  test("what a change makes false is mended in a suggestion where the forge takes one, else in a commit", async () => {
    const stage: any = await stageOf(BASE, HEAD);
    const { connection, number } = stage;
    const model = wordyModel();
    const notes = [];
    const job = () => ({
      forge: connection.forge(number),
      project: connection.project,
      modelsFor: () => ({ openModel: async () => model }),
      cacheRoot: temporaryFolder(),
      dryRun: false,
      retryPausesMs: [],
      note: (text) => notes.push(text),
    });
    const suggestions = async () => (await stage.inline()).filter(({ body }) => body.includes("codegloss:suggestion"));
    const summary = async () => (await stage.general())[0];
    const side = `codegloss/suggested/${number}`;

    await reviewRequest(job());
    const made = (await suggestions()).map((comment) => [comment.path, clicked(comment)]);
    expect(made.sort()).toEqual(clickable.map((path) => [path, MENDED[path]]));
    expect(await summary()).toMatch(/makes false.*Does not document `keep`.*Still says `18`.*Documents `b`/s);
    expect(!!(await stage.tip(side))).toBe(clickable.length < 3);

    // With an empty cache, the summary still knows the model's words.
    const asked = model.prompts.length;
    notes.length = 0;
    await reviewRequest(job());
    expect([notes, model.prompts.length]).toEqual([[], asked]);

    if (clickable.length === 0) {
      await stage.people();
      const remark = await stage.comment("/gloss apply");
      const commit = await stage.tip(side);
      await answerRemark({ ...job(), conversation: connection.conversation(number) }, remark);
      expect(await stage.tip((await job().forge.request()).sourceBranch)).toBe(commit);
      return;
    }
    await stage.push(MENDED);
    await reviewRequest(job());
    expect([await suggestions(), await stage.tip(side)]).toEqual([[], null]);
    expect(await summary()).not.toContain("makes false");
  });
});

test("what was false before, and what is only missing, are not the change's", async () => {
  const module = (name, body) => def(`${name}(a)`, "Args:\n    a: One.\n    b: Gone long ago.", body);
  const { docs } = await reviewOf(
    { "m.py": module("f", "return a") },
    { "m.py": module("f", "return -a") + def("g(a)") },
  );
  expect(docs.findings).toEqual([]);
});

test("the terminal says how to mend it, and the config can turn it off", async () => {
  const text = renderTerminal(await reviewOf(BASE, HEAD), { colour: false, width: 200 });
  expect(text).toMatch(/`adults` in fit.R:4: Still says `18`.*`codegloss docs --write --no-missing --base \w+`/s);
  expect((await reviewOf(BASE, HEAD, { config: { docs: { suggest: false } } })).docs).toBeNull();
});

test("a file with other line ends is mended by a patch alone", async () => {
  const saved = (age) => ({ "fit.R": script(18, age).replaceAll("\n", "\r\n") });
  const [file] = (await reviewOf(saved(18), saved(21))).docs.files;
  expect(file).toMatchObject({
    patch: expect.stringContaining("+# Adults are 21 or older\r\n"),
    edits: [{ ways: [] }],
  });
});
