import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "@jest/globals";
import MarkdownIt from "markdown-it";
import { Superseded } from "../../src/forges/reconcile.js";
import { fetchCommit } from "../../src/git/fetch.js";
import { connect } from "../support/github/connect.js";
import { startGitHub } from "../support/github/double.js";
import { gitIn } from "../support/github/git.js";
import { temporaryFolder } from "../support/repository.js";
import { change, EDITS, example, fileWith, offer, places, publish, ran, visible } from "./reports.js";

const BRANCH = "codegloss/suggested/7";
const PUSH = `PUSH refs/heads/${BRANCH}`;
const [EDITED, UNTOUCHED, NEW] = ["tests/test-a.R", "tests/test-b.R", "tests/new/test-é c.R"];
const [OLD_TESTS, MORE_TESTS] = ["old()\n", "old()\nmore()\n"];
const IN_DIFF = offer(EDITED, MORE_TESTS);
const OUTSIDE = [offer(UNTOUCHED, OLD_TESTS), offer(NEW, null)];
const TEXT = IN_DIFF.insertion.text;

function start(options?) {
  const base = { "a.R": fileWith(), [EDITED]: OLD_TESTS, [UNTOUCHED]: OLD_TESTS };
  return startGitHub(base, { "a.R": fileWith(EDITS), [EDITED]: MORE_TESTS }, options);
}

/** Publishes from a bare repository of its own, as a job with an empty cache does. */
async function deliver(github, tests, { changes = [change(0, ran(example()))], report = {}, ...options }: any = {}) {
  const { token = "pushing-token" } = options;
  const { project } = connect(github, token);
  const repo = join(temporaryFolder(), "repo.git");
  await fetchCommit(repo, project.remote, github.pull.head, "head");
  const sideBranch = { repo, project, number: 7 };
  return publish(github, changes, { report: { tests, ...report }, sideBranch, ...options, token });
}

async function delivered(tests, options?) {
  const github = await start();
  await deliver(github, tests, options);
  github.takeWrites();
  return github;
}

const summaryOf = (github) => visible(github.conversation[0]);
const suggestionsOn = (github) => github.inline.filter(({ body }) => body.startsWith("<!-- codegloss:suggestion"));
const pushesTo = (github) => github.takeWrites().filter((line) => line.startsWith("PUSH"));
const fencesIn = (markdown, info) =>
  new MarkdownIt({ html: true })
    .parse(markdown, {})
    .flatMap((token) => (token.type === "fence" && token.info === info ? [token.content] : []));

/** Applies the summary's patch in the author's clone, and returns the files that it changed. */
function applyPatch(github) {
  const file = join(temporaryFolder(), "tests.patch");
  writeFileSync(file, fencesIn(summaryOf(github), "diff").join(""));
  github.author.git("apply", "--index", file);
  return github.author.git("diff", "--cached", "--name-only", "-z").split("\0").filter(Boolean);
}

describe("a suggestion", () => {
  test("repeats its line, goes in the one review, is linked from the summary, and is posted once", async () => {
    const github = await start();
    await deliver(github, [IN_DIFF]);
    expect(github.takeWrites()).toEqual(["POST /pulls/7/reviews", "POST /issues/7/comments"]);
    expect(places(github)).toEqual(["a.R RIGHT 5", `${EDITED} RIGHT 2`]);
    const [suggestion] = suggestionsOn(github);
    expect(fencesIn(suggestion.body, "suggestion")).toEqual([`more()\n${TEXT}`]);
    expect(suggestion.body).toContain("what the code does today, not what is right");
    expect(summaryOf(github)).toContain(`[a suggestion](${github.home}/pull/7#discussion_r${suggestion.id})`);

    await deliver(github, [IN_DIFF]);
    expect(github.takeWrites()).toEqual([]);
  });

  test("keeps its content exactly, fences and all", async () => {
    const text = 'x <- "\n```\n````\n@name\t<b>"\n';
    const github = await delivered([offer(EDITED, MORE_TESTS, text)]);
    expect(fencesIn(suggestionsOn(github)[0].body, "suggestion")).toEqual([`more()\n${text}`]);
  });

  test("is edited when the tests change, replaced when its place does, and deleted when they go", async () => {
    const github = await delivered([IN_DIFF]);
    const [{ id }] = suggestionsOn(github);
    await deliver(github, [offer(EDITED, MORE_TESTS, "other()\n")]);
    expect(suggestionsOn(github)).toMatchObject([{ id, body: expect.stringContaining("other()") }]);

    github.push({ [EDITED]: `${MORE_TESTS}more()\n` });
    await deliver(github, [offer(EDITED, `${MORE_TESTS}more()\n`, "other()\n")]);
    expect(suggestionsOn(github)).toMatchObject([{ line: 3 }]);

    await deliver(github, []);
    expect(suggestionsOn(github)).toEqual([]);
  });

  test.each([
    ["resolved", (_github, comment) => Object.assign(comment, { resolved: true })],
    ["answered", (github, comment) => github.reply(comment)],
  ])("that was %s is neither repeated, edited nor deleted", async (_name, hold) => {
    const github = await delivered([IN_DIFF]);
    const [held] = suggestionsOn(github);
    const { body } = held;
    hold(github, held);
    await deliver(github, [IN_DIFF]);
    expect(github.takeWrites()).toEqual([]);
    await deliver(github, [offer(EDITED, MORE_TESTS, "other()\n")]);
    expect(suggestionsOn(github)).toHaveLength(2);
    await deliver(github, []);
    expect(suggestionsOn(github)).toMatchObject([{ id: held.id, body }]);
  });

  test.each([
    ["the forge refuses it", (github) => github.unresolvable.push(EDITED), IN_DIFF, {}],
    ["its line is not in the diff", () => {}, { ...IN_DIFF, insertion: { ...IN_DIFF.insertion, line: 9 } }, {}],
    ["a comment would alter it", () => {}, offer(EDITED, MORE_TESTS, "x\r\n"), {}],
    ["the cap on comments is reached", () => {}, IN_DIFF, { maxComments: 1 }],
  ])("gives way to the commit when %s", async (_name, prepare, tests, options) => {
    const github = await start();
    prepare(github);
    await deliver(github, [tests], options);
    expect([places(github), pushesTo(github)]).toEqual([["a.R RIGHT 5"], [PUSH]]);
    await deliver(github, [tests], options);
    expect(github.takeWrites()).toEqual([]);
  });
});

