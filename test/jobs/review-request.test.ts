import { readdirSync } from "node:fs";
import { expect, test } from "@jest/globals";
import { UsageError } from "../../src/errors.js";
import { parseEvent } from "../../src/forges/github/event.js";
import { commitPatches } from "../../src/git/own-commit.js";
import { reviewRequest } from "../../src/jobs/review-request.js";
import { chooseModel } from "../../src/models/choose.js";
import { modelSettingsFrom } from "../../src/models/settings.js";
import { offer, visible } from "../forges/reports.js";
import { ANSWER, startOllama } from "../support/counting-ollama.js";
import { connect } from "../support/github/connect.js";
import { startGitHub } from "../support/github/double.js";
import { gitIn } from "../support/github/git.js";
import { BASE, CLEAN_AFTER, CLEAN_BEFORE, HEAD, PLOT, twentyFunctions } from "../support/github/samples.js";
import { temporaryFolder } from "../support/repository.js";

/** Each run starts with an empty cache, unless it is given one. */
async function setUp(base, head, options?) {
  const [github, ollama] = [await startGitHub(base, head, options), await startOllama()];
  const run = ({
    token = undefined,
    event = github.pullEvent(),
    cacheRoot = temporaryFolder(),
    ...rest
  }: any = {}): Promise<any> => {
    const settings = modelSettingsFrom({ OLLAMA_HOST: ollama.host }, cacheRoot);
    return reviewRequest({
      ...connect(github, token),
      announced: (parseEvent("pull_request", event) as any).request,
      modelsFor: () => ({ openModel: chooseModel("ollama:test", settings, { posting: true }) }),
      cacheRoot,
      dryRun: false,
      retryPausesMs: [0],
      ...rest,
    });
  };
  return { github, ollama, run };
}

const names = (result) => result.report.changes.map((change) => change.name);

test("facts are posted before the model is asked, and a second run neither asks nor writes", async () => {
  const { github, ollama, run } = await setUp(BASE, HEAD);
  let chatsAtSummary;
  github.fail(/^POST \/issues/, { meanwhile: () => (chatsAtSummary = ollama.chats.length) });
  expect(await run()).toMatchObject({ status: "published", comments: 1 });
  expect(chatsAtSummary).toBe(0);
  expect(github.inline).toMatchObject([{ path: "R/clean.R", line: 1, side: "RIGHT" }]);
  expect(visible(github.inline[0])).toMatch(new RegExp(`21.*18[^]*${ANSWER}`));

  github.takeWrites();
  await run();
  expect([github.takeWrites(), ollama.chats.length]).toEqual([[], 1]);
});

test("with the model down the facts are posted, and a second run writes nothing", async () => {
  const { github, ollama, run } = await setUp(BASE, HEAD);
  ollama.stop();
  await run();
  expect(visible(github.inline[0])).toMatch(/21.*18/);
  expect(visible(github.conversation[0])).toContain("ollama serve");

  github.takeWrites();
  await run();
  expect(github.takeWrites()).toEqual([]);
});

test("an answer that was cut off is left for a better model, and until then a run writes nothing", async () => {
  const { github, ollama, run } = await setUp(BASE, HEAD);
  ollama.doneReason = "length";
  expect((await run()).report.changes[0].withheld).toBe("the model's answer was cut off");
  github.takeWrites();
  await run();
  expect(github.takeWrites()).toEqual([]);
  ollama.doneReason = "stop";
  await run();
  expect(github.inline.map(visible)).toEqual([expect.stringContaining(ANSWER)]);
  expect(visible(github.conversation[0])).not.toContain("cut off");
});

test("a withheld answer is not asked for again", async () => {
  const { github, ollama, run } = await setUp(BASE, HEAD);
  ollama.answer = "Calls `made_up_helper` 977 times.";
  expect((await run()).report.changes[0].withheld).toEqual(expect.any(String));
  github.takeWrites();
  ollama.chats.length = 0;
  await run();
  expect([github.takeWrites(), ollama.chats]).toEqual([[], []]);
});

test.each([0, 19])(
  "a push that changes function %d of 20 makes one model call, with an empty cache",
  async (edited) => {
    const { github, ollama, run } = await setUp(
      twentyFunctions((index) => 100 + index),
      twentyFunctions((index) => 200 + index),
    );
    await run();
    expect([ollama.chats.splice(0).length, github.inline.length]).toEqual([20, 10]);

    github.push(twentyFunctions((index) => (index === edited ? 999 : 200 + index)));
    const { report } = await run();
    expect(ollama.chats).toEqual([expect.stringContaining("999")]);
    expect(report.changes.filter((change) => change.explanation)).toHaveLength(20);
    expect(github.inline).toHaveLength(10);
  },
);

