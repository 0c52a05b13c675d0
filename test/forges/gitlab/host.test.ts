import { createHmac } from "node:crypto";
import { expect, test } from "@jest/globals";
import { UsageError } from "../../../src/errors.js";
import { gitlabHost } from "../../../src/forges/gitlab/host.js";
import { BadPayload, BadSignature } from "../../../src/forges/host.js";
import { startGitLab } from "../../support/gitlab/double.js";

const ENV = { GITLAB_TOKEN: "bot-token", GITLAB_WEBHOOK_SECRET: "secret" };
const [A, B, NONE] = ["a", "b", "0"].map((digit) => digit.repeat(40));

const start = () => startGitLab({ "a.R": "1\n" }, { "a.R": "2\n" });
const read = (payload, headers = {}): any =>
  gitlabHost(ENV).read({ "x-gitlab-token": "secret", ...headers }, Buffer.from(JSON.stringify(payload)));

test("without a token there is no host, and the default server is gitlab.com", () => {
  expect(gitlabHost({ GITLAB_TOKEN: " ", GITLAB_URL: "bad" })).toBeNull();
  const urlOf = (env) => gitlabHost({ ...ENV, ...env }).connect({ id: 1, path: "a/b" }, () => {}).project.remote.url;
  expect(urlOf({})).toBe("https://gitlab.com/a/b.git");
  expect(urlOf({ CI_API_V4_URL: "https://example.org/git/api/v4" })).toBe("https://example.org/git/a/b.git");
});

test.each([
  ["GITLAB_WEBHOOK_SECRET", ""],
  ["GITLAB_WEBHOOK_SECRET", "whsec_"],
  ["GITLAB_URL", "example.org"],
  ["GITLAB_URL", "https://me:password@example.org"],
  ["GITLAB_TOKEN", "two words"],
  ["NODE_EXTRA_CA_CERTS", "/no/such.pem"],
])("%s=%j is refused by name", (name, value) => {
  expect(() => gitlabHost({ ...ENV, [name]: value })).toThrow(UsageError);
  expect(() => gitlabHost({ ...ENV, [name]: value })).toThrow(new RegExp(`^${name} `));
});

test("the secret is checked before the body is read", () => {
  for (const token of [undefined, "", "secre", "secrets"]) {
    expect(() => gitlabHost(ENV).read({ "x-gitlab-token": token }, Buffer.from("{"))).toThrow(BadSignature);
  }
  expect(() => gitlabHost(ENV).read({ "x-gitlab-token": "secret" }, Buffer.from("{"))).toThrow(BadPayload);
});

test("a signing token takes only a fresh signature of this body", () => {
  const key = Buffer.alloc(32, 7);
  const secret = `whsec_${key.toString("base64")}`;
  const host = gitlabHost({ ...ENV, GITLAB_WEBHOOK_SECRET: secret });
  const body = '{"object_kind":"pipeline"}';
  const signed = (age = 0) => {
    const time = String(Math.round(Date.now() / 1000) - age);
    const signature = createHmac("sha256", key).update(`one.${time}.${body}`).digest("base64");
    return { "webhook-id": "one", "webhook-timestamp": time, "webhook-signature": `v1,older v1,${signature}` };
  };
  expect(host.read(signed(), Buffer.from(body))).toHaveProperty("ignored");
  expect(() => host.read(signed(), Buffer.from(`${body} `))).toThrow(BadSignature);
  for (const headers of [signed(3600), { ...signed(), "webhook-id": "two" }, { "x-gitlab-token": secret }]) {
    expect(() => host.read(headers, Buffer.from(body))).toThrow(BadSignature);
  }
});

test("a merge request is news when opened, reopened, pushed to, retargeted or made ready", async () => {
  const gitlab = await start();
  const update = (changes, fields = {}) => gitlab.mergeEvent({ action: "update", ...fields }, changes);
  const { repository, event } = read(gitlab.mergeEvent());
  const { forge } = gitlabHost({ ...ENV, ...gitlab.env }).connect(repository, () => {});
  expect(repository).toEqual({ id: 42, path: "lab/team/survey" });
  expect(event).toEqual({ kind: "request", number: 7, request: await forge(7).request() });
  expect(read(gitlab.mergeEvent({ draft: true, source_project_id: null })).event.request).toMatchObject({
    draft: true,
    fromFork: true,
  });

  for (const payload of [
    gitlab.mergeEvent({ action: "reopen" }),
    update({}, { oldrev: A }),
    update({ target_branch: { previous: "dev", current: "main" } }),
    update({ draft: { previous: true, current: false } }),
    update({ title: { previous: "Draft: Ages", current: "Ages" } }),
  ]) {
    expect(read(payload).event).toEqual(event);
  }
  for (const payload of [
    ...["close", "merge", "approved", undefined].map((action) => gitlab.mergeEvent({ action })),
    gitlab.mergeEvent({ last_commit: null }),
    update({ title: { previous: "Age", current: "Ages" } }),
    update({ title: { previous: "Draft: Age", current: "Draft: Ages" } }, { draft: true }),
    update({ draft: { previous: false, current: true } }, { draft: true }),
  ]) {
    expect(read(payload)).toHaveProperty("ignored");
  }
});

test("a push to a branch is news, and a delivery that is sent again keeps its id", async () => {
  const { pushEvent } = await start();
  const push = pushEvent("refs/heads/a/b", NONE, B);
  expect(read(push).event.push).toEqual({ branch: "a/b", before: null, after: B, defaultBranch: "main" });
  for (const payload of [
    pushEvent("refs/heads/a", A, NONE),
    pushEvent("refs/heads/codegloss/suggested/7", A, B),
    { ...pushEvent("refs/tags/v1", NONE, B), object_kind: "tag_push" },
    { event_name: "user_create" },
  ]) {
    expect(read(payload)).toHaveProperty("ignored");
  }

  expect(read(push, { "idempotency-key": "one" }).id).toBe("one");
  expect(read(push).id).toBe(read(push).id);
  expect(read(push).id).not.toBe(read({ ...push, before: A }).id);
  for (const path_with_namespace of ["../x", "lab/../../x", "lab/x?y", "lab"]) {
    expect(() => read({ ...push, project: { id: 42, path_with_namespace } })).toThrow(BadPayload);
  }
  expect(() => read({ ...push, after: "--upload-pack=x" })).toThrow(BadPayload);
});

test("only a new comment on a merge request is a remark, and it names our thread as the forge does", async () => {
  const gitlab = await start();
  const forge = gitlab.connect().forge(7);
  const anchor = { path: "a.R", basePath: "a.R", side: "head", line: 1 };
  await forge.openThreads(gitlab.merge.head, [{ anchor, body: "Ours." }]);
  const [thread] = await forge.threads();
  const reply = gitlab.comment("/gloss why", { below: gitlab.inline()[0] });
  const remark = { id: String(reply.object_attributes.id), author: "13", body: "/gloss why", thread: thread.id };
  expect(read(reply).event).toEqual({ kind: "remark", number: 7, remark });
  expect(read(gitlab.comment("/gloss")).event.remark.thread).toBeNull();

  const altered = (fields) => ({ ...reply, object_attributes: { ...reply.object_attributes, ...fields } });
  for (const payload of [
    altered({ action: "update" }),
    altered({ action: undefined, created_at: "earlier", updated_at: "later" }),
    altered({ system: true }),
    { ...reply, merge_request: undefined },
  ]) {
    expect(read(payload)).toHaveProperty("ignored");
  }
});