describe("the side branch", () => {
  test("holds one commit on head with the other tests, which the summary's command takes", async () => {
    const github = await start();
    await deliver(github, [IN_DIFF, ...OUTSIDE]);
    const tip = github.tip(BRANCH);
    expect(pushesTo(github)).toEqual([PUSH]);
    expect(gitIn(github.dir, "log", "-1", "--format=%P %an %cn", tip)).toBe(
      `${github.pull.head} codegloss codegloss\n`,
    );
    expect(github.tip("feature")).toBe(github.pull.head);
    expect(summaryOf(github)).toContain(`[\`${BRANCH}\`](${github.home}/commit/${tip})`);

    await deliver(github, [IN_DIFF, ...OUTSIDE]);
    expect(github.takeWrites()).toEqual([]);

    const { git } = github.author;
    git("remote", "add", "origin", github.dir);
    const [command] = fencesIn(summaryOf(github), "sh");
    for (const part of command.trim().split(" && ")) git(...part.split(" ").slice(1));
    const contents = [EDITED, UNTOUCHED, NEW].map((path) => `${git("show", `HEAD:${path}`)}\n`);
    expect(contents).toEqual([MORE_TESTS, OLD_TESTS + TEXT, TEXT]);
  });

  test("follows head, and goes when no tests are on offer", async () => {
    const github = await delivered(OUTSIDE);
    const head = github.forcePush({ "a.R": fileWith(EDITS) });
    await deliver(github, OUTSIDE);
    expect(gitIn(github.dir, "rev-parse", `${BRANCH}^`).trim()).toBe(head);

    await deliver(github, []);
    expect(github.tip(BRANCH)).toBeNull();
    expect(summaryOf(github)).not.toContain("on offer");
  });

  test("and suggestions outlive reports that did not look for examples, but not the change itself", async () => {
    const github = await delivered([IN_DIFF, ...OUTSIDE]);
    github.push({ "NEWS.md": "News\n" });
    await deliver(github, [], { changes: [change(0)], report: { complete: false } });
    await deliver(github, [], { changes: [change(0)] });
    expect([pushesTo(github), suggestionsOn(github).length]).toEqual([[], 1]);

    await deliver(github, [], { changes: [] });
    expect([github.tip(BRANCH), suggestionsOn(github)]).toEqual([null, []]);
  });

  test.each([
    ["committed on it", ["commit", "--allow-empty", "--message", "Mine"]],
    ["amended it", ["commit", "--amend", "--no-edit"]],
  ])("is neither overwritten nor deleted once a person has %s", async (_name, args) => {
    const github = await delivered(OUTSIDE);
    const { git } = github.author;
    git("fetch", github.dir, BRANCH);
    git("checkout", "--detach", "FETCH_HEAD");
    git(...args);
    git("push", "--force", github.dir, `HEAD:refs/heads/${BRANCH}`);
    const theirs = git("rev-parse", "HEAD");
    git("checkout", "feature");

    await deliver(github, []);
    await deliver(github, OUTSIDE);
    expect([github.tip(BRANCH), pushesTo(github)]).toEqual([theirs, []]);
    expect(summaryOf(github)).toContain("someone else's work");
    expect(applyPatch(github)).toEqual([NEW, UNTOUCHED]);
  });

  test("is not overwritten when a person pushes to it during the run", async () => {
    const github = await delivered(OUTSIDE);
    const theirs = github.pull.baseWhenOpened;
    const note = (text) => text.startsWith("About to push") && gitIn(github.dir, "branch", "--force", BRANCH, theirs);
    await deliver(github, OUTSIDE.slice(1), { note });
    expect(github.tip(BRANCH)).toBe(theirs);
    expect(applyPatch(github)).toEqual([NEW]);
  });

  test("is not written when it is the request's own branch", async () => {
    const github = await delivered(OUTSIDE);
    github.pull.branch = BRANCH;
    await deliver(github, []);
    await deliver(github, OUTSIDE.slice(1));
    expect(pushesTo(github)).toEqual([]);
  });

  test("is not written once the request has moved on", async () => {
    const github = await delivered([]);
    github.fail(/files/, { meanwhile: () => github.push({ "NEWS.md": "News\n" }) });
    await expect(deliver(github, OUTSIDE)).rejects.toThrow(Superseded);
    expect(github.takeWrites()).toEqual([]);
  });

  test("is named in a dry run, and not made", async () => {
    const github = await start();
    const { notes } = await deliver(github, [IN_DIFF, ...OUTSIDE], { dryRun: true });
    expect(notes).toEqual([
      `Would comment on a.R:5, ${EDITED}:2.`,
      `Would push a suggested commit to ${BRANCH}.`,
      "Would post the summary.",
    ]);
    expect((await deliver(github, [IN_DIFF], { dryRun: true })).notes).toHaveLength(2);
    expect(github.takeWrites()).toEqual([]);
  });

  test("never changes a symbolic link", async () => {
    const github = await start();
    symlinkSync("target\n", join(github.author.dir, "link.R"));
    github.push({});
    const { notes } = await deliver(github, [{ ...offer("link.R", "target\n"), insertion: null }]);
    expect([github.tip(BRANCH), notes]).toEqual([
      null,
      expect.arrayContaining([expect.stringMatching(/regular file/)]),
    ]);
  });
});

