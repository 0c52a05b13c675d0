import { createHmac } from "node:crypto";
import { once } from "node:events";
import { createServer, request as forward } from "node:http";
import { buffer } from "node:stream/consumers";
import { afterAll, expect, test } from "@jest/globals";
import { UsageError } from "../../../src/errors.js";
import { ForgeUnavailable } from "../../../src/forges/forge.js";
import { giteaHost } from "../../../src/forges/gitea/host.js";
import { BadPayload, BadSignature } from "../../../src/forges/host.js";
import { writeMarker } from "../../../src/forges/marker.js";
import { codegloss } from "../../support/cli.js";
import { eventually, startGitea, testWithGitea } from "../../support/gitea.js";
import { BASE, HEAD } from "../../support/github/samples.js";
import { temporaryFolder } from "../../support/repository.js";

const ENV = { GITEA_URL: "https://example.org/git/", GITEA_TOKEN: "token", GITEA_WEBHOOK_SECRET: "secret" };

const deliveries = [];
const receiver = createServer(async (request, response) => {
  deliveries.push({ headers: request.headers, body: await buffer(request) });
  response.end();
});
afterAll(() => receiver.close().closeAllConnections());

let server;
async function start(head = HEAD, options = {}) {
  server ??= startGitea();
  const gitea = await server;
  const repository = await gitea.repository(BASE);
  const host = giteaHost({ ...ENV, ...gitea.env });
  const notes = [];
  const connection = host.connect(repository, (text) => notes.push(text));
  const [forge, conversation] = [connection.forge(1), connection.conversation(1)];
  const open = () => repository.pullRequest(head, options);
  return { gitea, repository, host, notes, forge, conversation, project: connection.project, open };
}

const draft = (line, id = "f") => ({
  anchor: { path: "R/clean.R", basePath: "R/clean.R", side: "head" as const, line },
  body: `${writeMarker("thread", { id, base: "", head: "", topic: id })}\nOurs.`,
});

test("without a token there is no host, and with one, each setting that is lacking is named", () => {
  expect(giteaHost({ ...ENV, GITEA_TOKEN: "" })).toBeNull();
  for (const name of ["GITEA_URL", "GITEA_WEBHOOK_SECRET"]) {
    expect(() => giteaHost({ ...ENV, [name]: "" })).toThrow(UsageError);
    expect(() => giteaHost({ ...ENV, [name]: "" })).toThrow(new RegExp(`^${name} must be set`));
  }
});

test.each(["gitea", "forgejo"])("a signature under %s's headers is checked before the body is read", (name) => {
  const read = (body, secret = "secret", event = "push") => {
    const signature = createHmac("sha256", secret).update(body).digest("hex");
    const headers = { [`x-${name}-event`]: event, [`x-${name}-signature`]: signature };
    return giteaHost(ENV).read(headers, Buffer.from(body));
  };
  expect(() => read("{", "other")).toThrow(BadSignature);
  expect(() => giteaHost(ENV).read({ [`x-${name}-event`]: "push" }, Buffer.from("{}"))).toThrow(BadSignature);
  expect(() => read("{")).toThrow(BadPayload);
  expect(() => read("{}")).toThrow(BadPayload);
  expect(read("{}", "secret", "release")).toHaveProperty("ignored");
});

