import { describe, expect, test } from "@jest/globals";
import { ForgeDenied, ForgeUnavailable } from "../../../src/forges/forge.js";
import { writeMarker } from "../../../src/forges/marker.js";
import { readPosted, settledBy } from "../../../src/forges/posted.js";
import { connect } from "../../support/github/connect.js";
import { startGitHub } from "../../support/github/double.js";
import { change, EDITS, explained, fileWith, places, publish, startWithEdits, visible } from "../reports.js";

const REVIEW = /^POST \/pulls\/7\/reviews/;
const BOT = "github-actions[bot]";

describe("only our own comments are touched", () => {
  test.each([
    ["workflow-token", ["stranger", "other-app[bot]", "github-actions", null]],
    ["app-token", [BOT, "explainer"]],
    ["personal-token", [BOT]],
  ])("with a %s, whoever else pastes our marker", async (token, logins) => {
    const github = await startWithEdits();
    await publish(github, [change(0, explained("Forged.")), change(1)], { token });
    const pasted = ["inline", "conversation"].flatMap((list) =>
      github[list]
        .splice(0)
        .flatMap((ours) => logins.map((login) => github.add(list, { ...ours, id: github.nextId++, login }))),
    );
    const before = JSON.stringify(pasted);
    github.takeWrites();

    expect(settledBy(await readPosted(connect(github, token).forge))(change(0))).toBeUndefined();
    await publish(github, [change(0)], { token });
    await publish(github, [change(0)], { token });
    expect(github.takeWrites()).toEqual(["POST /pulls/7/reviews", "POST /issues/7/comments"]);
    expect(JSON.stringify(pasted)).toBe(before);
  });

  test("when another workflow writes as the same bot, even if it quotes us", async () => {
    const github = await startWithEdits();
    const quote = github.add("conversation", { login: BOT, body: `You said:\n${writeMarker("summary", {})}` });
    const lint = github.add("inline", { login: BOT, body: "Line too long.", path: "a.R", side: "RIGHT", line: 5 });
    await publish(github, [change(0)]);
    expect(github.takeWrites()).toEqual(["POST /pulls/7/reviews", "POST /issues/7/comments"]);
    expect([github.conversation[0], github.inline[0]]).toEqual([quote, lint]);
  });

  test("when the token may use neither /user nor GraphQL", async () => {
    const github = await startWithEdits();
    github.fail(/graphql/, { status: 403, times: Infinity });
    await publish(github, [change(0)]);
    github.takeWrites();
    const { notes } = await publish(github, [change(0)]);
    expect(github.takeWrites()).toEqual([]);
    expect(notes).toEqual([expect.stringContaining("resolved threads are taken for open ones")]);
  });
});

describe("anchors", () => {
  test("a deletion in a renamed file is on the left side of the new name", async () => {
    const github = await startGitHub(
      { "a.R": fileWith() },
      { "a.R": null, "é #1.R": fileWith().replace("line_15\n", "") },
    );
    await publish(github, [{ ...change(1), path: "é #1.R", changedLines: { base: [15], head: [] } }]);
    expect(places(github)).toEqual(["é #1.R LEFT 15"]);
  });

  test.each(["withoutPatch", "unresolvable"])(
    "a group in a file that is %s goes in the summary, the rest is posted, and no run tries again",
    async (trouble) => {
      const github = await startWithEdits();
      github[trouble].push("b.R");
      const changes = [change(0), change(1, { path: "b.R", ...explained("Adds one.") }), change(2)];
      await publish(github, changes);
      expect(places(github)).toEqual(["a.R RIGHT 5", "a.R RIGHT 25"]);
      expect(visible(github.conversation[0])).toContain("Adds one.");

      github.takeWrites();
      await publish(github, changes);
      expect(github.takeWrites()).toEqual([]);
    },
  );

  test("the double rejects a whole review for one line outside the hunks", async () => {
    const github = await startWithEdits();
    const [inside, outside] = [8, 9].map((line) => ({
      anchor: { path: "a.R", basePath: "a.R", side: "head", line },
      body: "x",
    }));
    expect(await connect(github).forge.openThreads(github.pull.head, [inside, outside] as any)).toEqual([outside]);
    expect(github.takeWrites()).toEqual(["POST /pulls/7/reviews", "POST /pulls/7/comments", "POST /pulls/7/comments"]);
    expect(places(github)).toEqual(["a.R RIGHT 8"]);
  });
});