describe("the patch", () => {
  test("is what a fork gets beside its suggestions, even from a token that could push", async () => {
    const github = await start({ fork: true });
    const objects = gitIn(github.dir, "count-objects", "-v");
    const tests = [IN_DIFF, offer(NEW, null, "```\n</details>\n````\n")];
    await deliver(github, tests);
    expect([pushesTo(github), gitIn(github.dir, "count-objects", "-v")]).toEqual([[], objects]);
    expect(suggestionsOn(github)).toHaveLength(1);
    expect(summaryOf(github)).toContain("A fork's commits are never put on a branch");
    expect(applyPatch(github)).toEqual([NEW]);

    await deliver(github, tests);
    expect(github.takeWrites()).toEqual([]);
  });

  test("stands in when the token may not push, with the permission that it lacks", async () => {
    const github = await delivered(OUTSIDE, { token: "workflow-token" });
    expect(summaryOf(github)).toContain("`contents: write`");
    expect(applyPatch(github)).toEqual([NEW, UNTOUCHED]);
    await deliver(github, OUTSIDE, { token: "workflow-token" });
    expect([github.takeWrites(), github.tip(BRANCH)]).toEqual([[], null]);
  });

  test("stands in when a rule of the repository rejects the branch", async () => {
    const github = await start();
    mkdirSync(join(github.dir, "hooks"), { recursive: true });
    writeFileSync(join(github.dir, "hooks/pre-receive"), "#!/bin/sh\nexit 1\n", { mode: 0o755 });
    const { notes } = await deliver(github, OUTSIDE);
    expect(notes).toContainEqual(expect.stringContaining("rejected (pre-receive hook declined)"));
    expect(applyPatch(github)).toEqual([NEW, UNTOUCHED]);
  });

  test.each([
    ["is too long", "expect_true(TRUE)\n".repeat(4000)],
    ["has line ends that a comment would lose", "x\r\n"],
  ])("gives way to the command that writes it when it %s", async (_name, text) => {
    const github = await start({ fork: true });
    await deliver(github, [offer(NEW, null, text)]);
    expect(fencesIn(summaryOf(github), "diff")).toEqual([]);
    expect(summaryOf(github)).toContain(`--head ${github.pull.head} --patch tests.patch`);
  });
});

test("tests for a workflow's path are delivered in no way, and the summary says so", async () => {
  const github = await start();
  await deliver(github, [offer(".github/workflows/test.yml", null)]);
  expect(pushesTo(github)).toEqual([]);
  expect(summaryOf(github)).not.toContain("on offer");
  expect(summaryOf(github)).toContain("Tests for `.github/workflows/test.yml`: only a patch to one regular file");
});

test("a suggestion stays while GitHub gives no diff", async () => {
  const github = await delivered([IN_DIFF]);
  github.diffTooSlow = 422;
  await deliver(github, [IN_DIFF]);
  expect([suggestionsOn(github).length, github.writes]).toEqual([1, []]);
});