testWithGitea("Gitea's own deliveries are read as requests, pushes and remarks, and the rest are ignored", async () => {
  const { repository, host, forge, conversation, open } = await start(HEAD, { title: "WIP: Ages", branch: "ages" });
  await once(receiver.listen(0, "127.0.0.1"), "listening");
  await repository.webhook(`http://127.0.0.1:${(receiver.address() as any).port}`, "secret", [
    "push",
    "pull_request",
    "issues",
  ]);
  /** Reads the first delivery of this type whose payload has these fields. */
  async function next(type, fields): Promise<any> {
    const fits = ({ headers, body }) =>
      headers["x-gitea-event-type"] === type &&
      Object.entries(fields).every(([key, value]) => JSON.parse(body)[key] === value);
    const found = await eventually(() => deliveries.find(fits), `a ${type} delivery`);
    deliveries.splice(deliveries.indexOf(found), 1);
    return host.read(found.headers, found.body);
  }
  const edit = async (fields, action = "edited") => {
    await repository.api("PATCH", "/pulls/1", fields);
    return next("pull_request", { action });
  };

  const pull = await open();
  const opened = await next("pull_request", { action: "opened" });
  expect(opened.repository).toEqual({ id: repository.id, path: repository.path });
  expect(opened.event).toEqual({ kind: "request", number: 1, request: { ...(await forge.request()), draft: true } });
  expect(await edit({ title: "WIP: Age" })).toHaveProperty("ignored");
  expect((await edit({ title: "Ages" })).event.request.draft).toBe(false);
  expect(await edit({ body: "Why." })).toHaveProperty("ignored");

  const before = pull.head;
  const after = await pull.push({ "NEWS.md": "News\n" });
  expect((await next("pull_request_sync", {})).event.request.head).toBe(after);
  expect((await next("push", { after })).event.push).toEqual({ branch: "ages", before, after, defaultBranch: "main" });
  for (const ref of ["refs/tags/v1", "refs/heads/codegloss/suggested/1", "refs/heads/dev"]) {
    await repository.send(`main:${ref}`);
    expect("ignored" in (await next("push", { ref }))).toBe(ref !== "refs/heads/dev");
  }
  expect((await edit({ base: "dev" })).event.request.targetBranch).toBe("dev");

  const { id } = await pull.comment("/gloss usage");
  const remark = { id: String(id), author: "lab", body: "/gloss usage", thread: null };
  expect((await next("pull_request_comment", { action: "created" })).event).toEqual({
    kind: "remark",
    number: 1,
    remark,
  });
  await repository.api("PATCH", `/issues/comments/${id}`, { body: "/gloss why" });
  expect(await next("pull_request_comment", { action: "edited" })).toHaveProperty("ignored");
  await repository.api("POST", "/issues", { title: "An issue" });
  await repository.api("POST", "/issues/2/comments", { body: "/gloss" });
  expect(await next("issue_comment", {})).toHaveProperty("ignored");

  await forge.openThreads(after, [draft(1)]);
  expect(await next("pull_request_review_comment", {})).toHaveProperty("ignored");
  await pull.reply((await pull.inline())[0], "/gloss why");
  const { event } = await next("pull_request_comment", { action: "created" });
  expect(await conversation.threadOf(event.remark)).toBe((await forge.threads())[0].id);

  expect(await edit({ state: "closed" }, "closed")).toHaveProperty("ignored");
  expect((await edit({ state: "open" }, "reopened")).event.request.open).toBe(true);
});

testWithGitea("no empty or pending review is left behind, and a person's pending one is kept", async () => {
  const { gitea, repository, forge, notes, open } = await start();
  const pull = await open();
  const leavePending = (body) => {
    const review = { body: "Pending", comments: [{ path: "R/clean.R", new_position: 1, body }] };
    return repository.api("POST", "/pulls/1/reviews", review, gitea.bot);
  };
  await leavePending(draft(1).body);
  expect(await forge.threads()).toEqual([]);
  await forge.openThreads(pull.head, [draft(1), draft(2)]);
  for (const id of ["g", "h", "i"]) await forge.openThreads(pull.head, [draft(3, id)]);
  const threads = await forge.threads();
  expect(threads.map(({ line, answered }) => [line, answered])).toEqual([1, 2, 3, 3, 3].map((line) => [line, false]));
  for (const { id } of threads) await forge.deleteThread(id);
  expect(await pull.reviews()).toEqual([]);

  await leavePending("A person's thought.");
  await forge.openThreads(pull.head, [draft(1)]);
  expect([await forge.threads(), notes]).toEqual([[], [expect.stringContaining("has a pending review")]]);
});