describe("failures", () => {
  test.each([
    ["a 502 after the review was made", REVIEW, { status: 502, afterWriting: true }],
    ["a 502 before the review was made", REVIEW, { status: 502 }],
    ["a 502 after the summary was made", /^POST \/issues/, { status: 502, afterWriting: true }],
    ["a connection lost after the review was made", REVIEW, { status: "hang up", afterWriting: true }],
    ["a connection lost to GraphQL", /graphql/, { status: "hang up" }],
    ["a 503 on a list", /files/, { status: 503 }],
    ["a 502 from GraphQL", /graphql/, { status: 502 }],
    ["a review that came too quickly", REVIEW, { status: 422, message: "was submitted too quickly" }],
    ["a bare 429", REVIEW, { status: 429 }],
  ])("after %s, everything is there once", async (_name, on, fault) => {
    const github = await startWithEdits();
    github.fail(on, fault);
    await publish(github, [change(0), change(1)]);
    expect(github.faults[0].times).toBe(0);
    expect([github.reviews.length, github.inline.length, github.conversation.length]).toEqual([1, 2, 1]);
  });

  const secondary = { message: "You have exceeded a secondary rate limit.", headers: { "retry-after": "7" } };
  const primary = (seconds) => ({
    message: "API rate limit exceeded for installation.",
    headers: { "x-ratelimit-remaining": "0", "x-ratelimit-reset": String(Math.floor(Date.now() / 1000) + seconds) },
  });

  test.each([
    [403, () => secondary, /Waiting 7 s/],
    [429, () => secondary, /Waiting 7 s/],
    [403, () => primary(300), /Waiting \d{3} s/],
  ])("a rate limit that comes as %d is waited out (%#)", async (status, limit, wait) => {
    const github = await startWithEdits();
    github.fail(REVIEW, { status, ...limit() });
    const { notes } = await publish(github, [change(0)]);
    expect(notes).toContainEqual(expect.stringMatching(wait));
    expect(github.inline).toHaveLength(1);
  });

  test("a rate limit that lasts is not taken for a read-only token", async () => {
    const github = await startWithEdits();
    github.fail(REVIEW, { status: 403, ...primary(3000), times: 99 });
    const error = await publish(github, [change(0)]).catch((error) => error);
    expect(error.message).toMatch(/rate limit .* used up/);
    expect(error).toBeInstanceOf(ForgeUnavailable);
  });

  test("a forge that stays down, or a bad token, is named in one line", async () => {
    const github = await startWithEdits();
    await expect(publish(github, [], { token: "expired" })).rejects.toThrow(/does not accept the token/);
    github.fail(/./, { status: 500, times: Infinity });
    await expect(publish(github, [])).rejects.toThrow(ForgeUnavailable);
  });

  test("a read-only token is denied, for new comments and for edits", async () => {
    const github = await startWithEdits();
    const token = "read-only-token";
    await expect(publish(github, [change(0)], { token })).rejects.toThrow(ForgeDenied);
    await publish(github, [change(0)]);
    await expect(publish(github, [change(0, explained("Adds one."))], { token })).rejects.toThrow(ForgeDenied);
  });

  test("a comment that is deleted just before our edit is posted anew", async () => {
    const github = await startWithEdits();
    await publish(github, [change(0)]);
    github.fail(/^PATCH \/pulls/, { meanwhile: () => github.inline.splice(0) });
    await publish(github, [change(0, explained("Adds one."))]);
    expect(github.inline.map(visible)).toEqual([expect.stringContaining("Adds one.")]);
  });
});

describe("a pending review", () => {
  test.each([writeMarker("review", {}), ""])("that we left (body %j) is discarded", async (body) => {
    const github = await startWithEdits();
    github.add("reviews", { login: BOT, state: "PENDING", body });
    await publish(github, [change(0)]);
    expect(github.reviews.map((review) => review.state)).toEqual(["COMMENTED"]);
  });

  test("that the token's owner is writing is kept, and the comments wait in the summary", async () => {
    const github = await startWithEdits();
    const review = github.add("reviews", { login: "maintainer", state: "PENDING", body: "" });
    github.add("inline", { login: "maintainer", review: review.id, body: "Hmm", path: "a.R", side: "RIGHT", line: 5 });
    const run = () => publish(github, [change(0, explained("Adds one."))], { token: "personal-token" });

    expect((await run()).notes).toContainEqual(expect.stringContaining("Submit or discard it"));
    expect(github.takeWrites()).toEqual(["POST /issues/7/comments"]);
    expect(visible(github.conversation[0])).toContain("Adds one.");
    review.state = "COMMENTED";
    expect(await run()).toMatchObject({ comments: 1 });
  });
});

test("files, comments and threads are read to their last page", async () => {
  const github = await startWithEdits();
  github.pageSize = 1;
  github.add("conversation", { body: "Looks good." });
  const changes = [change(0), change(1), change(2, { path: "b.R" })];
  await publish(github, changes);
  expect(places(github)).toContain("b.R RIGHT 25");
  github.inline[2].resolved = true;
  github.takeWrites();

  await publish(github, changes);
  expect(github.takeWrites()).toEqual([]);
  expect((await connect(github).forge.threads()).map((thread) => thread.resolved)).toEqual([false, false, true]);
});

test("GitHub Enterprise is reached under /api/v3 and /api/graphql, given only the server's URL", async () => {
  const github = await startWithEdits({ enterprise: true });
  github.env = { GITHUB_REPOSITORY: github.fullName, GITHUB_SERVER_URL: github.serverUrl };
  await publish(github, [change(0)], { token: "app-token" });
  github.push({ "a.R": fileWith({ ...EDITS, 0: "other" }) });
  expect(await connect(github, "app-token").forge.threads()).toMatchObject([{ outdated: true }]);
  expect(github.reads).toContain("POST /api/graphql");
});
