import { describe, expect, test } from "@jest/globals";
import { readPosted, settledBy } from "../../src/forges/posted.js";
import { Superseded } from "../../src/forges/reconcile.js";
import { connect } from "../support/github/connect.js";
import {
  change,
  EDITS,
  example,
  explained,
  fileWith,
  places,
  publish,
  ran,
  startWithEdits,
  visible,
} from "./reports.js";

const REVIEW = "POST /pulls/7/reviews";
const NEW_SUMMARY = "POST /issues/7/comments";
const editOf = (comment) => `PATCH /pulls/comments/${comment.id}`;
const inlineWrites = (github) => github.takeWrites().filter((line) => line.includes("/pulls/"));

async function published(changes, options?) {
  const github = await startWithEdits();
  await publish(github, changes, options);
  github.takeWrites();
  return github;
}

test("a report becomes one review and one summary, and a second run writes nothing", async () => {
  const github = await startWithEdits();
  const changes = [
    change(0, explained("Adds one.")),
    change(1),
    change(2, { placement: "summary", ...explained("Adds two.") }),
  ];
  const result = await publish(github, changes);

  expect(github.takeWrites()).toEqual([REVIEW, NEW_SUMMARY]);
  expect(places(github)).toEqual(["a.R RIGHT 5", "a.R RIGHT 15"]);
  expect(visible(github.inline[0])).toContain("Adds one.");
  expect(visible(github.conversation[0])).toContain("Adds two.");
  expect(visible(github.conversation[0])).toContain(`#discussion_r${github.inline[0].id}`);
  expect(result).toMatchObject({
    comments: 2,
    summaryUrl: `${github.home}/pull/7#issuecomment-${github.conversation[0].id}`,
  });

  expect(await publish(github, changes)).toMatchObject({ comments: 2, summaryUrl: result.summaryUrl });
  expect(github.takeWrites()).toEqual([]);
});

test("facts are posted first and explanations are edited in, once", async () => {
  const github = await published([change(0)], { report: { complete: false } });
  await publish(github, [change(0, explained("Adds one."))]);
  expect(inlineWrites(github)).toEqual([editOf(github.inline[0])]);
  expect(visible(github.inline[0])).toContain("Adds one.");

  await publish(github, [change(0)], { report: { complete: false } });
  await publish(github, [change(0, explained("Adds one."))]);
  expect(github.takeWrites()).toEqual([]);
});

test("a request without R or Python gets no summary, but an old summary is brought up to date", async () => {
  const github = await startWithEdits();
  expect(await publish(github, [])).toMatchObject({ summaryUrl: null });
  expect(github.takeWrites()).toEqual([]);

  await publish(github, [change(0)]);
  github.push({ "a.R": fileWith() });
  await publish(github, []);
  expect(github.inline).toEqual([]);
  expect(github.conversation.map(visible)).toEqual([expect.not.stringContaining("f0")]);
});

test("a dry run names its writes and makes none", async () => {
  const github = await startWithEdits();
  const { notes } = await publish(github, [change(0)], { dryRun: true });
  expect(notes).toEqual(["Would comment on a.R:5.", "Would post the summary."]);
  expect(github.takeWrites()).toEqual([]);
});

test.each([
  ["pushed to", (github) => github.push({ "c.R": "1\n" })],
  ["closed", (github) => Object.assign(github.pull, { state: "closed" })],
  ["retargeted", (github) => Object.assign(github.pull, { base: "feature" })],
])("nothing is written once the request was %s", async (_name, meanwhile) => {
  const github = await startWithEdits();
  github.fail(/^GET \/pulls\/7$/, { meanwhile: () => meanwhile(github) });
  await expect(publish(github, [change(0)])).rejects.toThrow(Superseded);
  expect(github.takeWrites()).toEqual([]);
});

test("the twins that racing runs left are deleted", async () => {
  const github = await published([change(0)]);
  const [[comment], [summary]] = [[...github.inline], [...github.conversation]];
  github.inline.push({ ...comment, id: github.nextId++ });
  github.conversation.push({ ...summary, id: github.nextId++ });
  await publish(github, [change(0)]);
  expect([github.inline, github.conversation]).toEqual([[comment], [summary]]);
});