testWithGitea("commands need the bot to administer, and after a push a reply goes on the request", async () => {
  const { repository, forge, conversation, notes, open } = await start();
  const pull = await open();
  expect([await conversation.mayCommand("lab"), notes]).toEqual([false, [expect.stringContaining("administrators")]]);
  await repository.api("POST", "/branch_protections", { rule_name: "main" });
  expect(await conversation.isProtected("main")).toBe(true);

  await forge.openThreads(pull.head, [draft(1)]);
  await pull.push({ "R/clean.R": `\n${HEAD["R/clean.R"]}` });
  const [thread] = await forge.threads();
  const remark = { id: "0", author: "lab", body: "/gloss why", thread: thread.id };
  await conversation.reply(remark, "Because.");
  expect([await pull.comments(), (await pull.inline()).length]).toMatchObject([[{ body: "Because." }], 1]);
  expect(await conversation.replies(remark)).toContain("Because.");
});

testWithGitea("a request that is opened with no branch, through AGit, counts as a fork's", async () => {
  const { repository, forge } = await start();
  const head = repository.author.commit(HEAD);
  await repository.send("HEAD:refs/for/main/ages");
  expect(await forge.request()).toMatchObject({ head, fromFork: true });
});

/** Stands before the real Gitea as a server whose route for deleting a comment keeps one that is on a line. */
async function keepingLineComments(gitea, { hasOwnRoute }) {
  const front = createServer(async (request, response) => {
    const { method, headers } = request;
    if (method === "DELETE" && request.url.includes("/issues/comments/")) return response.writeHead(204).end();
    const isOwnRoute = hasOwnRoute && method === "DELETE";
    const url = isOwnRoute ? request.url.replace(/pulls\/\d+\/reviews\/\d+\/comments/, "issues/comments") : request.url;
    const onward = forward(gitea.url + url, { method, headers, agent: false }, (inner) =>
      inner.pipe(response.writeHead(inner.statusCode, inner.headers)),
    );
    request.pipe(onward);
  }).listen(0, "127.0.0.1");
  await once(front, "listening");
  return { url: `http://127.0.0.1:${(front.address() as any).port}`, stop: () => front.close().closeAllConnections() };
}

for (const [name, hasOwnRoute, left] of [
  ["Forgejo's own route deletes it", true, []],
  ["without such a route it loses its text and its marker", false, ["This note by codegloss no longer applies."]],
] as const) {
  testWithGitea(`where a comment on a line outlives its deletion, ${name}`, async () => {
    const { gitea, repository, forge, open } = await start();
    const pull = await open();
    await forge.openThreads(pull.head, [draft(1), draft(2, "g")]);
    const [first, second] = await forge.threads();
    const front = await keepingLineComments(gitea, { hasOwnRoute });
    const host = giteaHost({ ...ENV, ...gitea.env, GITEA_URL: front.url });
    await host
      .connect(repository, () => {})
      .forge(1)
      .deleteThread(first.id)
      .finally(front.stop);
    expect((await pull.inline()).map(({ body }) => body)).toEqual([...left, second.body]);
  });
}

testWithGitea("review --post comments with links that Gitea serves, and an outage is told as one", async () => {
  const { gitea, repository, forge, project, open } = await start();
  const pull = await open();
  const variables = { ...gitea.env, GITEA_REPOSITORY: repository.path, GITHUB_REPOSITORY: "a/b", GITHUB_TOKEN: "x" };
  const { code, stderr } = await codegloss(["review", "--post", "--pr", "1"], temporaryFolder(), {
    ...variables,
    GITHUB_SERVER_URL: gitea.url,
  });
  expect([code, stderr]).toEqual([0, expect.stringContaining(`${pull.url}#issuecomment-`)]);
  expect(await pull.inline()).toMatchObject([{ path: "R/clean.R", position: 1 }]);

  await repository.api("PATCH", "", { private: false });
  const source = project.links({ base: repository.base, head: pull.head })("base", "README.md", 1);
  expect(await (await fetch(source)).text()).toContain('id="L1"');
  expect((await fetch(project.commitUrl(pull.head))).status).toBe(200);

  await gitea.stop();
  await expect(forge.request()).rejects.toThrow(ForgeUnavailable);
});