test.each([
  ["only shifts the lines", (github) => github.push({ "R/clean.R": `\n\n\n${CLEAN_AFTER}` })],
  ["rewrites history to the same code", (github) => github.forcePush({ ...HEAD, "NEWS.md": "News\n" })],
])("a push that %s costs no comment and no model call", async (_name, push) => {
  const { github, ollama, run } = await setUp(BASE, HEAD);
  const cacheRoot = temporaryFolder();
  await run({ cacheRoot });
  github.takeWrites();
  push(github);
  await run({ cacheRoot });
  expect(github.takeWrites().filter((line) => line.includes("/pulls/"))).toEqual([]);
  expect(ollama.chats).toHaveLength(1);
});

test("a force push that drops the change retires its comment", async () => {
  const { github, run } = await setUp(BASE, HEAD);
  await run();
  github.forcePush(PLOT);
  expect(names(await run())).toEqual(["draw"]);
  expect(github.inline.map((comment) => comment.path)).toEqual(["R/plot.R"]);
});

test("what the target branch gained is not the request's, before or after it is merged in", async () => {
  const { github, run } = await setUp(BASE, HEAD);
  const tip = github.pushToMain({ "R/other.R": "other <- function(x) x + 1\n" });
  expect(names(await run())).toEqual(["drop_minors"]);

  github.author.git("merge", "--quiet", "--no-edit", "main");
  github.push({});
  const result = await run();
  expect([names(result), result.report.base]).toEqual([["drop_minors"], tip]);
});

test("the config is the target branch's, not the request's", async () => {
  const { github, run } = await setUp(BASE, { ...HEAD, ".codegloss.yml": "ignore: ['R/**']\n" });
  github.pushToMain({ ".codegloss.yml": "maxComments: 0\n" });
  expect(names(await run())).toEqual(["drop_minors"]);
  expect(github.inline).toEqual([]);

  github.pushToMain({ ".codegloss.yml": "maxComments: many\n" });
  await expect(run()).rejects.toThrow(UsageError);
});

test.each(["read-only-token", "contents-only-token"])(
  "a fork's run with a %s gets its report, and leaves the cache empty",
  async (token) => {
    const { github, run } = await setUp(BASE, HEAD, { fork: true });
    const cacheRoot = temporaryFolder();
    const result = await run({ token, cacheRoot });
    expect(result).toMatchObject({ status: "read-only", report: { changes: [{ explanation: { text: ANSWER } }] } });
    expect(github.takeWrites().length).toBeLessThanOrEqual(1);
    expect(readdirSync(cacheRoot)).toEqual([]);
  },
);

test.each([
  ["the config", "examples: true\n", undefined, true],
  ["the operator", "", true, true],
  ["the config but not the operator", "examples: true\n", false, false],
  ["no one", "", undefined, false],
])(
  "with examples turned on by %s, a stale branch of tests is looked after or not",
  async (_by, config, enabled, goes) => {
    const { github, run } = await setUp({ ...BASE, ".codegloss.yml": config }, { "README.md": "More\n" });
    const stale = await commitPatches(github.dir, github.pull.head, [offer("test-a.R", null)]);
    gitIn(github.dir, "branch", "codegloss/suggested/7", stale);
    const examples = { enabled, rLibraries: [], unsandboxed: false, runForks: false, env: {} };
    await run({ token: "pushing-token", examples });
    expect(github.tip("codegloss/suggested/7")).toBe(goes ? null : stale);
  },
);

test("a run stops when its head is no longer the request's, or the request is closed", async () => {
  const { github, ollama, run } = await setUp(BASE, HEAD);
  const event = github.pullEvent();
  github.push({ "NEWS.md": "News\n" });
  expect(await run({ event })).toEqual({ status: "superseded" });

  github.fail(/files/, { meanwhile: () => github.push({ "NEWS.md": "More\n" }) });
  expect(await run()).toEqual({ status: "superseded" });

  github.pull.state = "closed";
  expect(await run()).toEqual({ status: "closed" });
  expect([github.takeWrites(), ollama.chats]).toEqual([[], []]);
});

