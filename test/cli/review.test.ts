import { join } from "node:path";
import { expect, test } from "@jest/globals";
import * as spawned from "../support/cli.js";
import { ANSWER, startOllama } from "../support/counting-ollama.js";
import { codegloss, codeglossJson } from "../support/in-process.js";
import { testIf } from "../support/needs.js";
import { temporaryFolder, temporaryRepository } from "../support/repository.js";

const code = (n) => ({ "R/a.R": `f <- function(x, n = ${n}) x > n\n` });

function branch(files = code(21)) {
  const repository = temporaryRepository();
  const base = repository.commit(code(18));
  repository.git("checkout", "--quiet", "-b", "topic");
  return { ...repository, base, head: repository.commit(files) };
}

test("the JSON has the documented fields", async () => {
  const { dir, base, head } = branch();
  expect(
    await codeglossJson(["review", "--base", "main", "--head", "topic", "--repo", dir], temporaryFolder()),
  ).toMatchObject({
    version: 1,
    base,
    head,
    skipped: [],
    warnings: [],
    changes: [
      {
        id: "R/a.R::f",
        path: "R/a.R",
        name: "f",
        kind: "function",
        status: "modified",
        startLine: 1,
        endLine: 1,
        stage: expect.any(String),
        facts: [{ kind: "default", text: "Default of `n`: `18` → `21`" }],
        explanation: null,
        shots: expect.arrayContaining([expect.objectContaining({ name: "keep_complete", score: expect.any(Number) })]),
        examples: [],
        affects: [],
      },
    ],
  });
});

test("with no flags, from any folder, the working tree is compared with the default branch", async () => {
  const { dir, write, git } = branch();
  write(code(30));
  const { code: exit, stdout, stderr } = await spawned.codegloss(["review"], join(dir, "R"));
  expect([exit, stderr]).toEqual([0, ""]);
  expect(stdout).toMatch(
    /^In `f\(\)`, `n` now defaults to `30` \(was `18`\)\.\n1 function changed in 1 file\. \(\w{7} → working tree\)\n\nf\(\) {2}R\/a.R:1\n {2}`n` now defaults to `30` \(was `18`\)\.\n$/,
  );
  expect(git("status", "--short")).toBe("M R/a.R");
});

test("a commit cannot change the config that it is reviewed under, but its user can", async () => {
  const { dir, write } = branch({ ...code(21), ".codegloss.yml": "ignore: [R/]" });
  const changes = async () => (await codeglossJson(["review", "--head", "HEAD"], dir)).changes;
  expect(await changes()).toHaveLength(1);
  write({ ".codegloss.yml": "ignore: [R/, other/]" });
  expect(await changes()).toEqual([]);
});

const untouched = branch();

test.each([
  [["review", "--base", "nope"], /"nope" is not a commit/],
  [["review", "--head", "--output=x"], /is not a commit/],
  [["review", "--model", "gpt"], /ollama:NAME/],
  [["review", "--format", "xml"], /Allowed choices/],
  [["review", "--repo", "missing"], /git repository/],
  [["review", "--dry-run"], /go with --post/],
  [["review", "--run-forks"], /go with --post/],
  [["review", "--post", "--write"], /Leave out --write/],
  [["review", "--patch", "tests.patch", "--no-examples"], /Leave out --no-examples/],
  [["explain", "missing.R"], /no file or folder/],
  [["explain", "R/a.R:g"], /nothing named "g". It has f/],
  [["explain", "R/a.R", "--intent", "whom"], /Allowed choices/],
])("%j exits with 2 and one line", async (args, cause) => {
  const { code: exit, stdout, stderr } = await codegloss(args, untouched.dir);
  expect([exit, stdout, stderr.trim().split("\n").length]).toEqual([2, "", 1]);
  expect(stderr).toMatch(cause);
});

test("a bad config exits with 2 and one line", async () => {
  const { dir, write } = branch();
  write({ ".codegloss.yml": "maxComments: -1" });
  expect(await codegloss(["review"], dir)).toEqual({
    code: 2,
    stdout: "",
    stderr: expect.stringMatching(/^codegloss: \.codegloss\.yml: maxComments.*\n$/),
  });
});

test("a shallow clone is told to fetch more", async () => {
  const clone = temporaryFolder();
  const { dir, git } = branch();
  git("clone", "--quiet", "--depth=1", "--no-single-branch", `file://${dir}`, clone);
  expect(await codegloss(["review", "--base", "origin/main"], clone)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("--unshallow"),
  });
});

test("an answer is cached, and a server that is down leaves the facts and the remedy", async () => {
  const ollama = await startOllama();
  const { dir } = branch();
  const run = () =>
    codeglossJson(["review", "--model", "ollama:test", "--prose", "free"], dir, {
      OLLAMA_HOST: ollama.host,
      CODEGLOSS_CACHE_DIR: join(dir, ".git/cache"),
    });
  await run();
  expect([(await run()).changes[0].explanation.text, ollama.chats.length]).toEqual([ANSWER, 1]);
  ollama.stop();
  expect(await run()).toMatchObject({
    changes: [{ explanation: null, facts: [{ kind: "default" }] }],
    warnings: [expect.stringContaining(ollama.host)],
  });
});

test("the demo reviews the bundled change in both languages", async () => {
  const { changes } = await codeglossJson(["demo"], temporaryFolder());
  expect(changes.map((change) => change.name).sort()).toEqual(["drop_minors", "fold_change", "plate_signal", "survey"]);
});

const { CODEGLOSS_TEST_MODEL_DIR: folder, CODEGLOSS_TEST_OLLAMA_HOST: host } = process.env;

/** The test model is too small to be right, so this asks only that it was run, and that each answer was judged. */
async function expectAnswers(model, variables = {}) {
  const { changes, warnings } = await spawned.codeglossJson(["demo", "--model", model], temporaryFolder(), variables);
  expect(warnings).toEqual([]);
  const functions = changes.filter(({ kind }) => kind === "function");
  expect(functions.every((change) => change.explanation?.checked || change.withheld)).toBe(true);
  expect(changes.some((change) => /smollm2/i.test(change.explanation?.model ?? ""))).toBe(true);
}

testIf(folder, "a model in CODEGLOSS_TEST_MODEL_DIR")(
  "a real embedded model explains the sample",
  () => expectAnswers(`embedded:${folder}`),
  300_000,
);

testIf(host, "Ollama at CODEGLOSS_TEST_OLLAMA_HOST")(
  "a real Ollama explains the sample",
  () => expectAnswers("ollama:smollm2-135m", { OLLAMA_HOST: host }),
  300_000,
);
