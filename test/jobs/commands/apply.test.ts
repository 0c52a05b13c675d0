import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { ForgeUnavailable } from "../../../src/forges/forge.js";
import { addTests } from "../../../src/forges/reconcile.js";
import { commitPatches } from "../../../src/git/own-commit.js";
import { change, EDITS, example, fileWith, offer, publish, ran, reportOf, visible } from "../../forges/reports.js";
import { settings, testIn } from "../../support/examples.js";
import { gitIn } from "../../support/github/git.js";
import { BASE, HEAD } from "../../support/github/samples.js";
import { startBot } from "./support.js";

const SIDE = "codegloss/suggested/7";

/** A request whose summary offers one commit. */
async function offered() {
  const bot = await startBot({ "a.R": fileWith() }, { "a.R": fileWith(EDITS) });
  const { github } = bot;
  const sideBranch = { repo: `${github.author.dir}/.git`, project: bot.jobOf().project, number: 7 };
  const report = { tests: [offer("tests/test-a.R", null)] };
  await publish(github, [change(0, ran(example()))], { report, sideBranch, token: "pushing-token" });
  return { bot, github, sideBranch, commit: github.tip(SIDE), head: github.pull.head };
}

testIn("Python")("examples run where the config leaves them off, and apply takes their tests", async () => {
  const module = (limit) => ({
    "ages.py": `def is_adult(age):\n    """\n    >>> is_adult(19)\n    True\n    """\n    return age >= ${limit}\n`,
  });
  const bot = await startBot(module(18), module(21));
  const { github } = bot;
  bot.model = null;
  await bot.review();
  const reply = await bot.say("/gloss examples", {
    root: github.inline[0],
    examples: settings({ enabled: undefined }),
  });
  expect(reply).toMatch(/`is_adult\(19\)` \| `True` \| \*\*`False`[\s\S]*on offer[\s\S]*`\/gloss apply`/);

  const commit = github.tip(SIDE);
  expect(await bot.say("/gloss apply")).toContain(
    `The suggested commit is on \`feature\`, as [\`${commit.slice(0, 7)}\`]`,
  );
  expect([github.tip("feature"), github.tip(SIDE)]).toEqual([commit, null]);
  expect(gitIn(github.dir, "diff", github.pull.head, commit)).toContain("is_adult(19)");
});

test("no command runs code against the operator, or pushes for a fork", async () => {
  const bot = await startBot(BASE, HEAD, { fork: true });
  expect(await bot.say("/gloss examples")).toContain("Only its operator");
  expect(await bot.say("/gloss examples", { examples: settings({ enabled: false, runForks: true }) })).toContain(
    "Only its operator",
  );
  expect(await bot.say("/gloss examples", { examples: settings() })).toContain("`run-forks`");
  expect(await bot.say("/gloss apply")).toContain("does not push to a fork");
});

test("apply that is stopped after its push still replies, and pushes no more", async () => {
  const { bot, github, commit } = await offered();
  const remark = bot.remark("/gloss apply");
  github.fail(/^POST \/issues/, { status: 502 });
  await expect(bot.answer(remark)).rejects.toBeInstanceOf(ForgeUnavailable);
  expect(github.tip("feature")).toBe(commit);

  github.pull.head = commit;
  github.takeWrites();
  await bot.answer(remark);
  expect(github.takeWrites()).toEqual(["POST /issues/7/comments"]);
  expect(visible(github.conversation.at(-1))).toContain("The suggested commit is on `feature`");
});

test("apply leaves a protected, denied or default branch alone", async () => {
  const { bot, github, head } = await offered();
  expect(await bot.say("/gloss apply", { token: "workflow-token" })).toContain("may not push");

  mkdirSync(join(github.dir, "hooks"), { recursive: true });
  writeFileSync(join(github.dir, "hooks/pre-receive"), "#!/bin/sh\nexit 1\n", { mode: 0o755 });
  expect(await bot.say("/gloss apply")).toContain("the push was rejected (pre-receive hook declined)");

  github.protectedBranches.push("feature");
  expect(await bot.say("/gloss apply")).toContain("`feature` is protected");

  gitIn(github.dir, "symbolic-ref", "HEAD", "refs/heads/feature");
  expect(await bot.say("/gloss apply")).toContain("`feature` is the default branch");
  expect(github.tip("feature")).toBe(head);
});

test("apply takes only the offered commit, and only onto the head that it was made for", async () => {
  const { bot, github, commit, head } = await offered();
  const setTip = (branch, to) =>
    github.author.git("push", "--quiet", "--force", github.dir, `${to}:refs/heads/${branch}`);
  setTip(SIDE, await commitPatches(github.author.dir, head, [offer("tests/test-other.R", null)]));
  expect(await bot.say("/gloss apply")).toContain("does not hold the commit that codegloss offered");

  // The forge's API still names the old head, so only the push itself can tell.
  setTip(SIDE, commit);
  setTip("feature", github.pull.baseWhenOpened);
  expect(await bot.say("/gloss apply")).toContain("the branch has just moved");
  expect(github.tip("feature")).toBe(github.pull.baseWhenOpened);

  const moved = github.push({ "notes.md": "More\n" });
  expect(await bot.say("/gloss apply")).toContain("has moved since the commit was offered");
  setTip(SIDE, "");
  expect(await bot.say("/gloss apply")).toContain("no commit is on offer");
  expect(github.tip("feature")).toBe(moved);
});

test("a command's tests do not replace the summary's, but can follow them once those are applied", async () => {
  const { bot, github, sideBranch, commit } = await offered();
  const { forge, project, note } = bot.jobOf();
  const routeOf = async (path) => {
    const report = reportOf(github, [change(0, ran(example()))], { tests: [offer(path, null)] });
    const given = { links: project.links(report), targetBranch: "main", maxComments: 10, dryRun: false, note };
    return (await addTests(forge, report, { ...given, sideBranch })).route;
  };
  expect(await routeOf("tests/test-b.R")).toEqual({ by: "patch", obstacle: "offered" });
  expect(github.tip(SIDE)).toBe(commit);

  github.pull.head = commit;
  for (const path of ["tests/test-b.R", "tests/test-c.R"]) expect(await routeOf(path)).toMatchObject({ by: "branch" });
});