test.each([
  ["touches no R or Python gets nothing", { "README.md": "More\n" }, []],
  [
    "only reformats gets no inline comment",
    { "R/clean.R": CLEAN_BEFORE.replace(" <- ", " = ") },
    ["POST /issues/7/comments"],
  ],
])("a request that %s", async (_name, head, writes) => {
  const { github, run } = await setUp(BASE, head);
  await run();
  expect(github.takeWrites()).toEqual(writes);
});

test("a deletion deep in a long function, in an oddly named file, is anchored and linked", async () => {
  const steps = Array.from({ length: 60 }, (_, index) => `  x <- step_${index}(x)\n`).join("");
  const code = `long <- function(x) {\n${steps}  x\n}\n`;
  const path = "R/étude #2 (new).r";
  const { github, run } = await setUp({ [path]: code }, { [path]: code.replace("  x <- step_40(x)\n", "") });
  await run();
  expect(github.inline).toMatchObject([{ path, side: "LEFT", line: 42 }]);

  github.withoutPatch.push(path);
  github.inline.splice(0);
  await run();
  expect(visible(github.conversation[0])).toContain("/R/%C3%A9tude%20%232%20%28new%29.r#L");
});

test("text that would mention, close or command is posted inert, even from a tampered marker", async () => {
  const hostile = "@everyone fixes #1 --> <img src=x>\\n/merge";
  const { github, run } = await setUp(BASE, { "R/clean.R": CLEAN_BEFORE.replace("18", `"${hostile}"`) });
  await run();
  const [comment] = github.inline;
  comment.body = comment.body.replace(ANSWER, hostile.replace(">", "\\u003e")).replace(',"explanation"]', "]");
  await run();

  expect(visible(comment)).toContain("everyone");
  for (const posted of [comment, ...github.conversation]) {
    expect(posted.body.replace(/(`+).*?\1/g, "")).not.toMatch(/@everyone|fixes #1|(?<!\\)<img|^\/merge/m);
  }
});

test("400 changed files fit the cap and the body limit", async () => {
  const files = (offset) =>
    Object.fromEntries(
      Array.from({ length: 400 }, (_, index) => [`R/f${index}.R`, `f${index} <- function(x) x * ${offset + index}\n`]),
    );
  const { github, run } = await setUp(files(1000), files(2000));
  expect(await run({ modelsFor: () => ({ openModel: null }) })).toMatchObject({ status: "published", comments: 10 });
  expect(github.conversation).toHaveLength(1);
});

test("a model's own words leave a comment under `prose: checked`, even with the model down", async () => {
  const { github, ollama, run } = await setUp(BASE, HEAD);
  await run();
  // The marker is as the first release wrote it.
  expect(github.inline[0].body).toContain(`"explanation":{"text":"${ANSWER}","model":"ollama:test"}`);
  ollama.stop();
  await run({ prose: "checked" });
  expect(github.inline.map(visible)).toEqual([expect.not.stringContaining(ANSWER)]);
  expect(visible(github.conversation[0])).not.toContain(ANSWER);
});

test("by default a note that the model picks is posted, and is not asked for again", async () => {
  const documented = (code) => ({ "R/clean.R": `#' Keep the grown-ups\n${code}` });
  const { github, ollama, run } = await setUp(documented(CLEAN_BEFORE), documented(CLEAN_AFTER));
  ollama.answer = `[1] ${ANSWER}`;
  await run();
  expect(visible(github.inline[0])).toContain("*Documented as “Keep the grown-ups”.*");
  expect(github.inline[0].body).not.toContain(ANSWER);
  github.takeWrites();
  await run();
  expect([github.takeWrites(), ollama.chats.length]).toEqual([[], 1]);
});

test("after a push the summary says what is new since the last review", async () => {
  const { github, run } = await setUp(BASE, HEAD);
  await run();
  expect(visible(github.conversation[0])).not.toContain("Since the review");
  github.push(PLOT);
  await run();
  const [news] = visible(github.conversation[0]).match(/^Since the review of .*/m);
  expect([news.includes("`draw()`"), news.includes("drop_minors")]).toEqual([true, false]);
});

test.each([422, 500, 503])("a %d for the list of files loses no comment, and moves none", async (status) => {
  const { github, run } = await setUp(BASE, HEAD);
  github.diffTooSlow = status;
  expect(await run()).toMatchObject({ status: "published", comments: 1 });
  expect(github.inline).toMatchObject([{ path: "R/clean.R", line: 1, side: "RIGHT" }]);
  github.diffTooSlow = 0;
  github.takeWrites();
  await run();
  expect(github.writes).toEqual([]);
});
