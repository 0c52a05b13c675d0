import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { packagePath } from "../../src/package-files.js";
import { certify } from "../support/certificate.js";
import { codegloss, codeglossJson } from "../support/cli.js";
import { startGitHub } from "../support/github/double.js";
import { BASE, HEAD } from "../support/github/samples.js";
import { testWith } from "../support/needs.js";
import { runProgram } from "../support/process.js";
import { startProxy } from "../support/proxy.js";
import { temporaryFolder, temporaryRepository } from "../support/repository.js";
import { startApp } from "../support/server/app.js";
import { serve } from "../support/server/serve.js";
import { serveOpenAi } from "./openai-double.js";
import { closedUrl } from "./support.js";

const ANSWER = "Gives a result.";

function edited(config = "") {
  const { dir, commit, write } = temporaryRepository();
  commit({ "a.R": "f <- function(x, n = 18) x + n\n", ".codegloss.yml": `prose: free\n${config}` });
  write({ "a.R": "f <- function(x, n = 21) x + n\n" });
  return dir;
}

testWith("openssl")("a model from the config answers under a private CA, and never through the proxy", async () => {
  const folder = temporaryFolder();
  const [server, proxy] = [
    await serveOpenAi({ key: "key", tls: certify(folder) }),
    await startProxy({ tunnels: true }),
  ];
  const report = await codeglossJson(["review", "--base", "HEAD"], edited("model: openai:m\n"), {
    CODEGLOSS_MODEL: undefined,
    OPENAI_BASE_URL: server.url,
    OPENAI_API_KEY: "key",
    NODE_EXTRA_CA_CERTS: join(folder, "ca.pem"),
    HTTPS_PROXY: proxy.url,
    NODE_USE_ENV_PROXY: "1",
  });
  expect([report.changes[0].explanation, proxy.seen]).toEqual([{ text: ANSWER, model: "openai:m" }, []]);
});

test.each([
  ["no address", async () => undefined, "m", /OPENAI_BASE_URL is not set/],
  ["a wrong address", closedUrl, "m", /ECONNREFUSED.*OPENAI_BASE_URL/],
  ["a wrong name", async () => (await serveOpenAi()).url, "typo", /no model "typo". Name one that it has: "m"/],
])("with %s, the facts are reported with one warning", async (_, start, name, warning) => {
  const args = ["review", "--base", "HEAD", "--model", `openai:${name}`];
  expect(await codeglossJson(args, edited(), { OPENAI_BASE_URL: await start() })).toMatchObject({
    changes: [{ facts: [{ text: expect.stringMatching(/21/) }], explanation: null }],
    warnings: [expect.stringMatching(warning)],
  });
});

test("the Action posts its answer", async () => {
  const [github, server, folder] = [await startGitHub(BASE, HEAD), await serveOpenAi(), temporaryFolder()];
  const env = {
    PATH: process.env.PATH,
    ...github.env,
    INPUT_TOKEN: "workflow-token",
    INPUT_MODEL: "openai:m",
    "INPUT_CACHE-DIR": folder,
    OPENAI_BASE_URL: server.url,
    GITHUB_EVENT_NAME: "pull_request",
    GITHUB_EVENT_PATH: github.eventFile(github.pullEvent()),
    RUNNER_TEMP: folder,
  };
  await runProgram(process.execPath, [packagePath("dist/action/main.js")], { cwd: folder, env });
  expect(github.inline).toMatchObject([{ body: expect.stringContaining(ANSWER) }]);
});

test("the server's jobs get the address and the key", async () => {
  const [app, models] = [await startApp(), await serveOpenAi({ key: "key" })];
  const env = { OPENAI_BASE_URL: models.url, OPENAI_API_KEY: "key", CODEGLOSS_MODEL: "openai:m" };
  const [server, github] = [await serve({ ...app.env, ...env }), await app.repository(BASE, HEAD)];
  await server.send(github.delivery());
  await server.idle();
  expect(github.inline).toMatchObject([{ body: expect.stringContaining(ANSWER) }]);
});

test("doctor marks what failed but is not needed, with no tick, and still succeeds", async () => {
  const env = { CODEGLOSS_MODEL: undefined, OLLAMA_HOST: await closedUrl() };
  const { code, stdout } = await codegloss(["doctor"], temporaryFolder(), env);
  expect(code).toBe(0);
  for (const text of ["not in a git repository", "was not tried", "cannot be reached"]) {
    expect(stdout).toMatch(new RegExp(`^! .*${text}`, "m"));
  }
});
