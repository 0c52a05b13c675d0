import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { expect, jest, test } from "@jest/globals";
import { pino } from "pino";
import { runInChild } from "../../src/server/child/spawn.js";
import { ANSWER, startOllama } from "../support/counting-ollama.js";
import { BASE, CLEAN_BEFORE, HEAD, NO_STAGES, PLOT } from "../support/github/samples.js";
import { temporaryFolder } from "../support/repository.js";
import { startApp } from "../support/server/app.js";
import { serve, until } from "../support/server/serve.js";

function filesIn(folder) {
  const entries = readdirSync(folder, { recursive: true, withFileTypes: true });
  return entries.filter((entry) => entry.isFile()).map((entry) => join(entry.parentPath, entry.name));
}

const documented = (name) => ({
  ".codegloss.yml": "prose: free\n",
  "R/other.R": `#' Keep the rows of ${name}\n#' @param df A survey\n${CLEAN_BEFORE.replace("drop_minors", name).replace(">=", "<")}`,
});

test("pull requests, commands and pushes are answered, with no token kept and no code shared", async () => {
  const [app, ollama] = [await startApp(), await startOllama()];
  // All that it writes is then in one folder, which is searched below.
  const home = temporaryFolder();
  const variables = { HOME: home, OLLAMA_HOST: ollama.host, CODEGLOSS_MODEL: "ollama:test", LOG_LEVEL: "trace" };
  const server = await serve({ ...app.env, ...variables }, { home });
  const github = await app.repository({ ...BASE, ...documented("secret_cohort") }, HEAD);
  const other = await app.repository({ ...BASE, ...documented("open_cohort") }, HEAD);
  const delivery = github.delivery();
  expect([await server.send(delivery), await server.send(delivery)]).toEqual([202, 200]);
  await server.send(other.delivery());
  await server.idle();
  expect(github.inline).toMatchObject([{ login: "explainer[bot]", body: expect.stringContaining(ANSWER) }]);
  expect(github.checks).toMatchObject([
    {
      head_sha: github.pull.head,
      status: "completed",
      conclusion: "neutral",
      output: { title: expect.stringMatching(/1 /) },
    },
  ]);
  expect(ollama.chats.map((chat) => chat.match(/(secret|open)_cohort/g)?.at(-1))).toEqual([
    "secret_cohort",
    "open_cohort",
  ]);
  expect(ollama.chats[1]).not.toContain("secret_cohort");

  // What a git that was killed leaves behind.
  for (const ref of filesIn(join(server.home, "git")).filter((path) => path.endsWith("codegloss/base"))) {
    writeFileSync(`${ref}.lock`, "");
  }
  const before = github.tip("main");
  const pushed = github.pushToMain(PLOT);
  await server.send(github.delivery("push", github.pushEvent("refs/heads/main", before, pushed)));
  other.conversation.length = 0;
  await server.send(other.delivery("check_run", { action: "rerequested", check_run: other.checks[0] }));
  const comment = { id: 9, body: "/gloss explain drop_minors", user: { login: "maintainer", type: "User" } };
  await server.send(
    github.delivery("issue_comment", { action: "created", comment, issue: { number: 7, pull_request: {} } }),
  );
  await server.idle();
  expect(github.checks[1]).toMatchObject({ head_sha: pushed, output: { summary: expect.stringContaining("draw()") } });
  expect([other.conversation.length, other.checks.length]).toEqual([1, 1]);
  expect(github.conversation[1].body).toContain(ANSWER);

  expect(await server.kill("SIGTERM")).toEqual([0, null]);
  const kept = [JSON.stringify(server.logs), server.stderr, ...filesIn(server.home).map((path) => readFileSync(path))];
  const secrets = [...app.tokens.keys()].flatMap((token) => [token, btoa(`x-access-token:${token}`)]);
  secrets.push(app.env.WEBHOOK_SECRET, app.env.PRIVATE_KEY.slice(40, 80));
  expect(secrets.filter((secret) => kept.some((text) => text.includes(secret)))).toEqual([]);
  expect(readdirSync(join(server.home, "jobs"))).toEqual([]);
});

/** Stands before an Ollama. It hangs up, says nothing, or passes the call on. */
async function gateTo(ollama) {
  const gate = { state: "down", waiting: [], host: "", ollama };
  const server = createServer().listen(0, "127.0.0.1").unref();
  server.on("connection", (socket) => {
    socket.on("error", () => {});
    if (gate.state === "down") socket.destroy();
    else if (gate.state === "silent") gate.waiting.push(socket.resume());
    else socket.pipe(connect(Number(ollama.host.split(":")[1]), "127.0.0.1").on("error", () => {})).pipe(socket);
  });
  await once(server, "listening");
  gate.host = `127.0.0.1:${(server.address() as any).port}`;
  return gate;
}

async function withGatedModel(variables = {}) {
  const app = await startApp();
  const gate = await gateTo(await startOllama());
  const env = {
    ...app.env,
    OLLAMA_HOST: gate.host,
    CODEGLOSS_MODEL: "ollama:test",
    CODEGLOSS_LOCK_SECONDS: "4",
    ...variables,
  };
  return { app, gate, env, server: await serve(env), github: await app.repository({ ...BASE, ...NO_STAGES }, HEAD) };
}

