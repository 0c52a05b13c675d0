import { join } from "node:path";
import { describe, expect, test } from "@jest/globals";
import { ForgeDenied, ForgeUnavailable } from "../../src/forges/forge.js";
import { reconcile, Superseded } from "../../src/forges/reconcile.js";
import { fetchCommit } from "../../src/git/fetch.js";
import { answerRemark } from "../../src/jobs/answer-remark.js";
import { reviewRequest } from "../../src/jobs/review-request.js";
import { testWithGitea } from "../support/gitea.js";
import { BASE, HEAD } from "../support/github/samples.js";
import { temporaryFolder } from "../support/repository.js";
import { change, EDITS, example, explained, fileWith, lineOf, offer, ran, reportOf } from "./reports.js";
import { giteaStage, githubStage, gitlabStage } from "./stages.js";

const [OLD_NAME, NEW_NAME, TESTS] = ["old.R", "R/étude #2 (new).R", "tests/test-a.R"];
const other = (edits?) => fileWith(edits).replaceAll("line", "other");
const FILES = { ...BASE, "a.R": fileWith(), [OLD_NAME]: other(), "gone.R": "x\ny\n", [TESTS]: "old()\n" };
const EDITED = { "a.R": fileWith(EDITS) };

/** Adds the ways to run the product on a stage. Each returns the writes that it announced, which are all it makes. */
function withProduct(stage) {
  const { connection, number } = stage;
  const [forge, conversation, { project }] = [connection.forge(number), connection.conversation(number), connection];
  async function noting(work) {
    const writes = [];
    const result = await work((text) => text.startsWith("About to ") && writes.push(text.slice(9, -1)));
    return { ...result, writes };
  }
  const job = (note) => {
    const modelsFor = () => ({ openModel: null });
    return { forge, project, modelsFor, cacheRoot: temporaryFolder(), dryRun: false, retryPausesMs: [], note };
  };
  return {
    ...stage,
    forge,
    conversation,
    project,
    review: () => noting((note) => reviewRequest(job(note))),
    answer: (remark) => noting((note) => answerRemark({ ...job(note), conversation }, remark)),
    publish(changes, fields = {}, settings = {}) {
      const report = reportOf({ pull: { baseWhenOpened: stage.base, head: stage.head() } }, changes, fields);
      const usual = { links: project.links(report), targetBranch: "main", maxComments: 10, dryRun: false };
      return noting((note) => reconcile(forge, report, { ...usual, note, ...settings }));
    },
    places: async () => (await stage.inline()).map(({ path, side, line }) => `${path} ${side} ${line}`).sort(),
  };
}

