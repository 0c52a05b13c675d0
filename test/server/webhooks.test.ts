import { once } from "node:events";
import { readFileSync, statSync, writeFileSync } from "node:fs";
import { createServer, request } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { expect, test } from "@jest/globals";
import { pino } from "pino";
import { openDatabase } from "../../src/server/queue/database.js";
import { startWorker } from "../../src/server/queue/worker.js";
import { codegloss } from "../support/cli.js";
import { BASE, HEAD } from "../support/github/samples.js";
import { testWith } from "../support/needs.js";
import { hidden, startProxy } from "../support/proxy.js";
import { temporaryFolder } from "../support/repository.js";
import { signed, startApp } from "../support/server/app.js";
import { startPostgres } from "../support/server/postgres.js";
import { serve, until } from "../support/server/serve.js";

test("what is unsigned, malformed, oversized or of no interest is answered so, and queues nothing", async () => {
  const app = await startApp();
  const [server, github] = await Promise.all([serve(app.env), app.repository(BASE, HEAD)]);
  const second = codegloss(["serve", "--cache-dir", server.home], server.home, { ...app.env, PORT: "0" });
  const good = github.delivery();
  const { "x-hub-signature-256": _, ...unsigned } = good.headers;
  const pull = github.pullEvent();
  const comment = { id: 1, body: "Looks good", user: { login: "maintainer", type: "User" } };
  const cases = {
    "another secret": [401, signed("pull_request", good.body, { secret: "development" })],
    "no signature": [401, { ...good, headers: unsigned }],
    "a changed body": [401, { ...good, body: `${good.body} ` }],
    "no body": [401, { ...good, body: "" }],
    "no JSON": [400, signed("pull_request", "{")],
    "no pull request": [400, signed("pull_request", { action: "opened" })],
    "26 MB": [413, signed("push", " ".repeat(26 * 2 ** 20))],
    "a ping": [200, signed("ping", { zen: "" })],
    "a label": [200, github.delivery("pull_request", { ...pull, action: "labeled" })],
    "a new title": [200, github.delivery("pull_request", { ...pull, action: "edited", changes: { title: {} } })],
    "a draft": [200, github.delivery("pull_request", { ...pull, pull_request: { ...pull.pull_request, draft: true } })],
    "a tag": [200, github.delivery("push", github.pushEvent("refs/tags/v1", "0".repeat(40), github.pull.head))],
    "a branch": [200, github.delivery("push", github.pushEvent("refs/heads/x", "0".repeat(40), github.pull.head))],
    "a comment": [
      200,
      github.delivery("issue_comment", { action: "created", comment, issue: { number: 7, pull_request: {} } }),
    ],
  };
  for (const [name, [status, delivery]] of Object.entries(cases)) {
    expect([name, await server.send(delivery)]).toEqual([name, status]);
  }
  const astray = await fetch(`${server.url}/api/gitlab/webhooks`, good);
  expect([astray.status, await astray.text()]).toEqual([404, expect.stringContaining("POST /api/github/webhooks")]);
  expect(await server.metric('codegloss_deliveries_total.*"unsigned"')).toBe(4);
  expect([await server.metric("codegloss_jobs"), server.outcomes(), app.tokens.size]).toEqual([0, [], 0]);

  // Refused by its length alone, before any of it is sent.
  const announced = request(`${server.url}/api/github/webhooks`, {
    method: "POST",
    headers: { "content-length": 1e10 },
  });
  announced.on("error", () => {}).flushHeaders();
  const [refusal] = await once(announced, "response");
  expect([refusal.statusCode, await text(refusal)]).toEqual([413, "A body may take 25 MB.\n"]);
  announced.destroy();

  expect(await second).toMatchObject({ code: 2, stderr: expect.stringContaining("Another server uses the queue") });
});

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await until(() => server.listening);
  const { port } = server.address() as any;
  server.close();
  return String(port);
}

