import { generateKeyPairSync } from "node:crypto";
import { expect, test } from "@jest/globals";
import { UsageError } from "../../src/errors.js";
import { checkHosts, hostsFrom } from "../../src/server/hosts.js";
import { startServer } from "../../src/server/index.js";
import { startGitLab } from "../support/gitlab/double.js";
import { temporaryFolder } from "../support/repository.js";

const { privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
const APP = {
  APP_ID: "41",
  PRIVATE_KEY: privateKey.export({ type: "pkcs1", format: "pem" }),
  WEBHOOK_SECRET: "secret",
  GHE_HOST: "127.0.0.1:1",
};
const NO_APP = { APP_ID: "", PRIVATE_KEY: "" };

test.each([
  [{ WEBHOOK_SECRET: "" }, "both", "WEBHOOK_SECRET must be set"],
  [{ PRIVATE_KEY: "not a key" }, "both", "PRIVATE_KEY must hold"],
  [{ PRIVATE_KEY: "", PRIVATE_KEY_PATH: "absent.pem" }, "both", /names .*absent.pem, which is not there/],
  [{ APP_ID: "" }, "both", "APP_ID must be set"],
  [{ GHE_HOST: "https://github.example.org/" }, "both", "GHE_HOST must be a host name"],
  [{ CODEGLOSS_PACE_WRITES: "maybe" }, "both", "CODEGLOSS_PACE_WRITES must be true or false"],
  [{ GITLAB_TOKEN: "token" }, "both", "GITLAB_WEBHOOK_SECRET must be set"],
  [
    { ...NO_APP, GITLAB_WEBHOOK_SECRET: "secret" },
    "both",
    "GITLAB_WEBHOOK_SECRET is set, so GITLAB_TOKEN must be too.",
  ],
  [{ ...NO_APP, GITEA_URL: "http://127.0.0.1:1" }, "both", "GITEA_TOKEN must be too"],
  [{}, "worker", "needs DATABASE_URL"],
])("with %j and the role %s the server refuses to start", async (variables, role, message) => {
  const [queueDir, env] = [temporaryFolder(), { ...APP, ...variables }];
  const starting = startServer({ role, queueDir, review: { cacheRoot: queueDir }, env } as any);
  await expect(starting).rejects.toThrow(UsageError);
  await expect(starting).rejects.toThrow(message);
});

test("a token or an address that does not work is told at the start", async () => {
  const gitlab = await startGitLab({}, {});
  const said = [];
  const log: any = { info: (_, text) => said.push(text), error: (_, text) => said.push(text) };
  for (const wrong of [{ GITLAB_URL: `${gitlab.url}/api/v4` }, { GITLAB_TOKEN: "expired" }]) {
    await checkHosts([...hostsFrom({ ...gitlab.env, GITLAB_WEBHOOK_SECRET: "secret", ...wrong })], log);
  }
  expect(said).toEqual(["The token works.", expect.stringContaining("does not accept GITLAB_TOKEN")]);
});
