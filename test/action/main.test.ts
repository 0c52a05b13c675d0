import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { metadata, runAction } from "../support/action.js";
import { ANSWER } from "../support/counting-ollama.js";
import { testIn } from "../support/examples.js";
import { startGitHub } from "../support/github/double.js";
import { BASE, CLEAN_AFTER, CLEAN_BEFORE, HEAD } from "../support/github/samples.js";
import { temporaryFolder } from "../support/repository.js";
import { dosing, TRUE_DOCS } from "../support/stale-docs.js";
import { cleaning, STUDY, SURVEY } from "../support/study.js";

test("a pull request gets comments, a job summary and every declared output", async () => {
  const github = await startGitHub(BASE, HEAD, { enterprise: true });
  const { code, stdout, stderr, commands, summary, outputs } = await runAction(github);
  expect({ code, stderr, commands }).toEqual({ code: 0, stderr: "", commands: [] });
  expect(github.inline[0].body).toContain(ANSWER);
  expect(summary).toContain(ANSWER);
  expect(stdout).not.toContain("workflow-token");
  expect(Object.keys(outputs)).toEqual(Object.keys(metadata.outputs));
  expect(outputs).toMatchObject({ status: "published", changes: "1", explained: "1", comments: "1" });
  expect(outputs["summary-url"]).toContain("#issuecomment-");
  expect(JSON.parse(readFileSync(outputs.report, "utf8"))).toMatchObject({ head: github.pull.head, complete: true });
});

test("with a read-only token the review is in the job summary and annotations, and the step succeeds", async () => {
  const github = await startGitHub(BASE, HEAD, { fork: true });
  const { code, commands, summary, outputs } = await runAction(github, { token: "read-only-token" });
  expect([code, outputs.status]).toEqual([0, "read-only"]);
  expect(summary).toContain(ANSWER);
  expect(commands).toEqual([
    expect.stringMatching(/^::notice title=.*drop_minors.*,file=R\/clean\.R,line=1::min_age.*own words: Computes/),
  ]);
});

test("a dry run of a numbered request writes nothing, and no file's name becomes a workflow command", async () => {
  const path = "##[error]x ::error::y.R";
  const github = await startGitHub({ [path]: CLEAN_BEFORE }, { [path]: CLEAN_AFTER });
  const inputs = { "dry-run": "true", "pull-request": "7" };
  const { stdout, commands, outputs } = await runAction(github, inputs, "workflow_dispatch", {});
  expect(stdout).toMatch(/Would comment on ##.\[error\]x/);
  expect([outputs.status, commands, github.writes]).toEqual(["dry-run", [], []]);
});

test("a push is explained in the job summary alone, and a tag or a branch of offered tests is ignored", async () => {
  const github = await startGitHub(BASE, HEAD);
  const push = (ref) =>
    runAction(github, {}, "push", github.pushEvent(ref, github.pull.baseWhenOpened, github.pull.head));
  expect(await push("refs/heads/feature")).toMatchObject({
    code: 0,
    outputs: { status: "push" },
    summary: expect.stringContaining(ANSWER),
  });
  expect(await push("refs/tags/v1")).toMatchObject({ code: 0, outputs: { status: "ignored" }, summary: "" });
  expect(await push("refs/heads/codegloss/suggested/7")).toMatchObject({ code: 0, outputs: { status: "ignored" } });
  expect(github.writes).toEqual([]);
});

test("a push to the default branch also opens the documentation request, or warns that its token may not", async () => {
  const github = await startGitHub(TRUE_DOCS, {});
  const event: any = github.pushEvent("refs/heads/main", github.tip("main"), github.pushToMain(dosing("mass")));
  const run = (token) => runAction(github, { token, model: "none" }, "push", event);
  expect(await run("workflow-token")).toMatchObject({
    code: 0,
    commands: [expect.stringMatching(/^::warning::.*may not push/)],
    summary: expect.stringContaining("`mass`"),
    outputs: { status: "push", docs: "denied" },
  });
  const url = `${github.home}/pull/8`;
  expect(await run("pushing-token")).toMatchObject({
    code: 0,
    summary: expect.stringContaining(url),
    outputs: { docs: "opened", "docs-url": url },
  });
  github.pull.branch = "codegloss/docs";
  expect((await runAction(github)).outputs).toMatchObject({ status: "ignored", docs: "" });
});

test("a comment is answered as a command, on the request and in a thread", async () => {
  const github = await startGitHub(BASE, HEAD);
  const root = github.add("inline", { path: "R/clean.R", side: "RIGHT", line: 1, body: "Hm" });
  const [onRequest, inThread] = await Promise.all([
    runAction(github, {}, ...github.say("/gloss why drop_minors")),
    runAction(github, {}, ...github.say("/gloss docs", { root })),
  ]);
  for (const run of [onRequest, inThread]) {
    expect(run).toMatchObject({ code: 0, stderr: "", commands: [], outputs: { status: "answered" } });
  }
  expect(github.conversation.at(-1).body).toContain(ANSWER);
  expect(github.inline.at(-1)).toMatchObject({ replyTo: root.id, body: expect.stringContaining("no documentation") });
});

test.each([
  [{ token: "" }, 2, /input "token"/],
  [{ model: "gpt" }, 2, /gpt/],
  [{ token: "expired" }, 1, /does not accept the token/],
])("the inputs %j fail with exit %d and one line", async (inputs, exit, message) => {
  const { code, stdout, stderr } = await runAction(await startGitHub(BASE, HEAD), inputs);
  expect([code, stderr]).toEqual([exit, ""]);
  expect(stdout.trim().split("\n")).toEqual([expect.stringMatching(new RegExp(`^::error::.*${message.source}`))]);
});

testIn("R")(
  "a run on the runner's own data gives the verdict, posts what data-show allows, and can fail the step",
  async () => {
    const { "data/survey.csv": _, ...files } = STUDY;
    const [github, data] = [await startGitHub(files, cleaning(21)), temporaryFolder()];
    writeFileSync(join(data, "survey.csv"), SURVEY);
    const inputs = { model: "none", run: "Rscript analysis.R", data: `${data}:data`, "data-show": "statistics" };
    const { code, commands, outputs } = await runAction(github, { ...inputs, "fail-on": "results" });
    expect([code, outputs.status, outputs.verdict]).toEqual([1, "published", "changed"]);
    expect(commands).toEqual([expect.stringMatching(/^::error::.*Failing on changed results/)]);
    expect(github.inline).toMatchObject([{ body: expect.stringMatching(/\| 120 \| 80/) }]);
    expect(JSON.parse(readFileSync(outputs.sarif, "utf8")).version).toBe("2.1.0");
  },
);