test("with no credentials it offers to register a private app, and starts from what that saved", async () => {
  const { APP_ID, PRIVATE_KEY, WEBHOOK_SECRET, ...github } = (await startApp()).env;
  const home = temporaryFolder();
  writeFileSync(join(home, ".env"), `# Ours\r\nGHE_HOST=${github.GHE_HOST}\r\nGHE_PROTOCOL=http`);
  const setup = await serve({ PORT: await freePort() }, { home });
  const page = await (await fetch(`${setup.url}/probot`)).text();
  expect(page).toContain(`http://${github.GHE_HOST}/settings/apps/new`);
  const manifest = JSON.parse(/name="manifest"[^>]*value='([^']*)'/.exec(page)[1]);
  expect(manifest).toMatchObject({ public: false, default_permissions: { pull_requests: "write" } });

  const body = JSON.stringify({ appId: APP_ID, pem: PRIVATE_KEY, webhook_secret: WEBHOOK_SECRET });
  await fetch(`${setup.url}/probot/import`, { method: "POST", body });
  expect(await setup.kill("SIGTERM")).toEqual([0, null]);
  expect(statSync(join(home, ".env")).mode & 0o777).toBe(0o600);
  expect(readFileSync(join(home, ".env"), "utf8")).toContain("# Ours");

  const server = await serve({}, { home });
  expect(await server.send(signed("ping", {}), new URL(manifest.hook_attributes.url).pathname)).toBe(200);
});

testWith("initdb")("while the database is down no delivery is acknowledged, and work goes on after", async () => {
  const [app, database] = [await startApp(), await startPostgres()];
  const github = await app.repository(BASE, HEAD);
  const server = await serve({ ...app.env, DATABASE_URL: database.url });
  const statusOf = async (path) => (await fetch(server.url + path)).status;
  expect(await statusOf("/readyz")).toBe(200);
  await database.stop();
  const delivery = github.delivery();
  expect([await server.send(delivery), await statusOf("/readyz"), await statusOf("/healthz")]).toEqual([503, 503, 200]);

  await database.start();
  // The server may have closed an idle connection meanwhile, and the first use of it then fails.
  await statusOf("/healthz").catch(() => undefined);
  expect(await server.send(delivery)).toBe(202);
  await server.idle();
  expect(github.inline).toHaveLength(1);
});

testWith("initdb")("a worker whose first connection fails says so, and does not spin", async () => {
  const postgres = await startPostgres();
  const log: any = { warn() {} };
  const database = await openDatabase(postgres.url, "", log);
  await postgres.stop();
  const worker = startWorker(database.pool, { concurrency: 1, lockSeconds: 5, firstPauseSeconds: 1, log } as any);
  await expect(worker.ready).rejects.toThrow();
  await database.close();
});

testWith("initdb")(
  "a connection that is in use when the database goes down throws nothing at the process",
  async () => {
    const postgres = await startPostgres();
    const database = await openDatabase(postgres.url, "", { warn() {} } as any);
    const client: any = await database.pool.connect();
    // An error that nothing listens for ends the process.
    expect(() => client.emit("error", new Error("Connection terminated unexpectedly"))).not.toThrow();
    await postgres.stop();
    await expect(client.query("select 1")).rejects.toThrow();
    client.release(true);
    await database.close();
  },
);

testWith("initdb")("options in DATABASE_URL are kept, and do not hide the queue's tables", async () => {
  const url = `${(await startPostgres()).url}&options=-c%20statement_timeout%3D9000`;
  const { pool, close } = await openDatabase(url, "", pino({ level: "silent" }));
  const asking = pool.query("SELECT count(*) AS jobs, current_setting('statement_timeout') AS timeout FROM job");
  expect((await asking.finally(close)).rows).toEqual([{ jobs: "0", timeout: "9s" }]);
});

test("the registration takes the app's credentials from GitHub through the proxy", async () => {
  const [app, proxy] = [await startApp(), await startProxy()];
  const { GHE_HOST, GHE_PROTOCOL } = hidden(app.env);
  const setup = await serve({ PORT: await freePort(), GHE_HOST, GHE_PROTOCOL, HTTP_PROXY: proxy.url });
  await fetch(`${setup.url}/probot/setup?code=made`, { redirect: "manual" });
  expect(readFileSync(join(setup.home, ".env"), "utf8")).toContain(`APP_ID=${app.env.APP_ID}`);
});