describe.each([
  ["the double of GitHub", githubStage, test, "suggestion"],
  ["the double of GitLab", gitlabStage, test, "suggestion:-0+0"],
  ["a real Gitea", giteaStage, testWithGitea, null],
])("on %s", (_name, stageOf, test, suggestionFence) => {
  const start = async (head, options?) => withProduct(await stageOf(FILES, head, options));

  test("a request gets a comment and a summary that links to it, once, and nothing when closed", async () => {
    const stage = await start(HEAD);
    const request = { head: stage.head(), targetBranch: "main", open: true, draft: false, fromFork: false };
    expect(await stage.forge.request()).toMatchObject(request);
    const { status, comments, summaryUrl } = await stage.review();
    expect([status, comments, await stage.places()]).toEqual(["published", 1, ["R/clean.R head 1"]]);
    const [[thread], [summary]] = [await stage.forge.threads(), await stage.forge.comments()];
    expect(thread).toMatchObject({ line: 1, outdated: false, resolved: false, answered: false });
    expect(thread.body).toMatch(/21.*18/);
    expect([summary.url, await stage.general()]).toEqual([summaryUrl, [expect.stringContaining(thread.url)]]);
    expect((await stage.review()).writes).toEqual([]);

    await stage.close();
    expect(await stage.review()).toEqual({ status: "closed", writes: [] });
  });

  test("a fork's request is fetched and reviewed", async () => {
    const stage = await start(HEAD, { fork: true });
    expect((await stage.forge.request()).fromFork).toBe(true);
    expect(await stage.review()).toMatchObject({ status: "published", report: { head: stage.head() } });
    expect(await stage.places()).toEqual(["R/clean.R head 1"]);
  });

  test("comments land on added and deleted lines, in new, removed and renamed files", async () => {
    const stage = await start({
      "a.R": `${"above\n".repeat(3)}${fileWith().replace("line_25\n", "")}`,
      [OLD_NAME]: null,
      [NEW_NAME]: other({ 1: "edited" }).replace("other_35\n", ""),
      "gone.R": null,
      "new.R": "fresh\n",
    });
    const renamed = (unit) => ({ path: NEW_NAME, before: { ...change(unit).before, path: OLD_NAME } });
    const changes = [
      change(2, { changedLines: { base: [lineOf(2)], head: [] } }),
      change(1, renamed(1)),
      change(3, { ...renamed(3), changedLines: { base: [lineOf(3)], head: [] } }),
      change(0, { path: "gone.R", status: "removed", changedLines: { base: [2], head: [] } }),
      change(0, { path: "new.R", status: "added", before: null, changedLines: { base: [], head: [1] } }),
    ];
    expect(await stage.publish(changes)).toMatchObject({ comments: 5 });
    const places = [`${NEW_NAME} base 35`, `${NEW_NAME} head 15`, "a.R base 25", "gone.R base 2", "new.R head 1"];
    expect(await stage.places()).toEqual(places);
    expect((await stage.publish(changes)).writes).toEqual([]);
  });

  test("a layer is edited in, and a push touches only the comments on what it changed", async () => {
    const stage = await start(EDITED);
    await stage.publish([change(0), change(1), change(2)]);
    const before = await stage.inline();
    const kept = change(0, explained("Doubles it."));
    expect((await stage.publish([kept, change(1), change(2)])).writes).toContain("edit the comment on a.R:f0");

    await stage.push({ "a.R": fileWith({ ...EDITS, 1: "again", 2: "line_25" }) });
    await expect(stage.publish([], { head: stage.base })).rejects.toThrow(Superseded);
    const changes = [kept, change(1, { headHash: "again", ...explained("Halves it.") })];
    await stage.publish(changes);
    expect(await stage.inline()).toMatchObject([
      { id: before[0].id, line: 5, body: expect.stringContaining("Doubles it.") },
      { line: 15, body: expect.stringContaining("Halves it.") },
    ]);
    expect((await stage.inline())[1].id).not.toBe(before[1].id);
    expect(await stage.general()).toHaveLength(1);
    expect((await stage.publish(changes)).writes).toEqual([]);
  });

  test("a thread that was resolved or answered keeps its words, and an answered one outlives its change", async () => {
    const stage = await start(EDITED);
    await stage.publish([change(0), change(1), change(2)]);
    const [resolved, answered] = await stage.inline();
    await stage.resolve(resolved);
    await stage.reply(answered, "Why?");
    expect(await stage.forge.threads()).toMatchObject([
      { resolved: true, answered: false },
      { resolved: false, answered: true },
      { resolved: false, answered: false },
    ]);

    await stage.publish([0, 1, 2].map((unit) => change(unit, explained("Later."))));
    expect((await stage.inline()).map(({ body }) => body.includes("Later."))).toEqual([false, false, true]);
    await stage.publish([]);
    expect(await stage.inline()).toMatchObject([{ id: answered.id, body: answered.body }]);
  });

  test("a pasted marker is not ours, and a comment that is gone can be deleted but not edited", async () => {
    const stage = await start(EDITED);
    await stage.publish([change(0)]);
    const [[thread], [summary]] = [await stage.forge.threads(), await stage.forge.comments()];
    await stage.comment(summary.body);
    expect((await stage.publish([change(0)])).writes).toEqual([]);

    for (const _again of [false, true]) {
      await stage.forge.deleteThread(thread.id);
      await stage.forge.deleteComment(summary.id);
    }
    await expect(stage.forge.editThread(thread.id, "Later.")).rejects.toThrow(ForgeUnavailable);
    await expect(stage.forge.editComment(summary.id, "Later.")).rejects.toThrow(ForgeUnavailable);
    expect([await stage.inline(), await stage.general()]).toEqual([[], [summary.body]]);
    await expect(stage.connection.forge(999).request()).rejects.toThrow(ForgeDenied);
  });

  test("tests come as a suggestion where the forge applies one, and otherwise on the side branch", async () => {
    const stage = await start({ ...EDITED, [TESTS]: "old()\nmore()\n" });
    const repo = join(temporaryFolder(), "repo.git");
    await fetchCommit(repo, stage.project.remote, stage.head(), "head");
    const sideBranch = { repo, project: stage.project, number: stage.number };
    const deliver = (tests) => stage.publish([change(0, ran(example()))], { tests }, { sideBranch });
    const tests = [offer(TESTS, "old()\nmore()\n"), offer("tests/test-new.R", null)];
    await deliver(tests);

    const fences = (await stage.inline()).flatMap(({ body }) => /^```(suggestion.*)\nmore/m.exec(body)?.[1] ?? []);
    expect(fences).toEqual(suggestionFence ? [suggestionFence] : []);
    const branch = `codegloss/suggested/${stage.number}`;
    const [summary] = await stage.general();
    expect(summary).toContain(stage.project.commitUrl(await stage.tip(branch)));
    expect(/adds the tests in (.*)\. To take/.exec(summary)[1].includes(TESTS)).toBe(!suggestionFence);
    expect((await deliver(tests)).writes).toEqual([]);

    await deliver([]);
    expect([await stage.tip(branch), await stage.places()]).toEqual([null, ["a.R head 5"]]);
  });

  test("only a person who may push gives commands, and each is answered once, where it was given", async () => {
    const stage = await start(HEAD);
    const { writers, others } = await stage.people();
    for (const author of [...writers, ...others]) {
      expect([author, await stage.conversation.mayCommand(author)]).toEqual([author, writers.includes(author)]);
    }

    await stage.review();
    const [[opener], [thread]] = [await stage.inline(), await stage.forge.threads()];
    const [inThread, onRequest] = [await stage.reply(opener, "/gloss help"), await stage.comment("/gloss help")];
    for (const remark of [inThread, onRequest]) {
      expect([(await stage.answer(remark)).status, (await stage.answer(remark)).status]).toEqual([
        "answered",
        "ignored",
      ]);
      const replies = (
        await stage.conversation.replies({ ...remark, thread: remark === inThread ? thread.id : null })
      ).filter((body) => body.includes("codegloss:reply"));
      expect(replies).toHaveLength(1);
      expect((await stage.general()).includes(replies[0])).toBe(remark === onRequest);
    }
    expect(await stage.forge.threads()).toMatchObject([{ id: thread.id, answered: true }]);
    expect(await stage.conversation.isProtected((await stage.forge.request()).sourceBranch)).toBe(false);
  });
});
