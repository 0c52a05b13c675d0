import { expect, test } from "@jest/globals";
import { createTwoFilesPatch } from "diff";
import { ForgeDenied, ForgeUnavailable } from "../../../src/forges/forge.js";
import { reconcile, Superseded } from "../../../src/forges/reconcile.js";
import { retrying } from "../../../src/forges/retry.js";
import { startGitLab } from "../../support/gitlab/double.js";
import { change, EDITS, explained, fileWith, reportOf } from "../reports.js";

const start = () =>
  startGitLab({ "a.R": fileWith(), "b.R": fileWith() }, { "a.R": fileWith(EDITS), "b.R": fileWith(EDITS) });

async function publish(gitlab, changes, token?, fields = {}) {
  const { forge, project, notes, pauses } = gitlab.connect(token);
  const report = reportOf({ pull: { baseWhenOpened: gitlab.refs.base_sha, head: gitlab.merge.head } }, changes, fields);
  const settings = { links: project.links(report), targetBranch: "main", maxComments: 10, dryRun: false, note() {} };
  return { ...(await retrying(() => reconcile(forge(7), report, settings), [0, 0])), notes, pauses };
}

const paths = (gitlab) => gitlab.inline().map(({ position }) => position.new_path);
const IN_B = change(1, { path: "b.R", ...explained("Halves it.") });

test("it waits for the diff of a new request, and for that of a push, but not for ever", async () => {
  const gitlab = await start();
  gitlab.lateReads = 3;
  expect((await publish(gitlab, [change(0)])).pauses).toHaveLength(3);

  gitlab.push({ "b.R": `${fileWith(EDITS)}more\n` });
  gitlab.lateReads = 2;
  await publish(gitlab, [change(0), IN_B]);
  expect(gitlab.inline()).toMatchObject([{ position: gitlab.refs }, { position: gitlab.refs }]);

  gitlab.lateReads = 1000;
  await expect(gitlab.connect().forge(7).request()).rejects.toThrow(ForgeUnavailable);
  gitlab.merge.state = "merged";
  expect(await gitlab.connect().forge(7).request()).toMatchObject({ open: false });
});

test("a comment follows its line, and GitLab's own note on an outdated one is no answer", async () => {
  const gitlab = await start();
  await publish(gitlab, [change(0), change(1)]);
  gitlab.push({ "a.R": `above\n${fileWith({ ...EDITS, 1: "again" })}` });
  expect(gitlab.discussions[1].notes).toHaveLength(2);
  expect(await gitlab.connect().forge(7).threads()).toMatchObject([
    { line: 6, outdated: false },
    { line: null, outdated: true, answered: false },
  ]);
});

test("nothing is placed on a diff that a push has replaced", async () => {
  const gitlab = await start();
  gitlab.fail(/diffs/, { meanwhile: () => gitlab.push({ "a.R": fileWith({ 0: "again" }) }) });
  const { head } = gitlab.merge;
  await expect(publish(gitlab, [change(0)])).rejects.toThrow(Superseded);
  const draft = { anchor: { path: "a.R", basePath: "a.R", side: "head", line: 5 }, body: "Late." };
  await expect(gitlab.connect().forge(7).openThreads(head, [draft])).rejects.toThrow(ForgeUnavailable);
  expect(gitlab.writes).toEqual([]);
});

test.each([
  ["collapsed", ["a.R", "b.R"]],
  ["tooLarge", ["a.R"]],
  ["refusing", ["a.R"]],
])("with a file that is %s, comments go on %j and the rest in the summary, once", async (kind, commented) => {
  const gitlab = await start();
  gitlab[kind].push("b.R");
  await publish(gitlab, [IN_B, change(0)]);
  expect(paths(gitlab).sort()).toEqual(commented);
  expect(gitlab.general()[0].body.replace(/.*/, "").includes("Halves it.")).toBe(kind !== "collapsed");
  gitlab.takeWrites();
  await publish(gitlab, [IN_B, change(0)]);
  expect(gitlab.takeWrites()).toEqual([]);
});

test.each([
  [/^POST \/7\/discussions/, 500],
  [/^POST \/7\/notes/, "hang up"],
])("a write to %s that ends in %s after it went through is not repeated", async (on, status) => {
  const gitlab = await start();
  gitlab.fail(on, { status, afterWriting: true });
  await publish(gitlab, [change(0), IN_B]);
  expect([paths(gitlab), gitlab.general().length]).toEqual([["a.R", "b.R"], 1]);
});