test("a forge or a model that is down delays the job, and the facts do not wait for the model", async () => {
  const { app, gate, server, github } = await withGatedModel();
  app.down = true;
  expect(await server.send(github.delivery())).toBe(202);
  await until(() => server.outcomes().length >= 2);
  app.down = false;
  await until(() => server.logs.some(({ msg }) => /Will try again: Ollama/.test(msg)));
  expect(github.inline).toMatchObject([{ body: expect.not.stringContaining(ANSWER) }]);

  gate.state = "up";
  await server.idle();
  expect(github.inline).toMatchObject([{ body: expect.stringContaining(ANSWER) }]);
  expect(github.conversation[0].body).not.toContain("Ollama");
  expect(new Set(server.outcomes())).toEqual(new Set(["delayed", "published"]));
});

test("a review that waits on the model is killed by a newer head, by a stop, and with its worker", async () => {
  const { gate, env, server, github } = await withGatedModel({ CODEGLOSS_GRACE_SECONDS: "0" });
  const hangsUp = async (cause) => {
    const socket = await until(() => gate.waiting.shift());
    await cause();
    await until(() => socket.destroyed);
  };
  gate.state = "silent";
  await server.send(github.delivery());
  await hangsUp(() => github.push({ "R/clean.R": CLEAN_BEFORE.replace("18", "25") }) && server.send(github.delivery()));
  await hangsUp(async () => expect(await server.kill("SIGTERM")).toEqual([0, null]));
  expect(server.outcomes()).toEqual(["superseded"]);
  const second = await serve(env, { home: server.home });
  await hangsUp(() => second.kill());

  gate.state = "up";
  await (await serve(env, { home: server.home })).idle();
  expect(github.inline).toMatchObject([{ body: expect.stringMatching(new RegExp(`\`25\`[^]*${ANSWER}`)) }]);
});

test("while the model hangs on one request, the others get their facts, and then their turn", async () => {
  const { app, gate, server, github } = await withGatedModel({ CODEGLOSS_TIMEOUT: "3000" });
  const ollama = gate.ollama;
  Object.assign(ollama, { hangsAt: 1 });
  gate.state = "up";
  await server.send(github.delivery());
  await until(() => ollama.chats.length === 1);
  const others = [
    await app.repository({ ...BASE, ...NO_STAGES }, HEAD),
    await app.repository({ ...BASE, ...NO_STAGES }, HEAD),
  ];
  for (const other of others) await server.send(other.delivery());
  await until(() => server.logs.filter(({ msg }) => /Waits for its turn/.test(msg)).length === 2);
  for (const other of others) expect(other.inline).toMatchObject([{ body: expect.stringContaining("min_age") }]);
  expect(ollama.chats).toHaveLength(1);

  ollama.hangUp();
  await server.idle();
  for (const one of [github, ...others]) expect(one.inline).toMatchObject([{ body: expect.stringContaining(ANSWER) }]);
});

test("a bad config is told in the check run and not retried, and mirrors stay under their cap", async () => {
  const app = await startApp();
  const server = await serve({ ...app.env, CODEGLOSS_MIRRORS_MB: "0.6" });
  const broken = () =>
    app.repository({ ...BASE, "noise.bin": randomBytes(400_000), ".codegloss.yml": "maxComments: many\n" }, HEAD);
  const mirrors = [];
  for (const github of [await broken(), await broken()]) {
    await server.send(github.delivery());
    await server.idle();
    expect(github.checks).toMatchObject([
      { conclusion: "neutral", output: { summary: expect.stringContaining("maxComments") } },
    ]);
    mirrors.push(readdirSync(join(server.home, "git")));
  }
  expect(server.outcomes()).toEqual(["failed", "failed"]);
  expect(mirrors).toEqual([[expect.any(String)], [expect.not.stringContaining(mirrors[0][0])]]);
});

test("a job that passes its time limit is killed, and the limit is named", async () => {
  const gate = await gateTo(null);
  gate.state = "silent";
  const work = { forge: "gitea", repository: { id: 1, path: "lab/survey" }, task: { kind: "request", number: 1 } };
  const options = {
    env: { GITEA_URL: `http://${gate.host}`, GITEA_TOKEN: "token", GITEA_WEBHOOK_SECRET: "secret" },
    log: pino({ level: "silent" }),
    signal: new AbortController().signal,
    timeoutSeconds: 600,
    mayWrite: async () => true,
    mayLinger: () => true,
    onMirror() {},
  };
  // The limit passes once the job waits on the forge, however long it takes to get there.
  jest.useFakeTimers();
  const ending = runInChild({ work, cacheRoot: temporaryFolder() } as any, options);
  try {
    await until(() => gate.waiting.length === 1);
    jest.advanceTimersByTime(600_000);
  } finally {
    jest.useRealTimers();
  }
  expect(await ending).toEqual({
    kind: "failure",
    cause: expect.stringContaining("passed 600 s (CODEGLOSS_JOB_TIMEOUT)"),
  });
  await until(() => gate.waiting[0].closed);
});

test("Re-run all checks reviews a fork's request again, though the event names none", async () => {
  const app = await startApp();
  const [server, github] = [await serve(app.env), await app.repository(BASE, HEAD, { fork: true })];
  const suite = (action) =>
    github.delivery("check_suite", { action, check_suite: { head_sha: github.pull.head, pull_requests: [] } });
  expect(await server.send(suite("rerequested"))).toBe(200);
  await server.send(github.delivery());
  await server.idle();

  github.conversation.length = 0;
  expect([await server.send(suite("requested")), await server.send(suite("rerequested"))]).toEqual([200, 202]);
  await server.idle();
  expect([github.conversation.length, github.checks.length]).toEqual([1, 1]);
});