describe("after a push", () => {
  test("a comment on unchanged code stays, even if it is outdated or the wording would differ", async () => {
    const github = await published([change(0, explained("Adds one."))]);
    github.push({ "a.R": fileWith({ ...EDITS, 0: "a  " }) });
    await publish(github, [change(0, explained("Increments."))]);
    expect(inlineWrites(github)).toEqual([]);
  });

  test("a comment on changed code is edited in place", async () => {
    const github = await published([change(0, explained("Adds one."))]);
    github.push({ "a.R": fileWith(EDITS).replace("line_7\n", "more\n") });
    await publish(github, [change(0, { headHash: "next", ...explained("Adds two.") })]);
    expect(inlineWrites(github)).toEqual([editOf(github.inline[0])]);
    expect(visible(github.inline[0])).toContain("Adds two.");
  });

  test("an outdated comment on changed code is replaced", async () => {
    const github = await published([change(0)]);
    const [old] = github.inline;
    github.push({ "a.R": fileWith({ ...EDITS, 0: "other" }) });
    await publish(github, [change(0, { headHash: "next" })]);
    expect(inlineWrites(github)).toEqual([REVIEW, `DELETE /pulls/comments/${old.id}`]);
  });

  test("a comment is edited when its facts change with other code", async () => {
    const github = await published([change(0, { facts: [{ kind: "default", text: "Breaks `g`" }] })]);
    await publish(github, [change(0)]);
    expect(github.inline.map(visible)).toEqual([expect.not.stringContaining("Breaks")]);
  });

  test("a shared comment follows all its members, whichever of them leads", async () => {
    const grouped = (unit, lead) => change(unit, { placement: "grouped", sameAs: `a.R:f${lead}` });
    const github = await published([change(0), grouped(1, 0)]);
    await publish(github, [change(1), grouped(0, 1)]);
    expect(inlineWrites(github)).toEqual([]);

    await publish(github, [change(0), grouped(1, 0), grouped(2, 0)]);
    expect(inlineWrites(github)).toEqual([editOf(github.inline[0])]);
    expect(visible(github.inline[0])).toContain("f2");
  });

  test("the cap holds, and a true comment outlives a shift in the ranking", async () => {
    const github = await published([change(0), change(1)], { maxComments: 2 });
    const outranked = [change(2, explained("Adds two.")), change(3), change(0, { placement: "summary" })];
    await publish(github, [...outranked, change(1, { placement: "summary" })], { maxComments: 2 });
    expect(inlineWrites(github)).toEqual([]);
    expect(visible(github.conversation[0])).toContain("Adds two.");

    await publish(github, outranked, { maxComments: 2 });
    expect(places(github)).toEqual(["a.R RIGHT 5", "a.R RIGHT 25"]);
    await publish(github, outranked, { maxComments: 1 });
    expect(places(github)).toEqual(["a.R RIGHT 25"]);
  });

  test("comments on code that is no longer changed go, unless someone replied", async () => {
    const github = await published([change(0), change(1), change(2), change(3)]);
    const [, resolved, answered] = github.inline;
    resolved.resolved = true;
    const reply = github.reply(answered);
    await publish(github, [change(3, { status: "cosmetic", placement: "silent", headHash: "base" })]);
    expect(github.inline).toEqual([answered, reply]);
  });
});

describe.each([
  ["resolved", (_github, comment) => Object.assign(comment, { resolved: true })],
  ["answered", (github, comment) => github.reply(comment)],
])("a thread that was %s", (_name, hold) => {
  test("stays as it is, and the summary tells what it lacks", async () => {
    const github = await published([change(0)]);
    hold(github, github.inline[0]);
    await publish(github, [change(0, explained("Adds one."))]);
    expect(inlineWrites(github)).toEqual([]);
    expect(visible(github.conversation[0])).toContain("Adds one.");
  });

  test("gets a new comment beside it when its code changes", async () => {
    const github = await published([change(0)]);
    hold(github, github.inline[0]);
    await publish(github, [change(0, { headHash: "next" })]);
    expect(inlineWrites(github)).toEqual([REVIEW]);
    await publish(github, [change(0, { headHash: "next" })]);
    expect(github.takeWrites()).toEqual([]);
  });
});