test("no line is run as a quick action, however it is written, and it reads back as it was given", async () => {
  const gitlab = await start();
  const { forge: forgeOf, conversation } = gitlab.connect("maintainer-token");
  const forge = forgeOf(7);
  const body = "/merge\n\n/APPROVE\n```\n/close\n```\n\u2060/label ~x\n\u200B/title y\n  / 2";
  const anchor = { path: "a.R", basePath: "a.R", side: "head", line: 5 };
  await forge.openThreads(gitlab.merge.head, [{ anchor, body }]);
  const [[thread], comment] = [await forge.threads(), await forge.addComment(body)];
  expect([thread.body, comment.body]).toEqual([body, body]);

  for (const text of [body, " \n /merge", "a\n\r/mer\rge\r\n/close"]) {
    await forge.editThread(thread.id, text);
    await forge.editComment(comment.id, text);
    for (const id of [thread.id, null]) await conversation(7).reply({ thread: id }, text);
  }
  expect(await conversation(7).replies({ thread: thread.id })).toContain(body);
  expect(gitlab.quickActions).toEqual([]);

  const headers = { "private-token": "bot-token" };
  const notes = `${gitlab.url}/api/v4/projects/42/merge_requests/7/notes`;
  await fetch(notes, { method: "POST", headers, body: JSON.stringify({ body: "Unescaped:\n/merge" }) });
  expect(gitlab.quickActions).toEqual(["/merge"]);
});

test("a summary that was replied to is still found, and a reply left in our thread is never touched", async () => {
  const gitlab = await start();
  await publish(gitlab, [change(0)], "maintainer-token");
  gitlab.comment("Thanks.", { below: gitlab.general()[0] });
  gitlab.takeWrites();
  await publish(gitlab, [change(0)], "maintainer-token");

  gitlab.comment("Why?", { below: gitlab.inline()[0] });
  const [{ id, notes }] = gitlab.discussions;
  notes.shift();
  await gitlab.connect("maintainer-token").forge(7).deleteThread(id);
  expect(gitlab.takeWrites()).toEqual([]);
});

test("a short rate limit is waited out", async () => {
  const gitlab = await start();
  gitlab.fail(/^POST/, { status: 429, times: 2, headers: { "retry-after": "7" } });
  const { pauses, notes } = await publish(gitlab, [change(0)]);
  expect([pauses, paths(gitlab)]).toEqual([[7000, 7000], ["a.R"]]);
  expect(notes[0]).toBe("GitLab's rate limit is reached. Waiting 7 s.");
});

test("each failure is told by its kind, and without the token", async () => {
  const gitlab = await start();
  const failure = (token?) =>
    gitlab
      .connect(token)
      .forge(7)
      .addComment("Hello.")
      .catch((error) => error);
  for (const [fault, kind, message] of [
    [{ status: 429, headers: { "retry-after": "3600" } }, ForgeUnavailable, "429"],
    [{ status: 429, headers: { "retry-after": "1" }, times: 4 }, ForgeUnavailable, "429"],
    [{ status: 429 }, ForgeUnavailable, "429"],
    [{ status: 502, message: "PRIVATE-TOKEN: bot-token" }, ForgeUnavailable, "502"],
    [{ status: "hang up" }, ForgeUnavailable, "cannot be reached"],
    [{ status: 307, headers: { location: `${gitlab.url}/api/v4/elsewhere` } }, Error, "redirects"],
    [{ status: 200 }, Error, "Check GITLAB_URL"],
  ] as any) {
    gitlab.fail(/^POST/, fault);
    const error = await failure();
    expect([error.constructor, error.message]).toEqual([kind, expect.stringContaining(message)]);
    expect(error.message).not.toContain("bot-token");
  }
  expect(new Set(gitlab.writes)).toEqual(new Set(["POST /7/notes"]));
  expect(await failure("read-api-token")).toBeInstanceOf(ForgeDenied);
  expect((await failure("expired")).message).toContain("does not accept GITLAB_TOKEN");
});

test("links lead to lines under the sub-path, and the default branch is protected", async () => {
  const gitlab = await start();
  const { project, conversation } = gitlab.connect();
  const url = project.links({ base: "b", head: "h" })("base", "my (own).Rmd", 3);
  expect(url).toBe(`${gitlab.home}/-/blob/b/my%20%28own%29.Rmd?plain=1#L3`);
  expect([await conversation(7).isProtected("main"), await conversation(7).isProtected("a/b")]).toEqual([true, false]);
});

test.each([
  [101, ["suggestion:-100+0"]],
  [102, []],
])("a mend of %d lines is suggested as %j", async (endLine, fences) => {
  const text = (last) => `${"#' word\n".repeat(110)}${last}\n`;
  const gitlab = await startGitLab({ "a.R": text("old") }, { "a.R": text("new") });
  const patch = createTwoFilesPatch("a/a.R", "b/a.R", text("new"), text("new").slice((endLine - 1) * 8));
  const edits = [{ id: "f", reasons: ["Is long"], ways: [{ startLine: 1, endLine, lines: ["#' word"] }] }];
  const docs = { files: [{ path: "a.R", patch, edits }], words: {}, findings: [] };
  await publish(gitlab, [], undefined, { docs });
  expect(gitlab.inline().map(({ body }) => /suggestion:-\S+/.exec(body)[0])).toEqual(fences);
});

test("a GitLab too old to list diffs is named as such, and not taken for a token that may only read", async () => {
  const gitlab = await start();
  gitlab.version = "15.6.0";
  await expect(publish(gitlab, [change(0)])).rejects.toThrow("version 15.6.0, and codegloss needs 15.7 or later");
});