describe("examples", () => {
  const INCOMPLETE = { report: { complete: false } };
  const withExample = (fields?) => change(0, { ...explained("Adds one."), ...ran(example(fields)) });

  test("are edited in after the explanation, which does not wait for them, and only once", async () => {
    const github = await published([change(0)], INCOMPLETE);
    await publish(github, [change(0, explained("Adds one."))], INCOMPLETE);
    expect(visible(github.inline[0])).toContain("Adds one.");
    await publish(github, [withExample()]);
    expect(visible(github.inline[0])).toContain("| `f0(1)` | `1` | **`2`** |");

    github.takeWrites();
    await publish(github, [change(0)], INCOMPLETE);
    await publish(github, [withExample()]);
    expect(github.takeWrites()).toEqual([]);
  });

  test("are brought up to date when other code changes their results, and go when none runs any more", async () => {
    const github = await published([withExample()]);
    await publish(github, [withExample({ after: "3" })]);
    expect(inlineWrites(github)).toEqual([editOf(github.inline[0])]);
    expect(visible(github.inline[0])).toContain("**`3`**");

    await publish(github, [change(0, { trial: { tried: 1, reached: 0, problems: [] } })]);
    expect(visible(github.inline[0])).not.toContain("f0(1)");
  });

  test("outlive an incomplete report on the same code, even with new facts, and a run that looked for none", async () => {
    const github = await published([withExample()]);
    github.push({ "NEWS.md": "News\n" });
    await publish(github, [change(0, { facts: [{ kind: "default", text: "Breaks `g`" }] })], INCOMPLETE);
    await publish(github, [change(0, explained("Adds one."))]);
    expect(inlineWrites(github)).toEqual([]);
  });
});

describe("what the model said", () => {
  const settledOn = async (github) => settledBy(await readPosted(connect(github).forge));

  test("is recovered from comments and the summary, withheld or not, for equal code only", async () => {
    const withheld = { withheld: "It named `x`." };
    const changes = [
      change(0, { explanation: { text: "Adds --> one.", model: "m", trimmed: true } }),
      change(1, withheld),
      change(2, { placement: "summary", ...explained("Adds two.") }),
      change(3, { placement: "summary", ...withheld }),
    ];
    const settled = await settledOn(await published([...changes, change(4)]));
    expect(changes.map(settled)).toEqual(changes.map(({ explanation, withheld }) => ({ explanation, withheld })));
    const others = [change(4), change(0, { headHash: "next" }), change(2, { baseHash: "moved" })];
    expect(others.map(settled)).toEqual([undefined, undefined, undefined]);
  });

  test("is kept from the top down where the summary cannot hold it all", async () => {
    const fields = { placement: "summary", ...explained("Long words. ".repeat(80)) };
    const changes = Array.from({ length: 100 }, (_, unit) => change(unit, fields));
    const github = await published(changes);
    const settled = await settledOn(github);
    expect(github.conversation[0].body.length).toBeLessThanOrEqual(65_536);
    expect([settled(changes[0]), settled(changes[99])]).toEqual([
      { ...explained("Long words. ".repeat(80)), withheld: null },
      undefined,
    ]);
  });
});

test("a comment by a later version keeps the layers that this one does not know", async () => {
  const github = await published([change(0)]);
  const [comment] = github.inline;
  comment.body = comment.body.replace(" v1 {", ' v2 {"new":1,').replace('["facts"]', '["facts","examples"]');
  github.add("inline", { ...comment, id: github.nextId++, body: "<!-- codegloss:thread v3 opaque -->\nText" });
  await publish(github, [change(0)]);
  expect(github.takeWrites()).toEqual([]);
});

test("a comment on a whole plan becomes that of its changed target, and stays as it is once it is resolved", async () => {
  const whole = change(0);
  const part = change(0, { id: "a.R::part fit", headHash: "own", partOf: { id: whole.id, headHash: whole.headHash } });
  const open = await published([whole]);
  await publish(open, [part]);
  expect(inlineWrites(open)).toEqual([editOf(open.inline[0])]);

  const resolved = await published([whole]);
  resolved.inline[0].resolved = true;
  await publish(resolved, [part]);
  expect(inlineWrites(resolved)).toEqual([]);
});
